"""A protocol as data: its acts, rules and stages. The engine and the docs both read it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from inspect import cleandoc
from typing import Any, Literal

from moot_protocols.dialogue import HIDDEN, Dialogue, Move, Terms
from moot_protocols.field_kinds import FieldKind
from moot_protocols.model import Misplaced, unknown
from moot_protocols.view import View

Kind = Literal["admission", "locution", "structural", "commitment", "win-and-loss", "termination"]

Performative = Literal[
    "accept-proposal", "agree", "cancel", "cfp", "confirm", "disconfirm", "failure", "inform",
    "inform-if", "inform-ref", "not-understood", "propagate", "propose", "proxy", "query-if",
    "query-ref", "refuse", "reject-proposal", "request", "request-when", "request-whenever",
    "subscribe",
]  # fmt: skip
"""The communicative acts of FIPA SC00037."""

Check = Callable[[Any, Any], str | None]
"""Given a dialogue and a move, the reason why the move is illegal, or None."""

Update = Callable[[Any, Any], None]
"""Changes a dialogue for a move just added. Its docstring is its entry in the reference."""


def _never_broken(dialogue: Any, move: Any) -> None:
    return None


@dataclass(frozen=True)
class ProtocolRule:
    """A named rule. One with no `check` states what the dialogue computes, such as who wins."""

    name: str
    kind: Kind
    text: str
    check: Check = _never_broken


def rule(name: str, kind: Kind = "structural") -> Callable[[Check], ProtocolRule]:
    """Make a rule of a check, with the check's docstring as the rule's text."""
    return lambda check: ProtocolRule(name, kind, wording(check), check)


def wording(function: Callable[..., object]) -> str:
    """A function's docstring on one line."""
    return " ".join(cleandoc(function.__doc__ or "").split())


@dataclass(frozen=True)
class Act:
    """A locution: what it means, when it may be uttered and what it changes."""

    name: str
    performative: Performative
    meaning: str
    fields: Sequence[str] = ()
    """The fields of a move that this act must have."""
    optional: Sequence[str] = ()
    preconditions: Sequence[ProtocolRule] = ()
    response: str = ""
    """What the hearer may or must reply."""
    informs: Update | None = None
    """The update to the information store: the public state."""
    commits: Update | None = None
    """The update to the commitment stores."""
    phrase: str | Callable[[Any, int], str] = ""
    """What follows the speaker's name in the move's sentence. Either a template in which each
    field is worded by its kind, as in "proposes {about}"; or a function of the dialogue and the
    move's id that gives a `Sentence`."""
    label: str = ""
    """What a person is offered, as on a button. By default, the name."""
    kinds: Mapping[str, FieldKind] = field(default_factory=dict)
    """What each field holds."""
    force: str = "Asserting"
    """The illocutionary force in the Argument Interchange Format. `performative` is FIPA's."""

    @cached_property
    def updates(self) -> tuple[Update, ...]:
        return tuple(update for update in (self.informs, self.commits) if update)

    @cached_property
    def takes(self) -> frozenset[str]:
        return frozenset(("by", "act", "say", "stand_in", *self.fields, *self.optional))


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
        checked = [rule for rule in self.rules if rule.check is not _never_broken]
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
