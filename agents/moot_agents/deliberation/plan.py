"""Divides an expression among those who hold its columns, and joins their answers again."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from moot_agents.deliberation.answers import Grounds
from moot_agents.deliberation.brief import Brief
from moot_agents.deliberation.holdings import Holdings, Source, as_result
from moot_agents.deliberation.pooling import PooledBeliefs
from moot_protocols.deliberation import Dialogue, Move
from moot_protocols.deliberation.patterns import OPTION
from moot_protocols.deliberation.requirements import ANY_OPTION, Check, Requirements
from moot_protocols.logic import Literal
from moot_protocols.logic.evaluation import Result, Unknown
from moot_protocols.logic.expressions import (
    CONNECTIVES,
    Aggregate,
    Expression,
    Name,
    Operation,
)
from moot_protocols.logic.parser import mentioned_in
from moot_protocols.logic.results import truths
from moot_protocols.logic.sources import counted_whole
from moot_protocols.logic.values import value_of

AWAITED = Unknown("?", "secret")
"""The result of a part that has yet to be answered. `optional` does not excuse this cause."""


class CannotGoOn(Exception):
    """Whatever an agent said next would be arbitrary or would leak, so it forfeits instead."""


def seeking(by: str, needed: set[str], optional: set[str], dialogue: Dialogue) -> Iterator[Move]:
    """Moves that seek those of these names that the agent has not sought yet."""
    if not dialogue.terms.can_block(by):
        needed, optional = set(), optional | needed
    for names, is_optional in ((needed, False), (optional - needed, True)):
        if fresh := [n for n in sorted(names) if by not in dialogue.requirements.sought.get(n, ())]:
            yield Move(by=by, act="seek", about=fresh, optional=is_optional)


class Plan:
    """Each largest part that one other agent can work out alone goes to that agent as a test.
    Where a comparison needs two agents' columns, that part is a value."""

    def __init__(
        self,
        expression: Expression,
        wants: str,
        is_secret: bool,
        brief: Brief,
        holdings: Holdings,
        mind: PooledBeliefs,
        state: Requirements,
    ) -> None:
        """`wants` is what is wanted of the whole. A secret expression is not shown, so its names
        and sums are asked for one by one."""
        self.expression, self._is_secret, self._brief = expression, is_secret, brief
        self._holdings, self._mind, self._state, self._wants = holdings, mind, state, wants
        self.tests: dict[Expression, str] = {}
        """The parts that others work out, each with what is wanted of it."""
        self.claims: dict[Expression, str] = {}
        self._blocked: dict[Expression, Unknown] = {}
        """The parts that nobody can work out."""
        self._divide(expression, wants)

    def _divide(self, part: Expression, wants: str) -> None:
        foreign = self._holdings.foreign(part)
        if not foreign:
            return
        if foreign == part.names and self._state.holders(foreign) and self._may_send(part):
            self.tests[part] = wants
        elif isinstance(part, Name):
            self._read_as_claim(part, wants)
        elif isinstance(part, Aggregate):
            self._divide_sum(part, foreign)
        else:
            is_connective = isinstance(part, Operation) and part.sign in CONNECTIVES
            for operand in part.parts:
                self._divide(operand, "result" if is_connective else "value")

    def _may_send(self, part: Expression) -> bool:
        if self._is_secret and not isinstance(part, Name | Aggregate):
            return False
        return self._brief.may_mention(mentioned_in(part))

    def _read_as_claim(self, part: Name, wants: str) -> None:
        name = part.name
        if wants == "result" and (name in self._holdings.claims or name in self._state.claims):
            self.claims[part] = name
        elif not self._brief.may_mention([name]):
            self._blocked[part] = Unknown("", "secret")
        else:
            self._blocked[part] = Unknown(name, "unheld")

    def _divide_sum(self, part: Aggregate, foreign: frozenset[str]) -> None:
        """Only a count over a whole table of the agent's own can draw on another's columns."""
        if part.where and counted_whole(part, self._brief.tables):
            self._divide(part.where, "result")
        elif unheld := sorted(name for name in foreign if name not in self._state.columns):
            self._blocked[part] = Unknown(unheld[0], "unheld")
        else:
            self._blocked[part] = Unknown(min(foreign), "unfit")

    def moves(self, by: str) -> Iterator[Move]:
        for part, wants in self.tests.items():
            if not self.check_for(part):
                yield Move(by=by, act="test", text=str(part), wants=wants)

    def questions(self) -> Iterator[Literal]:
        return (f"{name}({OPTION})" for name in self.claims.values())

    @property
    def rests_on_beliefs(self) -> bool:
        return bool(self.claims or self._holdings.believed & self.expression.names)

    def check_for(self, part: Expression) -> Check | None:
        return self._state.test_of(str(part), self.tests[part])

    def results(self, options: Sequence[Literal]) -> Sequence[Result]:
        """An unknown result is `AWAITED` for as long as any test is."""
        results = self._results(self.expression, options, self._wants == "result")
        for test in self.tests:
            heard = zip(results, self._heard(test, options), strict=True)
            results = [h if h is AWAITED and isinstance(r, Unknown) else r for r, h in heard]
        return results

    def _results(
        self,
        part: Expression,
        options: Sequence[Literal],
        as_condition: bool = True,
        denied: Expression | None = None,
    ) -> Sequence[Result]:
        sources: dict[Expression, Source] = {p: partial(self._heard, p) for p in self.tests}
        sources |= {p: partial(self._claimed, name) for p, name in self.claims.items()}
        sources |= {p: partial(_repeated, unknown) for p, unknown in self._blocked.items()}
        sources |= {denied: partial(_repeated, False)} if denied else {}
        results = self._holdings.evaluate(part, options, sources)
        return truths(part, results) if as_condition else results

    def _claimed(self, name: str, options: Sequence[Literal]) -> list[Result]:
        return [as_result(name, self._mind, option) for option in options]

    def _heard(self, part: Expression, options: Sequence[Literal]) -> list[Result]:
        if (check := self.check_for(part)) is None:
            return [AWAITED] * len(options)
        holders = self._state.respondents(check)
        if not (trusted := [holder for holder in holders if holder not in self._mind.distrusted]):
            unknown = Unknown(min(check.names), "missing")
            results = (_agreed(check, holders, option) for option in options)
            return [result if result is AWAITED else unknown for result in results]
        return [_agreed(check, trusted, option) for option in options]

    def grounds(self, options: Sequence[Literal]) -> list[Grounds]:
        """For each option, the tests that decide the result, and the claims that tip it."""
        found = self._grounds(self.expression, options)
        for part, name in self.claims.items() if ANY_OPTION not in options else ():
            results = self._results(self.expression, options)
            without = self._results(self.expression, options, denied=part)
            for index, held in enumerate(self._claimed(name, options)):
                if held is True and results[index] != without[index]:
                    found[index] += (name,) if self._brief.is_public(name) else ()
        return found

    def _grounds(self, part: Expression, options: Sequence[Literal]) -> list[Grounds]:
        if part in self.tests and (check := self.check_for(part)):
            # A value that was given decides nothing by itself.
            decides = Unknown | bool if self.tests[part] == "result" else Unknown
            heard = self._heard(part, options)
            return [(check.id,) * (r is not AWAITED and isinstance(r, decides)) for r in heard]
        found: list[Grounds] = [()] * len(options)
        inner = [p for p in part.parts if any(t.names <= p.names for t in self.tests)]
        is_choice = isinstance(part, Operation) and part.sign in ("and", "or")
        whole = self._results(part, options) if inner and is_choice else None
        for operand in inner:
            own = self._results(operand, options) if whole else None
            for index, ids in enumerate(self._grounds(operand, options)):
                if not (whole and own) or whole[index] == own[index]:
                    found[index] += ids
        return found

    def obstacle(self) -> Unknown | None:
        """Why no option at all can get a yes, or a value, if none can."""
        blocked = dict(self._blocked)
        for part in self.tests:
            result = self._heard(part, [ANY_OPTION])[0]
            if isinstance(result, Unknown) and result is not AWAITED:
                blocked[part] = result
        return _obstacle(self.expression, True, blocked)


Planner = Callable[[Expression, str, bool, Dialogue], Plan]
"""Makes a plan from an expression, what is wanted of it, and whether it is secret."""


def _repeated(result: Result, options: Sequence[Literal]) -> list[Result]:
    return [result] * len(options)


def _agreed(check: Check, holders: Sequence[str], option: Literal) -> Result:
    """What the holders say. If they differ it is unknown, but one that has no value gives way."""
    answers = [check.answer(holder, option) for holder in holders]
    given = [answer for answer in answers if answer]
    if len(given) < len(answers):
        return AWAITED
    values = {answer.value for answer in given if answer.value is not None}
    if len(values) > 1 or (values and any(a.move.cause == "conflict" for a in given)):
        return Unknown(min(check.names), "conflict")
    if not values:
        return Unknown(given[0].move.column or min(check.names), given[0].move.cause or "missing")
    return values == {"yes"} if check.move.wants == "result" else value_of(values.pop())


def _obstacle(part: Expression, wanted: bool, blocked: dict[Expression, Unknown]) -> Unknown | None:
    if part in blocked:
        return blocked[part]
    sign = part.sign if isinstance(part, Operation) else ""
    found = [_obstacle(operand, wanted != (sign == "not"), blocked) for operand in part.parts]
    has_a_way_round = sign == ("or" if wanted else "and") and None in found
    return None if has_a_way_round else next(filter(None, found), None)
