"""Studies of purchase: what do advice and haggling gain a buyer?"""

from collections.abc import Iterator
from random import Random
from statistics import fmean
from typing import Annotated, Any

from pydantic import Field

from moot.studies.kit import Design, Kit, Run, moves
from moot.studies.matching import Best, best_matching
from moot_agents.purchase import Brief, Stock
from moot_protocols.purchase import Deal
from moot_protocols.purchase.goods import Criteria

Share = Annotated[float, Field(ge=0, le=1)]
Size = Annotated[int, Field(ge=1, le=60)]

_BASE_COST = 400
_MEAN_UNIT_COST = 10
_LEVELS = 10


def market(
    random: Random,
    *,
    buyers: Annotated[int, Field(ge=1, le=190)] = 1,
    sellers: Size = 3,
    items: Size = 4,
    features: Annotated[int, Field(ge=1, le=20)] = 4,
    ignorance: Share = 0.5,
    markup: Share = 0.3,
) -> dict[str, Any]:
    """Shops whose goods differ in ways that a buyer can only partly weigh, and an adviser.

    A feature runs from 1 to 10. An item's floor grows with its features, and its list price is up
    to `markup` above that. A unit of a feature is worth between nothing and three times its mean
    cost. The adviser knows each worth, and a buyer lacks each with chance `ignorance`.
    """
    names = [f"feature{number}" for number in range(1, features + 1)]
    worths = {name: random.randint(0, 3 * _MEAN_UNIT_COST) for name in names}
    typical = (_BASE_COST + _MEAN_UNIT_COST * features * (_LEVELS + 1) / 2) * (1 + markup / 2)

    def buyer() -> dict[str, Any]:
        return {
            "budget": round(typical * random.uniform(0.85, 1.2)),
            "needs": {random.choice(names): {"min": random.randint(1, _LEVELS // 2)}},
            "values": {name: w for name, w in worths.items() if random.random() >= ignorance},
        }

    def line(item: str) -> dict[str, Any]:
        levels = {name: random.randint(1, _LEVELS) for name in names}
        floor = _BASE_COST + round(
            _MEAN_UNIT_COST * sum(levels.values()) * random.uniform(0.7, 1.3)
        )
        price = round(floor * (1 + random.uniform(0, markup)))
        return {"item": item, "price": price, "floor": floor, "features": levels}

    buying = {f"buyer{number}": buyer() for number in range(1, buyers + 1)}
    selling = {
        f"seller{number}": {"stock": [line(f"item{number}_{i}") for i in range(1, items + 1)]}
        for number in range(1, sellers + 1)
    }
    return {
        "protocol": "purchase",
        "product": "goods",
        "features": dict.fromkeys(names, "number"),
        "buyers": list(buying),
        "sellers": list(selling),
        "advisers": ["adviser"],
        "agents": buying | selling | {"adviser": {"values": worths}},
    }


def sold(run: Run) -> float:
    """The share of the buyers that bought."""
    dialogue: Any = run.verdict.dialogue
    return len({sale.buyer for sale in dialogue.sales}) / len(dialogue.terms.buyers)


def discount(run: Run) -> float | None:
    """How far below the list price a sale was made, as a share of it."""
    cuts = [1 - sale.option.price / line.price for sale, line in _sales(run) if line.price]
    return fmean(cuts) if cuts else None


def margin(run: Run) -> float | None:
    """How much more than its floor a seller got."""
    margins = [sale.option.price - line.least for sale, line in _sales(run)]
    return fmean(margins) if margins else None


def regret(run: Run) -> float | None:
    """What a buyer lost against the best option at its floor, weighed with the advisers' values."""
    briefs, terms = _briefs(run), run.verdict.dialogue.terms
    advice: Criteria = {}
    for adviser in reversed(terms.advisers):
        advice |= briefs[adviser].values
    floors = [line.at(line.least) for brief in briefs.values() for line in brief.stock]
    losses = []
    for sale, _ in _sales(run):
        buyer = briefs[sale.buyer]
        criteria = advice | buyer.values
        feasible = (o for o in floors if o.meets(buyer.needs) and buyer.affords(o))
        best = max(option.merit(criteria) for option in (sale.option, *feasible))
        losses.append(best - sale.option.merit(criteria))
    return fmean(losses) if losses else None


def cleared(run: Run) -> float | None:
    """The sales, as a share of the most that any matching of buyers to stock makes."""
    most = _best(run).sales
    return sum(1 for _ in _sales(run)) / most if most else None


def efficiency(run: Run) -> float | None:
    """The sum of budget less floor over the sales, as a share of the most that any matching has."""
    briefs, most = _briefs(run), _best(run).surplus
    surplus = sum((briefs[sale.buyer].budget or 0) - line.least for sale, line in _sales(run))
    return surplus / most if most else None


def _best(run: Run) -> Best:
    briefs = _briefs(run)
    buyers = [briefs[name] for name in run.verdict.dialogue.terms.buyers]
    return best_matching(buyers, [line for brief in briefs.values() for line in brief.stock])


def _sales(run: Run) -> Iterator[tuple[Deal, Stock]]:
    """Each sale, with the line of stock that it came from."""
    dialogue: Any = run.verdict.dialogue
    briefs = _briefs(run)
    for sale in dialogue.sales:
        for line in briefs[sale.seller].stock:
            if line.item == sale.option.item:
                yield sale, line


def _briefs(run: Run) -> dict[str, Brief]:
    return {name: b for name, b in run.scenario.briefs.items() if isinstance(b, Brief)}


KIT = Kit(
    generators={"market": market},
    measures={
        measure.__name__: measure
        for measure in (sold, moves, discount, margin, regret, cleared, efficiency)
    },
    studies={
        "shopping": Design(
            "What do haggling and advice gain a buyer?",
            strategies=["list-price", "offers-only", "default"],
            vary={"sellers": [2, 6]},
            count=300,
            measures=["sold", "moves", "discount", "margin", "regret"],
        )
    },
    rotate=False,
)
