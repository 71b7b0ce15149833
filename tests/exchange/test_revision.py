"""Belief change against its definitions, and the search against brute force."""

from itertools import product
from random import Random

from moot_agents.exchange import Beliefs, Brief
from moot_agents.exchange.revision import Base, cut_objects_first
from moot_agents.exchange.search import pairings
from moot_protocols.exchange import Move
from moot_protocols.logic import parse
from tests.exchange.oracle import follows, plan, subsets


def cases():
    random = Random(0)
    for _ in range(300):
        plans = [plan(random.sample("abc", random.randint(1, 2)), goal) for goal in "gghh"]
        base = {parse(text) for text in [*"abcg", *plans] if random.random() < 0.75}
        yield base, random.sample("ghab", random.randint(0, 2))


def test_kernels_are_the_minimal_subsets_that_imply_the_targets():
    for base, targets in cases():
        enough = [subset for subset in subsets(base) if follows(subset, targets)]
        minimal = [subset for subset in enough if not any(other < subset for other in enough)]
        assert sorted(map(sorted, Base(base).kernels(targets))) == sorted(map(sorted, minimal))


def test_contraction_cuts_every_kernel_and_nothing_else():
    for sentences, targets in cases():
        base = Base(sentences)
        kernels = base.kernels(targets)
        cut = set(base.contract(targets))
        assert cut == set(cut_objects_first(kernels)) <= set().union(*kernels)
        assert set(base) == sentences - cut
        assert not targets or not (follows(set(base), targets) or base.kernels(targets))


def test_revision_removes_the_negations_and_adds():
    base = Base(["~a", "b"])
    assert base.revise(["a"]) == ["a"]
    assert list(base) == ["b", "a"]


def test_interpretation_contracts_one_element_at_a_time_and_never_by_a_goal():
    beliefs = Beliefs(Brief(thinks_other_has=["a", "c", "c -> g"], thinks_other_wants=["h", "k"]))
    critique = {"not_my_goals": "h"}
    move = Move(
        by="ben", act="propose", get=["a", "b", "g"], goals="g", give="d", critique=critique
    )
    assert beliefs.interpret(move) == ((["d"], ["g"]), (["a"], ["h"]))
    assert (list(beliefs.has), list(beliefs.wants)) == (["c", "c -> g", "d"], ["k", "g"])


def test_the_search_finds_every_choice_without_a_clash():
    random = Random(0)

    def side():
        return [
            [frozenset(random.sample("abcdefghi", 2)) for _ in range(random.randint(1, 3))]
            for _ in range(random.randint(0, 3))
        ]

    def unions(ways):
        return [frozenset().union(*choice) for choice in product(*ways)]

    for _ in range(500):
        mine, theirs = side(), side()
        expected = {(m, t) for m in unions(mine) for t in unions(theirs) if m & t <= {"a"}}
        assert set(pairings(mine, theirs, {"a"})) == expected


def test_the_search_does_not_retry_choices_that_are_not_to_blame():
    bystanders = [[frozenset({f"x{n}"}), frozenset({f"y{n}"})] for n in range(60)]
    doomed = [frozenset({"a", thing}) for thing in "bcd"]
    assert list(pairings([*bystanders, doomed], [doomed], set())) == []
