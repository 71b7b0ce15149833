"""The default deliberating agent."""

from collections.abc import Iterable, Iterator
from enum import IntEnum
from itertools import filterfalse, islice

from moot_agents.deliberation.account import Account
from moot_agents.deliberation.arguer import Arguer
from moot_agents.deliberation.beliefs import Beliefs
from moot_agents.deliberation.by_goals import ByGoals
from moot_agents.deliberation.by_worth import ByWorth
from moot_agents.deliberation.discretion import Discretion
from moot_agents.deliberation.holdings import Holdings
from moot_agents.deliberation.plan import CannotGoOn, Plan, seeking
from moot_agents.deliberation.pooling import PooledBeliefs
from moot_agents.deliberation.position import Position
from moot_agents.deliberation.repertoire import fitting
from moot_agents.deliberation.requirer import Requirer
from moot_agents.deliberation.respondent import Respondent
from moot_agents.deliberation.secret_columns import SecretColumns
from moot_agents.deliberation.shortlist import Shortlist
from moot_agents.deliberation.witness import Needs, Witness
from moot_protocols.deliberation import Dialogue, Move, Node, do
from moot_protocols.deliberation.moves import ATTACKS, SURRENDERS, option_in
from moot_protocols.deliberation.syllogism import basis_of
from moot_protocols.deliberation.terms import LEAST_SHARE
from moot_protocols.logic import Formula, Literal, Status
from moot_protocols.logic.expressions import Expression
from moot_protocols.logic.parser import predicate_of
from moot_protocols.logic.quantities import is_gap


class Task(IntEnum):
    """What a turn is spent on, the most pressing first."""

    DISPUTE = 0
    INQUIRY = 1
    CONCLUSION = 2


class Inquirer(Arguer):
    """Argues for what it believes, asks and tells what bears on the goals, and votes on the result.

    With `inquiry: false` it has only the paper's acts, and plays as the advocate does.
    """

    def setup(self) -> None:
        self._inquires: bool = self.terms.settings.inquiry
        self._discretion = Discretion(self.name, self.brief, self.terms, self._can_say)
        super().setup()
        if self._inquires:
            self._set_up_inquiry()
        self._task = Task.CONCLUSION
        """The most pressing kind of move that the agent has made in this turn."""
        self._last_news = 0
        """The id of the latest move by another agent that may call for more to be said."""
        self._turns_to_settle = 0
        """How many more turns must pass in silence to show that nobody has more to say."""
        # To save work, a tree or the position is looked at again only after it may have changed.
        self._to_review: dict[Literal, None] = {}
        self._review_all = self._review_places = False
        self._review_position = bool(self.terms.options)

    def _set_up_inquiry(self) -> None:
        name, brief, terms, mind = self.name, self.brief, self.terms, self._pool
        on_query, inputs = self.grounding_options().get("on_query"), self.lookups
        self._witness = Witness(name, brief, terms, mind, self._discretion, on_query, inputs)
        self._holdings = Holdings(brief, terms, mind, self._discretion, inputs, self.look_up)
        self._secret_columns = SecretColumns(brief, self._witness, self._holdings)
        self._respondent = Respondent(name, brief, self._holdings)
        self._requirer = Requirer(name, brief, self._holdings, self._plan)
        self._valuation = (
            ByWorth(name, brief, self._holdings, self._plan)
            if brief.worth
            else ByGoals(name, brief, terms, mind, self._holdings)
        )
        self._shortlist = Shortlist(name, brief, mind, self._valuation, self._respondent.queues)

    def _plan(self, expression: Expression, wants: str, is_secret: bool, of: Dialogue) -> Plan:
        holdings, state = self._holdings, of.requirements
        return Plan(expression, wants, is_secret, self.brief, holdings, self._pool, state)

    def starting_beliefs(self) -> Beliefs:
        if self._inquires:
            options = self.grounding_options()
            return PooledBeliefs(self.name, self.brief, self.terms, self.hearsay, **options)
        return super().starting_beliefs()

    @property
    def checks_requirements(self) -> bool:
        return self._inquires

    @property
    def _pool(self) -> PooledBeliefs:
        assert isinstance(self.mind, PooledBeliefs)
        return self.mind

    def may_use(self, formula: Formula) -> bool:
        return super().may_use(formula) and not (
            self._inquires and self._discretion.keeps_back(formula)
        )

    def learn(self, formulas: list[Formula], withdrawn: list[Formula], dialogue: Dialogue) -> None:
        optional = self.brief.optional
        formulas = [f for f in formulas if not (is_gap(f) and predicate_of(f) in optional)]
        super().learn(formulas, withdrawn, dialogue)
        if self._inquires:
            self._witness.learn(formulas, withdrawn)
            self._holdings.update(withdrawn)
            self._review_all = self._review_position = self._review_places = True

    def hear(self, move: Move, dialogue: Dialogue) -> None:
        self.recall(dialogue, len(dialogue.moves))
        act = move.act
        if self._inquires and act in ("skip", "ask", "propose", "survey", "suggest"):
            self._shortlist.hear(move, dialogue)
        if act == "skip":
            self._turns_to_settle -= 1
            self._task = Task.CONCLUSION
            return
        if move.by != self.name and act != "grade" and act not in SURRENDERS.values():
            self._last_news = len(dialogue.moves)
        self._review_position = True
        if move.order or (move.scores and act != "poll"):
            return
        super().hear(move, dialogue)
        if not self._inquires:
            return
        self._review_places |= act != "poll"
        if move.to in dialogue.nodes or act == "propose":
            self._to_review[dialogue.nodes[move.to or len(dialogue.moves)].option] = None
        if not move.to or move.because or act in ("retract", "answer"):
            self._witness.hear(move, dialogue)
        if move.because or act == "hold":
            self._secret_columns.hear(move, dialogue)
        if move.because or act == "retract":
            self._valuation.hear(move, dialogue)
            concerned = self._pool.concerned(move, dialogue.inquiry)
            self._to_review |= {
                option: None for option in concerned or () if option in dialogue.proposals
            }
            self._review_all |= concerned is None or bool(self.terms.settings.sources)
        if (task := _task_of(move, dialogue)) < Task.CONCLUSION:
            if move.by == self.name:
                self._task = min(self._task, task)
            # An agent that argued may still owe answers, so its own next turn counts too.
            others = len(self.terms.agents) - 1
            self._turns_to_settle = others if task is Task.INQUIRY else others + 1

    def account(self, dialogue: Dialogue) -> Iterator[str]:
        if self._inquires:
            account = Account(self.name, self.brief, dialogue)
            yield from account.figures(self._holdings)
            yield from account.worths(self._valuation)
            yield from account.reasons(self.mind)
        yield from super().account(dialogue)

    def intentions(self, dialogue: Dialogue) -> Iterator[Move]:
        """A turn has one task, unless the move limit is near. An agent that has spoken gets
        another turn for the rest, and if it forfeits that turn it has not consented."""
        if not self._inquires:
            yield from super().intentions(dialogue)
            return
        terms, left = self.terms, dialogue.consent.moves_left(self.name)
        sparing = 2 * left <= terms.share  # with half its share gone, it makes only vital moves
        rounds_left = (terms.settings.max_moves - len(dialogue.moves)) // len(terms.agents)
        hurried = min(left, rounds_left) <= LEAST_SHARE
        if recanted := self._witness.recantations(dialogue.inquiry):
            yield Move(by=self.name, act="recant", because=fitting(recanted))
        try:
            self._secret_columns.check(
                dialogue, lambda o: self._position_in(dialogue).is_unwanted(o)
            )
            yield from self._checks(dialogue, is_settled=False)
        except CannotGoOn as error:
            self.fault(str(error))
            yield dialogue.forfeit()
            return
        # A second witness speaks first, or others would dispute on too short a count.
        if confirmed := list(self._witness.confirmations(dialogue.inquiry)):
            yield Move(by=self.name, act="tell", because=fitting(confirmed))
        yield from self._dispute(dialogue, sparing)
        yield from self._opening(dialogue)
        if hurried or self._task >= Task.INQUIRY:
            yield from self._inquiry(dialogue, hurried)
        if hurried or self._task >= Task.CONCLUSION:
            yield from self._conclusions(dialogue, sparing)
            is_settled = self._last_news < dialogue.consent.last_turn[self.name]
            if is_settled or sparing or hurried:
                yield from self._once_settled(dialogue, sparing)
            elif not dialogue.turn_moves and any(self._once_settled(dialogue, sparing)):
                yield Move(by=self.name, act="skip", waiting=True)

    def _checks(self, dialogue: Dialogue, is_settled: bool) -> Iterator[Move]:
        if dialogue.requirements.sought or dialogue.requirements.checks:
            yield from self._respondent.moves(dialogue, is_settled)
        if self.brief.expressions:
            yield from self._requirer.moves(dialogue, is_settled)
        yield from self._valuation.moves(dialogue)
        yield from seeking(self.name, set(), self._secret_columns.reads, dialogue)

    def _opening(self, dialogue: Dialogue) -> Iterator[Move]:
        """The agent's favourite, unless its case would give away a cell before any other agent
        has had the chance to rule the option out."""
        for option in islice(self._shortlist.opening(dialogue), not dialogue.proposed_this_turn):
            cases = self._repertoire.shortest(do(option), option)
            if cases and not any(map(self.brief.is_row, cases[0])):
                yield Move(by=self.name, act="propose", about=option)

    def _once_settled(self, dialogue: Dialogue, sparing: bool) -> Iterator[Move]:
        """What is safe or thrifty to say only after a round in which nobody had news."""
        contribution = self._witness.contribution(dialogue, self._needs(dialogue))
        if questions := list(filter(self.brief.is_public, contribution.late_questions)):
            yield Move(by=self.name, act="ask", about=fitting(questions))
        unmet = {} if sparing else contribution.unmet
        leader = dialogue.leader() if unmet else None
        rules = dict.fromkeys((*unmet.get(None, ()), *unmet.get(leader, ())) if leader else ())
        if findings := contribution.findings | rules:
            yield Move(by=self.name, act="tell", because=fitting(findings))
        yield from self._checks(dialogue, is_settled=True)
        if proposals := list(self._shortlist.proposals(dialogue)):
            yield from proposals
        else:
            yield from self._shortlist.further(dialogue)
            yield from self._position_in(dialogue).grades(sparing)

    def _position_in(self, dialogue: Dialogue) -> Position:
        bars, is_public = self._secret_columns.bars, self.brief.is_public
        return Position(self.name, self._pool, self._valuation, dialogue, is_public, bars)

    # The dispute

    def _dispute(self, dialogue: Dialogue, sparing: bool) -> Iterator[Move]:
        if self._review_all:
            self._to_review, self._review_all = dict.fromkeys(dialogue.proposals), False
        for option in sorted(self._to_review, key=lambda option: dialogue.proposals[option][0].id):
            quiet = True
            if not sparing or self._pool.serves_goal(option):
                for root in dialogue.proposals[option]:
                    for move in self._corrections(root, dialogue):
                        if self._would_play(move, dialogue):
                            quiet = False
                            yield move
            if quiet:
                del self._to_review[option]

    def _corrections(self, root: Node, dialogue: Dialogue) -> Iterator[Move]:
        """Attacks on each standing move that the agent thinks wrong, whichever side it is on."""
        by, option = self.name, root.option
        serves = self._pool.serves_goal(option)
        for node in dialogue.targets(root):
            if node.move.by == by or by in node.given_up_by:
                continue
            if node is root and not serves:
                yield from self._objections(root)
            elif node.move.act == "reject" and serves:
                yield Move(by=by, act="why-reject", to=node.id)
            yield from self._counters(node, dialogue)
            for premise in dialogue.questionable(node):
                if premise not in node.questioned and self._doubts(premise, node, dialogue):
                    yield Move(by=by, act="why", to=node.id, about=premise)

    def _counters(self, node: Node, dialogue: Dialogue) -> Iterator[Move]:
        """An argument for an option must be justified, and one against it not overruled.

        So once all agents know the same, an option is justifiable exactly when it serves the goal.
        """
        option, theory = node.option, self.mind.theory
        least = Status.DEFENSIBLE if node.supports_option else Status.JUSTIFIED
        held = theory.claims(least, option)
        if node.move.act == "why-propose" and not self._pool.serves_goal(option):
            return
        for claim in reversed(dialogue.claims_against(node)):
            if basis_of(claim, option, self.terms.goal) in held:
                avoid = self._questioned(claim, node)
                for because in self._repertoire.shortest(claim, option, least, avoid):
                    # To vouch is to give one's own word, which hearsay is not.
                    is_vouching = node.move.act == "why" and because == (claim,)
                    if not (is_vouching and self._pool.is_hearsay(claim)):
                        by, to = self.name, node.id
                        yield Move(by=by, act="argue", to=to, about=claim, because=because)

    def _doubts(self, premise: Literal, node: Node, dialogue: Dialogue) -> bool:
        if self.mind.attitude == "credulous":
            return False
        status = self.mind.theory.status(premise, node.option)
        if status < (Status.JUSTIFIED if node.supports_option else Status.DEFENSIBLE):
            return True
        if self.mind.attitude != "sceptical" or not node.supports_option:
            return False
        given = dialogue.inquiry.witnesses.get(premise, {}).values()
        is_told = any(dialogue.moves[id - 1].act == "tell" for id in given)
        return self._pool.is_hearsay(premise) and not is_told

    # The inquiry

    def _inquiry(self, dialogue: Dialogue, hurried: bool) -> Iterator[Move]:
        yield from self._shortlist.inquiries(dialogue)
        contribution = self._witness.contribution(dialogue, self._needs(dialogue))
        if contribution.answers and not (dialogue.turn_moves or hurried):
            # The last speaker's own case for its proposal may make this agent's needless.
            for move in dialogue.moves[-2:-1]:
                if move.act == "propose" and self._pool.serves_goal(move.literal):
                    yield Move(by=self.name, act="ask", about=do(move.literal))
        if contribution.questions:
            yield Move(by=self.name, act="ask", about=fitting(contribution.questions))
        if contribution.answers:
            yield Move(by=self.name, act="tell", because=fitting(contribution.answers))

    def _needs(self, dialogue: Dialogue) -> Needs:
        names = [name for expression in self.brief.expressions for name in expression.names]
        names += self._respondent.tested(dialogue)
        return Needs(
            list(self._requirer.questions(dialogue)), list(self._holdings.questions(names))
        )

    def _can_say(self, formula: Formula) -> bool:
        if not self.brief.is_public(formula):
            return False
        if not (fits := bool(fitting([formula]))):
            self.fault(f"cannot say {formula:.100}...: it is too large for a move")
        return fits

    # The conclusion

    def _conclusions(self, dialogue: Dialogue, sparing: bool) -> Iterator[Move]:
        # A surrender binds for good, so it waits until nothing more is to be learnt.
        if self._turns_to_settle <= 0 and not sparing:
            for option in list(self._challenges):
                yield from self._surrenders(option, dialogue)
        if self._review_places:
            polls = list(self._shortlist.polls(dialogue))
            self._review_places = bool(polls)
            yield from polls
        if self._review_position:
            position = self._position_in(dialogue)
            moves = list(position.moves(sparing))
            if sparing:
                # One question disposes of one empty proposal for good. An objection covers
                # several, and a ranking also those that are still to come.
                questions = list(self._questions(position.threats(), dialogue))
                moves.sort(key=lambda move: not move.order)
                is_first = len(questions) == 1 and not any(move.order for move in moves)
                moves = [*questions, *moves] if is_first else [*moves, *questions]
            else:
                confirmation = self._confirmation(position.favourite, dialogue)
                moves = [*self._rejections(dialogue), *moves, *confirmation]
            self._review_position = bool(moves)
            yield from moves

    def _questions(self, options: Iterable[Literal], dialogue: Dialogue) -> Iterator[Move]:
        for option in filterfalse(self._pool.serves_goal, options):
            for root in dialogue.proposals[option]:
                yield Move(by=self.name, act="why-propose", to=root.id)

    def _rejections(self, dialogue: Dialogue) -> Iterator[Move]:
        """Rejects options that still stand, where the agent's doubt makes no legal argument."""
        for option in filterfalse(self._pool.serves_goal, dialogue.options_that_are("justifiable")):
            for root in dialogue.proposals[option]:
                yield Move(by=self.name, act="reject", to=root.id)

    def _gives_up(self, challenge: Node, dialogue: Dialogue) -> bool:
        """Stricter than the advocate. It retracts only a premise that fails under every option,
        keeps a proposal that serves the goal, and concedes no case for an option it objects to."""
        gives_up = super()._gives_up(challenge, dialogue)
        if not (gives_up and self._inquires):
            return gives_up
        if challenge.move.act == "why":
            premise, theory = challenge.move.literal, self.mind.theory
            return not any(theory.status(premise, option) for option in dialogue.inquiry.options)
        if challenge.argument:
            return not challenge.supports_option or self.mind.worth(challenge.option) >= 0
        return self._pool.serves_goal(challenge.option) == challenge.supports_option

    def _confirmation(self, favourite: Literal | None, dialogue: Dialogue) -> Iterator[Move]:
        """Be the second witness to the case for the favourite, where the agent knew it too."""
        inquiry = dialogue.inquiry
        cases = self._repertoire.shortest(do(favourite), favourite) if favourite else ()
        for because in cases[:1]:
            lone = [formula for formula in because if len(inquiry.witnesses.get(formula, ())) == 1]
            if known := [
                formula for formula in lone if self._witness.can_confirm(formula, inquiry)
            ]:
                yield Move(by=self.name, act="tell", because=known)


def _task_of(move: Move, dialogue: Dialogue) -> Task:
    if move.act in ATTACKS or (
        move.act == "ask" and option_in(move.literals[0]) in dialogue.proposals
    ):
        return Task.DISPUTE
    is_inquiry = move.act in ("ask", "tell", "recant", "suggest", "seek", "test")
    return Task.INQUIRY if is_inquiry else Task.CONCLUSION
