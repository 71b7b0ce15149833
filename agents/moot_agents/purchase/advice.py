"""An adviser's criteria as hearsay: `worth(speed, 3)` a unit, or `worth(colour, red, 20)`."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from moot_agents.hearsay.ledger import Word
from moot_protocols.logic.trees import split
from moot_protocols.logic.values import term_of, unquoted
from moot_protocols.purchase import Terms
from moot_protocols.purchase.goods import Criteria, adapter, plain


def as_words(adviser: str, criteria: Criteria) -> Iterator[Word]:
    for name, worth in criteria.items():
        for entry in worth.items() if isinstance(worth, dict) else [(worth,)]:
            with suppress(ValueError):  # a number with too many digits for a formula
                terms = ", ".join(term_of(plain(part)) for part in (name, *entry))
                yield Word(adviser, f"worth({terms})")


def advice_in(words: Iterable[Word], terms: Terms) -> dict[str, Criteria]:
    """Each adviser's criteria, less any that do not fit this market's features."""
    advice: dict[str, Criteria] = {}
    for by, formula, _ in words:
        predicate, arguments = split(formula)
        if predicate == "worth" and len(arguments) in (2, 3):
            name, *value, money = map(unquoted, arguments)
            with suppress(ValueError):
                one = adapter(Criteria).validate_python(
                    {name: {value[0]: money} if value else money}
                )
                terms.check_criteria(one)
                known = advice.setdefault(by, {})
                known[name] = known.get(name, {}) | one[name] if value else one[name]
    return advice
