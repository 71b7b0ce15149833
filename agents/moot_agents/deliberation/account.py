"""What a deliberating agent's own view of the verdict adds: its figures and its unsaid reasons."""

from collections.abc import Iterator, Sequence
from itertools import islice

from moot_agents.deliberation.answers import term
from moot_agents.deliberation.beliefs import Beliefs
from moot_agents.deliberation.brief import Brief
from moot_agents.deliberation.goals import is_cost
from moot_agents.deliberation.holdings import Holdings
from moot_agents.deliberation.valuation import Valuation
from moot_protocols import Sentence
from moot_protocols.deliberation import Dialogue
from moot_protocols.deliberation.moves import UNVALUED
from moot_protocols.logic import Literal, Rule, Status, negate
from moot_protocols.logic.evaluation import Unknown
from moot_protocols.logic.expressions import Expression, read_expression

MAX_OPTIONS = 10
"""How many options get figures: the winner, and then those that were named first."""


class Account:
    """Covers only options that the agent has already looked at, so it sets off no new lookup."""

    def __init__(self, name: str, brief: Brief, dialogue: Dialogue) -> None:
        self._name, self._brief, self._dialogue = name, brief, dialogue
        named = dict.fromkeys((*dialogue.winners()[:1], *dialogue.inquiry.options))
        self._options = list(islice(named, MAX_OPTIONS))

    def figures(self, holdings: Holdings) -> Iterator[str]:
        """The values behind the agent's answers to its own requirements and to others' tests."""
        judged: dict[Expression, set[Literal]] = {}
        for check in self._dialogue.requirements.checks.values():
            answered = check.answers.get(self._name, {}).keys() & self._options
            condition = self._brief.conditions.get(check.move.text)
            if check.names:
                condition = holdings.as_own(read_expression(check.move.text))
            for part in holdings.figures(condition) if condition and answered else ():
                judged.setdefault(part, set()).update(answered)
        for part, answered in judged.items():
            options = [option for option in self._options if option in answered]
            results = holdings.evaluate(part, options)
            values = ["unknown" if isinstance(r, Unknown) else term(r) for r in results]
            yield _each(f"The {part}", values, options)

    def worths(self, valuation: Valuation) -> Iterator[str]:
        in_play = self._dialogue.requirements.in_play
        options = [option for option in self._options if option in in_play]
        if valuation.ranks and options[1:]:
            worths = (valuation.worth(option, self._dialogue) for option in options)
            values = ["unknown" if w <= UNVALUED / 2 else f"{w:.12g}" for w in worths]
            yield _each(f"The worth to {self._name}", values, options)

    def reasons(self, mind: Beliefs) -> Iterator[str]:
        """Why the agent objected to each option, from what it believes, secrets included."""
        dialogue, goal = self._dialogue, self._dialogue.terms.goal
        harms = [harm for harm, utility in self._brief.goals.items() if is_cost(harm, utility)]
        harms += [negate(goal)] if goal else []
        for option in self._options:
            objectors = (
                *dialogue.consent.objections.get(option, ()),
                *dialogue.poll.objectors(option),
            )
            if self._name not in objectors:
                continue
            for harm in mind.theory.consequences(option, harms, Status.DEFENSIBLE)[:1]:
                found = mind.theory.arguments(
                    harm, option, at_least=Status.DEFENSIBLE, using_assumption=True
                )
                for argument in islice(found, 1):
                    steps = argument.steps.values()
                    facts = [s for s in steps if not isinstance(s, Rule) and s != option]
                    since = Sentence(", since {:clause}", facts) if facts else ""
                    facts_suffice = facts and goal and harm == negate(goal)
                    leads = "" if facts_suffice else Sentence(", which leads to {:quoted}", harm)
                    yield Sentence("{} objects to {:name}{}{}.", self._name, option, leads, since)


def _each(what: str, values: Sequence[str], options: Sequence[Literal]) -> str:
    pairs = [Sentence("{:name} for {:name}", *pair) for pair in zip(values, options, strict=True)]
    return Sentence("{} is {}.", what, pairs)
