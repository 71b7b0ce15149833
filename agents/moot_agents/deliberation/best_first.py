"""A list of options in order of their worth, sorted only as far as it is read."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from moot_protocols.deliberation import Dialogue
from moot_protocols.deliberation.moves import UNVALUED
from moot_protocols.deliberation.outcome import alphabetical
from moot_protocols.deliberation.poll import digest
from moot_protocols.logic import Literal
from moot_protocols.logic.evaluation import Result, Unknown, ordinal

STRANGER = '"an option that no table has"'


def numbers(results: Sequence[Result], unknown: float = UNVALUED) -> list[float]:
    """Results as worths. Text and conditions have none."""
    known = {
        result: unknown if isinstance(result, Unknown | str | bool) else ordinal(result)
        for result in set(results)
    }
    return list(map(known.__getitem__, results))


def totals(parts: Sequence[list[float]]) -> list[float]:
    """Each option's sum. If any part is unvalued, so is the sum."""
    first, *rest = parts
    for part in rest:
        first = [
            a + b if a != UNVALUED != b else UNVALUED for a, b in zip(first, part, strict=True)
        ]
    return first


class BestFirst:
    """Options that tie come in the order in which a tie is settled."""

    def __init__(self, options: Sequence[Literal], worths: Sequence[float]) -> None:
        order = sorted(range(len(options)), key=worths.__getitem__, reverse=True)
        self.is_level = not order or worths[order[0]] == worths[order[-1]]
        self._levels = (
            [
                (option, worth)
                for option in sorted(map(options.__getitem__, level), key=alphabetical)
            ]
            for worth, level in groupby(order, key=worths.__getitem__)
        )
        self._read: list[tuple[Literal, float]] = []
        self._first_unnamed = 0

    def unnamed(self, dialogue: Dialogue) -> Iterator[tuple[Literal, float]]:
        """The options that are neither named nor suggested, with their worths."""
        index, named, suggested = (
            self._first_unnamed,
            dialogue.inquiry.options,
            dialogue.poll.suggested,
        )
        while index < len(self._read) or self._read_level():
            option, worth = self._read[index]
            if option not in named and not (suggested and digest(option) in suggested):
                yield option, worth
            elif index == self._first_unnamed:
                self._first_unnamed += 1
            index += 1

    def best(self, dialogue: Dialogue) -> float:
        return next((worth for _, worth in self.unnamed(dialogue)), UNVALUED)

    def _read_level(self) -> bool:
        self._read += (level := next(self._levels, []))
        return bool(level)
