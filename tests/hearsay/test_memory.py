"""What an agent keeps from one dialogue for the next."""

import json
from concurrent.futures import ThreadPoolExecutor
from random import Random
from threading import Barrier

import pytest

import moot
from moot.cli import main
from moot.files.parties import read_agent_file
from moot_agents.bargaining import Ramping
from moot_agents.running.runners import having_heard
from tests.hearsay.support import (
    EXAMPLES,
    FIGURE,
    RULE,
    account,
    claims,
    haggle,
    kept,
    remembering,
    retracts,
    run,
    scripted,
)
from tests.hearsay.test_trust import choice
from tests.requirements import with_rules

OFFER = {"act": "offer", "proposal": {"price": 100}}


@pytest.fixture
def file(tmp_path):
    return tmp_path / "memory.json"


def eager(file, **more):
    """There is a deal exactly if the buyer believes `scarce`."""
    buyer = {"when": {"scarce": {"reservation": -20}}, "reservation": 20, "memory": file}
    return haggle(buyer | more)


def example(name, agent, file):
    data = moot.load(EXAMPLES / name).written()
    data["agents"][agent]["memory"] = file
    return data


@pytest.mark.parametrize("xmpp", [False, True])
def test_the_plant_needs_no_second_telling(file, xmpp):
    scenario = moot.load(example("supplier.yaml", "plant", file))
    first = run(scenario, xmpp=xmpp)
    assert "seal_redesigned" in kept(file)["beliefs"]["supplier"]["says"]
    assert file.stat().st_mode & 0o777 == 0o600 and list(file.parent.iterdir()) == [file]
    assert len(kept(file)["dialogues"]) == xmpp
    second = run(scenario)
    assert second.outcome and "unreliable" in first.to_json()
    assert not [move for move in second.moves if move.about == "unreliable"]


def test_what_is_withdrawn_does_not_live_on(file):
    run(eager(file), claims("scarce"), claims("rumour"), retracts("rumour"), claims("lead(3)"))
    assert kept(file)["beliefs"] == {"seller": {"says": ["scarce", "lead(3)"]}}
    assert kept(file)["trust"] == {"seller": 0.6}
    assert run(eager(file), claims("lead(5)")).outcome
    assert kept(file)["beliefs"]["seller"]["says"] == ["scarce", "lead(5)"]
    assert kept(file)["trust"] == {"seller": 0.7}
    assert run(eager(file), claims("~scarce")).outcome is None
    assert kept(file)["beliefs"]["seller"]["says"] == ["lead(5)", "~scarce"]
    assert kept(file)["trust"] == {"seller": 0.3}
    run(eager(file), claims("lead(5)"), retracts("lead(5)"))
    assert kept(file)["beliefs"]["seller"]["says"] == ["~scarce"]
    assert run(eager(file), claims("scarce")).outcome is None  # its trust is spent


@pytest.mark.parametrize(
    "moves",
    [
        [claims("~scarce")],
        [claims("~scarce", "glut", "glut => ~scarce")],
        [claims("scarce"), retracts("scarce")],
    ],
)
def test_a_withdrawn_conclusion_is_not_drawn_again_from_memory(file, moves):
    assert run(eager(file), claims("scarce", "strike", "strike => scarce")).outcome
    assert run(eager(file), *moves).outcome is None
    assert "strike => scarce" not in kept(file)["beliefs"]["seller"]["says"]
    assert run(eager(file), OFFER).outcome is None


def test_to_deny_one_figure_is_not_to_withdraw_another(file):
    for claim in "lead(3)", "~lead(5)", "lead(3)":
        run(eager(file), claims(claim))
    assert kept(file)["beliefs"]["seller"]["says"] == ["lead(3)", "~lead(5)"]
    assert not kept(file)["trust"]


@pytest.mark.parametrize(
    ("claim", "least"),
    [
        (claims(f"~{FIGURE}"), 0.6),
        (claims("defect_rate(acme, 1)"), 0.6),
        (claims(f"~{FIGURE}", "new", f"new => ~{FIGURE}"), 0.5),
    ],
)
def test_of_two_parties_the_more_trusted_is_believed(file, claim, least):
    for trust in 0.4, 0.5, 0.6:
        remembering(file, "buyer", lab=[FIGURE])
        buyer = {"memory": file, "beliefs": RULE, "trust": {"lab": 0.5, "seller": trust}}
        assert bool(run(haggle(buyer), claim).outcome) == (trust >= least)
        assert bool(run(haggle(buyer), OFFER).outcome) == (trust >= least)


def test_a_brief_with_a_memory_may_name_a_party_that_it_has_yet_to_meet(file):
    assert run(eager(file, trust={"lab": 0}), claims("scarce")).outcome
    with pytest.raises(moot.BadFile, match='did you mean "seller"'):
        moot.load(eager(file, trust={"seler": 0}))


def _new_threshold(agents, random):
    day = random.choice(["2027-02-01", "2027-05-01"])
    agents["product"]["beliefs"][-1] = f"?v & delivery(?v, ?d) & ?d > {day} => ~good_vendor"


def _secret_column(agents, random):
    agents["finance"]["secret"] = ["budget", "delivery"]


@pytest.mark.parametrize("change", [None, _new_threshold, _secret_column])
def test_yesterdays_tables_and_rules_do_not_decide_today(tmp_path, change):
    random = Random(0)
    for _ in range(6):
        scenario = with_rules.scenario(with_rules.vendors(random, 4))
        if change:
            change(scenario["agents"], random)
        expected = run(scenario).outcome
        for name, brief in scenario["agents"].items():
            brief["memory"] = tmp_path / f"{name}.json"
        assert run(scenario).outcome == expected
    assert kept(tmp_path / "finance.json")["beliefs"]["security"]
    assert "own figures" not in (tmp_path / "product.json").read_text()


def test_the_brief_and_the_terms_come_before_the_memory(file):
    def deal(scenario, **options):
        remembering(file, "buyer", lab=["scarce", "defect_rate(ACME, 1)", f"~{FIGURE}"])
        return run(scenario, OFFER, **options)

    assert "lab, given in an earlier dialogue" in account(verdict := deal(eager(file)))
    assert verdict.outcome
    assert deal(eager(file, beliefs="~scarce")).outcome is None
    assert "scarce" in kept(file)["beliefs"]["lab"]["says"]
    assert deal(eager(file, trust={"lab": 0})).outcome is None
    assert deal(eager(file) | {"settings": {"sources": {"scarce": "seller"}}}).outcome is None
    assert deal(haggle({"memory": file})).outcome is None
    remembering(file, "buyer", lab=["~poor_quality", f"~({RULE})"])
    assert run(haggle({"memory": file}), OFFER).outcome is None
    feeds = {"buyer": moot.Feed(defect_rate=lambda maker: 9)}
    assert deal(haggle({"memory": file, "beliefs": RULE}), feeds=feeds).outcome is None


def test_a_bargainer_acts_on_hearsay_and_never_says_it(file):
    remembering(file, "buyer", lab=[FIGURE])
    scenario = haggle({"memory": file, "beliefs": RULE, "appeals": {FIGURE: "counterexample"}})
    verdict = run(scenario)
    assert verdict.outcome is None and not any(move.about for move in verdict.moves)
    assert run(scenario, {"act": "question", "about": FIGURE}).moves[2].act == "refuse"


@pytest.mark.parametrize("strategy", ["default", "advocate"])
def test_a_deliberating_agent_acts_on_hearsay_and_never_says_it(file, strategy):
    ann = {"goals": {"fed": 1, "ill": -9}, "beliefs": ["bistro & mice => ill"], "memory": file}
    ben = {"options": ["bistro"], "goals": {"fed": 1}, "beliefs": ["bistro => fed"]}
    cy = {"beliefs": ["mice"]}

    def play(**others):
        agents = {"ann": ann | {"strategy": strategy}, "ben": ben, **others}
        return run({"protocol": "deliberation", "goal": "fed", "agents": agents})

    assert play().outcome == "bistro"
    if strategy == "default":
        assert play(cy=cy).outcome is None and kept(file)["beliefs"]["cy"] == {"says": ["mice"]}
    else:
        remembering(file, "ann", cy=["mice"])
    verdict = play()
    assert strategy == "advocate" or verdict.outcome is None
    assert "cy, given in an earlier dialogue, ann holds: mice" in account(verdict, "ann")
    assert not any("mice" in move.because for move in verdict.moves)
    if strategy == "default":
        assert play(cy={"beliefs": ["~mice"]}).outcome == "bistro"
        assert kept(file)["beliefs"]["cy"] == {"says": ["~mice"]}
        assert kept(file)["trust"] == {"cy": 0.6}
        remembering(file, "ann", cy=["holes", "holes => mice"])
        assert "cy, given in an earlier dialogue" in account(play(cy={}), "ann")
        assert play(cy={"beliefs": ["~mice"]}).outcome == "bistro"
        assert kept(file)["beliefs"]["cy"] == {"says": ["holes", "~mice"]}


def test_a_remembered_premise_can_be_used_once_somebody_says_it(file):
    for _ in range(2):
        assert run(choice({"memory": file})).outcome == "bistro"
        assert kept(file)["beliefs"] == {"ben": {"says": ["open"]}}


def test_a_trader_remembers_what_the_other_still_has(file):
    first = run(example("home.yaml", "ann", file))
    ben = kept(file)["beliefs"]["ben"]
    assert "screwdriver" in ben["has"] and "nail" not in ben["has"]
    assert ben["wants"] == ["hang_mirror"]
    data = example("home.yaml", "ann", file)
    del data["agents"]["ann"]["thinks_other_wants"]
    second = run(data)
    assert second.outcome == first.outcome and len(second.moves) < len(first.moves)
    data["agents"]["ben"]["has"].remove("screwdriver")
    run(data)
    assert "screwdriver" not in kept(file)["beliefs"]["ben"].get("has", ())


def test_a_buyer_remembers_its_advice_until_the_adviser_changes_it(file):
    advised = run(data := example("purchase.yaml", "bea", file)).outcome
    assert "worth(brakes, disc, 150)" in kept(file)["beliefs"]["ada"]["says"]
    values = data["agents"]["ada"].pop("values")
    assert run(data).outcome == advised
    data["agents"]["ada"]["values"] = values | {"brakes": {"rim": 5}}
    run(data)
    brakes = [word for word in kept(file)["beliefs"]["ada"]["says"] if "brakes" in word]
    assert brakes == ["worth(brakes, rim, 5)"]


def test_a_planner_starts_from_what_its_partner_showed(file):
    data = example("fruit.yaml", "cook", file)
    del data["agents"]["cook"]["beliefs"]["2"]
    first = run(data)
    assert kept(file)["beliefs"]
    assert (second := run(data)).moves[0] != first.moves[0]
    assert "partner, given in an earlier dialogue, cook holds: fruit" in account(second, "cook")


def test_a_report_shows_the_memory_as_it_was_and_a_study_ignores_it(file):
    remembering(file, "buyer", seller=["old_news"])
    verdict = run(eager(file), claims("~old_news"))
    content = file.read_bytes()
    verdict.export("html", private=True)
    assert "old_news" in having_heard(verdict.seating.seat("buyer")).strategy.beliefs()
    assert file.read_bytes() == content
    assert "memory" not in verdict.to_json()
    remembering(file, "buyer", seller=["scarce"])
    content = file.read_bytes()
    (scenario := file.with_name("eager.json")).write_text(json.dumps(eager(file.name)))
    (row,) = moot.study(scenario, rotate=False, workers=1, resume=False).runs
    assert not row["decided"] and file.read_bytes() == content
    assert run(scenario).outcome


def test_dialogues_at_once_each_add_their_own_changes(file):
    remembering(file, "buyer", seller=["old"])
    started = Barrier(4)

    class Waiting(Ramping):
        def setup(self):
            super().setup()
            started.wait(10)

    def play(moves):
        return moot.run(eager(file), strategies=scripted(*moves) | {"buyer": Waiting}).ok

    scripts = [[claims("old"), retracts("old")], *([claims(name)] for name in "abc")]
    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(play, scripts))
    assert sorted(kept(file)["beliefs"]["seller"]["says"]) == ["a", "b", "c"]


def test_split_gives_the_memory_to_its_owner_alone(file, tmp_path):
    remembering(file, "buyer", seller=["scarce"])
    (scenario := tmp_path / "eager.json").write_text(json.dumps(eager(file.name)))
    parts = tmp_path / "parts"
    assert main(["run", str(scenario), "--in-process", "--out", str(file)]) == 2
    assert main(["split", str(scenario), "--into", str(parts)]) == 0
    copy = parts / "buyer.memory.json"
    assert read_agent_file(parts / "buyer.yaml").brief.memory == str(copy)
    assert copy.read_bytes() == file.read_bytes() and copy.stat().st_mode & 0o777 == 0o600
    assert "memory" not in (parts / "seller.yaml").read_text() + (parts / "terms.yaml").read_text()


GOOD = '{"moot_memory": 1, "agent": "buyer", "trust": {}, "beliefs": {}, "dialogues": []}'


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", ":1: this is not JSON"),
        (GOOD[:40], ":1: this is not JSON"),
        ('{"name": "a package"}', "this is not a memory"),
        (GOOD.replace(": 1", ": 2"), "has format 2, and Moot reads 1"),
        (GOOD.replace("buyer", "seller"), "the memory of seller, not of buyer"),
        (GOOD.replace('"trust": {}', '"trust": {"a": 7}'), "trust > a.*less than or equal to 1"),
        (GOOD.replace('"trust": {}', '"trust": {"a": 1, "a": 1}'), '"a" is given twice'),
        (
            GOOD.replace('"beliefs": {}', '"beliefs": {"a": {"says": ["p &"]}}'),
            "beliefs > a > says",
        ),
        ("[" * 100_000, "nested too deep"),
    ],
    ids=range(9),
)
def test_a_damaged_memory_names_the_cause_and_is_left_alone(file, content, cause):
    file.write_text(content)
    with pytest.raises(moot.BadFile, match=f"memory.json.*{cause}"):
        moot.run(eager(file))
    assert file.read_text() == content


def test_a_scenario_can_write_no_other_kind_of_file(file, tmp_path):
    file.symlink_to(tmp_path / "profile")
    for name in (file, tmp_path / "site.pth"):
        with pytest.raises(moot.BadFile, match=r"the name of a memory ends in \.json"):
            moot.run(eager(name))
    with pytest.raises(moot.BadFile, match="there is no folder"):
        moot.run(eager(tmp_path / "nowhere" / "a.json"))
    shared = {"memory": tmp_path / "a.json"}
    with pytest.raises(moot.UsageError, match="buyer and seller have the same memory"):
        moot.run(haggle(shared, shared))
    assert list(tmp_path.iterdir()) == [file]


@pytest.mark.parametrize("fails", [False, True])
def test_a_memory_that_cannot_be_kept_costs_no_verdict(file, fails):
    class Unlucky(Ramping):
        def hear(self, move, dialogue):
            super().hear(move, dialogue)
            if move.act == "close":
                file.write_text("damaged")
                assert not fails

    verdict = moot.run(eager(file), strategies=scripted(claims("scarce")) | {"buyer": Unlucky})
    assert verdict.outcome and file.read_text() == "damaged"
    assert "buyer left its memory as it was" in verdict.faults[-1]
    assert ("did not follow" if fails else "not JSON") in verdict.faults[-1]
