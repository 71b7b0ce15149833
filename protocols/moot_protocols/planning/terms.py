"""The public terms of a planning dialogue: the domain, and the price of talk."""

from functools import cached_property
from math import comb, prod
from typing import TYPE_CHECKING, Annotated, Self

from pydantic import (
    Field,
    PlainSerializer,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    field_validator,
    model_validator,
)

import moot_protocols
from moot_protocols import Many, Name
from moot_protocols.logic import AtomField, atom_of, negate
from moot_protocols.model import Misplaced, unknown
from moot_protocols.planning.facts import Facts, believed
from moot_protocols.planning.game import Game
from moot_protocols.planning.plan_rules import ALWAYS, Action, Decomposer, PlanRule
from moot_protocols.planning.settings import Settings
from moot_protocols.planning.steps import plan_tree

MAX_BELIEFS = 10
MAX_TREE = 1_000_000_000
MAX_CELLS = 10_000_000


def as_truth(value: object) -> object:
    """Read `True` or `FALSE` as a boolean. The YAML reader leaves them as text, like names."""
    return {"true": True, "false": False}.get(str(value).lower(), value)


def _read_holders(value: object, read_names: ValidatorFunctionWrapHandler) -> object:
    if value is None or value == [] or isinstance(value, dict | float):
        raise ValueError("name the agent that knows this fact, or write true or false if both do")
    value = as_truth(value)
    return value if isinstance(value, bool) else read_names(value)


if TYPE_CHECKING:
    Holders = bool | tuple[str, ...]
else:
    Holders = Annotated[
        Many[Name],
        WrapValidator(_read_holders, json_schema_input_type=bool | str | list[str]),
        PlainSerializer(lambda holders: holders, return_type=bool | tuple[str, ...]),
    ]


class Terms(moot_protocols.TwoPartyTerms):
    """The domain that both agents know: its facts, its plan rules and the plan to carry out."""

    facts: dict[AtomField, Holders] = Field(
        default_factory=dict,
        description="For each fact, who has a private belief on it; or its value, if both know it.",
    )
    plan: AtomField = Field(description="The rule that the agents are to carry out.")
    rules: dict[AtomField, PlanRule] = Field(description="The plan rules of the domain, by name.")
    settings: Settings = Field(
        default_factory=Settings, description="The talk: its length, acts and prices."
    )

    @field_validator("rules", mode="before", json_schema_input_type=dict[str, PlanRule | None])
    @classmethod
    def _bare_acts(cls, rules: object) -> object:
        if not isinstance(rules, dict):
            return rules
        return {name: {} if rule is None else rule for name, rule in rules.items()}

    @cached_property
    def game(self) -> Game:
        facts, decomposer = Facts(self.agents, self.facts), Decomposer(self.rules)
        if len(facts.held[0] + facts.held[1]) > MAX_BELIEFS:
            cause = f"the tree is too large: the limit is {MAX_BELIEFS} private beliefs in all"
            raise Misplaced(cause, "facts")
        plans = decomposer.plans(self.plan, "plan")
        for name, action in decomposer.used:
            self._check_rule(name, action)
        if () in plans:
            raise Misplaced(f'"{self.plan}" can be empty, but a plan needs an act', "plan")
        game = Game(facts, plan_tree(plans, self.agents, facts), self.settings)
        _check_size(game)
        return game

    @cached_property
    def unused_rules(self) -> list[str]:
        decomposer = Decomposer(self.rules)
        decomposer.plans(self.plan)
        used = {name for name, _ in decomposer.used}
        return [name for name in self.rules if name not in used]

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        for fact, holders in self.facts.items():
            if fact == ALWAYS or believed(fact) != fact:
                raise Misplaced(f'"{fact}" has a meaning of its own; rename it', "facts", fact)
            for holder in () if isinstance(holders, bool) else holders:
                if holder not in self.agents:
                    raise Misplaced(unknown("agent", holder, self.agents), "facts", fact)
        if self.game.start.speaker is None:
            raise Misplaced(f'the facts allow no first act of "{self.plan}"', "plan")
        return self

    def _check_rule(self, name: str, action: Action) -> None:
        if action.by is not None and action.by not in self.agents:
            raise Misplaced(unknown("agent", action.by, self.agents), "rules", name, "by")
        conjunctions = [
            ("precondition", sorted(action.precondition)),
            ("effects", list(action.effects)),
            *(("reward", list(when)) for when, _ in action.rewards),
        ]
        for field, conjunction in conjunctions:
            literals = list(map(believed, conjunction))
            for literal in literals:
                if atom_of(literal) not in self.facts:
                    cause = unknown("fact", atom_of(literal), self.facts)
                    raise Misplaced(cause, "rules", name, field)
                if negate(literal) in literals:
                    cause = f"{literal} and {negate(literal)} cannot both hold"
                    raise Misplaced(cause, "rules", name, field)


def _check_size(game: Game) -> None:
    """Refuse a domain whose search would take too long, by two estimates of its size."""
    lookahead, beliefs = game.settings.lookahead, sum(map(len, game.facts.held))
    # The same acts in another order mostly reach the same position, which is evaluated once.
    turns = (lookahead + 1) // 2, lookahead // 2
    talks = prod(comb(len(acts) + n - 1, n) for acts, n in zip(game.repertoire, turns, strict=True))
    leaves = talks * game.start.plan.size << beliefs
    # The plan is evaluated anew for each record that the talk can leave. An array of fewer than
    # 256 worlds takes as long as one of 256.
    records = sum(comb(beliefs, told) << told for told in range(lookahead + 1))
    cells = game.start.plan.size * records * max(1 << beliefs, 256)
    for size, unit, limit in (
        (leaves, "leaves", MAX_TREE),
        (cells, "cells in the domain plan", MAX_CELLS),
    ):
        if size > limit:
            raise Misplaced(
                f"the tree is too large: it has {size:,} {unit} and the limit is {limit:,}; "
                "lower `lookahead`, or use fewer acts or facts",
                *(("settings", "lookahead") if lookahead else ("rules",)),
            )
