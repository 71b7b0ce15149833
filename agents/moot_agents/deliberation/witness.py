"""What an agent needs to ask, and what it owes to the open questions."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import filterfalse
from typing import NamedTuple

from moot_agents.deliberation.beliefs import FINDING
from moot_agents.deliberation.brief import Brief
from moot_agents.deliberation.closure import Closure
from moot_agents.deliberation.discretion import Discretion
from moot_agents.deliberation.instances import Instances, reached
from moot_agents.deliberation.pooling import PooledBeliefs
from moot_agents.deliberation.repertoire import spoken_form
from moot_protocols.deliberation import Dialogue, Move, Terms, do
from moot_protocols.deliberation.inquiry import Inquiry, question_of, raised_by
from moot_protocols.deliberation.moves import option_in
from moot_protocols.logic import Formula, Instance, Literal, Rule, atom_of, mentions, negate
from moot_protocols.logic.formulas import is_general
from moot_protocols.logic.knowledge import Inputs, Query, Signature, signature_of
from moot_protocols.logic.labelling import EVERYWHERE
from moot_protocols.logic.quantities import GAP, is_gap, without_line
from moot_protocols.tables.indexes import all_folded
from moot_protocols.values import split, text_term, unquoted


@dataclass
class Contribution:
    """The next questions and answers of one agent."""

    questions: dict[Literal, None] = field(default_factory=dict)
    answers: dict[Formula, None] = field(default_factory=dict)
    late_questions: dict[Literal, None] = field(default_factory=dict)
    """What it asks only once the dialogue has settled, if its secrets have given no answer."""
    unmet: dict[Literal | None, list[Rule]] = field(default_factory=lambda: defaultdict(list))
    """By the option that they need, the rules that lack a condition. Those that bear on the
    leader are told all the same, since another agent may keep that condition secret."""
    findings: dict[Formula, None] = field(default_factory=dict)
    """What it tells only once the dialogue has settled: the gaps that nobody else has filled, and
    what spoken rules make of its secrets."""


class Needs(NamedTuple):
    """What an agent must know beside its goals, to judge its requirements and answer tests."""

    claims: Sequence[Literal]
    columns: Sequence[Literal]
    """Its own, so it does not ask for these, but only for what it derives them from."""


class Witness:
    """Works backwards from the goals, so that between them the agents say every step of every
    argument that matters to an option in play.

    It tells a rule without variables once its conditions can be had, and until then asks for them.
    It tells a general rule at once, so that whoever has the cells can apply it and tell only those
    that count.
    """

    def __init__(
        self,
        name: str,
        brief: Brief,
        terms: Terms,
        mind: PooledBeliefs,
        discretion: Discretion,
        on_query: Callable[[Query], None] | None = None,
        inputs: Inputs = (),
    ) -> None:
        self.name, self.terms, self.mind, self.discretion = name, terms, mind, discretion
        self.goals = [atom_of(goal) for goal, utility in brief.goals.items() if utility]
        self.options = brief.listed
        self._secrets, self._lookups = brief.named_secrets, (on_query, inputs)
        self._withdrawn: list[Formula] = []
        self._heard: dict[Formula, None] = {}
        self._challenged: dict[Literal, None] = {}
        """The agent's premises that somebody has denied or retracted."""
        self._start_over()

    def _start_over(self) -> None:
        discretion, terms = self.discretion, self.terms
        self.bearing_on: dict[Literal, list[Formula]] = defaultdict(list)
        for formula in filterfalse(is_general, (*discretion.beliefs, *terms.agreed)):
            self.bearing_on[question_of(formula)].append(formula)
        withheld = [*self._secrets, *self._withdrawn]
        self.instances = Instances(discretion, terms, self._heard, withheld, *self._lookups)
        known = (*terms.agreed, *discretion.sayable, *self._heard)
        self.openly = Closure(known)
        """What follows from all that the agent has heard or may say."""
        secret = list(filterfalse(discretion.can_say, discretion.beliefs))
        self.secretly = Closure((*known, *secret)) if secret else None
        """The same with its secrets. What follows only from those is not asked about, as that
        would hint at them."""
        self.may_follow: set[Literal] = set()
        """What its secrets would give, under conditions that are not known to hold."""
        rules = list(discretion.rules()) if secret else []
        while more := {r.conclusion for r in rules if self._rests_on_secret(r)} - self.may_follow:
            self.may_follow |= more
        self.owed: dict[Formula, None] = {}
        """The agent's beliefs that answer open questions, and that nobody has said yet."""
        self.questions: list[Literal] = []
        """The open questions, less those that only name an option."""
        self._questions_read = 0
        self._contribution: tuple[Needs, Contribution] | None = None

    def _rests_on_secret(self, rule: Rule) -> bool:
        return not (self.discretion.can_say(rule) and self.may_follow.isdisjoint(rule.conditions))

    def learn(self, formulas: Sequence[Formula], withdrawn: Sequence[Formula]) -> None:
        """Take in more beliefs of the agent's own, in place of some that no longer hold."""
        withdrawn = [spoken_form(formula, self.terms) for formula in withdrawn]
        self._withdrawn += withdrawn
        self.discretion.learn(formulas, withdrawn)
        self._start_over()

    def recantations(self, inquiry: Inquiry) -> list[Formula]:
        """What the agent has vouched for, and no longer holds."""
        told = (f for f in self._withdrawn if self.name in inquiry.witnesses.get(f, ()))
        return list(dict.fromkeys(filterfalse(self.holds, told)))

    def hear(self, move: Move, dialogue: Dialogue) -> None:
        self._contribution = None
        doubted = [negate(formula) for formula in move.because if not isinstance(formula, Rule)]
        if move.act == "retract":
            doubted.append(dialogue.target(move).move.literal)
        doubted += move.because if move.act == "recant" else ()
        self._challenged |= dict.fromkeys(doubted)
        closures = [self.openly, self.secretly] if self.secretly else [self.openly]
        for formula in move.because:
            if formula not in self._heard:
                self._heard[formula] = None
                self.instances.add(formula)
                for closure in closures:
                    closure.add(formula)

    def options_asked_about(self) -> list[Literal]:
        """Those of its options that an open question names, in any spelling."""
        if not (self.questions and self.options):
            return []
        asked, alike = zip(self.questions, all_folded(self.questions), strict=True), self._by_text
        return [q if q in self.options else alike[text] for q, text in asked if text in alike]

    @cached_property
    def _by_text(self) -> dict[str, Literal]:
        return dict(zip(all_folded(options := list(self.options)), options, strict=True))

    def holds(self, formula: Formula) -> bool:
        """Whether a formula is the agent's own, and it may tell it."""
        if formula in self.discretion.sayable:
            return True
        return bool(self.discretion.tables) and self.instances.base.has_row(formula)

    def can_confirm(self, formula: Formula, inquiry: Inquiry) -> bool:
        return self.holds(formula) and self.name not in inquiry.witnesses.get(formula, ())

    def confirmations(self, inquiry: Inquiry) -> Iterator[Literal]:
        """The agent's premises that at least as many witnesses deny as affirm."""
        for premise in filter(self.holds, self._challenged):
            sides = [len(inquiry.witnesses.get(side, ())) for side in (premise, negate(premise))]
            if sides[0] <= sides[1] and self.can_confirm(premise, inquiry):
                yield premise

    def contribution(self, dialogue: Dialogue, needs: Needs) -> Contribution:
        inquiry = dialogue.inquiry
        if self._contribution is None or self._contribution[0] != needs:
            for question in inquiry.opened[self._questions_read :]:
                self.owed |= dict.fromkeys(self.bearing_on.get(question, ()))
                if question not in inquiry.options and not option_in(question):
                    self.questions.append(question)
            self._questions_read = len(inquiry.opened)
            self.owed = {formula: None for formula in self.owed if formula not in inquiry.spoken}
            self.openly.assume(inquiry.options)
            if self.secretly:
                self.secretly.assume(inquiry.options)
                self.secretly.assume(self.options)
            while (search := _Search(self, dialogue, needs)).is_outdated:
                pass
            self._contribution = needs, search.result
        return self._contribution[1]


class _Search:
    """One pass over what is owed, and over whatever saying or asking that would open in turn."""

    def __init__(self, witness: Witness, dialogue: Dialogue, needs: Needs) -> None:
        self._witness, self._dialogue, self._inquiry = witness, dialogue, dialogue.inquiry
        self._sayable, self._in_play = witness.discretion.sayable, dialogue.requirements.in_play
        self.result = Contribution()
        self.is_outdated = False
        """Whether a general rule turned out to give a condition that was taken to be lacking."""
        self._queue = [(formula, True) for formula in witness.owed]
        """Each belief to consider, with whether its question is open to all."""
        self._opened: dict[Literal, None] = {}
        self._unaskable: dict[Literal, None] = {}
        self._raised: set[Literal] = set()
        self._supplied: dict[Literal, int] = defaultdict(int)
        for question in (*witness.goals, *needs.claims, *witness.mind.rechecks(self._inquiry)):
            self._ask(question)
        for question in needs.columns:
            self._ask_privately(question)
        for option in witness.options_asked_about():
            self._offer(option)
        self._consider_queue()
        self._apply_general_rules()
        self._consider_queue()
        self.result.questions = dict.fromkeys(sorted(self.result.questions))

    def _consider_queue(self) -> None:
        for formula, is_open in self._queue:  # grows as questions open
            if formula not in self._inquiry.spoken:
                self._consider(formula, is_open and formula in self._sayable)
        self._queue = []

    def _apply_general_rules(self) -> None:
        witness, inquiry, instances = self._witness, self._inquiry, self._witness.instances
        surveyed = (question for _, question in self._dialogue.poll.surveys)
        questions = instances.answerable((*witness.questions, *surveyed))
        private = instances.answerable(self._unaskable)
        if not (questions or private):
            return
        rules: dict[Rule, None] = {}
        premises: dict[Formula, None] = {}
        about: dict[Literal | None, list[Literal]] = defaultdict(list)
        for question in questions:  # one that names an option is put only under that option
            key = next(iter(Query.of(question).arguments), None)
            about[key if key in inquiry.options else None].append(question)
        for option in (None, *self._in_play):
            questions = about[None] + about.get(option or "", [])
            bearing = instances.bearing(option, questions, private, inquiry)
            for gap in bearing.gaps:
                self._report(gap)
            for applied in bearing.applied if option else ():
                self._vouch_for(applied, option or "")
            rules |= bearing.rules
            for instance in bearing.instances:
                if isinstance(instance, Instance):
                    self.is_outdated |= witness.openly.supply(instance.conclusion, option)
            for question in bearing.lacking:
                self._ask(question)
            for premise in bearing.premises:
                is_untold = premise not in inquiry.spoken and witness.holds(premise)
                if is_untold and self._is_needed(premise, option):
                    premises[premise] = None
        untold = [rule for rule in rules if rule in self._sayable and rule not in inquiry.spoken]
        for question in {question_of(r): None for r in rules if not r.is_general}:
            if question not in inquiry.questions:
                self._open(question)
        found = [*(rule for rule in untold if rule.is_general), *premises]
        # Some are reached only through a rule that must wait for its conditions.
        early = set(inquiry.irrelevant([*self.result.answers, *found]))
        self.result.answers |= {formula: None for formula in found if formula not in early}

    def _report(self, gap: Literal) -> None:
        if gap not in self._inquiry.spoken and self._witness.holds(gap):
            self._ask(question := without_line(gap).replace(GAP, "?x"))
            if question in self._inquiry.questions:
                self.result.findings[gap] = None

    def _vouch_for(self, instance: Instance, option: Literal) -> None:
        """Say what a spoken rule concludes from a secret cell, without the cell."""
        witness, rule, spoken = self._witness, instance.general, self._inquiry.spoken
        discretion, theory = witness.discretion, witness.mind.theory
        is_known = rule in spoken or rule in witness.terms.agreed_formulas
        if not (is_known and discretion.reads_secret(rule)) or any(
            map(is_gap, instance.conditions)
        ):
            return
        stated = set(map(signature_of, rule.exceptions))
        exceptions = [claim for claim in instance.exceptions if signature_of(claim) in stated]
        terms = {t for claim in (instance.conclusion, *exceptions) for t in split(claim)[1]}
        shows_nothing = terms <= mentions(rule) | {option}
        if shows_nothing and all(theory.justifies(c, option) for c in instance.conditions):
            word = text_term(FINDING.format(witness.name, unquoted(option)))
            found = Rule((option, word), instance.conclusion, exceptions=exceptions)
            if found not in spoken and discretion.may_tell(found):
                self.result.findings |= dict.fromkeys(filterfalse(spoken.get, (found, word)))

    def _is_needed(self, premise: Formula, option: Literal | None) -> bool:
        """A cell stays unsaid if it only shows what an option is worth to this agent, or only
        makes the case for an option that the agent has yet to propose."""
        witness, signature = self._witness, signature_of(premise)
        seekers = self._dialogue.requirements.sought.get(signature[0], {})
        is_asked = atom_of(premise) in self._inquiry.questions
        if not option or is_asked or signature in self._shared or seekers.keys() - {witness.name}:
            return True
        is_unproposed = option in witness.options and option not in self._dialogue.proposals
        return signature in self._for_goal and not (
            is_unproposed and witness.mind.serves_goal(option)
        )

    @cached_property
    def _shared(self) -> set[Signature]:
        """What the open questions rest on, but for the agent's graded goals and the case for an
        option."""
        witness, goal = self._witness, self._witness.terms.goal
        graded = set(filter(is_general, witness.goals))
        surveyed = (question for _, question in self._dialogue.poll.surveys)
        questions = [q for q in (*witness.questions, *surveyed) if q not in graded]
        rules = witness.instances.base.rules
        questions = [q for q in questions if is_general(q) or rules.get(signature_of(q))]
        is_condition = goal in self._inquiry.conditions
        joined = witness.instances.joined_with_others(graded)
        return joined | reached(witness.instances.base, questions, "" if is_condition else goal)

    @cached_property
    def _for_goal(self) -> set[Signature]:
        return reached(self._witness.instances.base, filter(None, [self._witness.terms.goal]))

    def _consider(self, formula: Formula, is_owed: bool) -> None:
        witness, options = self._witness, self._inquiry.options
        if not isinstance(formula, Rule):
            if is_owed:
                self.result.answers[formula] = None
            return
        conditions, conclusion = formula.conditions, formula.conclusion
        if option := next((condition for condition in conditions if condition in options), None):
            if option not in self._in_play or self._adds_nothing(conclusion, [option]):
                return
        elif any(c in witness.options for c in conditions) and self._only_serves_goal(conclusion):
            return  # it cannot change the option's rank, so the option waits for its turn
        openly = witness.openly
        worlds = openly.worlds(formula)
        lacking = [c for c in conditions if c not in openly and c not in options]
        if lacking or not is_owed:
            hints = any(c in witness.may_follow or self._follows_from_secret(c) for c in lacking)
            if is_owed and not hints and (option or negate(conclusion) == witness.terms.goal):
                self.result.unmet[option].append(formula)
            for condition in lacking or formula.exceptions:
                self._seek(condition)
        elif not worlds or (
            worlds != EVERYWHERE and self._adds_nothing(conclusion, openly.options_in(worlds))
        ):
            # Others may know of further options under which the conditions hold.
            for condition in conditions:
                self._ask(atom_of(condition))
        elif not self._is_second_reason(conclusion, worlds):
            self.result.answers[formula] = None
            for question in raised_by(formula):
                self._raised.add(question)
                self._open(question)

    def _only_serves_goal(self, claim: Literal) -> bool:
        goal = self._witness.terms.goal
        return bool(goal) and atom_of(claim) == atom_of(goal) and not self._is_condition(claim)

    def _is_condition(self, claim: Literal) -> bool:
        inquiry = self._inquiry
        is_matched = "(" in claim and inquiry.patterns.cover(Query.of(claim))
        return claim in inquiry.conditions or atom_of(claim) in self._raised or is_matched

    def _is_unused(self, claim: Literal) -> bool:
        """Whether no spoken rule needs a claim, so that one justified argument for it will do."""
        return not self._is_condition(claim) and not self._witness.terms.settings.strength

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
        if condition in self._witness.options:
            self._offer(condition)
        elif self._follows_from_secret(condition):
            self._ask_privately(atom_of(condition))
        elif condition in self._witness.may_follow and not self._is_open(atom_of(condition)):
            self._ask_privately(atom_of(condition))
            self.result.late_questions[atom_of(condition)] = None
        else:
            self._ask(atom_of(condition))

    def _follows_from_secret(self, claim: Literal) -> bool:
        """To ask about such a claim would hint at the secret."""
        witness = self._witness
        if witness.secretly is None:
            return False
        return claim in witness.secretly or signature_of(claim) in witness.discretion.hidden

    def _offer(self, option: Literal) -> None:
        """Rules that need an option are told only once somebody has said that it is one."""
        if option not in self._inquiry.options:
            self._ask(do(option))

    def _ask(self, question: Literal) -> None:
        if not self._witness.discretion.can_say(question):
            self._ask_privately(question)
        elif self._open(question):
            self.result.questions[question] = None

    def _is_open(self, question: Literal) -> bool:
        return question in self._inquiry.questions or question in self._opened

    def _open(self, question: Literal) -> bool:
        if self._is_open(question):
            return False
        self._opened[question] = None
        self._queue += ((formula, True) for formula in self._witness.bearing_on.get(question, ()))
        return True

    def _ask_privately(self, question: Literal) -> None:
        """A secret question is not asked, but the conditions of the rules that answer it are."""
        if question not in self._unaskable:
            self._unaskable[question] = None
            self._queue += ((rule, False) for rule in self._witness.bearing_on.get(question, ()))
