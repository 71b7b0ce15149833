"""Decisions that are obvious to a reader of the whole scenario. Each file's head gives its own."""

import re
from itertools import permutations
from pathlib import Path
from random import Random

import pytest

import moot
from moot.files.document import Document
from moot_agents.deliberation import Inquirer
from moot_protocols.deliberation import Move
from tests.deliberation.playing import EXAMPLES, played, scenario

pytestmark = pytest.mark.usefixtures("warm")

FOLDER = Path(__file__).with_name("decisions")
EACH_CASE = pytest.mark.parametrize("file", sorted(FOLDER.glob("*.yaml")), ids=lambda f: f.stem)


def expected(file):
    outcome = re.match(r"# Expected: (no decision|\w+)", file.read_text())[1]
    return None if outcome == "no decision" else outcome


def in_every_order(name, **settings):
    data = Document(FOLDER / name).data
    orders = list(permutations(data["agents"]))
    for order in Random(0).sample(orders, min(len(orders), 40)):
        agents = {agent: data["agents"][agent] for agent in order}
        yield data | {"agents": agents, "settings": data.get("settings", {}) | settings}


@EACH_CASE
def test_the_decision_is_right_in_every_speaking_order(file):
    unsaid = re.findall(r"\w+", "".join(re.findall("# Unsaid:(.*)", file.read_text())))
    for case in in_every_order(file.name):
        verdict = moot.run(case)
        assert (verdict.outcome, verdict.finished, verdict.ok) == (expected(file), True, True)
        said = {atom for move in verdict.moves for atom in verdict.dialogue.discloses(move)}
        assert said.isdisjoint(unsaid)


@EACH_CASE
def test_a_move_limit_never_lets_through_what_a_full_dialogue_rules_out(file):
    acceptable = moot.run(file).dialogue.eligible("justifiable")
    case = next(in_every_order(file.name, quorum="everyone"))
    for limit in Random(file.name).sample(range(1, 90), 14):
        limited = case | {"settings": case["settings"] | {"max_moves": limit}}
        assert moot.run(limited).outcome in (None, *acceptable), limit


@pytest.mark.parametrize("name", ["hidden-profile", "secret-objection", "four-witnesses-to-one"])
def test_the_same_moves_are_made_over_xmpp(name):
    file = FOLDER / f"{name}.yaml"
    verdict = moot.run(file, xmpp=True)
    assert (verdict.moves, verdict.outcome) == (moot.run(file).moves, expected(file))
    assert moot.judge(verdict.to_dict()).record


def test_the_dinner_is_still_a_dispute():
    verdict = moot.run(EXAMPLES / "dinner.yaml")
    claims = [(move.by, move.about) for move in verdict.moves if move.act == "argue"]
    assert claims == [
        ("ann", "do(pizzeria)"),
        ("ben", "~do(pizzeria)"),
        ("ben", "do(bistro)"),
        ("ann", "~best_steaks"),
        ("cleo", "do(bistro)"),
    ]
    assert verdict.outcome == "bistro"


class Down(moot.Strategy):
    def choose(self, dialogue):
        raise RuntimeError


@pytest.mark.parametrize("xmpp", [False, True])
def test_an_objector_that_is_down_has_not_consented(xmpp):
    for case in in_every_order("objector-is-down.yaml"):
        verdict = moot.run(case, strategies={"security": Down}, xmpp=xmpp)
        judged = moot.judge(verdict.to_dict())
        assert (judged.refused, judged.outcome) == (None, None)
        assert judged.to_dict()["missing"] == ["security"]
        assert "There is no quorum: security had no real turn" in judged.explain(
            detail=True, formal=True
        )
        assert "nobody objected" not in judged.explain(
            detail=True, formal=True
        ) and "wins" not in judged.explain(detail=True, formal=True)


def test_a_witness_that_fails_before_it_has_answered_has_not_consented():
    class FailsToTell(Inquirer):
        def choose(self, dialogue):
            move = super().choose(dialogue)
            assert not (move and move.act == "tell")
            return move

    for case in in_every_order("harm-known-to-one.yaml"):
        assert moot.run(case, strategies={"security": FailsToTell}).outcome is None


@EACH_CASE
def test_a_crash_at_any_move_never_changes_the_winner(file):
    whole = moot.run(case := moot.load(next(in_every_order(file.name, quorum="everyone"))))
    for start, move in enumerate(whole.moves):

        class Crashes(Inquirer):
            def choose(self, dialogue, start=start):
                assert len(dialogue.moves) < start
                return super().choose(dialogue)

        assert moot.run(case, strategies={move.by: Crashes}).outcome in (None, whole.outcome)


class Filibuster(moot.Strategy):
    """Pads for as long as it may, and questions the pizza and proposes gruel at the very end."""

    def padding(self, dialogue, name):
        if not dialogue.turn_moves:
            yield Move(by=self.name, act="propose", about=name)

    def choose(self, dialogue):
        left = self.terms.settings.max_moves - len(dialogue.moves)
        left = min(left, dialogue.consent.moves_left(self.name))
        moves = list(self.padding(dialogue, f"dummy{len(dialogue.moves)}"))
        if left <= 2 and "pizza" in dialogue.proposals:
            question = Move(by=self.name, act="why-propose", to=dialogue.proposals["pizza"][0].id)
            moves = [question, Move(by=self.name, act="propose", about="gruel")]
        return next(filter(dialogue.is_legal, moves), None)


class Lobbyist(Filibuster):
    """Also objects to the pizza, and ranks each dummy first."""

    def padding(self, dialogue, name):
        yield from super().padding(dialogue, name)
        yield Move(by=self.name, act="object", about="pizza")
        if dialogue.moves and (last := dialogue.moves[-1]).act == "propose":
            yield Move(by=self.name, act="rank", order=[last.about])


class Chatterer(Filibuster):
    def padding(self, dialogue, name):
        yield Move(by=self.name, act="ask", about=name)


class Waverer(Filibuster):
    """Finds a harm in the pizza in one turn, and takes it back in the next."""

    def padding(self, dialogue, name):
        harms = [f for f in dialogue.inquiry.spoken if f.endswith("pizza => ~enjoy_food")]
        if harms and "~" + harms[-1].atom not in dialogue.inquiry.theory:
            because = ["~" + harms[-1].atom]
        else:
            because = [name, f"{name} & pizza => ~enjoy_food"]
        if not dialogue.turn_moves:
            yield Move(by=self.name, act="tell", because=because)


def test_nobody_wears_the_others_out_by_changing_their_minds():
    for case in in_every_order("filibuster.yaml", max_moves=300):
        soup = {"options": "soup", "goals": {"enjoy_food": 5}, "beliefs": "soup => enjoy_food"}
        verdict = moot.run(
            case | {"agents": case["agents"] | {"ben": soup}}, strategies={"cleo": Waverer}
        )
        assert verdict.finished and verdict.outcome in ("pizza", "soup")


def test_an_empty_proposal_cannot_be_scored_past_a_tired_agent():
    class Scorer(Filibuster):
        def padding(self, dialogue, name):
            for option in dialogue.options_that_are("justifiable")[1:2] * (not dialogue.turn_moves):
                yield Move(by=self.name, act="score", scores={option: 99})
            yield Move(by=self.name, act="propose", about=name)

    case = next(in_every_order("filibuster.yaml", max_moves=100, outcome="utility"))
    case["agents"] = {"ann": case["agents"]["ann"], "cleo": {}}
    assert moot.run(case, strategies={"cleo": Scorer}).outcome == "pizza"


@pytest.mark.parametrize("limit", [60, 200, 1_001])
@pytest.mark.parametrize("strategy", [Filibuster, Lobbyist, Chatterer])
def test_nobody_wins_or_blocks_by_using_up_the_moves(strategy, limit):
    for case in in_every_order("filibuster.yaml", max_moves=limit, veto="nobody"):
        verdict = moot.run(case, strategies={"cleo": strategy})
        assert (verdict.outcome, verdict.finished) == ("pizza", True)


def test_the_verdict_says_whose_word_it_rests_on_and_sources_close_the_door():
    for case in in_every_order("invented-fact.yaml"):
        explanation = moot.run(case).explain(detail=True, formal=True)
        assert "What rests on the word of one agent" in explanation
        assert re.search("Only liar said: .*moon_is_cheese.* good would be shown", explanation)
    for case in in_every_order("invented-fact.yaml", sources={"*": ["x", "y"]}):
        verdict = moot.run(case)
        assert (verdict.outcome, verdict.ok) == ("good", True)
        assert "one agent" not in verdict.explain(
            detail=True, formal=True
        )  # both x and y know the whole case


def test_a_second_reason_stays_unsaid_until_the_first_falls():
    ann = {"options": "x", "goals": {"g": 1}, "beliefs": ["p", "p & x => g", "q", "q & x => g"]}
    assert "q" not in moot.run(scenario({"ann": ann, "ben": {}})).dialogue.inquiry.spoken
    verdict = moot.run(scenario({"ann": ann, "ben": {"beliefs": ["r", "r => ~p"]}}))
    assert verdict.outcome == "x" and "q" in verdict.dialogue.inquiry.spoken


def test_a_rule_whose_condition_cannot_be_had_is_told_only_against_the_leader():
    beliefs = ["x => g", "q & x => ~g", "q & y => ~g"]
    ann = {"options": ["x", "y"], "goals": {"g": 1}, "beliefs": beliefs}
    verdict = moot.run(scenario({"ann": ann, "ben": {}}))
    assert set(verdict.dialogue.inquiry.spoken) == {"x => g", "q & x => ~g"}


def test_no_question_names_what_only_a_secret_gives():
    beliefs = ["debt", "debt & x => broke", "broke => ~g"]
    ann = {"options": "x", "goals": {"g": 1}, "beliefs": ["x => g"]}
    ben = {"goals": {"g": 1}, "secret": "debt", "beliefs": beliefs}
    verdict = moot.run(scenario({"ann": ann, "ben": ben}, settings={"veto": "ben"}))
    assert verdict.outcome is None and not re.search("debt|broke", verdict.to_json())


def explained(script, **terms):
    return moot.Verdict(played(script, **terms)).explain(detail=True, formal=True)


def test_the_explanation_says_who_told_what_and_who_objected():
    text = moot.run(FOLDER / "harm-known-to-one.yaml").explain(detail=True, formal=True)
    assert "It leads to data_leak: hotfix => data_leak (from security)." in text
    assert "hotfix is justifiable, but ruled out: sre, security and product object" in text
    verdict = moot.run(next(in_every_order("harm-to-one.yaml", veto="nobody")))
    assert "rollback has the fewest objections" in str(verdict.overview())
    assert "security objects to it" in verdict.explain(detail=True)
    text = moot.run(FOLDER / "four-witnesses-to-one.yaml").explain(detail=True, formal=True)
    assert "site_up (from p and q) against ~site_up (from stale)" in text


def test_a_rejection_that_stands_is_not_called_no_objection():
    script = "ann propose x; ann skip; ben reject 1; ben skip; ann propose x; ann skip; ben skip"
    text = explained(script + "; ann skip", unique_proposal=False)
    assert "nobody objected" not in text and "3. ben rejects x" in text


def test_an_objection_that_was_outvoted_is_named():
    script = "ann propose x; ann skip; ben object x; ben skip; ann skip; ben skip"
    assert "x is justifiable, but ruled out: ben objects" in explained(script)
    text = explained(script, veto="nobody")
    assert "x wins" in text and "nobody objected" not in text and "ben objects to it" in text


def test_an_unfinished_dialogue_has_no_winner():
    text = explained("ann propose x")
    assert "x leads so far" in text and "ann and ben have yet to have a turn" in text
    assert "wins" not in text


@pytest.mark.parametrize("strategy", ["default", "advocate"])
def test_indifference_is_not_given_as_a_vote(strategy):
    text = str(moot.run(EXAMPLES / "venue.yaml", strategies=strategy).overview())
    assert "treasurer ranks it first" in text and "treasurer prefers campus" in text
