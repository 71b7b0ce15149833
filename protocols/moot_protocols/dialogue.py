"""The state of a dialogue: what every protocol offers to referees, agents and viewers."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NoReturn, Self, TypeVar, cast

from pydantic import Field, field_validator

from moot_protocols.limits import MAX_AGENTS, MAX_SAY_LENGTH
from moot_protocols.model import Many, Misplaced, Model, Name
from moot_protocols.trail import Trail
from moot_protocols.words import WordsField

if TYPE_CHECKING:
    from moot_protocols.declaration import Protocol
    from moot_protocols.view import View

HIDDEN = "hidden"
"""The act of a move as it appears to an agent outside the move's audience."""


class Move(Model):
    """One utterance. A protocol's subclass adds the fields of its acts, each with a default."""

    by: Name = Field(description="The speaker.")
    act: str = Field(description="One of the protocol's acts.")
    say: str = Field(
        "",
        max_length=MAX_SAY_LENGTH,
        description="Free text, which is signed with the move and never interpreted.",
    )
    stand_in: bool = Field(
        False, description="Whether a strategy made the move in the place of the seat's person."
    )

    def to_json(self) -> str:
        """The move as JSON, the way it travels."""
        return self.model_dump_json(exclude_defaults=True, by_alias=True)

    def __str__(self) -> str:
        return f"{self.by}: {self.act}"


class Settings(Model):
    """What any dialogue can be tuned by. A protocol's subclass adds its own settings."""

    WHEN_UNRECORDED: ClassVar[Mapping[str, Any]] = {}
    """For each setting that older records lack, the value under which they were played."""

    max_moves: int = Field(10_000, ge=1, description="Stop, not finished, after this many moves.")
    turn_seconds: float = Field(60, gt=0, le=1e7, description="The deadline for one turn.")


class Terms(Model):
    """What is public before the first move. Every participant accepts these to be admitted."""

    protocol: str = Field(description="The protocol's name.")
    agents: Many[Name] = Field(description="The participants, in the order of their turns.")
    settings: Settings = Field(default_factory=Settings, description="See the settings.")
    words: WordsField = Field(
        default_factory=dict,
        description="Plain words for atoms and predicates, as in `price(?v, ?p): ?v costs ?p`.",
        exclude_if=lambda words: not words,
    )

    def in_full(self) -> dict[str, Any]:
        """The terms with every default spelled out, so that a record never depends on one."""
        return self.model_dump(mode="json", by_alias=True)

    def for_parties(self) -> dict[str, Any]:
        """As `written`, but stating each setting that a charter could weaken by leaving it out."""
        written, settings = self.written(), self.in_full()["settings"]
        if stated := {key: settings[key] for key in self.settings.WHEN_UNRECORDED}:
            written["settings"] = written.get("settings", {}) | stated
        return written

    @classmethod
    def unrecorded(cls, recorded: Mapping[str, Any]) -> dict[str, Any]:
        """The settings that did not exist when these terms were written in full."""
        settings, stated = (
            cast(Settings, cls.model_fields["settings"].annotation),
            recorded.get("settings"),
        )
        if not isinstance(stated, dict):
            return {}
        return {key: value for key, value in settings.WHEN_UNRECORDED.items() if key not in stated}

    @classmethod
    def completed(cls, recorded: Mapping[str, Any]) -> dict[str, Any]:
        """Terms from a record, with newer settings as they were then and not at their defaults."""
        unrecorded = cls.unrecorded(recorded)
        return {
            **recorded,
            **({"settings": recorded["settings"] | unrecorded} if unrecorded else {}),
        }

    @field_validator("agents")
    @classmethod
    def _distinct_agents(cls, agents: tuple[str, ...]) -> tuple[str, ...]:
        if not 2 <= len(agents) <= MAX_AGENTS:
            hint = (
                "; put commas between the names"
                if " " in "".join(agents) and not agents[1:]
                else ""
            )
            raise ValueError(f"a dialogue has 2 to {MAX_AGENTS} agents, not {len(agents)}{hint}")
        for index, name in enumerate(agents):
            if name in agents[:index]:
                raise Misplaced(f'the agent "{name}" is listed twice', index)
        return agents


class TwoPartyTerms(Terms):
    """The terms of a protocol for just two agents."""

    @field_validator("agents")
    @classmethod
    def _two_agents(cls, agents: tuple[str, ...]) -> tuple[str, ...]:
        if len(agents) != 2:
            raise ValueError(f"this protocol is between two agents, not {len(agents)}")
        return agents

    def other(self, agent: str) -> str:
        first, second = self.agents
        return second if agent == first else first


@dataclass(frozen=True, slots=True)
class Refusal:
    """Why move number `move` may not be played."""

    move: int
    rule: str
    reason: str

    def __str__(self) -> str:
        return f'move {self.move} breaks the rule "{self.rule}": {self.reason}'


class IllegalMove(Exception):
    """Raised by `Dialogue.play`, which has then changed nothing."""

    def __init__(self, refusal: Refusal) -> None:
        super().__init__(refusal)
        self.refusal = refusal


class RefusalError(Exception):
    """A message to the referee breaks a rule, of the wire or of the protocol."""

    def __init__(self, rule: str, reason: str) -> None:
        super().__init__(rule, reason)
        self.rule, self.reason = rule, reason


@dataclass(frozen=True, slots=True)
class Opening:
    """A family of moves too large to list: `fields` are fixed, and `needs` words the rest."""

    act: str
    fields: Mapping[str, Any]
    needs: str


T = TypeVar("T", bound=Terms)
M = TypeVar("M", bound=Move)


class MoveLog(list[M]):
    """The moves of a dialogue: a list that only the dialogue can change."""

    __slots__ = ()

    def _refuse(self, *arguments: object, **keywords: object) -> NoReturn:
        raise TypeError(
            "dialogue.moves cannot be changed: add a move with dialogue.play(move), "
            "or work on a copy such as list(dialogue.moves) or sorted(dialogue.moves, key=...)"
        )

    append = extend = insert = pop = remove = clear = sort = reverse = _refuse
    __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse

    def __reduce__(self) -> tuple[type[Self], tuple[list[M]]]:
        # By default, pickle and copy would fill the new list with `append`.
        return type(self), (list(self),)


_append = list.append


class Dialogue(ABC, Generic[T, M]):
    """A dialogue so far. Get one from `Protocol.open`, and change it only through `play`."""

    ANNOTATIONS: ClassVar[frozenset[str]] = frozenset()
    """The keys that `annotations` adds to a move; they are dropped when a file is read."""

    CACHES: ClassVar[frozenset[str]] = frozenset()
    """Attributes that only save work, which the conformance suite leaves out of the state."""

    def __init__(self, protocol: "Protocol", terms: T) -> None:
        self.protocol = protocol
        self.terms = terms
        self._listed_after = dict(pairwise((*terms.agents, terms.agents[0])))
        self._reset()

    def _reset(self) -> None:
        self.moves: MoveLog[M] = MoveLog()
        self.speaker = self.terms.agents[0]
        self.finished = False
        self.stage = next(iter(self.protocol.stages))
        self.stages: list[str] = []
        """The stage after each move."""
        self.trail = Trail()
        """For the updates of a protocol that defines `checkpoint`."""
        self._cleared: M | None = None
        self.setup()

    @property
    def turn(self) -> str | None:
        """Who is to move; nobody once the dialogue has finished or met its move limit."""
        if self.finished or len(self.moves) >= self.terms.settings.max_moves:
            return None
        return self.speaker

    @property
    def view(self) -> "View[Any]":
        """The dialogue in words and panels."""
        return self.protocol.view(self)

    def refusal(self, move: M) -> Refusal | None:
        """The first rule that `move` would break, if any."""
        if move is not self._cleared:
            for rule in self.protocol.rules_for(move.act):
                if reason := rule.check(self, move):
                    return Refusal(len(self.moves) + 1, rule.name, reason)
            self._cleared = move  # strategy, seat and referee each ask about the same move
        return None

    def is_legal(self, move: M) -> bool:
        return self.refusal(move) is None

    def legal_moves(self, act: str | None = None) -> Iterator[M]:
        """The legal moves that can be listed, of one act or of all. See also `openings`."""
        if self.turn is not None:
            for name in self.protocol.act_named if act is None else (act,):
                yield from filter(self.is_legal, self.candidates(name))

    def play(self, move: M) -> None:
        """Add a move, or raise `IllegalMove`."""
        if refusal := self.refusal(move):
            raise IllegalMove(refusal)
        self.add(move)

    def play_hidden(self, by: str) -> None:
        """Add a move of which only the speaker is known."""
        self.add(self.protocol.hidden_move(by))

    def hearers(self, move: M) -> Collection[str]:
        """The agents that learn the content of a move."""
        audience = self.audience(move)
        return self._listed_after.keys() if audience is None else {move.by, *audience}

    def is_heard_by(self, agent: str, move: M) -> bool:
        return self.audience(move) is None or agent in self.hearers(move)

    def play_as_heard_by(self, agent: str, move: M) -> None:
        """Add an accepted move to one agent's copy of the dialogue."""
        if self.is_heard_by(agent, move):
            self.play(move)
        else:
            self.play_hidden(move.by)

    def add(self, move: Any) -> None:
        """Add a move that a referee has accepted, hidden or not, without checking it."""
        self._cleared = None
        _append(self.moves, move)
        for update in self.protocol.updates[move.act]:
            update(self, move)
        self.advance(move)
        self.stages.append(self.stage)

    def tentatively(self) -> AbstractContextManager[None]:
        """If the block raises, take back every move that was played in it. Blocks may nest.

        The earlier moves are replayed, unless the protocol defines `checkpoint`.
        """
        return _UndoByTrail(self) if self.protocol.uses_trail else _UndoByReplay(self)

    def rewind(self, length: int) -> None:
        """Take back every move after the first `length`, by replaying those."""
        self.restore(self.moves, min(length, len(self.moves)))

    def restore(self, moves: list[M], length: int) -> None:
        """Go back, by replay if need be, to when `self.moves` was that list with that length."""
        if self.moves is not moves or len(moves) != length:
            self._reset()
            for move in moves[:length]:
                self.add(move)

    def copy(self) -> Self:
        """An independent dialogue with the same moves, to look ahead in."""
        twin = type(self)(self.protocol, self.terms)
        for move in self.moves:
            twin.add(move)
        return twin

    def pass_turn(self) -> None:
        """Give the floor to the next agent in listed order."""
        self.speaker = self._listed_after[self.speaker]

    # What a protocol supplies.

    @abstractmethod
    def setup(self) -> None:
        """Create the state of an empty dialogue."""

    @abstractmethod
    def advance(self, move: M) -> None:
        """Set `speaker`, `stage` and `finished`, after the updates of the move's act have run."""

    @abstractmethod
    def candidates(self, act: str) -> Iterable[M]:
        """The speaker's moves of this act that are worth checking; illegal ones do no harm."""

    @abstractmethod
    def decline(self) -> M:
        """A move that is always legal, reveals nothing, and ends the turn or the dialogue."""

    @abstractmethod
    def outcome(self) -> Any:
        """The result if the dialogue stopped now, as JSON data; None for no result."""

    def checkpoint(self) -> None:
        """Called as `tentatively` starts. Define it to have moves undone with no replay.

        The dialogue's own attributes are saved already. Whatever changes in the objects that they
        hold must be saved on `self.trail`, here or in the update that changes it.
        """

    def forfeit(self) -> M:
        """The move entered for a speaker that failed or missed its deadline."""
        return self.decline()

    def is_news(self, move: M) -> bool:
        """Whether a move gives an agent that has passed something new to answer."""
        return move.act != HIDDEN

    def openings(self) -> Iterable[Opening]:
        """The legal moves that `legal_moves` cannot list."""
        return ()

    def audience(self, move: M) -> Collection[str] | None:
        """Who may learn the content of a move, its speaker included; None for everyone.

        This must follow from the move and the terms alone.
        """
        return None

    def discloses(self, move: M) -> Iterable[str]:
        """The atoms that a move about to be played mentions, or agrees to in a deal."""
        return ()

    def free_text(self, move: M) -> Iterable[str]:
        """What a move says in its speaker's own words, and the rules do not interpret."""
        act = self.protocol.act_named.get(move.act)
        names = [name for name, kind in act.kinds.items() if kind.value == "text"] if act else []
        return [move.say, *(str(getattr(move, name) or "") for name in names)]

    def summary(self) -> dict[str, Any]:
        """The protocol's own keys in a verdict."""
        return {}

    def annotations(self, move_id: int) -> dict[str, Any]:
        """The protocol's own keys on one move of a verdict."""
        return {}


# Not `contextmanager`: a generator cut short by a deadline would undo moves later, on collection.


class _UndoByReplay(AbstractContextManager[None]):
    def __init__(self, dialogue: Dialogue[Any, Any]) -> None:
        self._dialogue = dialogue

    def __enter__(self) -> None:
        self._moves, self._length = self._dialogue.moves, len(self._dialogue.moves)

    def __exit__(self, raised: type[BaseException] | None, *details: object) -> None:
        if raised:
            self._dialogue.restore(self._moves, self._length)


class _UndoByTrail(AbstractContextManager[None]):
    def __init__(self, dialogue: Dialogue[Any, Any]) -> None:
        self._dialogue = dialogue

    def __enter__(self) -> None:
        dialogue = self._dialogue
        trail = self._trail = dialogue.trail
        self._outer, self._count = trail.steps, len(trail.steps or ())
        trail.steps = self._outer or []
        # The log is cut back last, so that `restore` can tell if undoing was interrupted.
        trail.keep_length(dialogue.stages, dialogue.moves)
        trail.keep_attributes(dialogue)
        dialogue.checkpoint()

    def __exit__(self, raised: type[BaseException] | None, *details: object) -> None:
        if raised:
            self._trail.undo(self._count)
        self._trail.steps = self._outer
