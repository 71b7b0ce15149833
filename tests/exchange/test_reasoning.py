"""Belief change, and the search against brute force."""

from itertools import product
from random import Random

from moot_agents.exchange import Beliefs, Brief
from moot_agents.exchange.search import pairings
from moot_protocols.exchange import Move


def test_interpretation_removes_what_is_lacked_and_keeps_the_plans_for_a_goal_asked_for():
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
