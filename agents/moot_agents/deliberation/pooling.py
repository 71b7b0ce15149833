"""Beliefs that take in all that is said, and leave its conflicts to grounded semantics."""

from moot_agents.beliefs import Revision
from moot_agents.deliberation.beliefs import Beliefs
from moot_agents.deliberation.brief import Brief
from moot_protocols.deliberation import Dialogue, Move, Terms
from moot_protocols.deliberation.inquiry import Inquiry
from moot_protocols.deliberation.syllogism import serves_goal
from moot_protocols.logic import Formula, Literal, Rule, negate
from moot_protocols.logic.formulas import conclusion_of


class PooledBeliefs(Beliefs):
    """What the agent ends up believing does not depend on the order in which it heard things."""

    def __init__(self, name: str, brief: Brief, terms: Terms) -> None:
        super().__init__(brief, terms)
        self._name, self._terms = name, terms
        self._own = set(brief.beliefs)
        self._takes_hearsay = self.attitude != "sceptical" or terms.settings.vouching
        self._disputed: set[Literal] = set()
        self._worths: dict[Literal, float] = {}
        self._serves: dict[Literal, bool] = {}

    def worth(self, option: Literal) -> float:
        if option not in self._worths:
            self._worths[option] = super().worth(option)
        return self._worths[option]

    def serves_goal(self, option: Literal) -> bool:
        """Whether there is a justified argument that the option achieves the mutual goal."""
        if option not in self._serves:
            self._serves[option] = serves_goal(self.theory, option, self._terms.goal)
        return self._serves[option]

    def doubts_goal(self, option: Literal) -> bool:
        """Whether the option fails the mutual goal for a reason, and not for want of a case."""
        goal, theory = self._terms.goal, self.theory
        has_reason = theory.status(negate(goal), option) or theory.has_argument(goal, option)
        return bool(has_reason) and not self.serves_goal(option)

    def is_hearsay(self, premise: Literal) -> bool:
        return premise not in self._own

    def concerned(self, move: Move, inquiry: Inquiry) -> list[Literal] | None:
        """The options on which a move can bear, if it gives only rules that need one of them."""
        options = [self._option_needed_by(formula, inquiry) for formula in move.because]
        return list(filter(None, options)) if options and all(options) else None

    def _option_needed_by(self, formula: Formula, inquiry: Inquiry) -> Literal | None:
        for condition in formula.conditions if isinstance(formula, Rule) else ():
            is_derivable = condition in self.theory or self.theory.sources(condition)
            if condition in inquiry.options and not is_derivable:
                return condition
        return None

    def hear(self, move: Move, dialogue: Dialogue, is_own: bool) -> Revision:
        revision, theory, inquiry = Revision(), self.theory, dialogue.inquiry
        if move.act == "retract":
            self._weigh(dialogue.target(move).move.literal, inquiry, revision)
        contraries = (negate(conclusion_of(formula)) for formula in move.because)
        denied = [belief for belief in contraries if belief in theory]
        for belief in denied:
            if belief in self._own and not self._terms.may_vouch(self._name, belief):
                self._own.remove(belief)  # its source has spoken against it
                self._weigh(belief, inquiry, revision)
        for formula in move.because:
            if not isinstance(formula, Rule):
                self._weigh(formula, inquiry, revision)
            elif not is_own and theory.hold(formula, True):
                revision.gained.append(formula)
        for belief in denied:
            if belief not in self._disputed and belief in theory and not theory.justifies(belief):
                self._disputed.add(belief)
                revision.disputed.append(belief)
        if revision.gained or revision.lost:
            self._forget(None if revision.lost else self.concerned(move, inquiry))
        return revision

    def _forget(self, options: list[Literal] | None) -> None:
        for known in (self._worths, self._serves):
            for option in list(known) if options is None else options:
                known.pop(option, None)

    def _weigh(self, premise: Literal, inquiry: Inquiry, revision: Revision) -> None:
        for literal in (premise, negate(premise)):
            held = self._holds(literal, inquiry)
            if self.theory.hold(literal, held):
                (revision.gained if held else revision.lost).append(literal)

    def _holds(self, premise: Formula, inquiry: Inquiry) -> bool:
        """The agent counts itself a witness to what it knows, unless another is the source."""
        contrary, name = negate(premise), self._name
        if premise in self._own:
            if not inquiry.witnesses.get(contrary):
                return True
        elif not (self._takes_hearsay and inquiry.witnesses.get(premise)):
            return False
        known = self._own.intersection((premise, contrary))
        return inquiry.stands(premise, [(name, p) for p in known if self._terms.may_vouch(name, p)])
