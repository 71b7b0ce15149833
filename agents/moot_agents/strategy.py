"""What an agent is given, and the class that decides what it says."""

import json
import re
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from random import Random
from typing import Annotated, Any, ClassVar, Generic, Literal, Self, TypeVar

from pydantic import AfterValidator, Field

from moot_agents.hearsay.ledger import Hearsay
from moot_agents.hearsay.memory import Memory
from moot_agents.knowledge.phrases import Phrases, sentences_in, strings_in, terms_in
from moot_agents.storage.inputs import InputLog
from moot_protocols import Dialogue, Many, Model, Move, Sentence, Terms
from moot_protocols.logic import Formula, atom_of, mentions
from moot_protocols.logic.fields import PatternsField
from moot_protocols.logic.formulas import variables_in
from moot_protocols.values import shortest, split, unquoted, value_of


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
    def secret_sentences(self) -> frozenset[str]:
        """The brief's own sentences that have the words of a secret."""
        if not self.secret:
            return frozenset()
        sentences = {sentence for text in self._strings() for sentence in sentences_in(text)}
        return frozenset(filter(self.names_secret, sentences)).difference(self._options)

    @cached_property
    def secret_values(self) -> frozenset[str]:
        """The values of the secret facts, in a subclass that has facts."""
        return frozenset()

    @cached_property
    def secret_atoms(self) -> frozenset[str]:
        """All that no move may mention."""
        return self.named_secrets.union(map(atom_of, self.secret), self.secret_sentences)

    def may_mention(self, words: Iterable[str]) -> bool:
        """Whether none of these atoms, names or values is a secret."""
        return self.secret_atoms.isdisjoint(words)

    def is_public(self, formula: Formula) -> bool:
        """Whether a formula mentions no secret."""
        return not self.secret or self.may_mention(mentions(formula))

    def may_write(self, text: str) -> bool:
        """Whether free text has none of the secrets, whatever its case and punctuation."""
        return not self._secret_in_prose(text)

    def names_secret(self, text: str) -> bool:
        """Whether text has an atom listed under `secret`. Unlike `may_write`, this ignores the
        values of secret facts, since the same option or number may have an innocent use."""
        return bool(self._names.first_in(text))

    def may_say(self, move: Move, dialogue: Dialogue[Any, Any]) -> bool:
        """Whether a move, with its free text, mentions no secret."""
        return not self.secret_in(move, dialogue)

    def secret_in(self, move: Move, dialogue: Dialogue[Any, Any]) -> str | None:
        """A secret that a move would mention: as an atom, in its free text, or inside a sentence
        or a name that it makes up."""
        if not self.secret:
            return None
        atoms = set(dialogue.discloses(move))
        if mentioned := atoms & self.secret_atoms:
            return min(mentioned, key=lambda atom: (len(atom), atom)).removeprefix("=")
        # A move with no atoms may still have wording, such as the name of a requirement.
        fields = (value for name, value in move if name not in ("by", "act", "say"))
        suspects = self._suspects(terms_in(atoms or strings_in(list(fields))))
        for public in chain([dialogue.terms], reversed(dialogue.moves)):
            if not suspects:
                break
            for term in suspects.keys() & terms_in(strings_in(public)):
                del suspects[term]
        in_prose = filter(None, map(self._secret_in_prose, dialogue.free_text(move)))
        return min(suspects.values(), default=None) or next(in_prose, None)

    def _suspects(self, terms: set[str]) -> dict[str, str]:
        """Each term that the brief lacks and that has a secret's words, with that secret. Only in
        a sentence does the value of a secret fact count."""
        sentences = {term for term in terms if " " in term or term[:1] == '"'}
        if not self.names_secret(" ".join(terms - sentences)):  # one search clears all the names
            terms = sentences
        suspects = {}
        for term in terms:
            find = self._secret_in_prose if term in sentences else self._names.first_in
            is_made_up = term not in self._own_terms and isinstance(value_of(term), str)
            if is_made_up and (secret := find(term)):
                suspects[term] = secret
        return suspects

    def _secret_in_prose(self, text: str) -> str | None:
        return (self._names.first_in(text) or self._values.first_in(text)) if text else None

    @cached_property
    def _names(self) -> Phrases:
        return Phrases(self.named_secrets)

    @cached_property
    def _values(self) -> Phrases:
        return Phrases(self.secret_values)

    @cached_property
    def _own_terms(self) -> set[str]:
        return terms_in(self._strings()).union(self._options, self.table_words())

    @property
    def _options(self) -> Iterable[str]:
        return getattr(self, "options", ())

    def _strings(self) -> Iterator[str]:
        """Those of the brief, apart from its notes and from what may be long."""
        fields = type(self).model_fields.keys() - {"notes", "options", "tables"}
        return strings_in([getattr(self, name) for name in fields])

    def table_words(self) -> Iterator[str]:
        """Each predicate and term in the tables, in a subclass that has tables."""
        return iter(())

    @property
    def memory_file(self) -> str | None:
        """The file of the agent's memory, in a subclass that can have one."""
        return None

    def trust_in(self, party: str) -> float:
        return 1.0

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


@dataclass(frozen=True, slots=True)
class Note:
    """Something private that an agent thought after move number `after`. It is never sent."""

    agent: str
    after: int
    kind: Literal["gained", "lost", "thought", "fault", "account"]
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
    _memory: Memory | None = None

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
    def seated(
        cls,
        inputs: InputLog,
        name: str,
        terms: Terms,
        brief: B,
        seed: int,
        memory: Memory | None = None,
    ) -> Self:
        """A new strategy that has its input log from the start, since `setup` may consult it."""
        strategy = cls.__new__(cls)
        strategy._inputs, strategy._memory = inputs, memory
        cls.__init__(strategy, name, terms, brief, seed)
        return strategy

    def __init__(self, name: str, terms: Terms, brief: B, seed: int = 0) -> None:
        self.name = name
        self.terms: Any = terms
        self.brief = brief
        self.seed = seed
        self.notes: list[Note] = []
        self.hearsay = Hearsay(name, terms.agents, brief.trust_in, self._memory)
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

    def keep_to(self, move: Any, dialogue: D) -> None:
        """Note a move that the seat's person or model chose, so as to suggest and play nothing
        that undoes it. This is called just before `hear`."""

    def beliefs(self) -> Iterable[str]:
        """What the agent believes now, for a report that the user has asked to include it."""
        return ()

    def take_stock(self, dialogue: D) -> None:
        """Put in `self.hearsay.taken` what the agent now holds on others' word. It is called once
        the dialogue is over, before `account` and before a memory is written."""

    def account(self, dialogue: D) -> Iterable[str]:
        """Whole sentences that this agent's own view of the verdict adds, such as its figures.
        It is asked once the dialogue is over. They are private notes, and are never sent."""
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
        """Leave a private note, worded to follow the agent's name. One with formulas in it is
        a `Sentence`."""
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
        text = Sentence("{} {:clause ;}", verb, what)
        self.notes.append(Note(self.name, self._position, kind, text, what))


def held_back(
    move: Move, dialogue: Dialogue[Any, Any], strategy: Strategy[Any, Any], brief: Brief
) -> str | None:
    """The check that every move of every kind of seat must pass. It gives what the move would
    mention, in words that only that seat may be shown. A strategy can add to it, not waive it."""
    if secret := brief.secret_in(move, dialogue):
        return f'the secret "{unquoted(secret)}"'
    return None if strategy.may_say(move, dialogue) else "a secret"


StrategyClass = type[Strategy[Any, Any]]
AnyDialogue = Dialogue[Any, Any]
