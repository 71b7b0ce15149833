"""What an agent needs to ask, and what it owes to the open questions."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from moot_agents.deliberation.brief import Brief
from moot_agents.deliberation.repertoire import spoken_form
from moot_protocols.deliberation import Dialogue, Move, Terms
from moot_protocols.deliberation.inquiry import Inquiry
from moot_protocols.logic import Formula, Literal, Rule, atom_of, negate


@dataclass
class Contribution:
    """The next questions and answers of one agent."""

    questions: dict[Literal, None] = field(default_factory=dict)
    answers: dict[Formula, None] = field(default_factory=dict)


class Witness(ABC):
    """Works backwards from the goals. It tells a rule once its conditions can be had, and until
    then asks for them; so between them the agents say every step of every argument that matters.
    """

    def __init__(
        self, name: str, brief: Brief, terms: Terms, can_say: Callable[[Formula], bool]
    ) -> None:
        self.name, self.terms, self.can_say = name, terms, can_say
        self.goals = [atom_of(goal) for goal, utility in brief.goals.items() if utility]
        self.beliefs = dict.fromkeys(spoken_form(belief, terms) for belief in brief.beliefs)
        self.sayable = dict.fromkeys(filter(self.may_tell, self.beliefs))
        self.challenged: dict[Literal, None] = {}
        """The agent's premises that somebody has denied or retracted."""

    @abstractmethod
    def contribution(self, inquiry: Inquiry) -> Contribution: ...

    def hear(self, move: Move, dialogue: Dialogue) -> None:
        doubted = [negate(formula) for formula in move.because if not isinstance(formula, Rule)]
        if move.act == "retract":
            doubted.append(dialogue.target(move).move.literal)
        self.challenged |= dict.fromkeys(filter(self.holds, doubted))

    def may_tell(self, formula: Formula) -> bool:
        terms = self.terms
        is_its_to_say = terms.may_vouch(self.name, formula) and formula not in terms.agreed_formulas
        return self.can_say(formula) and is_its_to_say

    def holds(self, formula: Formula) -> bool:
        """Whether a formula is the agent's own, and it may tell it."""
        return formula in self.sayable

    def can_confirm(self, formula: Formula, inquiry: Inquiry) -> bool:
        return self.holds(formula) and self.name not in inquiry.witnesses.get(formula, ())

    def confirmations(self, inquiry: Inquiry) -> Iterator[Literal]:
        """The agent's premises that at least as many witnesses deny as affirm."""
        for premise in self.challenged:
            sides = [len(inquiry.witnesses.get(side, ())) for side in (premise, negate(premise))]
            if sides[0] <= sides[1] and self.can_confirm(premise, inquiry):
                yield premise
