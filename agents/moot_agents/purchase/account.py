"""A buyer's own figures for what it bought, and for the best of what it did not."""

from collections.abc import Iterator

from moot_agents.purchase.brief import Brief
from moot_protocols import Sentence
from moot_protocols.purchase.goods import Criteria, Option
from moot_protocols.purchase.phrases import criteria_worded, money, needs, priced
from moot_protocols.purchase.prospects import Prospect, Prospects

_MOST_COMPARED = 4


def account(prospects: Prospects, brief: Brief, criteria: Criteria) -> Iterator[str]:
    yield f"{prospects.buyer}'s budget was {money(brief.budget or 0)}."
    if criteria:
        yield Sentence("To {}: {: ;}.", prospects.buyer, [*criteria_worded(criteria)])
    bought = prospects.bought[0].option if prospects.bought else None
    for other in prospects.ranked(criteria)[:_MOST_COMPARED]:
        why = _why_not(other, bought, brief, criteria)
        yield Sentence("{} from {} {}.", priced(other.option), other.seller, why)


def _why_not(other: Prospect, bought: Option | None, brief: Brief, criteria: Criteria) -> str:
    option = other.option
    if unmet := {name: c for name, c in brief.needs.items() if not option.meets({name: c})}:
        return Sentence("does not have {}", needs(unmet))
    if not brief.affords(option):
        return f"is {money(option.price - (brief.budget or 0))} over the budget"
    if other.obstacle:
        return Sentence("was not to be had: {}", other.obstacle)
    if bought is None:
        return "is within the budget"
    if not (gap := round(bought.merit(criteria) - option.merit(criteria), 2)):
        return Sentence("is as good a buy as {:name}", bought.item)
    text = Sentence(
        "is a {} buy than {:name} by {}",
        "worse" if gap > 0 else "better",
        bought.item,
        money(abs(gap)),
    )
    worths = (money(each.worth(criteria)) for each in (option, bought))
    return (
        Sentence("{}: its features are worth {}, against {}", text, *worths) if criteria else text
    )
