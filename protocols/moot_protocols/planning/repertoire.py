"""The negotiation acts, as plan rules of the same form as a domain's."""

from dataclasses import dataclass
from functools import cache

from moot_protocols.logic import Literal
from moot_protocols.planning.plan_rules import Decomposer, PlanRule
from moot_protocols.values import split


def _about_p(**fields: object) -> PlanRule:
    return PlanRule.model_validate({"parameter": "P", **fields})


NEGOTIATION = {
    "pass": PlanRule(cost=4),
    "tell-true": _about_p(precondition="bel(P)", cost=10),
    "tell-false": _about_p(precondition="bel(not(P))", cost=10),
    "tell": _about_p(decomposition=[["tell-true(P)"], ["tell-false(P)"]]),
    "propose": _about_p(precondition="intend(P)", cost=10),
    "request": _about_p(cost=10),
    "request-pair": _about_p(precondition="intend(P)", decomposition=[["request(P)", "P"]]),
    "ask-forced": _about_p(decomposition="request(tell(P))"),
    "ask-autonomous": _about_p(decomposition="propose(tell(P))"),
}

REFUSAL_COST = 10


@dataclass(frozen=True, slots=True)
class Meaning:
    """What a negotiation act about `P` costs, needs and asks for, once its rule is decomposed."""

    primitive: str
    """The act that is uttered: `request` for `ask-forced`, say."""
    cost: float
    beliefs: tuple[Literal, ...]
    """The precondition on the speaker's beliefs."""
    intended: bool
    """Whether the precondition is that the speaker intends the content."""
    answers: tuple[str, ...]
    """For a question, the acts that answer it."""


@cache
def meaning(act: str) -> Meaning:
    # A request for a domain act is always the first half of a pair.
    rule = "request-pair" if act == "request" else act
    decomposer = Decomposer(NEGOTIATION | {"P": PlanRule()})
    ((said, *_),) = decomposer.plans(f"{rule}(P)" if NEGOTIATION[rule].parameter else rule)
    primitive, content = split(said.name)
    beliefs = tuple(p for p in said.precondition if p.startswith("bel("))
    ways = [plan[0].name for term in content if term != "P" for plan in decomposer.plans(term)]
    answers = tuple(split(way)[0] for way in ways)
    return Meaning(primitive, said.cost, beliefs, len(beliefs) < len(said.precondition), answers)
