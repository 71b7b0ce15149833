"""A protocol, and the state of a dialogue under it. Each refers to the other."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any, ClassVar, Generic, Self, TypeVar

from moot_protocols.declaration import Act, ProtocolRule, Update, never_broken, rule
from moot_protocols.model import Misplaced, unknown
from moot_protocols.moves import HIDDEN, IllegalMove, Move, MoveLog, Opening, Refusal
from moot_protocols.terms import Terms
from moot_protocols.trail import Trail
from moot_protocols.view import View

T = TypeVar("T", bound=Terms)
M = TypeVar("M", bound=Move)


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
    def view(self) -> View[Any]:
        """The dialogue in words and panels."""
        return self.protocol.view(self)

    def refusal(self, move: M) -> Refusal | None:
        """The first rule that `move` would break, if any."""
        if move is not self._cleared:
            for each in self.protocol.rules_for(move.act):
                if reason := each.check(self, move):
                    return Refusal(len(self.moves) + 1, each.name, reason)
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


def view_of(dialogue: Dialogue[Any, Any], formal: bool) -> View[Any]:
    """A dialogue's view, with formulas as they are written or else in plain words."""
    return dialogue.view if formal else dialogue.view.plain()


@rule("finished", "termination")
def not_finished(dialogue: Dialogue[Terms, Move], move: Move) -> str | None:
    """No move follows the end of the dialogue."""
    return "the dialogue has already finished." if dialogue.finished else None


@rule("limit", "termination")
def within_move_limit(dialogue: Dialogue[Terms, Move], move: Move) -> str | None:
    """At `max_moves` the dialogue stops, not finished, with the outcome so far."""
    limit = dialogue.terms.settings.max_moves
    return f"the limit of {limit} moves is reached." if len(dialogue.moves) >= limit else None


@rule("turn")
def in_turn(dialogue: Dialogue[Terms, Move], move: Move) -> str | None:
    """Only the agent whose turn it is may move."""
    if move.by == dialogue.speaker:
        return None
    stranger = "" if move.by in dialogue.terms.agents else f", and {move.by} is not a participant"
    return f"it is {dialogue.speaker}'s turn{stranger}."


@rule("form", "locution")
def well_formed(dialogue: Dialogue[Terms, Move], move: Move) -> str | None:
    """A move is one of the protocol's acts, with just the fields which that act takes."""
    try:
        dialogue.protocol.check_form(move)
    except Misplaced as error:
        return f"{error}."
    return None


COMMON_RULES = (not_finished, within_move_limit, in_turn, well_formed)


@lru_cache(maxsize=1024)  # every outsider gets one for every private move
def _hidden_move(kind: type[Move], by: str) -> Move:
    return kind.model_construct(by=by, act=HIDDEN)


@dataclass(frozen=True, eq=False)
class Protocol:
    """A dialogue game. Register one under the entry point group `moot.protocols`."""

    name: str
    summary: str
    terms: type[Terms]
    move: type[Move]
    dialogue: type[Dialogue[Any, Any]]
    acts: Sequence[Act]
    stages: Mapping[str, Sequence[str]]
    """Each stage, the initial one first, with the others that one move can lead to."""
    rules: Sequence[ProtocolRule] = ()
    """Checked for every move: after the common rules, before the act's preconditions."""
    view: type[View[Any]] = View
    source: str = ""
    """The paper that the protocol follows, by author and title."""
    advice: str | Callable[[Any], str] = ""
    """How to play well, for a language model. A function is given the terms."""

    def open(self, terms: Terms) -> Dialogue[Any, Any]:
        """An empty dialogue on these terms."""
        return self.dialogue(self, terms)

    def hidden_move(self, by: str) -> Move:
        """A move as it appears to an agent outside its audience."""
        return _hidden_move(self.move, by)

    @cached_property
    def act_named(self) -> dict[str, Act]:
        return {act.name: act for act in self.acts}

    @cached_property
    def updates(self) -> dict[str, tuple[Update, ...]]:
        """What a move of each act changes. A hidden move changes nothing."""
        return {act.name: act.updates for act in self.acts} | {HIDDEN: ()}

    @cached_property
    def uses_trail(self) -> bool:
        """Whether tentative moves are undone by the dialogue's trail, and not by replay.

        A subclass or an update from elsewhere may change state that an inherited `checkpoint`
        does not know of, so the class itself must define it and have every update as a method.
        """
        return "checkpoint" in vars(self.dialogue) and all(
            getattr(self.dialogue, getattr(update, "__name__", ""), None) is update
            for act in self.acts
            for update in act.updates
        )

    @cached_property
    def has_audiences(self) -> bool:
        """Whether some moves are kept from some participants."""
        return self.dialogue.audience is not Dialogue.audience

    def rules_for(self, act: str) -> Sequence[ProtocolRule]:
        """The rules that a move of this act is checked against, in order."""
        return self._rules_by_act.get(act, COMMON_RULES)

    @cached_property
    def _rules_by_act(self) -> dict[str, Sequence[ProtocolRule]]:
        checked = [rule for rule in self.rules if rule.check is not never_broken]
        return {act.name: (*COMMON_RULES, *checked, *act.preconditions) for act in self.acts}

    def check_form(self, move: Move) -> Move:
        """Return the move, or raise `Misplaced` if its fields do not fit its act."""
        if not isinstance(move, self.move):
            raise Misplaced(f"this is not a move of {self.name}")
        act = self.act_named.get(move.act)
        if act is None:
            raise Misplaced(unknown("act", move.act, self.act_named), "act")
        for name in act.fields:
            if getattr(move, name) is None or name not in move.model_fields_set:
                raise Misplaced(f'{act.name} needs "{name}"')
        if not move.model_fields_set <= act.takes:
            for name in move.written():
                if name not in act.takes:
                    raise Misplaced(f'{act.name} takes no "{name}"', name)
        return move
