"""Likely mistakes draw the same hints from every command, and sound files draw none."""

import json
import random
import time
from pathlib import Path

import pytest

import moot
from moot.cli import main
from moot.files.scenario import hints_in
from moot_agents.deliberation import Brief
from tests.runtime.support import DINNER, ROOT, moves_of

SOUND = sorted(
    file
    for file in (*ROOT.glob("examples/**/*.yaml"), *ROOT.glob("agents/**/starter.yaml"))
    if "auction" not in file.parts and "dialogue" not in file.name
)
MISTYPED = """\
protocol: deliberation
goal: arrive
agents:
  ann:
    options: taxi
    beliefs: [taxi => arrive, overdrawm, overdrawm => worried]
  ben:
    beliefs: |
      overdrawn
      strkie  # of the drivers
      taxi & overdrawn & strike => ~arrive
    secret:
      - strike
      - overdrawm
"""
SECRET = (
    'neither ben\'s brief nor the terms mention the secret "overdrawm"; did you mean "overdrawn"?'
)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("MOOT_PASSWORD", raising=False)  # so an agent stops before it connects


def scenario(agents, **terms):
    return moot.load({"protocol": "deliberation", "goal": "arrive", "agents": agents, **terms})


def hints(loaded, only=None):
    briefs = {only: loaded.briefs[only]} if only else loaded.briefs
    return [hint for _, hint in hints_in(loaded.terms, briefs)]


def printed(capsys, *arguments):
    main(list(arguments))
    return [line for line in capsys.readouterr().err.splitlines() if "hint: " in line]


@pytest.mark.parametrize("command", [["run", "--in-process"], ["split"], ["play"]])
def test_a_scenario_draws_hints_at_the_line_of_the_word(command, capsys):
    Path("s.yaml").write_text(MISTYPED)
    assert printed(capsys, *command, "s.yaml") == [
        's.yaml:10: hint: no rule or goal uses the premise "strkie"; did you mean "strike"?',
        f"s.yaml:14: hint: {SECRET}",
    ]


@pytest.mark.parametrize("command", ["agent", "play"])
def test_so_does_an_agents_file(command, capsys):
    Path("s.yaml").write_text(MISTYPED)
    printed(capsys, "split", "s.yaml")
    lines = ["", *map(str.strip, Path("ben.yaml").read_text().splitlines())]
    assert printed(capsys, command, "ben.yaml") == [
        f"ben.yaml:{lines.index('- overdrawm')}: hint: {SECRET}",
        f"ben.yaml:{lines.index('- strkie')}: hint: no rule or goal in this file uses the premise "
        '"strkie"; did you mean "strike"?',
    ]


@pytest.mark.parametrize("file", SOUND, ids=lambda file: f"{file.parent.name}/{file.name}")
def test_what_is_shipped_draws_no_hint_whole_or_split(file):
    loaded = moot.load(file)
    assert [hint for name in (None, *loaded.briefs) for hint in hints(loaded, name)] == []


@pytest.mark.parametrize(
    ("example", "old", "new", "meant"),
    [
        ("dinner", "good_beer:", "good_bear:", "good_beer"),
        ("dinner", "[pizzeria]", "[pizeria]", "pizzeria"),
        ("dinner", "{enjoy_food: 5}", "{enjoy_fod: 5}", "enjoy_food"),
        ("supplier", "secret: rival_quote", "secret: rival_qoute", "rival_quote"),
        ("supplier", "rewards: free_training", "rewards: free_traning", "free_training"),
        ("home", "goals: [hang_picture]", "goals: hang_pictur", "hang_picture"),
        ("home", "thinks_other_wants: [repair_desk]", "secret: scerw", "screw"),
        ("purchase", "  spokes:\n", "  spokes:\n    secret: Tourr\n", "Tourer"),
        ("fruit", "  partner:\n", "  partner:\n    secret: friut\n", "fruit"),
    ],
)
def test_a_typo_shows_in_one_brief_alone(example, old, new, meant):
    text = (ROOT / "examples" / f"{example}.yaml").read_text()
    Path("s.yaml").write_text(text.replace(old, new))
    loaded = moot.load("s.yaml")
    (hint,) = (hint for name in loaded.briefs for hint in hints(loaded, name))
    assert hint.endswith(f'did you mean "{meant}"?')


def test_one_brief_alone_shows_an_idle_secret_but_not_what_others_may_know():
    loaded = scenario(
        {"ann": {"options": "taxi", "goals": {"dry": 1}, "secret": "debt"}, "ben": {}}
    )
    assert len(hints(loaded)) == 4
    assert hints(loaded, "ann") == ['neither ann\'s brief nor the terms mention the secret "debt"']


def test_plain_hints_that_expect_every_brief_do_not_stop_an_agent(monkeypatch, capsys):
    def own(self, name, terms, briefs):
        yield f"{name} is odd"
        yield f"cleo has {len(briefs['cleo'].goals)} goal"

    monkeypatch.setattr(Brief, "hints", own)
    assert printed(capsys, "split", str(DINNER))[:2] == [
        f"{DINNER}:5: hint: ann is odd",
        f"{DINNER}:5: hint: cleo has 1 goal",
    ]
    line = Path("ann.yaml").read_text().splitlines().index("brief:") + 1
    assert printed(capsys, "agent", "ann.yaml") == [f"ann.yaml:{line}: hint: ann is odd"]


def premise_hints(premise, condition, *more, **brief):
    ann = {"options": "taxi", "beliefs": [f"taxi & {condition} => arrive"]}
    loaded = scenario({"ann": ann, "ben": {"beliefs": [premise, *more], **brief}})
    return [(name, hint) for name, hint in loaded.hints() if "premise" in hint]


@pytest.mark.parametrize(
    ("premise", "condition"),
    [
        *((typo, "sunny") for typo in ("sunmy", "sunnny", "suny", "snuny", "SUNNY", "unny")),
        ("~rian", "~rain"),
        ("fcat1", "fact1"),
        ("P_1", "p_1"),
        ("open(bisto)", "open(bistro)"),
    ],
)
def test_an_unused_premise_one_slip_from_a_needed_one(premise, condition):
    hint = f'no rule or goal uses the premise "{premise}"; did you mean "{condition}"?'
    assert premise_hints(premise, condition) == [("ben", hint)]


@pytest.mark.parametrize(
    "case",
    [
        ("p_1", "p_2"),
        ("fact1", "fact2"),
        ("fact12", "fact21"),
        ("fact1", "fact10"),
        ("p", "q"),
        ("sumy", "sunny"),
        ("~sunny", "sunny"),
        ("funny", "sunny", "funny => happy"),
        ("funny", "sunny", "~funny => sad"),
        ("funny", "sunny", "sunny"),
        ("funny", "sunny", "june => sunny"),
        ("maxi", "taxi"),
    ],
)
def test_a_premise_that_is_no_typo(case):
    assert premise_hints(*case) == []


def test_a_premise_that_is_a_goal_is_used():
    assert premise_hints("funny", "sunny", goals={"~funny": 1}) == []


def test_fifty_thousand_beliefs_that_are_all_mistyped():
    def brief(numbers):
        beliefs = [b for n in numbers for b in (f"fcat_{n}", f"fact_{n} => claim_{n}")]
        return {"beliefs": beliefs, "goals": {f"wish_{n}": 1 for n in numbers[:50]}}

    agents = {f"a{n}": brief(range(n, 25_000, 50)) for n in range(50)}
    loaded, start = scenario(agents), time.process_time()
    assert len(hints(loaded)) == 25_000 + 2_500 + 1
    assert time.process_time() - start < 30  # comparing each with each takes hours


def test_a_flood_of_hints_is_cut_short(capsys):
    agents = {"ann": {"secret": [f"s{n}" for n in range(25)]}, "ben": {"beliefs": "g"}}
    Path("s.json").write_text(
        json.dumps({"protocol": "deliberation", "goal": "g", "agents": agents})
    )
    assert printed(capsys, "split", "s.json")[20:] == ["s.json:1: hint: and 5 more here"]


def ranked(order, strength="weakest-link", **terms):
    ann = {"options": "taxi", "beliefs": ["fast", "quick: taxi & fast => arrive"]}
    ben = {"beliefs": ["strike", "jam: taxi & strike => ~arrive"]}
    agents = {"ann": ann | {"goals": {"arrive": 1}}, "ben": ben | {"goals": {"arrive": 1}}}
    return scenario(agents, settings={"strength": strength, "order": order}, **terms)


@pytest.mark.parametrize(
    ("more", "terms", "is_idle"),
    [
        ([], {}, True),
        ([["fast", "strike"]], {}, False),
        ([], {"strength": "last-link"}, False),
        ([], {"agreed": "fast"}, False),
        ([], {"agreed": "strike"}, True),
    ],
)
def test_an_order_draws_a_hint_when_it_changes_nothing(more, terms, is_idle):
    loaded = ranked([["quick", "jam"], *more], **terms)
    assert (moves_of(moot.run(loaded)) == moves_of(moot.run(ranked([], **terms)))) == is_idle
    assert ["use `strength: last-link`" in hint for hint in hints(loaded)] == [True] * is_idle
    assert hints(loaded, "ann") == []


def random_ranking(seed):
    chance = random.Random(seed)
    facts, claims = ["f1", "f2", "f3"], ["c1", "c2", "arrive"]
    agents = {
        name: {"options": option, "goals": {"arrive": 1}, "beliefs": chance.sample(facts, 2)}
        for name, option in (("ann", "taxi"), ("ben", "metro"))
    }
    rules = set()
    for _ in range(10):
        index = chance.choice([0, 1, 2, 2, 2])
        conditions = {chance.choice(["taxi", "metro", *claims[:index]])}
        conditions.update(chance.sample(facts, chance.choice([0, 1, 1, 1])))
        rule = f"{' & '.join(sorted(conditions))} => {chance.choice(['', '~'])}{claims[index]}"
        agents[chance.choice(["ann", "ben"])]["beliefs"].append(rule)
        rules.add(rule)
    settings = {"strength": "weakest-link", "comparison": chance.choice(["elitist", "democratic"])}
    order, agreed = [chance.sample(sorted(rules), 4)], facts[: chance.choice([0, 0, 1])]
    return (scenario(agents, agreed=agreed, settings=settings | {"order": o}) for o in (order, []))


def test_no_order_that_draws_the_hint_changes_a_dialogue():
    seen = set()
    for with_order, without in map(random_ranking, range(150)):
        hinted = any("order has no effect" in hint for hint in hints(with_order))
        seen.add((hinted, moves_of(moot.run(with_order)) != moves_of(moot.run(without))))
    assert seen == {(True, False), (False, False), (False, True)}
