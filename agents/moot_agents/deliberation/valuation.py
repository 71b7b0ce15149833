"""What each option is worth to an agent, and how much one that nobody has named may be."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Sequence
from math import inf
from typing import NamedTuple

from moot_agents.deliberation.best_first import STRANGER, BestFirst
from moot_agents.deliberation.brief import Brief
from moot_protocols.deliberation import Dialogue, Move
from moot_protocols.deliberation.moves import UNVALUED
from moot_protocols.logic import Literal


class Outlook(NamedTuple):
    """How an agent orders the options that have not been named."""

    queue: BestFirst
    """Those that it knows of, by the part of their worth that it can work out alone."""
    stranger: float
    """That part, for an option of which it knows nothing."""
    bonus: float
    """The most that the rest may add, which may be negative or infinite."""
    factor: float = 1
    """The most that the rest may multiply it by."""

    def most(self, part: float) -> float:
        """The most that an unnamed option may be worth, given the agent's own part."""
        if self.factor != 1 and part != UNVALUED:
            part = inf if inf in (part, self.factor) else part * self.factor
        return part + self.bonus

    def rest(self, dialogue: Dialogue) -> float:
        return self.most(max(self.queue.best(dialogue), self.stranger))


class Valuation(ABC):
    """One way to value options: by `goals`, or by `worth`."""

    ranks: bool
    """Whether the agent may prefer one option that serves the mutual goal to another."""

    def __init__(self, name: str, brief: Brief) -> None:
        self._name, self._brief = name, brief
        self._ordered: tuple[Hashable, BestFirst, float] | None = None

    @abstractmethod
    def worth(self, option: Literal, dialogue: Dialogue) -> float:
        """What the agent votes by."""

    def prospects(self, options: Sequence[Literal], dialogue: Dialogue) -> list[float]:
        """The worths that these options would have, if a case for them is still to be heard."""
        return [self.worth(option, dialogue) for option in options]

    def is_harmful(self, worth: float) -> bool:
        """Whether the agent objects to an option of this worth."""
        return False

    @abstractmethod
    def moves(self, dialogue: Dialogue) -> Iterator[Move]:
        """What the agent must seek and test, to value options by others' columns."""

    @abstractmethod
    def is_shared(self, dialogue: Dialogue) -> bool:
        """Whether others name options on this agent's behalf."""

    def hear(self, move: Move, dialogue: Dialogue) -> None:
        return None

    def outlook(self, dialogue: Dialogue) -> Outlook:
        """Where another agent has a list, the keys of this one's tables may be on it."""
        has_rivals = bool(dialogue.poll.callers.keys() - {self._name})
        key = has_rivals, self._basis(dialogue)
        if self._ordered is None or self._ordered[0] != key:
            options = list(self._brief.listed)
            worths, stranger = self._estimates(options, dialogue) if options else [], UNVALUED
            if has_rivals:
                (stranger,) = self._estimates([STRANGER], dialogue)
                keys = self._keys(dialogue)
                fresh = self._brief.nameable(k for k in keys or () if k not in self._brief.listed)
                for option, worth in zip(fresh, self._estimates(fresh, dialogue), strict=True):
                    if worth > stranger:
                        options.append(option)
                        worths.append(worth)
                stranger = inf if keys is None else stranger
            self._ordered = key, BestFirst(options, worths), stranger
        return Outlook(*self._ordered[1:], self._bonus(dialogue))

    @abstractmethod
    def _basis(self, dialogue: Dialogue) -> Hashable:
        """Changes when the estimates may."""

    @abstractmethod
    def _estimates(self, options: Sequence[Literal], dialogue: Dialogue) -> list[float]: ...

    @abstractmethod
    def _keys(self, dialogue: Dialogue) -> list[Literal] | None:
        """The options whose estimates differ from a stranger's; None if they cannot be listed."""

    @abstractmethod
    def _bonus(self, dialogue: Dialogue) -> float: ...


def highest_unnamed(text: str, wants: str, dialogue: Dialogue) -> float:
    """The most that the holders of a test's columns say an unnamed option may have."""
    state = dialogue.requirements
    if (test := state.test_of(text, wants)) is None:
        return inf
    return max(test.rest.get(holder, inf) for holder in state.respondents(test))
