"""What an agent is given, and the class that decides what it says."""

import json
import re
import unicodedata
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Annotated, Any, ClassVar, Generic, Literal, Self, TypeVar

from pydantic import AfterValidator, Field

from moot_agents.inputs import InputLog
from moot_protocols import Dialogue, Many, Model, Move, Terms
from moot_protocols.logic import Formula, atom_of, mentions
from moot_protocols.logic.fields import PatternsField
from moot_protocols.logic.formulas import variables_in
from moot_protocols.logic.trees import split
from moot_protocols.logic.values import shortest

_UNSPACED = r"\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
"""Scripts in which a word runs into its neighbours, so each character counts as one."""
_WORD = rf"\d+(?:\.\d+)?|[{_UNSPACED}]|[^\W\d_{_UNSPACED}]+"


def _paragraphs(texts: tuple[str, ...]) -> tuple[str, ...]:
    parts = (part.strip() for text in texts for part in re.split(r"\n\s*\n", text))
    return tuple(filter(None, parts))


class Brief(Model):
    """An agent's own section of a scenario. A protocol's subclass adds what its agents know."""

    strategy: str | None = Field(None, description="The name of a registered strategy.")
    secret: PatternsField = Field((), description="Atoms that no move of this agent may mention.")
    notes: Annotated[Many[str], AfterValidator(_paragraphs)] = Field(
        (), description="Prose for a language model in this seat. Other strategies ignore it."
    )

    @cached_property
    def named_secrets(self) -> frozenset[str]:
        """The secret words. A subclass adds others that they stand for."""
        return self.secret_names()

    def secret_names(self) -> frozenset[str]:
        """The atoms under `secret`. One with variables stands for its whole predicate."""
        atoms = map(atom_of, self.secret)
        return frozenset(split(a)[0] if variables_in(a) else shortest(a) for a in atoms)

    @cached_property
    def secret_atoms(self) -> frozenset[str]:
        """All that no move may mention."""
        return self.named_secrets.union(map(atom_of, self.secret))

    def may_mention(self, words: Iterable[str]) -> bool:
        """Whether none of these atoms, names or values is a secret."""
        return self.secret_atoms.isdisjoint(words)

    def may_say(self, move: Move, dialogue: Dialogue[Any, Any]) -> bool:
        """Whether a move, with its free text, mentions no secret."""
        if not self.secret:
            return True
        return self.may_mention(dialogue.discloses(move)) and self.may_write(move.say)

    def may_write(self, text: str) -> bool:
        """Whether free text has none of the secrets, whatever its case and punctuation."""
        return not _has_any(text, self._as_written)

    def has_in_notes(self, atom: str) -> bool:
        """Whether the notes have the words of an atom."""
        return any(_has_any(note, frozenset([_as_words(atom)])) for note in self.notes)

    def names_secret(self, text: str) -> bool:
        """Whether text has an atom listed under `secret`. Unlike `may_write`, this ignores the
        values of secret facts, since the same option or number may have an innocent use."""
        return _has_any(text, self._names_as_written)

    @cached_property
    def _as_written(self) -> frozenset[str]:
        return frozenset(map(_as_words, self.secret_atoms))

    @cached_property
    def _names_as_written(self) -> frozenset[str]:
        return frozenset(map(_as_words, self.named_secrets))

    def is_public(self, formula: Formula) -> bool:
        """Whether a formula mentions no secret."""
        return not self.secret or self.may_mention(mentions(formula))

    def check(self, name: str, terms: Any) -> None:
        """Raise `Misplaced` or `ValueError` if this brief cannot be played on these terms."""

    @classmethod
    def check_together(cls, terms: Any, briefs: Any) -> None:
        """Raise `Misplaced`, with a path from the top of a scenario, at a fault that shows only
        when the briefs at hand are read together."""

    def hints(self, name: str, terms: Any, briefs: Any) -> Iterable[str]:
        """Likely mistakes that do not stop a run, each as text or as a `Hint`.

        `briefs` maps each agent to its brief; from an agent's own file it holds only this one.
        """
        return ()


def _has_any(text: str, phrases: frozenset[str]) -> bool:
    words = _as_words(text) if text and phrases else ""
    if words and (grouped := re.sub(r"(?<=\d)[.'’_\s](?=\d{3}(?!\d))", "", text)) != text:
        words += _as_words(grouped)  # 1.200 and 1 200 may be 1200 too
    return bool(words.strip()) and any(phrase in words for phrase in phrases)


def _as_words(text: str) -> str:
    """Its words and numbers, between single spaces. 1,200 and 1200.00 are both 1200."""
    text = re.sub(r"(?<=\d),(?=\d{3})", "", unicodedata.normalize("NFKC", text).casefold())
    return f" {' '.join(map(shortest, re.findall(_WORD, text)))} "


@dataclass(frozen=True, slots=True)
class Note:
    """Something private that an agent thought after move number `after`. It is never sent."""

    agent: str
    after: int
    kind: Literal["gained", "lost", "thought", "fault"]
    text: str
    beliefs: tuple[str, ...] = ()


D = TypeVar("D", bound=Dialogue[Any, Any])
B = TypeVar("B", bound=Brief)


class Strategy(Generic[D, B]):
    """Hears every accepted move and chooses its own. Either method may be `async`.

    Only `hear` may change lasting state, chance must come from `self.random`, and all else from
    `consult`. Then a log gives the same choice in one process, over XMPP and after a restart.
    """

    stepwise: ClassVar[bool] = False
    """Whether each move goes to the referee, and is shown, before the next is chosen."""
    _given: ClassVar[Mapping[str, Any]] = {}
    _inputs: InputLog

    @classmethod
    def given(cls, **attributes: Any) -> type[Self]:
        """This strategy with things of your own, such as a database handle, as attributes."""
        if taken := attributes.keys() & {
            *vars(Strategy),
            "name",
            "terms",
            "brief",
            "seed",
            "notes",
        }:
            raise TypeError(f"a strategy has its own {min(taken)!r}")
        members = {"_given": {**cls._given, **attributes}, "__module__": cls.__module__}
        return type(cls.__name__, (cls,), members | {"__qualname__": f"{cls.__qualname__}.given"})

    @classmethod
    def seated(cls, inputs: InputLog, name: str, terms: Terms, brief: B, seed: int) -> Self:
        """A new strategy that has its input log from the start, since `setup` may consult it."""
        strategy = cls.__new__(cls)
        strategy._inputs = inputs
        cls.__init__(strategy, name, terms, brief, seed)
        return strategy

    def __init__(self, name: str, terms: Terms, brief: B, seed: int = 0) -> None:
        self.name = name
        self.terms: Any = terms
        self.brief = brief
        self.seed = seed
        self.notes: list[Note] = []
        self._faults: set[str] = set()
        self._position = 0
        self._random: Random | None = None
        if not hasattr(self, "_inputs"):
            self._inputs = InputLog()
        for attribute, value in self._given.items():  # `vars(self)` would slow every lookup
            setattr(self, attribute, value)
        self.setup()

    def setup(self) -> None:
        """Build the starting beliefs from `self.brief` and `self.terms`."""

    def hear(self, move: Any, dialogue: D) -> Awaitable[None] | None:
        """Revise beliefs on a move, anyone's, that has just been added to the dialogue."""
        return None

    def choose(self, dialogue: D) -> Move | Awaitable[Move | None] | None:
        """The next move, or None to decline. It is asked again for as long as the turn lasts."""
        return next(self.suggest(dialogue), None)

    def suggest(self, dialogue: D) -> Iterator[Move]:
        """The moves worth making now, best first. A person in this seat is offered these."""
        return iter(())

    def beliefs(self) -> Iterable[str]:
        """What the agent believes now, for a report that the user has asked to include it."""
        return ()

    @property
    def random(self) -> Random:
        """A source of chance that depends only on the seed, the agent and the log's length."""
        if self._random is None:
            self._random = Random(f"{self.seed}/{self.name}/{self._position}")
        return self._random

    def consult(self, question: str, source: Callable[..., Any], *arguments: Any) -> Any:
        """`source(*arguments)`, as JSON data. A strategy that is rebuilt gets the same answer to
        this question at this point in the dialogue, and the source is not called again."""
        inputs, key = self._inputs, self._inputs.key(self._position, question)
        return json.loads(inputs.answer(key) or inputs.keep_answer(key, source(*arguments)))

    async def aconsult(
        self, question: str, source: Callable[..., Awaitable[Any]], *arguments: Any
    ) -> Any:
        """As `consult`, for a source that is `async`."""
        inputs, key = self._inputs, self._inputs.key(self._position, question)
        return json.loads(inputs.answer(key) or inputs.keep_answer(key, await source(*arguments)))

    def seek(self, position: int) -> None:
        """Called by the player, with the length of the log, before each `hear` and `choose`."""
        self._position, self._random = position, None

    def may_say(self, move: Move, dialogue: D) -> bool:
        """Whether a move keeps this agent's secrets."""
        return self.brief.may_say(move, dialogue)

    def can_play(self, move: Move, dialogue: D) -> bool:
        """Whether a move is legal now, and keeps this agent's secrets."""
        return dialogue.is_legal(move) and self.may_say(move, dialogue)

    def think(self, text: str) -> None:
        """Leave a private note, worded to follow the agent's name."""
        self.notes.append(Note(self.name, self._position, "thought", text))

    def fault(self, text: str) -> None:
        """Report, once, something that keeps the agent from playing as it should."""
        if text not in self._faults:
            self._faults.add(text)
            self.notes.append(Note(self.name, self._position, "fault", text))

    def gained(self, beliefs: Iterable[str]) -> None:
        if what := tuple(beliefs):
            self._changed("gained", "now believes", what)

    def lost(self, beliefs: Iterable[str]) -> None:
        if what := tuple(beliefs):
            self._changed("lost", "no longer believes", what)

    def _changed(self, kind: Literal["gained", "lost"], verb: str, what: tuple[str, ...]) -> None:
        text = f"{verb} {'; '.join(what)}"
        self.notes.append(Note(self.name, self._position, kind, text, what))


StrategyClass = type[Strategy[Any, Any]]
AnyDialogue = Dialogue[Any, Any]
