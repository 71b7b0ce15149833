"""Answers the tests that other agents put to an agent's columns."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from moot_agents.deliberation.answers import answers, term, that_fit
from moot_agents.deliberation.best_first import STRANGER, BestFirst, numbers
from moot_agents.deliberation.brief import Brief
from moot_agents.deliberation.holdings import Holdings
from moot_agents.deliberation.secret_columns import MAX_TESTS_OF_A_SECRET
from moot_protocols.deliberation import Dialogue, Move
from moot_protocols.deliberation.moves import UNVALUED
from moot_protocols.deliberation.patterns import OPTION
from moot_protocols.deliberation.requirements import ANY_OPTION, Check
from moot_protocols.logic import Literal
from moot_protocols.logic.evaluation import Result, Unknown
from moot_protocols.logic.expressions import (
    Expression,
    read_expression,
)
from moot_protocols.logic.results import truths
from moot_protocols.values import term_of, text_term


@dataclass
class _Ranking:
    """A column, or an expression, by which another agent orders the options."""

    queue: BestFirst
    stranger: float
    """The value for an option that is in none of the agent's tables."""
    places: dict[float, float] | None
    """If only the order is wanted, the number that stands for each value."""

    def shown(self, value: float) -> float:
        return value if self.places is None or value == UNVALUED else self.places[value]


def _places(values: Sequence[float]) -> dict[float, float]:
    return {value: -place for place, value in enumerate(sorted(set(values), reverse=True), 1)}


class Respondent:
    """Says which of the names sought the agent holds, and answers tests and `why` from them."""

    def __init__(self, name: str, brief: Brief, holdings: Holdings) -> None:
        self._name, self._brief, self._holdings = name, brief, holdings
        self._rankings: dict[int, _Ranking | None] = {}

    def moves(self, dialogue: Dialogue, is_settled: bool) -> Iterator[Move]:
        """Values wait until the dialogue has settled, by when most options are out of play."""
        held: dict[tuple[bool, bool], list[Literal]] = defaultdict(list)
        for name in self._held(dialogue):
            held[self._holdings.is_secret(name), name in self._brief.optional].append(name)
        for (is_secret, optional), names in held.items():
            cause = "secret" if is_secret else None
            yield Move(by=self._name, act="hold", about=names, cause=cause, optional=optional)
        for check in self._owed(dialogue):
            if check.move.act == "why":
                yield from self._explanation(check, dialogue)
            elif column := self._withheld(check, dialogue):
                yield from answers(self._name, check, [(ANY_OPTION, Unknown(column, "secret"), ())])
            elif is_settled or (check.move.wants == "result" and not self._is_believed(check)):
                yield from self._answers(check, dialogue)

    def tested(self, dialogue: Dialogue) -> Iterator[str]:
        return (name for check in self._owed(dialogue) for name in check.names)

    def queues(self, dialogue: Dialogue) -> Iterator[BestFirst]:
        """The orders in which other agents would have this one name options."""
        for check in self._owed(dialogue):
            is_answered = check.names and not self._withheld(check, dialogue)
            if is_answered and (ranking := self._ranking(check)):
                yield ranking.queue

    def _held(self, dialogue: Dialogue) -> Iterator[Literal]:
        state, holdings, by = dialogue.requirements, self._holdings, self._name
        for name, seekers in state.sought.items():
            is_said = by in (*state.columns.get(name, ()), *state.claims.get(name, ()))
            if seekers.keys() - {by} and not is_said and dialogue.terms.may_vouch(by, name):
                if name in holdings.names:
                    yield name
                elif name in holdings.claims and not holdings.is_secret(name):
                    yield f"{name}({OPTION})"

    def _owed(self, dialogue: Dialogue) -> Iterator[Check]:
        """A person in this seat may hold a column that the brief lacks, and answers for it."""
        state = dialogue.requirements
        for check in state.checks.values():
            is_own = check.move.act != "require" and check.names <= self._holdings.names
            if is_own and self._name in state.respondents(check):
                yield check

    def _is_believed(self, check: Check) -> bool:
        return not self._holdings.believed.isdisjoint(check.names)

    def _withheld(self, check: Check, dialogue: Dialogue) -> str | None:
        """A secret column that keeps the agent from answering a test."""
        for name in filter(self._holdings.is_secret, sorted(check.names)):
            tests = dialogue.requirements.checks.values()
            earlier = [t for t in tests if t.id < check.id and t.move.by == check.move.by]
            count = sum(name in test.names for test in earlier)
            if check.move.wants in ("value", "top") or count >= MAX_TESTS_OF_A_SECRET:
                return name
        return None

    def _test(self, check: Check) -> Expression:
        return self._holdings.as_own(read_expression(check.move.text))

    def _answers(self, check: Check, dialogue: Dialogue) -> Iterator[Move]:
        said, wants = check.answers.get(self._name, {}), check.move.wants
        options = [option for option in dialogue.requirements.in_play if option not in said]
        ranking = self._ranking(check)
        # With no list of its keys, the agent orders the options so far, and one more moves them.
        options += said if self._is_believed(check) or (wants == "order" and not ranking) else ()
        options = [option for option in options if option and self._brief.is_public(option)]
        test = self._test(check)
        results: Sequence[Result] = self._holdings.evaluate(test, options)
        if wants == "result":
            results = truths(test, results)
        if wants in ("top", "order"):
            results = self._as_ranked(results, ranking, wants)
        if wants in ("value", "top"):
            results = [
                self._unless_secret(check, *pair) for pair in zip(options, results, strict=True)
            ]
        findings = ((option, result, ()) for option, result in zip(options, results, strict=True))
        yield from answers(self._name, check, findings)
        if ranking:
            rest = ranking.shown(max(ranking.queue.best(dialogue), ranking.stranger))
            if rest != check.rest.get(self._name):
                yield Move(by=self._name, act="answer", to=check.id, rest=rest)

    def _as_ranked(
        self, results: Sequence[Result], ranking: _Ranking | None, wants: str
    ) -> list[Result]:
        ranked: list[Result] = []
        worths = numbers(results)
        places = _places(worths) if wants == "order" and not ranking else {}
        for result, number in zip(results, worths, strict=True):
            if number == UNVALUED:
                ranked.append(result if isinstance(result, Unknown) else Unknown("", "unfit"))
            else:
                ranked.append(
                    term_of(ranking.shown(number) if ranking else places.get(number, number))
                )
        return ranked

    def _unless_secret(self, check: Check, option: Literal, result: Result) -> Result:
        if self._holdings.keeps_secret(check.names, option) or not self._may_show(result):
            return Unknown(min(check.names), "secret")
        return result

    def _may_show(self, result: Result) -> bool:
        if isinstance(result, Unknown) or not self._brief.secret:
            return True
        return self._brief.may_mention([term(result)])

    def _ranking(self, check: Check) -> _Ranking | None:
        """None unless the test ranks, and the agent can list the options that it has values for."""
        if check.id not in self._rankings:
            self._rankings[check.id], test = None, self._test(check)
            keys = self._holdings.keys(test.names) if check.move.wants in ("top", "order") else None
            if keys is not None:
                listed = self._brief.listed
                keys = [*listed, *self._brief.nameable(key for key in keys if key not in listed)]
                stranger, *worths = numbers(self._holdings.evaluate(test, [STRANGER, *keys]))
                places = _places([stranger, *worths]) if check.move.wants == "order" else None
                better = [
                    (k, w) for k, w in zip(keys, worths, strict=True) if w > stranger or k in listed
                ]
                queue = BestFirst([key for key, _ in better], [worth for _, worth in better])
                self._rankings[check.id] = _Ranking(queue, stranger, places)
        return self._rankings[check.id]

    def _explanation(self, why: Check, dialogue: Dialogue) -> Iterator[Move]:
        """The agent's own figures behind a yes or a no, unless any is secret."""
        if why.answers:
            return
        option, holdings = why.move.literal, self._holdings
        check = dialogue.requirements.checks[dialogue.moves[(why.move.to or 0) - 1].to or 0]
        is_secret = self._brief.hides_test(check.move.text)
        test = self._test(check) if check.names else self._brief.conditions.get(check.move.text)
        figures: dict[str, str] = {}
        for part in holdings.figures(test) if test else ():
            (result,) = holdings.evaluate(part, [option])
            is_secret |= holdings.keeps_secret(part.names, option) or not self._may_show(result)
            is_secret |= not self._brief.may_write(str(part))
            if not isinstance(result, Unknown):
                figures[text_term(str(part))] = term(result)
        if figures and not is_secret:
            yield Move(by=self._name, act="answer", to=why.id, values=that_fit(figures))
        else:
            unknown = Unknown("", "secret" if is_secret else "unheld")
            yield from answers(self._name, why, [(ANY_OPTION, unknown, ())])
