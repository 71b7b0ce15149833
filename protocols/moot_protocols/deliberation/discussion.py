"""What agents say in their own sentences: reasons for and against, questions and answers."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Literal as OneOf
from typing import NamedTuple

from moot_protocols.logic import Literal
from moot_protocols.trail import Trail

RemarkKind = OneOf["for", "against", "question", "answer", "said"]
"""`said` is the `say` of a move."""


class Remark(NamedTuple):
    """One sentence, which the referee keeps and does not interpret."""

    id: int
    by: str
    kind: RemarkKind
    text: str
    to: int | None = None


class Discussion:
    """The remarks, by the option that each is about."""

    def __init__(self, trail: Trail) -> None:
        self._trail = trail
        self._about: dict[Literal | None, list[Remark]] = {}
        self.remarks: list[Remark] = []
        self.option_of: dict[int, Literal | None] = {}
        """For each move that has a remark, the option that it is about, if any."""

    def checkpoint(self) -> None:
        self._trail.keep_length(self._about, self.remarks, self.option_of)

    def about(self, option: Literal | None) -> Sequence[Remark]:
        return self._about.get(option, ())

    def has_reason(self, side: RemarkKind, option: Literal) -> bool:
        return any(remark.kind == side for remark in self.about(option))

    def unanswered(self) -> list[Remark]:
        """The questions to which nobody has replied."""
        answered = {remark.to for remark in self.remarks if remark.kind == "answer"}
        return [r for r in self.remarks if r.kind == "question" and r.id not in answered]

    def replies(self) -> dict[int, list[Remark]]:
        """The answers, by the move that each replies to."""
        replies = defaultdict(list)
        for remark in self.remarks:
            if remark.to:
                replies[remark.to].append(remark)
        return replies

    def add(self, remark: Remark, option: Literal | None) -> None:
        self._trail.keep_length(remarks := self._about.setdefault(option, []))
        remarks.append(remark)
        self.remarks.append(remark)
        self.option_of[remark.id] = option
