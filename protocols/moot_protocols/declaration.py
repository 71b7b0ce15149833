"""A protocol's acts and rules, as data. The engine and the docs both read it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from inspect import cleandoc
from typing import Any, Literal

from moot_protocols.field_kinds import FieldKind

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


def never_broken(dialogue: Any, move: Any) -> None:
    return None


@dataclass(frozen=True)
class ProtocolRule:
    """A named rule. One with no `check` states what the dialogue computes, such as who wins."""

    name: str
    kind: Kind
    text: str
    check: Check = never_broken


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
