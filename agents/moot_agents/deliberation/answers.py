"""Puts results into `answer` moves, leaving out what has been said already."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from moot_agents.deliberation.repertoire import fitting
from moot_protocols.deliberation import Move
from moot_protocols.deliberation.requirements import ANY_OPTION, Check
from moot_protocols.logic import Literal
from moot_protocols.logic.evaluation import Result, Unknown
from moot_protocols.values import term_of

Grounds = tuple[int | str, ...]
"""The ids of the tests, and the names of the claims, on which a result rests."""

Finding = tuple[Literal, Result, Grounds]


def answers(by: str, check: Check, findings: Iterable[Finding]) -> Iterator[Move]:
    """A move for each kind of result. What does not fit is left for the next call."""
    said, wants_result = check.answers.get(by, {}), check.move.wants == "result"
    groups: dict[tuple[str | Unknown, Grounds], list[Literal]] = defaultdict(list)
    values: dict[Literal, str] = {}
    for option, result, given in findings:
        value = None if isinstance(result, Unknown) else term(result)
        if wants_result and value:
            value = "yes" if result else "no"
        if option in said and said[option].value == value:
            continue
        if isinstance(result, Unknown) or wants_result:
            groups[result if isinstance(result, Unknown) else value or "", given].append(option)
        else:
            values[option] = value or ""
    for (outcome, grounds), options in groups.items():
        fields: dict[str, Any] = {"result": outcome}
        for key, kind in (("given", int), ("claims", str)):
            fields[key] = [ground for ground in dict.fromkeys(grounds) if isinstance(ground, kind)]
        if isinstance(outcome, Unknown):
            fields |= {"result": "unknown", "cause": outcome.cause}
            fields |= {"column": outcome.column} if outcome.column else {}
        about = None if options == [ANY_OPTION] else fitting(options)
        yield Move(by=by, act="answer", to=check.id, about=about, **fields)
    if values:
        yield Move(by=by, act="answer", to=check.id, values=that_fit(values))


def that_fit(values: Mapping[Literal, str]) -> dict[Literal, str]:
    count = len(fitting((option + value for option, value in values.items()), each=6))
    return dict(list(values.items())[:count])


def term(result: Result) -> str:
    return result if isinstance(result, str) else term_of(result)
