"""A witness for knowledge that has no variables. It weighs all the options in one pass."""

from collections import defaultdict
from collections.abc import Callable

from moot_agents.deliberation.brief import Brief
from moot_agents.deliberation.witness import Contribution, Witness
from moot_protocols.deliberation import Dialogue, Move, Terms, do
from moot_protocols.deliberation.inquiry import Inquiry, question_of, raised_by
from moot_protocols.deliberation.moves import option_in
from moot_protocols.logic import Formula, Literal, Rule, atom_of
from moot_protocols.logic.derivable import Derivable
from moot_protocols.logic.grounded import EVERYWHERE


class GroundWitness(Witness):
    """A witness that also holds back a second reason for a claim while the first stands."""

    def __init__(
        self, name: str, brief: Brief, terms: Terms, can_say: Callable[[Formula], bool]
    ) -> None:
        super().__init__(name, brief, terms, can_say)
        self.options, beliefs = dict.fromkeys(filter(can_say, brief.options)), self.beliefs
        self.bearing_on: dict[Literal, list[Formula]] = defaultdict(list)
        for formula in (*beliefs, *terms.agreed):
            self.bearing_on[question_of(formula)].append(formula)
        self.openly = Derivable((*terms.agreed, *self.sayable))
        """What follows from all that the agent has heard or may say."""
        self.secretly: Derivable | None = None
        """The same with its secrets. What follows only from those is not asked about, as that
        would hint at them."""
        if secret := [belief for belief in beliefs if not can_say(belief)]:
            self.secretly = Derivable((*terms.agreed, *self.sayable, *secret))
            for option in brief.options:
                self.secretly.assume(option)
        self.owed: dict[Formula, None] = {}
        """The agent's beliefs that answer open questions, and that nobody has said yet."""
        self._questions_read = 0
        self._contribution: Contribution | None = None

    def hear(self, move: Move, dialogue: Dialogue) -> None:
        super().hear(move, dialogue)
        self._contribution = None
        if move.act == "propose":
            options = [move.literal]
        else:
            options = [
                o for q in move.literals if move.act == "ask" and (o := option_in(atom_of(q)))
            ]
        for closure in filter(None, (self.openly, self.secretly)):
            for option in options:
                closure.assume(option)
            for formula in move.because:
                closure.add(formula)

    def contribution(self, inquiry: Inquiry) -> Contribution:
        if self._contribution is None:
            for question in inquiry.opened[self._questions_read :]:
                self.owed |= dict.fromkeys(self.bearing_on.get(question, ()))
            self._questions_read = len(inquiry.opened)
            self.owed = {formula: None for formula in self.owed if formula not in inquiry.spoken}
            self._contribution = _Search(self, inquiry).result
        return self._contribution


class _Search:
    """One pass over what is owed, and over whatever saying or asking that would open in turn."""

    def __init__(self, witness: GroundWitness, inquiry: Inquiry) -> None:
        self._witness, self._inquiry = witness, inquiry
        self.result = Contribution()
        self._queue = [(formula, True) for formula in witness.owed]
        """Each belief to consider, with whether its question is open to all."""
        self._opened: set[Literal] = set()
        self._unaskable: set[Literal] = set()
        self._raised: set[Literal] = set()
        self._supplied: dict[Literal, int] = defaultdict(int)
        for goal in witness.goals:
            self._ask(goal)
        for option in witness.options.keys() & inquiry.questions.keys():
            self._offer(option)
        for formula, is_open in self._queue:  # grows as questions open
            if formula not in inquiry.spoken:
                self._consider(formula, is_open and formula in witness.sayable)
        self.result.answers |= dict.fromkeys(witness.confirmations(inquiry))
        self.result.questions = dict.fromkeys(sorted(self.result.questions))

    def _consider(self, formula: Formula, is_owed: bool) -> None:
        openly, options = self._witness.openly, self._inquiry.options
        if not isinstance(formula, Rule):
            if is_owed:
                self.result.answers[formula] = None
            return
        worlds, conditions = openly.fires(formula), formula.conditions
        option = next((condition for condition in conditions if condition in options), None)
        if option and self._adds_nothing(formula.conclusion, [option]):
            return
        lacking = [condition for condition in conditions if condition not in openly]
        if lacking or not is_owed:
            for condition in lacking or formula.exceptions:
                self._seek(condition)
        elif not worlds or (
            worlds != EVERYWHERE
            and self._adds_nothing(formula.conclusion, list(openly.assumptions(worlds)))
        ):
            # Others may know of further options under which the conditions hold.
            for condition in conditions:
                self._ask(atom_of(condition))
        elif not self._is_second_reason(formula.conclusion, worlds):
            self.result.answers[formula] = None
            for question in raised_by(formula):
                self._raised.add(question)
                self._open(question)

    def _is_unused(self, claim: Literal) -> bool:
        """Whether no spoken rule needs a claim, so that one justified argument for it will do."""
        needed = claim in self._inquiry.conditions or atom_of(claim) in self._raised
        return not needed and not self._witness.terms.settings.strength

    def _adds_nothing(self, claim: Literal, options: list[Literal]) -> bool:
        """Whether what has been said shows already that each of these options leads to a claim."""
        if not self._is_unused(claim):
            return False
        said = self._inquiry.theory
        return all(said.justifies(claim, o) and said.consequences(o, [claim]) for o in options)

    def _is_second_reason(self, claim: Literal, worlds: int) -> bool:
        """A second reason waits for the next move, by when the first may have proved enough."""
        if worlds == EVERYWHERE or not self._is_unused(claim):
            return False
        known = self._supplied[claim]
        self._supplied[claim] |= worlds
        return not worlds & ~known

    def _seek(self, condition: Literal) -> None:
        witness = self._witness
        if condition in witness.options:
            self._offer(condition)
        elif witness.secretly and condition in witness.secretly:
            self._ask_privately(atom_of(condition))
        else:
            self._ask(atom_of(condition))

    def _offer(self, option: Literal) -> None:
        """Rules that need an option are told only once somebody has said that it is one."""
        if option not in self._inquiry.options:
            self._ask(do(option))

    def _ask(self, question: Literal) -> None:
        if not self._witness.can_say(question):
            self._ask_privately(question)
        elif self._open(question):
            self.result.questions[question] = None

    def _open(self, question: Literal) -> bool:
        if question in self._inquiry.questions or question in self._opened:
            return False
        self._opened.add(question)
        self._queue += ((formula, True) for formula in self._witness.bearing_on.get(question, ()))
        return True

    def _ask_privately(self, question: Literal) -> None:
        """A secret question is not asked, but the conditions of the rules that answer it are."""
        if question not in self._unaskable:
            self._unaskable.add(question)
            self._queue += ((rule, False) for rule in self._witness.bearing_on.get(question, ()))
