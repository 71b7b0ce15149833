"""What ruled each option out and on whose word, and why a dialogue has no outcome."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from moot_protocols.deliberation.consent import Consent
from moot_protocols.deliberation.inquiry import Inquiry
from moot_protocols.deliberation.moves import Move
from moot_protocols.deliberation.poll import Poll
from moot_protocols.deliberation.requirements import Requirements
from moot_protocols.logic import Literal, Status


class Ruling(NamedTuple):
    """One reason why an option cannot win."""

    of: str
    """The agent whose requirement or objection it is."""
    result: str
    """`no` or `unknown` for a requirement, and otherwise `objection`."""
    says: list[str]
    """On whose word it rests."""
    requirement: str | None = None
    column: str | None = None
    cause: str | None = None

    def written(self) -> dict[str, Any]:
        return {key: value for key, value in self._asdict().items() if value is not None}


def rulings(
    option: Literal,
    requirements: Requirements,
    inquiry: Inquiry,
    consent: Consent,
    poll: Poll | None,
) -> Iterator[Ruling]:
    """With a `poll`, for an option that was never proposed, it is enough that agents would
    object."""
    for check, answer in requirements.unmet(option):
        move = answer.move
        says = list(_witnesses(option, move, requirements, inquiry)) or [move.by]
        yield Ruling(move.by, move.result or "", says, check.move.text, move.column, move.cause)
    objectors = list(consent.objections.get(option, ()))
    if poll and not objectors:
        objectors = poll.objectors(option)
    if consent.suffice(objectors):
        yield from (Ruling(agent, "objection", [agent]) for agent in objectors)


def _witnesses(
    option: Literal, answer: Move, requirements: Requirements, inquiry: Inquiry
) -> dict[str, None]:
    """Those who answered the tests, or vouched for the claims, that decided it. A holder with no
    value counts only if all lack one."""
    witnesses: dict[str, None] = {}
    for test in map(requirements.checks.__getitem__, answer.given):
        said = {by: found for by in test.answers if (found := test.answer(by, option))}
        witnesses |= dict.fromkeys([by for by in said if said[by].value is not None] or said)
    for premise in (p for claim in answer.claims for p in premises_for(claim, option, inquiry)):
        witnesses |= dict.fromkeys(inquiry.witnesses.get(premise, ()))
    return witnesses


def premises_for(claim: str, option: Literal, inquiry: Inquiry) -> tuple[Literal, ...]:
    """The premises of the shortest argument from what was said that a claim holds of an option."""
    arguments = inquiry.theory.arguments(f"{claim}({option})", option, at_least=Status.JUSTIFIED)
    return next((argument.premises for argument in arguments), ())


def owing(option: Literal, requirements: Requirements) -> list[str]:
    """Who keeps an option from being judged: those who have not answered a test for it, or else
    those who have not said whether it meets their requirements."""
    waiting = [check.move.by for check in requirements.awaited(option)]
    silent = [
        agent
        for test in requirements.checks.values()
        if test.names
        for agent in requirements.respondents(test)
        if not test.answer(agent, option)
    ]
    return list(dict.fromkeys(silent or waiting))
