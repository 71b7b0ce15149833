"""Hidden profiles: the generator's promises, the measures, and pooled knowledge."""

from collections import Counter
from random import Random
from types import SimpleNamespace

import pytest

import moot
from moot.studies import Run
from moot.studies.deliberation import KIT, hidden
from moot.studies.deliberation.oracle import Judgement
from moot.studies.deliberation.pooling import knowledge
from moot_protocols.logic import Rule, mentions, negate, parse
from tests.studies.helpers import DINNER, column, study

KINDS = ["tally", "flaw", "answer", "case"]
SHAPES = [
    {},
    {"agents": 2, "options": 2, "depth": 1, "idle": 0},
    {"agents": 2, "options": 3, "depth": 3, "idle": 12},
    {"agents": 7, "options": 6, "depth": 4, "idle": 2},
]


# A plain account of the logic, which uses neither the engine nor the generator's own sums.


def head(belief):
    return belief.conclusion if isinstance(belief, Rule) else belief


def derivable(beliefs, option, opposed):
    """What follows from the option and the beliefs that nothing in `opposed` attacks."""
    usable = [
        b
        for b in beliefs
        if negate(head(b)) not in opposed and not (isinstance(b, Rule) and "~" + b.atom in opposed)
    ]
    found = {option}
    while new := {head(b) for b in usable if found >= set(getattr(b, "conditions", ()))} - found:
        found |= new
    return found


def justified(beliefs, option):
    """Grounded semantics, as an alternating fixpoint."""
    sure = set()
    while (more := derivable(beliefs, option, derivable(beliefs, option, sure))) != sure:
        sure = more
    return sure


class Problem:
    def __init__(self, seed, **parameters):
        self.scenario = moot.load(hidden(Random(seed), **parameters))
        self.briefs = briefs = self.scenario.briefs
        self.own = {n: {*self.scenario.terms.agreed, *b.beliefs} for n, b in briefs.items()}
        self.common = set.intersection(*self.own.values())
        self.pooled = set.union(*self.own.values())
        self.goals = briefs["agent1"].goals
        self.options = sorted({option for brief in briefs.values() for option in brief.options})

    def worths(self, beliefs):
        worths = {None: 0}
        for option in self.options:
            worths[option] = sum(self.goals.get(claim, 0) for claim in justified(beliefs, option))
        return worths

    def best(self, beliefs):
        """The one best option. It fails on a tie, or if to do nothing is as good."""
        worths = self.worths(beliefs)
        [best] = [option for option in worths if worths[option] == max(worths.values())]
        assert best is not None
        return best

    def idle(self):
        questions, idle = set(self.goals), set(self.pooled)
        while bearing := {b for b in idle if {head(b), negate(head(b))} & questions}:
            idle -= bearing
            for rule in (b for b in bearing if isinstance(b, Rule)):
                questions |= {*rule.conditions, "~" + rule.atom}
        return idle


@pytest.mark.parametrize("shape", SHAPES, ids=str)
@pytest.mark.parametrize("kind", KINDS)
def test_only_the_beliefs_of_several_agents_show_the_answer(kind, shape):
    for seed in range(15):
        problem = Problem(seed, kind=kind, **shape)
        decoy, answer = problem.best(problem.common), problem.best(problem.pooled)
        assert decoy != answer == Judgement(problem.scenario).winner
        assert "success" in justified(problem.pooled, answer)
        assert justified(problem.pooled, None).isdisjoint(problem.goals)
        assert len(problem.options) == shape.get("options", 4)
        assert len(problem.briefs) == shape.get("agents", 4)
        assert not list(problem.scenario.hints())
        idle = problem.idle()
        for name, beliefs in problem.own.items():
            worths = problem.worths(beliefs)
            assert worths[decoy] > worths[answer]
            assert problem.briefs[name].goals == problem.goals
            assert len(beliefs & idle) == shape.get("idle", 4)


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_hides_what_it_says(kind):
    for seed in range(30):
        problem = Problem(seed, kind=kind, idle=0)
        decoy, answer = problem.best(problem.common), problem.best(problem.pooled)
        before, after = problem.worths(problem.common), problem.worths(problem.pooled)
        news = {
            option: (justified(problem.common, option) ^ justified(problem.pooled, option))
            & set(problem.goals)
            for option in (decoy, answer)
        }
        if kind == "tally":
            assert len(news[decoy]) + len(news[answer]) >= 3
            assert all(abs(problem.goals[goal]) <= 4 for goal in news[decoy] | news[answer])
        elif kind == "case":
            assert (before[answer], before[decoy]) == (0, after[decoy])
            assert "success" in news[answer]
        else:
            changed, same = (decoy, answer) if kind == "flaw" else (answer, decoy)
            assert news[changed] in ({"success"}, {"disaster"})
            assert not news[same]


def test_neither_name_nor_owner_gives_the_answer_away():
    names, owners, places = Counter(), Counter(), Counter()
    for seed in range(300):
        problem = Problem(seed, idle=0)
        answer, worths = problem.best(problem.pooled), problem.worths(problem.common)
        names[answer] += 1
        owners.update(name for name, brief in problem.briefs.items() if answer in brief.options)
        places[sum(worths[option] > worths[answer] for option in problem.options)] += 1
    for counts in (names, owners):
        assert len(counts) == 4
        assert max(counts.values()) < 1.5 * min(counts.values())
    # On common knowledge the answer may be second, third or last.
    assert min(places[ahead] for ahead in (1, 2, 3)) > 30


def test_the_structure_varies():
    seen = Counter()
    for seed in range(100):
        problem = Problem(seed)
        answer, idle = problem.best(problem.pooled), problem.idle()
        relevant = problem.pooled - idle
        rules = {belief for belief in relevant if isinstance(belief, Rule)}
        denied = {negate(rule.conclusion) for rule in rules}
        tempting = {c for belief in idle if isinstance(belief, Rule) for c in belief.conditions}
        owners = [name for name, brief in problem.briefs.items() if answer in brief.options]
        features = {
            "conjunction": any(len(rule.conditions) > 2 for rule in rules),
            "undercutter": any(rule.atom in denied for rule in rules),
            "rebuttal": any(rule.conclusion in denied for rule in rules),
            "undermined fact": denied & relevant,
            "agreed rule": problem.scenario.terms.agreed,
            "several owners": len(owners) > 1,
            "ignorant owner": any(
                all(answer not in mentions(b) for b in problem.own[name]) for name in owners
            ),
            "idle rule on an option": tempting & set(problem.options),
            "idle rule on a relevant fact": tempting & relevant,
        }
        seen.update({feature: bool(found) for feature, found in features.items()})
    assert min(seen.values()) >= 5, seen


@pytest.mark.parametrize("depth", [1, 2, 5])
def test_depth_is_the_length_of_a_scattered_chain(depth):
    problem = Problem(0, kind="case", depth=depth)
    answer = problem.best(problem.pooled)
    true = justified(problem.pooled, answer)
    rules = {
        b.conclusion: b for b in problem.pooled if isinstance(b, Rule) and true >= {*b.conditions}
    }

    def length(claim):
        return 1 + max(map(length, rules[claim].conditions)) if claim in rules else 0

    assert length("success") == depth


def test_idle_beliefs_change_nothing_else():
    for seed in range(10):
        bare, padded = Problem(seed, idle=0), Problem(seed, idle=9)
        assert {name: own - padded.idle() for name, own in padded.own.items()} == bare.own


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"kind": "flaws"}, 'did you mean "flaw"'),
        ({"agents": 1}, '"agents" should be a whole number from 2'),
        ({"options": 1}, '"options" should be a whole number from 2'),
        ({"depth": 0}, '"depth" should be a whole number from 1'),
        ({"depth": 21}, "to 20, not 21"),
        ({"idle": -1}, '"idle" should be a whole number from 0'),
    ],
)
def test_bad_parameters(parameters, message):
    with pytest.raises(ValueError, match=message):
        hidden(Random(0), **parameters)
    with pytest.raises(moot.UsageError, match=message):
        study(generator="hidden", fix=parameters)


# Measures. Pooled, the boat is worth 0 to each agent, and the train and the bus 5 to each.

TRIP = {
    "protocol": "deliberation",
    "goal": "arrive",
    "agreed": ["strike => crowds", "crowds => delay"],
    "agents": {
        "ann": {
            "options": ["boat", "bus"],
            "goals": {"arrive": 5},
            "beliefs": ["boat => arrive", "bus => arrive", "storm", "storm -> puddles", "gossip"],
        },
        "ben": {
            "options": "train",
            "goals": {"arrive": 5, "delay": -1},
            "beliefs": [
                "train => arrive",
                "storm",
                "storm => ~(boat => arrive)",
                "~strike",
                "gossip => ~(storm => puddles)",
                "arrive => cheer",
            ],
        },
    },
}


def measured(name, *said, outcome=None, focus=("ann", "ben")):
    """A measure of TRIP, where each move is a speaker and the formulas that it spoke."""
    scenario = moot.load(TRIP)
    moves = [SimpleNamespace(by=by, because=list(map(parse, because))) for by, *because in said]
    dialogue = SimpleNamespace(terms=scenario.terms)
    verdict = SimpleNamespace(moves=moves, outcome=outcome, dialogue=dialogue)
    return KIT.measures[name](Run(scenario, verdict, focus, dict))


@pytest.mark.parametrize(
    ("outcome", "right"), [("train", True), ("bus", True), ("boat", False), (None, False)]
)
def test_any_best_choice_is_right(outcome, right):
    assert measured("right", outcome=outcome) is right


def test_no_decision_is_right_when_every_option_does_harm():
    harmful = {"options": "boat", "goals": {"wet": -1}, "beliefs": "boat => wet"}
    assert column(study(TRIP | {"agents": {"ann": harmful, "ben": None}}), "right") == [True] * 2


@pytest.mark.parametrize(
    ("formula", "idle"),
    [
        ("boat => arrive", 0),
        ("storm => ~(boat => arrive)", 0),  # undercuts a rule that bears
        ("storm", 0),  # a condition of that undercutter
        ("~strike", 0),  # denies a condition, through agreed rules, of a goal that only Ben has
        ("storm => puddles", 1),  # held as a strict rule
        ("gossip => ~(storm => puddles)", 1),
        ("gossip", 1),
        ("arrive => cheer", 1),
    ],
)
def test_a_belief_is_idle_unless_it_leads_to_a_goal(formula, idle):
    assert measured("idle", ("ann", formula), ("ben", formula)) == idle


def test_idle_counts_only_the_agents_under_study():
    said = ("ann", "gossip", "storm => puddles"), ("ben", "arrive => cheer")
    assert (measured("idle", *said), measured("idle", *said, focus=["ben"])) == (3, 1)


def test_aired_counts_a_belief_once_whoever_spoke_it():
    said = ("ann", "storm", "storm => puddles", "~strike"), ("ben", "storm", "strike => crowds")
    assert measured("aired", *said) == 3 / 10
    assert measured("disclosed", *said) == 3 / 11
    assert measured("aired", ("ann", "storm")) == 1 / 10
    assert measured("disclosed", ("ann", "~strike")) == 0


# Pooled knowledge

SECRETIVE = {
    "protocol": "deliberation",
    "goal": "arrive",
    "agents": {
        "ann": {
            "options": ["taxi", "bus"],
            "goals": {"arrive": 5},
            "attitude": "sceptical",
            "beliefs": "fast: taxi => arrive  # in a block of text\nmetro => arrive",
        },
        "ben": {
            "options": "metro",
            "goals": {"arrive": 4},
            "secret": ["jam", "bus"],
            "beliefs": ["jam", "jam => ~fast"],
        },
        "cleo": None,
    },
}


def played(subject, **options):
    """The runs of a study, as its measures see them."""
    runs = []
    study(subject, measures={"kept": runs.append}, rotate=False, **options)
    return runs


def test_pooling_changes_only_beliefs_and_secrets():
    runs = played(SECRETIVE, vary={"knowledge": ["own", "pooled"]})
    own, pooled = (run.scenario for run in runs)
    assert own == moot.load(SECRETIVE)
    assert pooled.terms == own.terms
    everything = {"taxi => arrive", "metro => arrive", "jam", "jam => ~(taxi => arrive)"}
    for name, brief in pooled.briefs.items():
        before = own.briefs[name]
        assert set(brief.beliefs) == everything
        assert brief.options == before.options
        assert (brief.goals, brief.attitude) == (before.goals, before.attitude)
        assert brief.secret_atoms == ({"jam", "bus"} if name == "ben" else {"jam"})


def test_beliefs_are_pooled_after_other_keys_have_changed_them():
    [run] = played(SECRETIVE, fix={"knowledge": "pooled", "agents.ben.beliefs": ["fog => ~fast"]})
    beliefs = run.scenario.briefs["ann"].beliefs
    assert "fog => ~(taxi => arrive)" in beliefs
    assert "jam" not in beliefs


def test_pooling_twice_changes_nothing_more():
    data = moot.load(DINNER).written()
    knowledge(data, "pooled")
    once = moot.load(data)
    knowledge(data, "pooled")
    assert moot.load(data) == once != moot.load(DINNER)


@pytest.mark.parametrize(
    ("vary", "message"),
    [
        ({"knowledge": ["own", "poled"]}, 'mean "pooled"'),
        ({"knowlege": ["own"]}, 'mean "knowledge"'),
    ],
)
def test_a_mistyped_condition_is_refused(vary, message):
    with pytest.raises(moot.UsageError, match=message):
        study(DINNER, vary=vary)


# The agents


def outcomes(strategy, kind, knowledge):
    fix = {"kind": kind, "knowledge": knowledge}
    results = study("hidden-profiles", strategies=strategy, fix=fix, count=15)
    assert not results.failures
    return results


@pytest.mark.parametrize("kind", KINDS)
def test_the_default_agent_finds_the_answer_and_says_nothing_idle(kind):
    results = outcomes("default", kind, "own")
    assert column(results, "right") == [True] * 15
    assert column(results, "idle") == [0] * 15


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("strategy", ["vote-only", "advocate"])
def test_agents_that_do_not_inquire_mostly_miss_the_answer(strategy, kind):
    assert sum(column(outcomes(strategy, kind, "own"), "right")) <= 5


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("strategy", ["vote-only", "advocate", "default"])
def test_with_pooled_knowledge_every_strategy_is_right(strategy, kind):
    assert column(outcomes(strategy, kind, "pooled"), "right") == [True] * 15


@pytest.mark.parametrize("name", ["hidden-profiles", "arguing"])
def test_a_shipped_study_compares_three_strategies_with_and_without_pooling(name):
    results = study(name, count=2)
    assert not results.failures
    assert {(row["strategy"], row["knowledge"]) for row in results.runs} == {
        (strategy, knowledge)
        for strategy in ("vote-only", "advocate", "default")
        for knowledge in ("own", "pooled")
    }
