"""Asking, telling, objecting and the quorum: by example, and against a literal judge."""

import json
from collections import Counter
from random import Random

import pytest

import moot
from moot_protocols.deliberation import PROTOCOL, Move, outcome_rule
from moot_protocols.deliberation.outcome import OUTCOME_RULES
from tests.deliberation import test_against_literal_judge as paper
from tests.deliberation.literal_inquiry import ACTS
from tests.deliberation.literal_requirements import CHECKS, RequirementsJudge
from tests.deliberation.playing import move_of, opened, played

THREE = ("ann", "ben", "cleo")
TWO_OPTIONS = "ann propose x; ann skip; ben propose y;"


@pytest.mark.parametrize(
    ("script", "settings", "rule"),
    [
        ("ann tell: p", {}, "relevance"),
        ("ann tell: p => g, q", {}, "relevance"),
        ("ann tell: p => q, q => p", {}, "relevance"),
        ("ann tell: q => ~(p => g)", {}, "relevance"),
        ("ann tell: q, q => ~(p => ~g), p => ~g", {}, None),
        ("ann ask ~p; ann tell: p", {}, None),
        ("ann tell: p", {"agreed": ["p -> g"]}, None),
        ("ann tell: p", {"agreed": ["p -> q"]}, "relevance"),
        ("ann tell: p -> g", {}, "argument"),
        ("ann tell: g; ann tell: g", {}, "repetition"),
        ("ann tell: g; ann skip; ben tell: g", {}, None),
        ("ann tell: g; ann recant: g", {}, None),
        ("ann tell: g; ann recant: g; ann tell: g", {}, None),
        ("ann tell: g; ann skip; ben recant: g", {}, "repetition"),
        ("ann survey; ann tell: q => ~(p => g)", {"agreed": ["q -> g"]}, "relevance"),
        ("ann ask g", {}, "repetition"),
        ("ann ask p; ann skip; ben ask q ~p", {}, "repetition"),
        ("ann tell: p => g; ann ask p", {}, "repetition"),
        ("ann ask p", {"inquiry": False}, "inquiry"),
        ("ann object x", {}, "proposed"),
        ("ann propose x; ann object x; ann object x", {}, "repetition"),
        ("ann propose x; ann withdraw x", {}, "repetition"),
        ("ann propose x; ann score x=1", {}, "score"),
        (TWO_OPTIONS + "ben rank x y; ben rank y x", {}, None),
        (TWO_OPTIONS + "ben rank x; ben prefer y x", {}, "preference"),
        ("ann ask cost(x); ann tell: ~cost(x)", {"sources": {"cost": "ben"}}, "source"),
        ("ann ask cost(x); ann tell: q => cost(x)", {"sources": {"cost": "ben"}}, "source"),
        ("ann ask cost(x); ann tell: cost(x)", {"sources": {"cost": "ann", "*": "ben"}}, None),
        ("ann tell: p => g", {"sources": {"*": "ben"}}, "source"),
        (
            "ann ask p; ann tell: q => p; ann skip; ben tell: r => ~(q => p)",
            {"sources": {"p": "ann"}},
            "source",
        ),
    ],
)
def test_the_last_move_is_refused_by_rule(script, settings, rule):
    before, _, last = script.rpartition(";")
    refusal = played(before, **settings).refusal(move_of(last))
    assert (refusal and refusal.rule) == rule


def test_anyone_may_argue_from_what_its_source_has_said():
    asked, case = "ann propose x; ann skip; ben why-propose 1;", "ann argue 3 do(x): p, p & x => g"
    settings = {"sources": {"p": "ben"}}
    assert played(asked + "ben skip", **settings).refusal(move_of(case)).rule == "source"
    dialogue = played(f"{asked} ben ask p; ben tell: p; ben skip; {case}", **settings)
    assert list(dialogue.inquiry.witnesses["p"]) == ["ben"]


@pytest.mark.parametrize(
    ("script", "settings", "outcome"),
    [
        ("", {}, "x"),
        ("ben object x", {}, "y"),
        ("ben object x; ben withdraw x", {}, "x"),
        ("ben object x; ben rank x", {}, "y"),
        ("ben object x; ben rank x", {"veto": "nobody"}, "x"),
        ("ben object x; ben rank x", {"veto": "ann"}, "x"),
        ("ben object x", {"veto": "nobody"}, "y"),
        ("ben object x; ben rank x; ben skip; cleo object x", {"veto": "nobody"}, "y"),
        ("ben grade x=9 y=10; ben skip; cleo grade x=5 y=5", {}, "y"),
        ("ben grade x=10; ben grade y=1", {}, "y"),
        ("ben grade y=10; ben object y", {"veto": "nobody"}, "x"),
        ("ben grade y=10; ben rank x", {}, "x"),
        ("ben grade y=10", {"edition": 1}, "x"),
        ("ben skip; cleo propose a", {}, "a"),
        ("ben skip; cleo propose a", {"edition": 1}, "x"),
        ("ben object x; ben rank x", {"veto": "ben"}, "y"),
        ("ben object x y", {"outcome": "authority", "authority": "ben"}, None),
        ("ben object x y", {"outcome": "unanimous"}, None),
        ("ben score x=1 y=2; ben skip; cleo score x=0.5", {"outcome": "utility"}, "y"),
        ("ben score x=0.3 y=0.1; ben skip; cleo score y=0.2", {"outcome": "utility"}, "x"),
        ("ben score x=-1 y=-2", {"outcome": "utility"}, None),
    ],
)
def test_objections_rankings_and_scores_decide(script, settings, outcome):
    assert played(TWO_OPTIONS + script, agents=THREE, **settings).outcome() == outcome


def test_a_rule_of_ones_own_cannot_pick_what_is_ruled_out(monkeypatch):
    monkeypatch.setitem(OUTCOME_RULES, "first", None)
    outcome_rule("first")(lambda dialogue: "x")
    assert played(TWO_OPTIONS + "ben object x", outcome="first", veto="ben").outcome() is None


DOWN = "ann propose x; ann skip; ben skip; cleo forfeit; ann skip"
WENT_DOWN = "ann propose x; ann skip; ben skip; cleo rank x; cleo skip;"


@pytest.mark.parametrize(
    ("script", "settings", "outcome", "missing"),
    [
        (DOWN, {}, None, ["cleo"]),
        (DOWN, {"quorum": 2}, "x", ["cleo"]),
        (DOWN, {"quorum": 0, "veto": "cleo"}, None, ["cleo"]),
        (DOWN, {"quorum": 1, "outcome": "authority", "authority": "cleo"}, None, ["cleo"]),
        (WENT_DOWN + "ann skip; ben skip; cleo forfeit", {}, None, ["cleo"]),
        (
            "ann propose x; ann skip; ben rank x; ben skip; cleo skip; ann skip; ben skip",
            {},
            "x",
            [],
        ),
        (
            "ann propose x; ann skip; ben skip; cleo skip; ann rank x; ann skip;"
            "ben skip; cleo forfeit; ann skip",
            {},
            "x",
            [],
        ),
        (WENT_DOWN + "ann ask p; ann skip; ben skip; cleo forfeit; ann skip", {}, None, ["cleo"]),
        ("ann propose x; ann skip", {"max_moves": 2}, None, ["ben", "cleo"]),
        ("ann propose x; ann skip", {"max_moves": 2, "quorum": 0}, "x", []),
    ],
)
def test_silence_is_consent_only_after_a_real_turn(script, settings, outcome, missing):
    dialogue = played(script, agents=THREE, **settings)
    assert (dialogue.turn, dialogue.outcome(), dialogue.missing()) == (None, outcome, missing)


@pytest.mark.parametrize(
    ("settings", "line", "cause"),
    [
        ("veto:\n    - ann\n    - benn", 6, 'unknown agent "benn" .*did you mean "ben"'),
        ("sources:\n    cost: ann\n    '*': [anne]", 6, 'unknown agent "anne"'),
        ("sources:\n    cost(x): ann", 5, 'write "cost"'),
        ("quorum: 3", 4, "cannot be met by 2 agents"),
        ("quorum: most", 4, 'whole number of agents, or "everyone"'),
        ("inquiry: false\n  veto: ann", 5, "needs `inquiry: true`"),
        ("inquiry: false\n  outcome: utility", 5, "needs scores"),
    ],
)
def test_a_bad_setting_is_an_error_with_its_line(settings, line, cause, tmp_path):
    text = f"protocol: deliberation\ngoal: g\nsettings:\n  {settings}\nagents:\n  ann:\n  ben:\n"
    (file := tmp_path / "s.yaml").write_text(text)
    with pytest.raises(moot.BadFile, match=cause) as error:
        moot.load(file)
    assert error.value.line == line


def random_settings(random, agents):
    settings = paper.random_settings(random)
    settings["quorum"] = random.choice(["everyone", "everyone", 0, 1, 2])
    settings["max_moves"] = random.choice([25, 40, 1000])
    settings["inquiry"] = random.random() < 0.9
    if settings["inquiry"]:
        settings["veto"] = random.choice(["everyone", "nobody", random.sample(agents, 1)])
        if settings["outcome"] == "status" and random.random() < 0.5:
            settings["outcome"] = "utility"
    if random.random() < 0.3:
        settings["sources"] = {key: random.sample(agents, 1) for key in random.sample("pq*", 2)}
    return settings


def random_move(random, judge):
    if random.random() < 0.55:
        move = paper.random_move(random, judge)
        flags = ("forfeit", "waiting") if move["act"] == "skip" else ()
        return move | {flag: True for flag in flags if random.random() < 0.2}
    act, options = random.choice(ACTS), random.choices(paper.OPTIONS, k=random.choice([1, 1, 2, 3]))
    formulas = [*paper.LITERALS, *paper.RULES, "s", "s => t", "q => ~(p => g)", "p -> q", "do(x)"]
    spoken = [formula for move in judge.moves for formula in move.get("because", ())]
    content = {
        "recant": {"because": [random.choice(spoken or formulas)]},
        "ask": {"about": random.sample([*paper.LITERALS, "s", "t", "do(z)"], random.randint(1, 2))},
        "tell": {"because": list(dict.fromkeys(random.sample(formulas, random.choice([1, 2, 3]))))},
        "rank": {"order": random.choice([options, [options], [options[0], options[1:] or "z"]])},
        "score": {"scores": {option: random.randint(-2, 3) for option in options}},
        "grade": {"scores": {option: random.choice([0, 5, 10, 10, 11]) for option in options}},
        "survey": {},
        "suggest": {"digests": random.choices(["a" * 12, "b" * 12], k=2)},
        "poll": {
            **random.choice([{}, {"scores": dict.fromkeys(options, 1)}]),
            **random.choice([{}, {}, {"about": "x"}]),
            **random.choice([{}, {"rest": 0}]),
        },
    }
    return {"by": judge.speaker(), "act": act} | content.get(act, {"about": options})


def random_check(random, judge):
    """Mostly a move that bears on those before it, with every kind of flaw now and then."""
    by, pick, checks = judge.speaker(), random.choice, judge.checks()
    if random.random() < 0.12:
        return {"by": by, "act": "skip"}
    if random.random() < 0.1:
        act, option = pick(["ask", "propose"]), pick(paper.OPTIONS)
        return {"by": by, "act": act, "about": f"do({option})" if act == "ask" else option}
    if (answers := judge.of("answer")) and random.random() < 0.15:
        return {"by": by, "act": "why", "to": pick(answers)["id"], "about": pick(paper.OPTIONS)}
    if not checks or random.random() < 0.5:
        act = pick(["require", "seek", "seek", "hold", "hold", "hold", "test", "test", "test"])
        wants = pick(["result", "result", "value", "top", "order"])
        content = {
            "require": {"text": pick(["cheap", "safe"])},
            "seek": {"about": pick(["p", "p", "q", "q(x)"]), "optional": random.random() < 0.6},
            "hold": {"about": pick(["p", "p", "q", "q(?option)", "q(x)", ["p", "q"]])},
            "test": {"text": pick(["p < 1", "p", "p < q", "q", "p <"]), "wants": wants},
        }
        return {"by": by, "act": act} | content[act]
    options = pick([{}, {"about": random.sample(paper.OPTIONS, pick([1, 1, 2]))}])
    content = [options | {"result": result} for result in ("yes", "yes", "yes", "no", "unknown")]
    content += [{"values": {pick(paper.OPTIONS): pick([1, 2, "eu"])}}, {"rest": pick([0, 1])}]
    extras = [{"given": [pick(checks)["id"]]}, {"claims": ["q"]}, {"cause": "missing"}, {"rest": 1}]
    to = pick(checks if random.random() < 0.95 else judge.moves)["id"]
    return {"by": by, "act": "answer", "to": to} | pick(content) | pick([*extras, *[{}] * 8])


@pytest.mark.parametrize(
    ("checking", "acts", "rules"),
    [
        (0, ACTS, {"inquiry", "source", "proposed", "score", "limit", "relevance", "waiting"}),
        (0.8, CHECKS, {"inquiry", "source", "requirement", "test", "answer", "reply"}),
    ],
    ids=["inquiry", "requirements"],
)
def test_generated_dialogues_agree_with_the_literal_judge(checking, acts, rules):
    refused, seen = set(), Counter()
    for seed in range(150):
        random = Random(seed)
        agents = list(THREE[: random.choice([2, 3])])
        settings, agreed = random_settings(random, agents), random.choice([[], paper.AGREED])
        dialogue = opened(agents, agreed, **settings)
        judge = RequirementsJudge(agents, "g", agreed, settings)
        for attempt in range(120):
            written = (random_check if random.random() < checking else random_move)(random, judge)
            if attempt > 114:
                written = {"by": judge.speaker(), "act": "skip", "forfeit": random.random() < 0.3}
            move = PROTOCOL.move.model_validate_json(Move(**written).to_json())
            refusal, broken = dialogue.refusal(move), judge.broken_rules(written)
            assert refusal.rule in broken if refusal else not broken, (seed, written, refusal)
            if refusal:
                refused.add(refusal.rule)
                continue
            dialogue.play(move)
            judge.play(written)
            seen[move.act] += 1
            if dialogue.turn is None:
                break
        assert set(dialogue.inquiry.questions) == judge.questions(), seed
        assert (dialogue.winners(), dialogue.outcome()) == (judge.winners(), judge.outcome()), seed
        if dialogue.leader() and dialogue.terms.needs_consent:
            assert dialogue.missing() == judge.missing(dialogue.leader()), seed
            seen["decided" if dialogue.outcome() else "short of a quorum"] += 1
        verdict = moot.Verdict(dialogue)
        assert moot.judge(json.loads(verdict.to_json())).explain() == verdict.explain()
        assert verdict.export("aif") and verdict.export("fipa")
    assert refused >= {"repetition", *rules}
    assert all(seen[what] > 5 for what in (*acts, "decided", "short of a quorum")), seen
