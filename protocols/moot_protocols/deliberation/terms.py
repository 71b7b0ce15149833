"""The public terms of a deliberation."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Annotated, Any, ClassVar, Self
from typing import Literal as OneOf

from pydantic import (
    BeforeValidator,
    Field,
    PlainSerializer,
    PlainValidator,
    StringConstraints,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    field_validator,
    model_validator,
)

import moot_protocols
from moot_protocols.deliberation.moves import read_option
from moot_protocols.deliberation.outcome import OUTCOME_RULES
from moot_protocols.logic import (
    Formula,
    Formulas,
    Literal,
    LiteralField,
    Ordering,
    Rule,
    Theory,
    negate,
)
from moot_protocols.logic.arguments import forward
from moot_protocols.logic.grounding import ignore
from moot_protocols.logic.ordering import Comparison, Link
from moot_protocols.model import Many, Misplaced, Name, unknown
from moot_protocols.values import unquoted
from moot_protocols.vouching import Sources, check_sources, named_for

EVERYONE: Any = "everyone"
MAX_SHARED_OPTIONS = 300
LEAST_SHARE = 10
"""The fewest moves that an agent is allowed. With fewer it could not state its case."""


def _read_quorum(value: object) -> object:
    if value != "everyone" and not (type(value) is int and value >= 0):
        raise ValueError(f'"quorum" is a whole number of agents, or "everyone", not {value!r:.40}')
    return value


def _read_veto(value: object, names: ValidatorFunctionWrapHandler) -> object:
    return value if value == EVERYONE else names(() if value == "nobody" else value)


Veto = Annotated[
    Many[Name],
    WrapValidator(_read_veto, json_schema_input_type=OneOf["everyone", "nobody"] | Many[Name]),
    PlainSerializer(lambda veto: veto if veto == EVERYONE else list(veto)),
]
Option = Annotated[
    Literal, PlainValidator(read_option, json_schema_input_type=str | float), PlainSerializer(str)
]
Quorum = Annotated[int | OneOf["everyone"], BeforeValidator(_read_quorum)]


class Settings(moot_protocols.Settings):
    """How the rules of a deliberation are tuned."""

    WHEN_UNRECORDED: ClassVar[Mapping[str, Any]] = {
        "inquiry": False,
        "quorum": 0,
        "veto": [],
        "edition": 1,
    }

    relevance: OneOf["weak", "strong", "none"] = Field(
        "weak", description="What a reply must change: the winning parts, the root, or nothing."
    )
    outcome: str = Field("status", description="The rule that picks the winner.")
    authority: Name | None = Field(None, description="Who decides under `outcome: authority`.")
    inquiry: bool = Field(
        True, description="Whether agents may use the acts that the paper does not have."
    )
    veto: Veto = Field(
        EVERYONE, description="Whose objection rules an option out: everyone, nobody, or names."
    )
    quorum: Quorum = Field(
        "everyone", description="How many agents must have had a real turn to oppose the winner."
    )
    sources: Sources = Field(default_factory=dict)
    strength: Link | None = Field(None, description="How arguments are compared, if at all.")
    comparison: Comparison = Field("elitist", description="How sets of formulas are compared.")
    order: tuple[Formulas, ...] = Field(
        (), description="Chains of rules or premises, each with the strongest first."
    )
    vouching: bool = Field(True, description="Whether a bare claim answers `why`.")
    reply_to_self: bool = Field(False, description="Whether an agent may reply to its own move.")
    one_proposal: bool = Field(
        True, description="With a goal, whether a turn holds at most one proposal."
    )
    unique_proposal: bool = Field(True, description="Whether an option is proposed at most once.")
    max_turn_moves: int = Field(200, ge=1, description="After this many only `skip` is legal.")
    edition: OneOf[1, 2] = Field(
        2, description="Which rules for ties and the quorum apply. Older records have 1."
    )

    @property
    def named_vetoers(self) -> tuple[str, ...]:
        return () if self.veto == EVERYONE else self.veto

    @field_validator("outcome")
    @classmethod
    def _known_rule(cls, name: str) -> str:
        if name not in OUTCOME_RULES:
            raise ValueError(unknown("outcome rule", name, OUTCOME_RULES))
        return name

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        if (self.outcome == "authority") != (self.authority is not None):
            raise ValueError("`outcome: authority` and `authority: NAME` go together")
        if not self.inquiry and self.named_vetoers:
            raise Misplaced("a veto is used by objecting, which needs `inquiry: true`", "veto")
        if not self.inquiry and self.outcome == "utility":
            raise Misplaced("`outcome: utility` needs scores, and so `inquiry: true`", "outcome")
        if self.order and not self.strength:
            raise Misplaced("an order needs `strength: last-link` or `weakest-link`", "order")
        if any(len(chain) < 2 for chain in self.order):
            raise Misplaced("each chain ranks two or more, as in `order: [[r1, r2]]`", "order")
        try:
            self.ordering()
        except ValueError as error:
            raise Misplaced(str(error), "order") from None
        return self

    def ordering(self) -> Ordering | None:
        return Ordering(self.strength, self.comparison, self.order) if self.strength else None


class Terms(moot_protocols.Terms):
    """What a deliberation is to decide, what its agents agree on already, and its settings."""

    question: Annotated[str, StringConstraints(strip_whitespace=True, max_length=1_000)] = Field(
        "", description="What is being decided, as any text.", exclude_if=lambda text: not text
    )
    goal: LiteralField = Field(
        "",
        description="The mutual goal that a proposal must serve. A question may do without one.",
        exclude_if=lambda goal: not goal,
    )
    options: Many[Option] = Field(
        (),
        max_length=MAX_SHARED_OPTIONS,
        description="Options that are on the table from the start, as any text.",
        exclude_if=lambda options: not options,
    )
    agreed: Formulas = Field((), description="Facts and rules that everyone accepts.")
    settings: Settings = Field(default_factory=Settings, description="How the rules are tuned.")

    @classmethod
    def unrecorded(cls, recorded: Mapping[str, Any]) -> dict[str, Any]:
        """Before editions, a file that named no veto gave nobody one."""
        older = super().unrecorded(recorded)
        if "edition" in older and not recorded["settings"].get("veto"):
            older["veto"] = []
        return older

    @cached_property
    def agreed_facts(self) -> frozenset[Literal]:
        return frozenset(formula for formula in self.agreed if not isinstance(formula, Rule))

    @cached_property
    def agreed_rules(self) -> frozenset[Rule]:
        return frozenset(formula for formula in self.agreed if isinstance(formula, Rule))

    @cached_property
    def agreed_formulas(self) -> frozenset[Formula]:
        return frozenset(self.agreed)

    def theory(self, beliefs: Iterable[Formula] = (), **options: Any) -> Theory:
        """What is agreed, with some further beliefs. The options are those of `Theory`."""
        formulas = (*(formula for formula in self.agreed if isinstance(formula, Rule)), *beliefs)
        options = {"specificity": True, "on_error": ignore, **options}
        return Theory(formulas, self.agreed_facts, self.settings.ordering(), **options)

    @cached_property
    def quorum(self) -> int:
        return len(self.agents) if self.settings.quorum == "everyone" else self.settings.quorum

    @cached_property
    def vetoers(self) -> frozenset[str]:
        """Those who have a veto by name or by the outcome rule. No decision is made without them.

        Without inquiry or a quorum there are none.
        """
        settings = self.settings
        if not (settings.inquiry or self.quorum):
            return frozenset()
        if settings.outcome == "unanimous":
            return frozenset(self.agents)
        return frozenset(filter(None, (*settings.named_vetoers, settings.authority)))

    def has_veto(self, agent: str) -> bool:
        """Whether an agent's objection rules an option out."""
        return self.settings.veto == EVERYONE or agent in self.vetoers

    def can_block(self, agent: str) -> bool:
        return self.has_veto(agent) or self.quorum == len(self.agents)

    @property
    def needs_consent(self) -> bool:
        """Whether a missing agent can cost the dialogue its outcome."""
        return bool(self.quorum or self.vetoers)

    @cached_property
    def share(self) -> int:
        """How many moves each agent may make, skips included."""
        limit = self.settings.max_moves
        return max(limit // len(self.agents), LEAST_SHARE) if self.quorum else limit

    def sources_of(self, formula: Formula) -> Sequence[str]:
        """Who may vouch for a premise or rule."""
        named = named_for(formula, self.settings.sources)
        return self.agents if named is None or formula in self.agreed_formulas else named

    def may_vouch(self, agent: str, formula: Formula) -> bool:
        return not self.settings.sources or agent in self.sources_of(formula)

    def _named_agents(self) -> Iterator[tuple[str, tuple[str | int, ...]]]:
        settings = self.settings
        if settings.authority is not None:
            yield settings.authority, ("authority",)
        yield from ((name, ("veto", index)) for index, name in enumerate(settings.named_vetoers))

    @model_validator(mode="before")
    @classmethod
    def _keep_spellings(cls, data: Any, info: ValidationInfo) -> Any:
        """An option such as `3:30 pm` is a time, and must match one in a table however that is
        spelt. So the way that it was typed becomes its words."""
        if not isinstance(data, dict):
            return data
        options, words = data.get("options"), data.get("words", {})
        if not (isinstance(options, list | tuple) and isinstance(words, dict)):
            return data
        typed = {}
        for text in (" ".join(option.split()) for option in options if isinstance(option, str)):
            with suppress(ValueError):  # the field's own reader says what is wrong
                if unquoted(option := read_option(text, info)) != unquoted(text):
                    typed[option] = text
        return data | {"words": typed | words} if typed else data

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        if not (self.goal or self.question):
            raise ValueError('"question" or "goal" is missing: say what is being decided')
        if self.options and self.goal:
            cause = "with a `goal` an option needs an agent to propose it; list it in a brief"
            raise Misplaced(cause, "options")
        for index, option in enumerate(self.options):
            if option in self.options[:index]:
                raise Misplaced(f"the option {option} is listed twice", "options", index)
        for name, place in self._named_agents():
            if name not in self.agents:
                raise Misplaced(unknown("agent", name, self.agents), "settings", *place)
        check_sources(self.settings.sources, self.agents)
        if (quorum := self.settings.quorum) != "everyone" and quorum > len(self.agents):
            cause = f"a quorum of {quorum} cannot be met by {len(self.agents)} agents"
            raise Misplaced(cause, "settings", "quorum")
        certain = forward(f for f in self.agreed if not isinstance(f, Rule) or f.strict)
        for literal in certain:
            if negate(literal) in certain:
                raise Misplaced(f"both {literal} and {negate(literal)} are agreed", "agreed")
        return self
