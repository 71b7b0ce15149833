"""Arguments as inference trees, and the three ways in which one attacks another."""

from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal as OneOf

from moot_protocols.logic.formulas import (
    Formula,
    Literal,
    Rule,
    as_stated,
    conclusion_of,
    negate,
)
from moot_protocols.logic.grounding import (
    MAX_MATCHES_IN_ARGUMENT,
    Grounding,
    GroundingError,
    is_instance,
)
from moot_protocols.logic.knowledge import KnowledgeBase, Query
from moot_protocols.logic.parser import rule_in
from moot_protocols.sentences import Sentence, SentenceError


class BadArgument(SentenceError):
    """A set of formulas that is not an argument for its claim."""


@dataclass(frozen=True, slots=True)
class Attack:
    """How and where one argument strikes another."""

    kind: OneOf["undermines", "rebuts", "undercuts"]
    on: Literal
    """The conclusion of the sub-argument that is attacked."""


class Argument:
    """A derivation of `claim`, in which each literal has one source.

    `steps` maps each literal to the rule that concludes it, or to itself if it is a premise;
    conditions come before what they lead to. Premises among `axioms` cannot be attacked.
    """

    def __init__(
        self, claim: Literal, steps: Mapping[Literal, Formula], axioms: Container[Literal] = ()
    ) -> None:
        self.claim = claim
        self.steps = steps
        self.axioms = axioms

    def __repr__(self) -> str:
        return f"<Argument for {self.claim}: {'; '.join(self.steps.values())}>"

    @cached_property
    def premises(self) -> tuple[Literal, ...]:
        """The ordinary premises: those open to attack."""
        return tuple(
            source
            for source in self.steps.values()
            if not isinstance(source, Rule) and source not in self.axioms
        )

    @property
    def is_bare(self) -> bool:
        """Whether the argument is nothing but its claim."""
        return len(self.steps) == 1

    @cached_property
    def weak_points(self) -> dict[Literal, list[Attack]]:
        """Each claim that would attack this argument, with how it would."""
        points: dict[Literal, list[Attack]] = {}
        for literal, source in self.steps.items():
            if not isinstance(source, Rule):
                if literal not in self.axioms:
                    points.setdefault(negate(literal), []).append(Attack("undermines", literal))
            elif not source.strict:
                points.setdefault(negate(literal), []).append(Attack("rebuts", literal))
                for claim in source.undercutters:
                    points.setdefault(claim, []).append(Attack("undercuts", literal))
        return points

    def attacks_on(self, other: "Argument") -> list[Attack]:
        if self.claim in other.weak_points or not self.claim.startswith("~("):
            return other.weak_points.get(self.claim, [])
        named = rule_in(self.claim[1:])  # its instances are undercut however they were worded
        rules = (s for s in other.steps.values() if isinstance(s, Rule) and not s.strict)
        return [Attack("undercuts", rule.conclusion) for rule in rules if is_instance(rule, named)]

    def listed(self, assuming: Literal | None = None) -> tuple[Formula, ...]:
        """The premises and rules as a move lists them, with a general rule for its instances."""
        return tuple({as_stated(step): None for step in self.steps.values() if step != assuming})

    def part_for(self, literal: Literal) -> "Argument":
        """The sub-argument that concludes a literal."""
        return Argument(literal, steps_to(literal, self.steps), self.axioms)

    def extended(self, rule: Rule) -> "Argument":
        """This argument with one more inference on top."""
        return Argument(rule.conclusion, {**self.steps, rule.conclusion: rule}, self.axioms)


def steps_to(literal: Literal, steps: Mapping[Literal, Formula]) -> dict[Literal, Formula]:
    """Those of the steps that a literal rests on."""
    needed, kept = {literal}, []
    for conclusion, source in reversed(list(steps.items())):
        if conclusion in needed:
            kept.append((conclusion, source))
            if isinstance(source, Rule):
                needed.update(source.conditions)
    return dict(reversed(kept))


def forward(formulas: Iterable[Formula]) -> dict[Literal, Formula]:
    """Everything that follows, each with the source that reaches it in the fewest steps."""
    ready: list[Formula] = []
    missing: dict[Rule, int] = {}
    waiting: dict[Literal, list[Rule]] = defaultdict(list)
    for formula in formulas:
        if not isinstance(formula, Rule):
            ready.append(formula)
        elif formula not in missing:
            missing[formula] = len(formula.conditions)
            for condition in formula.conditions:
                waiting[condition].append(formula)
    derived: dict[Literal, Formula] = {}
    for source in ready:  # grows as rules fire
        literal = conclusion_of(source)
        if literal not in derived:
            derived[literal] = source
            for rule in waiting.get(literal, ()):
                missing[rule] -= 1
                if not missing[rule]:
                    ready.append(rule)
    return derived


def assemble(
    claim: Literal,
    because: Collection[Formula],
    assuming: Literal | None = None,
    axioms: Container[Literal] = (),
) -> Argument:
    """The argument that `because` makes for `claim`; raises `BadArgument`.

    It must derive the claim, have nothing to spare and hold no contradiction. What it is
    `assuming` may be used without being listed. A general rule serves through its instances.
    """
    assumed = [assuming] if assuming else []
    if any(isinstance(formula, Rule) and formula.is_general for formula in because):
        derived = steps_to(claim, forward((*assumed, *_instances(claim, because, assuming))))
    else:
        derived = forward((*assumed, *because))
    if claim not in derived:
        tests = [test for rule in because if isinstance(rule, Rule) for test in rule.comparisons]
        advice = Sentence(" The facts must meet {:quoted}.", tests) if tests else ""
        reason = "{:quoted} does not follow from {:quoted}.{}"
        raise BadArgument(Sentence(reason, claim, tuple(because), advice))
    for literal in derived:
        if literal[0] == "~" and literal[1:] in derived:
            reason = "it contradicts itself: both {:quoted} and {:quoted} follow."
            raise BadArgument(Sentence(reason, literal[1:], literal))
    argument = Argument(claim, steps_to(claim, derived), axioms)
    used = set(map(as_stated, argument.steps.values())).difference(assumed)
    if spare := [formula for formula in because if formula not in used]:
        raise BadArgument(Sentence("{:quoted} follows without listing {:quoted}.", claim, spare))
    return argument


def _instances(
    claim: Literal, because: Collection[Formula], assuming: Literal | None
) -> Iterable[Formula]:
    grounding = Grounding(KnowledgeBase(because), assuming, max_matches=MAX_MATCHES_IN_ARGUMENT)
    try:
        grounding.answers(Query.of(claim))
    except GroundingError as error:
        raise BadArgument(Sentence("{}.", error)) from None
    return grounding.formulas
