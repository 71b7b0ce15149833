"""The sentences of a purchase, with the names of goods kept apart from their words."""

from collections.abc import Iterable, Iterator, Sequence

from moot_protocols import Sentence
from moot_protocols.phrasing import phrasing
from moot_protocols.prose import counted, listing
from moot_protocols.purchase.dialogue import Dialogue
from moot_protocols.purchase.goods import Condition, Constraint, Criteria, Option, plain
from moot_protocols.purchase.terms import Terms

MOST_NAMED = 5
"""A sentence counts its agents or sales if there are more than this."""


def named(terms: Terms, agents: Sequence[str], conjunction: str = "and") -> str:
    if len(agents) <= MOST_NAMED:
        return listing(agents, conjunction)
    role, *others = {terms.roles[agent] for agent in agents}
    return counted(len(agents), "agent" if others else role)


def money(amount: float) -> str:
    return f"{plain(round(amount, 9)):,}"


def priced(option: Option) -> Sentence:
    return Sentence("{:name} at {:,}", option.item, plain(option.price))


def _listed(options: Iterable[Option]) -> Sentence:
    return Sentence("{}", [*map(priced, options)])


def needed(feature: str, condition: Condition) -> Sentence:
    """`price at most 900`."""
    bounds = {"at least": condition.min, "at most": condition.max}
    parts = [f"{word} {plain(bound):,}" for word, bound in bounds.items() if bound is not None]
    if condition.one_of:
        parts.insert(0, Sentence("{:name or}", [str(plain(value)) for value in condition.one_of]))
    return Sentence("{:name} {}", feature, parts)


def needs(constraint: Constraint) -> Sentence:
    return Sentence("{}", [needed(*each) for each in constraint.items()])


def criteria_worded(criteria: Criteria) -> Iterator[Sentence]:
    """The criteria in words, one clause for each amount of money."""
    for name, worth in plain(criteria).items():
        if isinstance(worth, dict):
            for value, money in worth.items():
                yield Sentence("{:name} = {:name} is worth {:,}", name, value, money)
        else:
            yield Sentence("{:name} is worth {:,} a unit", name, worth)


def _aside(dialogue: Dialogue, id: int) -> str:
    audience = dialogue.moves[id - 1].audience
    return f"(to {named(dialogue.terms, audience)} only) " if audience else ""


def _sought(dialogue: Dialogue, id: int) -> str:
    move = dialogue.moves[id - 1]
    if move.about == "criteria":
        return "which criteria to go by"
    if move.constraint:
        return Sentence("what is for sale with {}", needs(move.constraint))
    return "what is for sale"


def _offers(dialogue: Dialogue, id: int) -> str:
    move = dialogue.moves[id - 1]
    other = f"says that {move.seller} " if move.seller not in (None, move.by) else ""
    if not move.options:
        return f"{other}has nothing to offer"
    return Sentence("{}is willing to sell {}", other, _listed(move.options))


def _prefers(dialogue: Dialogue, id: int) -> Sentence:
    move = dialogue.moves[id - 1]
    if not move.criteria:
        return Sentence("prefers {} to {}", _listed(move.options), _listed(move.over))
    verb = "will go by" if dialogue.terms.roles[move.by] == "buyer" else "recommends"
    return Sentence("{} these criteria: {: ;}", verb, [*criteria_worded(move.criteria)])


phrase = phrasing(
    role=lambda dialogue, id: dialogue.terms.roles[dialogue.moves[id - 1].by],
    options=lambda dialogue, id: _listed(dialogue.moves[id - 1].options),
    aside=_aside,
    sought=_sought,
    offers=_offers,
    prefers=_prefers,
)
