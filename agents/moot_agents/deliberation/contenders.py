"""Which of many options have to be proposed, for the vote to go as it would on all of them."""

from collections.abc import Collection, Mapping
from operator import ge

from moot_protocols.deliberation.outcome import alphabetical, schulze
from moot_protocols.logic import Literal

Places = tuple[float, ...]
"""Where each voter puts an option. Higher is better."""


def contenders(
    places: Mapping[Literal, Places], proposed: Collection[Literal], is_unanimous: bool
) -> list[Literal]:
    """The winners that are not proposed. If majorities go round in a circle, also an option that
    beats a proposal which would otherwise win wrongly."""

    def margin(a: Literal, b: Literal) -> int:
        return sum((x > y) - (x < y) for x, y in zip(places[a], places[b], strict=True))

    front = _undominated(places)
    if is_unanimous:  # one rival is enough to show that the voters disagree
        rivals = (option for option in front if places[option] != places[front[0]])
        winners = [*front[:2], *list(rivals)[:1]]
    else:
        winners = schulze(front, margin)
    if fresh := [option for option in winners if option not in proposed]:
        return fresh
    wrong = [o for o in schulze(list(proposed), margin) if o not in winners and not is_unanimous]
    beaters = (o for o in front if o not in proposed and any(margin(o, w) > 0 for w in wrong))
    return list(beaters)[:1]


def _undominated(places: Mapping[Literal, Places]) -> list[Literal]:
    """Those to which no other is preferred by all. Of equals two are kept, to show the tie."""
    front: list[Literal] = []
    for option in sorted(sorted(places, key=alphabetical), key=places.__getitem__, reverse=True):
        own = places[option]
        as_good = [places[other] for other in front if all(map(ge, places[other], own))]
        if as_good in ([], [own]):
            front.append(option)
    return front
