"""An agent's beliefs, how it revises them on what it hears, and what they make options worth."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from moot_agents.deliberation.brief import Brief
from moot_protocols.deliberation import Node, Terms
from moot_protocols.logic import Argument, Formula, Literal, Rule, Status, Theory, defeats, negate


@dataclass
class Revision:
    gained: list[Formula] = field(default_factory=list)
    lost: list[Formula] = field(default_factory=list)


class Beliefs:
    def __init__(self, brief: Brief, terms: Terms) -> None:
        self.attitude = brief.attitude
        self.goals = brief.goals
        agreed_rules = (formula for formula in terms.agreed if isinstance(formula, Rule))
        self.theory = Theory(
            (*agreed_rules, *brief.beliefs), terms.agreed_facts, terms.settings.ordering()
        )
        self._witnesses: dict[Literal, set[str]] = {}
        """For each premise held only on others' word, who gave it."""
        self._pending: list[Node] = []
        """Arguments that a sceptic has heard, with a premise still to be shown."""
        self._worth: dict[Literal, float] = {}
        self._worth_version = self.theory.version

    def worth(self, option: Literal) -> float:
        """The utility of the goals that have a justified argument which uses the option."""
        if self._worth_version != self.theory.version:
            self._worth, self._worth_version = {}, self.theory.version
        if option not in self._worth:
            achieved = self.theory.consequences(option, self.goals)
            self._worth[option] = sum(self.goals[goal] for goal in achieved)
        return self._worth[option]

    def doubts(self, premise: Literal, option: Literal) -> bool:
        """Whether the agent would question a premise that stands in its way."""
        if self.attitude == "sceptical":
            return not self.theory.justifies(premise, option)
        return self.attitude == "cautious" and any(self.theory.arguments(negate(premise), option))

    def hear_argument(self, node: Node) -> Revision:
        """Adopt what the attitude allows of another's argument, and give up what that refutes."""
        revision = Revision()
        if self.attitude == "sceptical":
            self._hear_sceptically(node, revision)
        else:
            self._adopt(node, node.move.because, revision)
        return revision

    def hear_retraction(self, premise: Literal, by: str) -> Revision:
        """Give up hearsay once the last who gave it has taken it back."""
        revision = Revision()
        if witnesses := self._witnesses.get(premise):
            witnesses.discard(by)
            if not witnesses:
                self._give_up(premise, revision)
        return revision

    def _hear_sceptically(self, node: Node, revision: Revision) -> None:
        assert node.parent
        self._pending.append(node)
        if node.parent.move.act == "why":
            self._adopt(node, [node.move.literal], revision)
        waiting = self._pending if revision.gained else [node]
        for heard in [heard for heard in waiting if self._premises_shown(heard)]:
            self._pending.remove(heard)
            self._adopt(heard, [f for f in heard.move.because if isinstance(f, Rule)], revision)

    def _premises_shown(self, node: Node) -> bool:
        assert node.argument
        theory, option = self.theory, node.option
        return all(p in theory or theory.justifies(p, option) for p in node.argument.premises)

    def _adopt(self, node: Node, formulas: Iterable[Formula], revision: Revision) -> None:
        assert node.argument
        theory, option = self.theory, node.option
        # All are judged before any is added: the beliefs held before are what count.
        fresh = [f for f in formulas if f not in theory and not self._resists(f, option)]
        for formula in fresh:
            theory.add(formula)
            if not isinstance(formula, Rule):
                self._witnesses[formula] = set()
        revision.gained += fresh
        for literal in node.argument.steps:
            if literal in self._witnesses and node.argument.steps[literal] == literal:
                self._witnesses[literal].add(node.move.by)
            if negate(literal) in theory and negate(literal) not in theory.axioms:
                self._yield_to(node.argument.part_for(literal), fresh, revision)

    def _resists(self, formula: Formula, option: Literal) -> bool:
        """A premise is countered by its negation, and a rule by an undercutter."""
        if self.attitude == "credulous":
            return False
        counter = "~" + formula.atom if isinstance(formula, Rule) else negate(formula)
        return self.theory.justifies(counter, option)

    def _yield_to(self, argument: Argument, fresh: list[Formula], revision: Revision) -> None:
        """Give up a bare belief when nothing else stands against a believed reason to deny it."""
        theory, denied = self.theory, negate(argument.claim)
        if argument.is_bare and argument.claim not in fresh:
            return
        if all(formula in theory for formula in argument.steps.values()) and defeats(
            argument, Argument(denied, {denied: denied}), theory.ordering
        ):
            theory.remove(denied)
            refuted = theory.status_of(argument) is Status.JUSTIFIED
            theory.add(denied)
            if refuted:
                self._give_up(denied, revision)

    def _give_up(self, premise: Literal, revision: Revision) -> None:
        self.theory.remove(premise)
        self._witnesses.pop(premise, None)
        revision.lost.append(premise)
