"""Beliefs that take in all that is said, and leave its conflicts to grounded semantics."""

from moot_agents.deliberation.beliefs import Beliefs, Revision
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
        self._own = frozenset(brief.beliefs)
        self._takes_hearsay = self.attitude != "sceptical" or terms.settings.vouching
        self._disputed: set[Literal] = set()
        self._serves: dict[Literal, tuple[int, bool]] = {}

    def serves_goal(self, option: Literal) -> bool:
        """Whether there is a justified argument that the option achieves the mutual goal."""
        version, serves = self._serves.get(option, (-1, False))
        if version != self.theory.grounded_version:
            serves = serves_goal(self.theory, option, self._terms.goal)
            self._serves[option] = self.theory.grounded_version, serves
        return serves

    def is_hearsay(self, premise: Literal) -> bool:
        return premise not in self._own

    def hear(self, move: Move, dialogue: Dialogue, is_own: bool) -> Revision:
        revision, theory = Revision(), self.theory
        if move.act == "retract":
            self._weigh(dialogue.target(move).move.literal, dialogue.inquiry, revision)
        contraries = (negate(conclusion_of(formula)) for formula in move.because)
        denied = [belief for belief in contraries if belief in theory]
        for formula in move.because:
            if not isinstance(formula, Rule):
                self._weigh(formula, dialogue.inquiry, revision)
            elif not is_own and theory.hold(formula, True):
                revision.gained.append(formula)
        for belief in denied:
            if belief not in self._disputed and belief in theory and not theory.justifies(belief):
                self._disputed.add(belief)
                revision.disputed.append(belief)
        return revision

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
