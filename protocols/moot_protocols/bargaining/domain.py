"""The domain language of Sierra et al.: a proposal is a conjunction of `issue = value`."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Discriminator, Tag

from moot_protocols.bargaining.ranges import Range, Value
from moot_protocols.model import Many, Misplaced, Name, did_you_mean, unknown

OPEN = "?"
"""The value of an issue that a proposal leaves open. Leaving the issue out means the same."""

MAX_ISSUES = 100
MAX_VALUES = 1_000
_MAX_LISTED = 12

Domain = Mapping[str, Sequence[str] | Range]
Proposal = Mapping[str, str]


def _checked_issues(issues: Domain) -> Domain:
    if not 0 < len(issues) <= MAX_ISSUES:
        raise ValueError(f"there are 1 to {MAX_ISSUES} issues, not {len(issues)}")
    for issue, values in issues.items():
        if isinstance(values, Range):
            continue
        if not 0 < len(values) <= MAX_VALUES:
            raise Misplaced(f"{issue} needs 1 to {MAX_VALUES:,} values, not {len(values):,}", issue)
        if OPEN in values:
            raise Misplaced(f'"{OPEN}" stands for an open value, so {issue} cannot list it', issue)
        value, count = Counter(values).most_common(1)[0]
        if count > 1:
            raise Misplaced(f'{issue} lists "{value}" twice', issue)
    return issues


def _form(issue: object) -> str:
    return "range" if isinstance(issue, Mapping | Range) else "values"


Issue = Annotated[
    Annotated[Many[Value], Tag("values")] | Annotated[Range, Tag("range")], Discriminator(_form)
]

Issues = Annotated[dict[Name, Issue], AfterValidator(_checked_issues)]
"""Each issue with its values or its range, as a field of a model."""

ProposalField = dict[Name, Annotated[Value, BeforeValidator(lambda v: OPEN if v is None else v)]]
"""A proposal as a field of a model, in which an empty value is an open one."""


def open_issues(domain: Domain, proposal: Proposal) -> list[str]:
    """The issues on which a proposal is silent; none if it is complete."""
    return [issue for issue in domain if proposal.get(issue, OPEN) == OPEN]


def fits(proposal: Proposal, pattern: Proposal) -> bool:
    """Whether a proposal has every value that the pattern fixes."""
    return all(value in (OPEN, proposal.get(issue)) for issue, value in pattern.items())


def misfit(domain: Domain, proposal: Proposal) -> str | None:
    """The first unknown issue or value in a proposal, in words."""
    for issue, value in proposal.items():
        if issue not in domain:
            return _unknown("issue", issue, list(domain))
        if value == OPEN:
            continue
        if isinstance(values := domain[issue], Range):
            if cause := values.misfit(value):
                return f"for {issue}, {cause}"
        elif value not in values:
            return _unknown(f"value of {issue}", value, values)
    return None


def ends(values: Sequence[str] | Range) -> tuple[str, str]:
    """The first and the last value of an issue."""
    if isinstance(values, Range):
        return values.text(values.low), values.text(values.at_or_below(values.high))
    return values[0], values[-1]


def _unknown(kind: str, word: str, known: Sequence[str]) -> str:
    if len(known) <= _MAX_LISTED:
        return unknown(kind, word, known)
    return f'unknown {kind} "{word}"{did_you_mean(word, known)}'


def worded(proposal: Proposal) -> str:
    """`price = 10, quality = high`."""
    return ", ".join(map(" = ".join, proposal.items())) or "anything"
