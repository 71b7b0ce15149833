"""An agent's private log of what reached it from outside the dialogue."""

import json
import os
from bisect import bisect_right
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from moot_agents.errors import RunFailed
from moot_agents.storage import disk

_Key = tuple[int, int, str]
"""A position in the log, how many turns the agent had forfeited by then, and a question.

A forfeited turn may have asked questions at positions that a later turn reaches again. The count
keeps the two sets of answers apart.
"""

_CHOICE, OFFERED, _LEARNT = "(choice)", "(offered)", "(learnt)"


class Learnt(NamedTuple):
    """Formulas that an agent took in while it chose the move after `position`."""

    position: int
    source: str
    formulas: list[str]


class InputLog:
    """A strategy's choices and outside data, from which it is rebuilt without being asked again.

    The log is kept in memory, and also in `path` if it has one: a line of JSON for each entry.
    """

    def __init__(self, path: Path | None = None) -> None:
        self.path = path
        self.forfeits: list[int] = []
        """The ids of the moves that the agent has forfeited."""
        self.refused: set[tuple[int, str]] = set()
        """Each move that the referee has refused, as its position and its JSON. Not on disk."""
        self.learnt: list[Learnt] = []
        self.offered: list[str] = []
        """The late facts that a program has handed over, whether or not they were taken in."""
        self._taken = 0
        self._is_name_synced = False
        self._answers: dict[_Key, str] = {}
        self._choices: dict[_Key, str] = {}
        if path and path.exists():
            self._load(path)

    def key(self, position: int, question: str) -> _Key:
        """The key for an answer. Get it before asking, as the turn may be forfeited meanwhile."""
        return position, bisect_right(self.forfeits, position), question

    def answer(self, key: _Key) -> str | None:
        """An earlier answer, as JSON."""
        return self._answers.get(key)

    def keep_answer(self, key: _Key, answer: Any) -> str:
        """Store an answer. Returns as JSON the first answer that was stored under this key."""
        text = json.dumps(answer, allow_nan=False)
        self._write(key, text, durably=True)
        return self._answers.setdefault(key, text)

    def count(self, prefix: str) -> int:
        """How many questions with this prefix have been answered, anywhere in the dialogue."""
        return sum(question.startswith(prefix) for _, _, question in list(self._answers))

    def take_choice(self, position: int) -> str | None:
        """The move chosen here before a restart. It is given once, in case it is then refused."""
        return self._choices.pop(self.key(position, _CHOICE), None) if self._choices else None

    def keep_choice(self, position: int, move: str) -> None:
        """Store a move. A sync would slow every move, and a lost one can be chosen again."""
        self._write(self.key(position, _CHOICE), move, durably=False)

    def offer(self, formulas: list[str]) -> None:
        """Store late facts for the agent's next move. Any thread may call this."""
        if formulas:
            self._write((0, 0, OFFERED), json.dumps(formulas), durably=True)
            self.offered += formulas

    def take_offered(self, position: int) -> None:
        """Record the late facts that are still waiting as learnt at this position."""
        if formulas := self.offered[self._taken :]:
            self.keep_learnt(Learnt(position, OFFERED, formulas))
            self.sync()

    def keep_learnt(self, entry: Learnt) -> None:
        """Store formulas without syncing them. Call `sync` after the last entry."""
        self._write((entry.position, 0, _LEARNT), json.dumps(entry[1:]), durably=False)
        self._add_learnt(entry)

    def _add_learnt(self, entry: Learnt) -> None:
        self.learnt.append(entry)
        self._taken += len(entry.formulas) if entry.source == OFFERED else 0

    def sync(self) -> None:
        """Wait until all entries are on the disk, by syncing an empty one."""
        self._write((0, 0, OFFERED), "[]", durably=True)

    def discard(self) -> None:
        """Remove the file, once the dialogue has its verdict."""
        path, self.path = self.path, None
        if path:
            path.unlink(missing_ok=True)

    def _load(self, path: Path) -> None:
        for line in path.read_bytes().splitlines():
            with suppress(ValueError, TypeError):  # a line that a crash cut short
                position, forfeits, question, text = json.loads(line)
                if question == OFFERED:
                    self.offered += json.loads(text)
                elif question == _LEARNT:
                    self._add_learnt(Learnt(position, *json.loads(text)))
                elif question == _CHOICE:
                    # A new choice voids those that followed the old one.
                    while self._choices and next(reversed(self._choices))[0] >= position:
                        self._choices.popitem()
                    self._choices[position, forfeits, question] = text
                else:
                    self._answers.setdefault((position, forfeits, question), text)

    def _write(self, key: _Key, text: str, durably: bool) -> None:
        if not (path := self.path):
            return
        try:
            with open(path, "ab", opener=partial(os.open, mode=0o600)) as file:
                # The line break comes first, to end any line that a crash cut short.
                file.write(b"\n" + json.dumps([*key, text]).encode())
                if durably:
                    file.flush()
                    disk.sync(file.fileno())
            if not self._is_name_synced:
                disk.sync_folder(path.parent)
                self._is_name_synced = True
        except OSError as error:
            raise RunFailed(f"the input log {path} cannot be written: {error.strerror}") from None
