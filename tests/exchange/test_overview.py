"""What the verdict of an exchange says at a glance is true of what the agents hold."""

import re
from collections import Counter
from random import Random

import moot
from tests.exchange.oracle import follows, objects, tangle


def test_what_is_achieved_and_what_is_in_the_way_is_true_of_the_briefs():
    random, seen = Random(0), Counter()
    for _ in range(200):
        data = tangle(random, goals=random.choice([1, 2]))
        verdict = moot.run(data)
        for name, *cells in getattr(verdict.overview(formal=True)[-1], "rows", ()):
            other = verdict.dialogue.terms.other(name)
            has, theirs = (set(data["agents"][agent]["has"]) for agent in (name, other))
            if deal := verdict.outcome:
                after = has - objects(deal[name]) | set(deal[other])
                for goal, means in re.findall(r"(g\d), with ([^;]+)", cells[-1]):
                    assert goal in data["agents"][name]["goals"] and follows(after, [goal])
                    assert after.issuperset(re.findall(r"o\d", means))
                    seen["achieved"] += 1
                continue
            offers = {thing for move in verdict.moves if move.by == other for thing in move.give}
            for obstacle in filter(None, cells[-1].split("; ")):
                things = set(re.findall(r"o\d", re.sub(r"\(.*?\)", "", obstacle)))
                if "does not have" in obstacle or "neither has" in obstacle:
                    assert things.isdisjoint(theirs | has if "neither" in obstacle else theirs)
                    seen["lacking"] += 1
                elif "did not offer" in obstacle:
                    assert things <= theirs - offers
                elif "would need" in obstacle:
                    assert things <= theirs | has
                    seen["needed"] += 1
                elif goals := re.match("no plan for (.*) was named", obstacle):
                    named = str([move.written() for move in verdict.moves])
                    assert not any(f"-> {g}" in named for g in re.findall(r"g\d", goals[1]))
                    seen["no plan"] += 1
    assert len(seen) == 4 and min(seen.values()) >= 3, seen


def test_two_who_need_the_same_thing_are_told_so():
    ann = {"goals": "picture", "has": ["hammer", "hammer & nail -> picture"]}
    ben = {"goals": "mirror", "has": ["nail", "hammer & nail -> mirror"]}
    _, table = moot.run({"protocol": "exchange", "agents": {"ann": ann, "ben": ben}}).overview()
    assert table.rows == [
        ["ann", "picture", "hammer and nail", "ben would need hammer and nail too"],
        ["ben", "mirror", "hammer and nail", "ann would need hammer and nail too"],
    ]
