"""States an agent's requirements, and says of each option in play whether it meets them."""

from collections.abc import Iterator

from moot_agents.deliberation.answers import answers
from moot_agents.deliberation.brief import Brief
from moot_agents.deliberation.holdings import Holdings
from moot_agents.deliberation.plan import AWAITED, Plan, Planner, seeking
from moot_protocols.deliberation import Dialogue, Move
from moot_protocols.deliberation.requirements import ANY_OPTION, Check, answered
from moot_protocols.logic import Literal
from moot_protocols.logic.evaluation import Unknown


class Requirer:
    """Others learn each requirement's name, and only such parts of it as they must work out."""

    def __init__(self, name: str, brief: Brief, holdings: Holdings, planner: Planner) -> None:
        self._name, self._brief, self._holdings, self._planner = name, brief, holdings, planner

    def moves(self, dialogue: Dialogue, is_settled: bool) -> Iterator[Move]:
        """What rests on beliefs waits until the dialogue has settled, and nobody can add to it."""
        declared = {
            c.move.text: c for c in dialogue.requirements.declared if c.move.by == self._name
        }
        for text in self._brief.requires:
            if text not in declared:
                yield Move(by=self._name, act="require", text=text)
        names = (name for part in self._brief.expressions for name in self._holdings.foreign(part))
        foreign = set(filter(self._brief.is_public, names))
        needed = foreign - self._holdings.claims
        yield from seeking(self._name, needed, foreign, dialogue)
        for text, plan in self._plans(dialogue):
            yield from plan.moves(self._name)
            if text in declared and (is_settled or not plan.rests_on_beliefs):
                yield from self._answers(declared[text], plan, dialogue)

    def questions(self, dialogue: Dialogue) -> Iterator[Literal]:
        """The claims that the requirements rest on."""
        return (question for _, plan in self._plans(dialogue) for question in plan.questions())

    def _plans(self, dialogue: Dialogue) -> Iterator[tuple[str, Plan]]:
        """A plan for each requirement, once the others have had a turn to say what they hold."""
        has_sought = bool(dialogue.consent.last_turn[self._name])
        for text, condition in self._brief.conditions.items():
            if has_sought or not self._holdings.foreign(condition):
                is_secret = self._brief.hides_test(text)
                yield text, self._planner(condition, "result", is_secret, dialogue)

    def _answers(self, check: Check, plan: Plan, dialogue: Dialogue) -> Iterator[Move]:
        if not dialogue.requirements.unheld().keys().isdisjoint(plan.expression.names):
            return  # no option can win, and someone may yet turn out to hold the name
        if obstacle := plan.obstacle():
            given = plan.grounds([ANY_OPTION])[0]
            yield from answers(self._name, check, [(ANY_OPTION, self._shown(obstacle), given)])
            return
        options = list(filter(self._brief.is_public, self._to_judge(check, plan, dialogue)))
        results = plan.results(options)
        findings = (
            (option, self._shown(result) if isinstance(result, Unknown) else result, given)
            for option, result, given in zip(options, results, plan.grounds(options), strict=True)
            if result is not AWAITED
        )
        yield from answers(self._name, check, findings)

    def _shown(self, unknown: Unknown) -> Unknown:
        is_public = self._brief.may_mention([unknown.column])
        return unknown if is_public else Unknown("", unknown.cause)

    def _to_judge(self, check: Check, plan: Plan, dialogue: Dialogue) -> dict[Literal, None]:
        """The options that have no answer yet, and those whose answer may have changed."""
        said = check.answers.get(self._name, {})
        options = {option: None for option in dialogue.requirements.in_play if option not in said}
        for move in dialogue.moves[dialogue.consent.last_turn[self._name] :] if plan.tests else ():
            if move.act == "answer" and dialogue.requirements.checks[move.to or 0].names:
                options |= {option: None for option, _ in answered(move) if option in said}
        if plan.rests_on_beliefs:
            options |= dict.fromkeys(said)
        options.pop(ANY_OPTION, None)
        return options
