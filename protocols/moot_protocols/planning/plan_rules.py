"""Plan rules, and the plans that they decompose into."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, field_validator

from moot_protocols import Many, Model, Name
from moot_protocols.logic import AtomField, Literal, LiteralField, Rule, parse
from moot_protocols.logic.fields import read_formula
from moot_protocols.model import Misplaced, did_you_mean
from moot_protocols.prose import counted
from moot_protocols.values import split

MAX_PLANS = 2_000
MAX_PLAN_LENGTH = 40
MAX_NESTING = 40
MAX_WORK = 500_000
"""The most acts in all the partial plans that are built while decomposing."""

ALWAYS = "always"
"""The condition of a reward that has none."""

_WORD = re.compile(r"[^\s(),~&]+")


def _conjuncts(value: object) -> object:
    """Split `a & b`, and move the sign of `bel(~a)` to where the formula parser expects it."""
    if not isinstance(value, list | tuple):
        value = [] if value is None else [value]
    parts = (re.split("[&∧]", item) if isinstance(item, str) else [item] for item in value)
    return [
        re.sub(r"^\s*bel\s*\(\s*[~¬]", "~bel(", part) if isinstance(part, str) else part
        for item in parts
        for part in item
    ]


def _condition(text: str, info: ValidationInfo) -> str:
    literals = [read_formula(part, info) for part in re.split("[&∧]", text)]
    if any(isinstance(literal, Rule) for literal in literals):
        raise ValueError(f'the condition of a reward is facts joined by "&", not {text}')
    return " & ".join(literals)


Amount = Annotated[float, Field(ge=-1e6, le=1e6)]
Price = Annotated[float, Field(ge=0, le=1e6)]
Conjunction = Annotated[
    tuple[LiteralField, ...],
    BeforeValidator(_conjuncts, json_schema_input_type=str | list[str] | None),
]


class PlanRule(Model):
    """An act, or with a `decomposition` the ways to achieve something by other rules."""

    parameter: Many[AtomField] = Field((), description="Names that a caller's arguments replace.")
    by: Name | None = Field(None, description="Who acts; by default whoever has the turn.")
    precondition: Conjunction = Field((), description="What the actor must believe.")
    effects: Conjunction = Field((), description="What becomes true, in plain view of both.")
    decomposition: Many[Many[AtomField]] = Field(
        (), description="Alternatives, each a sequence of rules."
    )
    cost: Price = Field(0, description="What the act costs.")
    reward: dict[Annotated[str, AfterValidator(_condition)], Amount] = Field(
        default_factory=dict, description="A number, or one for each condition; they add up."
    )

    @field_validator(
        "reward", mode="before", json_schema_input_type=float | dict[str, float] | None
    )
    @classmethod
    def _plain_reward(cls, reward: object) -> object:
        return reward if isinstance(reward, dict) else {} if reward is None else {ALWAYS: reward}

    @field_validator("decomposition", mode="before")
    @classmethod
    def _unambiguous(cls, ways: object) -> object:
        if isinstance(ways, list) and len(ways) > 1 and all(isinstance(w, str) for w in ways):
            a, b = ways[:2]
            raise ValueError(f"write [[{a}, {b}]] for a sequence, or [[{a}], [{b}]] for a choice")
        return ways


@dataclass(frozen=True, slots=True)
class Action:
    """An act with its arguments filled in, and with what it inherits from the rules above it."""

    name: str
    by: str | None
    precondition: frozenset[Literal]
    effects: tuple[Literal, ...]
    cost: float
    rewards: tuple[tuple[tuple[Literal, ...], float], ...]


Plan = tuple[Action, ...]


class Decomposer:
    """Lists the plans that a term stands for. Its errors point into `rules`."""

    def __init__(self, rules: Mapping[str, PlanRule]) -> None:
        self._rules = rules
        self._open: list[str] = []
        self._work = 0
        self._plans: dict[str, list[Plan]] = {}
        self.used: list[tuple[str, Action]] = []
        """Each rule that was reached, and its own fields with the arguments filled in."""

    def plans(self, term: str, *place: str | int) -> list[Plan]:
        if term not in self._plans:
            self._plans[term] = self._decompose(term, place)
        return self._plans[term]

    def _decompose(self, term: str, place: tuple[str | int, ...]) -> list[Plan]:
        name, arguments = (term, ()) if term in self._rules else split(term)
        rule = self._rule(name, arguments, place)
        binding = dict(zip(rule.parameter, arguments, strict=True))

        def ground(text: str) -> str:
            return _WORD.sub(lambda word: binding.get(word[0], word[0]), text)

        own = Action(
            term,
            rule.by and binding.get(rule.by, rule.by),
            frozenset(map(ground, rule.precondition)),
            tuple(map(ground, rule.effects)),
            rule.cost,
            tuple(
                (() if condition == ALWAYS else tuple(ground(condition).split(" & ")), amount)
                for condition, amount in rule.reward.items()
            ),
        )
        self.used.append((name, own))
        if len(self.used) > MAX_PLANS:
            raise Misplaced(f"a domain has at most {MAX_PLANS:,} distinct acts and rules", *place)
        if not rule.decomposition:
            return [(own,)]
        self._open.append(name)
        plans: dict[Plan, None] = {}
        for index, way in enumerate(rule.decomposition):
            for plan in self._sequences(name, index, [parse(ground(part), True) for part in way]):
                plans[_inherit(name, own, plan)] = None
            _check_count(name, len(plans))
        self._open.pop()
        return list(plans)

    def _rule(self, name: str, arguments: Sequence[str], place: tuple[str | int, ...]) -> PlanRule:
        rule = self._rules.get(name)
        if rule is None:
            hint = did_you_mean(name, self._rules)
            raise Misplaced(f'the act "{name}" is not defined under "rules"{hint}', *place)
        if len(arguments) != len(rule.parameter):
            form = f"{name}({', '.join(rule.parameter)})" if rule.parameter else name
            given = counted(len(arguments), "argument")
            raise Misplaced(f'"{name}" is written {form}, but here has {given}', *place)
        if name in self._open:
            cycle = " > ".join([*self._open[self._open.index(name) :], name])
            raise Misplaced(f"this decomposition never ends: {cycle}", *place)
        if len(self._open) >= MAX_NESTING:
            raise Misplaced(f"decompositions nest at most {MAX_NESTING} deep", *place)
        return rule

    def _sequences(self, name: str, index: int, parts: list[str]) -> list[Plan]:
        plans: list[Plan] = [()]
        for at, part in enumerate(parts):
            endings = self.plans(part, "rules", name, "decomposition", index, at)
            _check_count(name, len(plans) * len(endings))
            plans = [plan + ending for plan in plans for ending in endings]
            self._work += len(plans) + sum(map(len, plans))
            if self._work > MAX_WORK:
                raise Misplaced(f'the tree is too large: "{name}" has too many ways', "rules", name)
            if max(map(len, plans)) > MAX_PLAN_LENGTH:
                cause = f'"{name}" has a plan of more than {MAX_PLAN_LENGTH} acts, the limit'
                raise Misplaced(cause, "rules", name)
        return plans


def _check_count(name: str, count: int) -> None:
    if count > MAX_PLANS:
        cause = f'the tree is too large: "{name}" has more than {MAX_PLANS:,} plans, the limit'
        raise Misplaced(cause, "rules", name)


def _inherit(name: str, parent: Action, plan: Plan) -> Plan:
    """A rule's precondition falls on its first act, and its results on its last."""
    if parent.by:
        plan = tuple(action if action.by else replace(action, by=parent.by) for action in plan)
    if not (parent.precondition or parent.effects or parent.cost or parent.rewards):
        return plan
    if not plan:
        cause = f'"{name}" can be empty, so no act can carry its precondition, effects or amounts'
        raise Misplaced(cause, "rules", name)
    *before, last = (
        replace(plan[0], precondition=plan[0].precondition | parent.precondition),
        *plan[1:],
    )
    last = replace(
        last,
        effects=last.effects + parent.effects,
        cost=last.cost + parent.cost,
        rewards=last.rewards + parent.rewards,
    )
    return (*before, last)
