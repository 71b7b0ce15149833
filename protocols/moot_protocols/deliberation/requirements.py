"""What the agents require of an option, the tests that they put to each other, and the answers."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from moot_protocols.deliberation.moves import Move
from moot_protocols.logic import Literal
from moot_protocols.logic.expressions import read_expression
from moot_protocols.trail import Trail
from moot_protocols.values import split

ANY_OPTION = ""
"""The key of an answer that holds for whichever option has no answer of its own."""


class Answer(NamedTuple):
    """One agent's word on one option."""

    move: Move
    value: str | None
    """`yes`, `no` or a term; None if it is unknown."""


@dataclass(eq=False)
class Check:
    """A requirement, a test, or a `why` about an answer: something that is owed an answer."""

    id: int
    move: Move
    names: frozenset[str] = frozenset()
    """For a test, the columns that it reads."""
    test: str = ""
    """Its expression, however it was spelt."""
    respondent: str | None = None
    """Who is to answer, unless that is whoever holds the columns."""
    answers: dict[str, dict[str, Answer]] = field(default_factory=dict)
    """For each agent that has answered, its answer by option."""
    rest: dict[str, float] = field(default_factory=dict)
    """For each such agent, the highest value among the options that have not been named."""

    def answer(self, agent: str, option: Literal) -> Answer | None:
        answers = self.answers.get(agent, {})
        return answers.get(option) or answers.get(ANY_OPTION)


class Requirements:
    """Who requires what, who holds which columns, and what they have answered."""

    def __init__(self, trail: Trail) -> None:
        self._trail = trail
        self.checks: dict[int, Check] = {}
        """By the id of the move that raised each."""
        self.declared: list[Check] = []
        """The requirements."""
        self.sought: dict[str, dict[str, bool]] = {}
        """For each name, who seeks it, and whether they can do without it."""
        self.columns: dict[str, list[str]] = {}
        """For each column that was sought, who holds it."""
        self.optional: dict[str, None] = {}
        """The columns in which, their holders say, no value counts as none or 0."""
        self.secret: dict[str, None] = {}
        """Those of the columns whose values some holder will not tell."""
        self.claims: dict[str, list[str]] = {}
        """For each claim about options that was sought, who has beliefs on it."""
        self.in_play: dict[Literal, None] = {}
        """The options that have been named, less those that are said to fail a requirement."""

    def checkpoint(self) -> None:
        self._trail.keep_length(self.checks, self.declared, self.sought, self.columns, self.claims)
        self._trail.keep_length(self.in_play, self.secret, self.optional)

    def holders(self, names: Collection[str]) -> list[str]:
        """The agents that hold all these columns."""
        first, *others = [self.columns.get(name, []) for name in names] or [[]]
        return [agent for agent in first if all(agent in holders for holders in others)]

    def test_of(self, text: str, wants: str) -> Check | None:
        tests = (check for check in self.checks.values() if check.names)
        return next((t for t in tests if (t.test, t.move.wants) == (text, wants)), None)

    def respondents(self, check: Check) -> list[str]:
        return [check.respondent] if check.respondent else self.holders(check.names)

    def unheld(self) -> dict[str, list[str]]:
        """The names that nobody holds, each with the agents that cannot do without it."""
        lacking = (n for n in self.sought if n not in self.columns and n not in self.claims)
        needs = {n: [by for by, can in self.sought[n].items() if not can] for n in lacking}
        return {name: agents for name, agents in needs.items() if agents}

    def is_hopeless(self) -> bool:
        """Whether no option can be shown to meet the requirements, as things stand."""
        return bool(self.unheld() or self.unmet(ANY_OPTION))

    def unmet(self, option: Literal) -> list[tuple[Check, Answer]]:
        """The requirements to which the answer for this option is no, or unknown."""
        answers = ((check, check.answer(check.move.by, option)) for check in self.declared)
        return [(check, answer) for check, answer in answers if answer and answer.value != "yes"]

    def uncheckable(self) -> list[tuple[Check, Answer]]:
        """The requirements to which the answer is unknown for every option."""
        return [(check, answer) for check, answer in self.unmet(ANY_OPTION) if not answer.value]

    def awaited(self, option: Literal) -> list[Check]:
        """The requirements that have no answer for this option yet."""
        return [check for check in self.declared if not check.answer(check.move.by, option)]

    def are_met(self, option: Literal) -> bool:
        if not (self.checks or self.sought):
            return True
        return not (self.unmet(option) or self.awaited(option) or self.unheld())

    # Updates

    def name(self, option: Literal) -> None:
        if option not in self.in_play and not self._fails(option):
            self.in_play[option] = None

    def _fails(self, option: Literal) -> bool:
        answers = (check.answers.get(check.move.by, {}).get(option) for check in self.declared)
        return any(answer and answer.value != "yes" for answer in answers)

    def require(self, move: Move, id: int) -> None:
        self.checks[id] = Check(id, move, respondent=move.by)
        self.declared.append(self.checks[id])

    def test(self, move: Move, id: int) -> None:
        test = read_expression(move.text)
        self.checks[id] = Check(id, move, test.names, str(test))

    def question(self, move: Move, id: int, respondent: str) -> None:
        self.checks[id] = Check(id, move, respondent=respondent)

    def seek(self, move: Move) -> None:
        for name in move.literals:
            self._trail.put(self.sought.setdefault(name, {}), move.by, move.optional)

    def hold(self, move: Move) -> None:
        for name, arguments in map(split, move.literals):
            holders = (self.claims if arguments else self.columns).setdefault(name, [])
            self._trail.keep_length(holders)
            holders.append(move.by)
            self.secret |= {name: None} if move.cause == "secret" else {}
            self.optional |= {name: None} if move.optional else {}

    def answer(self, move: Move) -> None:
        check, trail = self.checks[move.to or 0], self._trail
        trail.keep_length(check.answers)
        answers = check.answers.setdefault(move.by, {})
        for option, value in answered(move):
            trail.put(answers, option, Answer(move, value))
        if check.move.act == "require" and move.result == "yes":
            for option in move.literals:
                self.name(option)
        elif check.move.act == "require":
            trail.delete(self.in_play, self.in_play.keys() & move.literals)
        if move.rest is not None:
            trail.put(check.rest, move.by, move.rest)


def answered(move: Move) -> Iterable[tuple[str, str | None]]:
    """What an answer says of each option. In reply to `why`, the keys are columns instead."""
    if not move.result:
        return move.values
    value = None if move.result == "unknown" else move.result
    return ((option, value) for option in move.literals or (ANY_OPTION,))
