"""Additive utility: a proposal is worth the sum of what its values are worth."""

from collections.abc import Mapping
from typing import Annotated

from pydantic import Field

from moot_protocols import Name
from moot_protocols.bargaining.domain import OPEN, Domain, Proposal, misfit
from moot_protocols.model import Misplaced

Worth = Annotated[float, Field(ge=-1e15, le=1e15)]
"""Bounded, so that no sum overflows."""

Worths = dict[Name, dict[Name, Worth]]
"""For each issue, what each value is worth, as a field of a model. What is left out is worth 0."""

Table = Mapping[str, Mapping[str, float]]


def check_worths(domain: Domain, worths: Table, *path: str) -> None:
    """Raise `Misplaced`, below `path`, at an unknown issue or value."""
    for issue, row in worths.items():
        if cause := misfit(domain, {issue: OPEN}):
            raise Misplaced(cause, *path, issue)
        for value in row:
            if value == OPEN:
                raise Misplaced(f'"{OPEN}" is not a value, and has no worth', *path, issue, value)
            if cause := misfit(domain, {issue: value}):
                raise Misplaced(cause, *path, issue, value)


class Utility:
    """The sum of some tables of worths. Nothing here lists the outcomes."""

    def __init__(self, domain: Domain, *tables: Table) -> None:
        self.worths = {issue: dict.fromkeys(values, 0.0) for issue, values in domain.items()}
        for table in tables:
            for issue, row in table.items():
                for value, worth in row.items():
                    self.worths[issue][value] += worth
        self.ideal = {issue: max(row, key=row.__getitem__) for issue, row in self.worths.items()}
        """The best proposal; among equal values, the first listed."""
        self.best = self(self.ideal)
        self.worst = sum(min(row.values()) for row in self.worths.values())

    def __call__(self, proposal: Proposal) -> float:
        """What a proposal is worth. An open value adds nothing."""
        return sum(row.get(proposal.get(issue, OPEN), 0.0) for issue, row in self.worths.items())
