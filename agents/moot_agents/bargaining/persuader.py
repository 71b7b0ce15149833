"""An agent that gives reasons, disputes the other's, and backs its offers with arguments."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from moot_agents.bargaining.haggler import Haggler
from moot_agents.bargaining.mind import CLASSES
from moot_protocols.bargaining import Dialogue, Move
from moot_protocols.bargaining.checks import is_consistent
from moot_protocols.bargaining.domain import Proposal
from moot_protocols.logic import Argument, Formula, Literal, Rule, Status, negate


@dataclass(frozen=True)
class Case:
    """An appeal, reward or threat that could go with an offer."""

    kind: str
    """One of the six classes."""
    subject: Literal
    """The claim or the deed."""
    argument: Argument | None = None

    @property
    def strength(self) -> int:
        """From 1, an appeal to prevailing practice, to 6, a threat."""
        return CLASSES.index(self.kind) + 1


class Persuader(Haggler):
    """A subclass says in `select` which argument to make next."""

    def setup(self) -> None:
        super().setup()
        self._unheeded = False
        """Whether its last rejection went unchallenged, so that another would be wasted."""
        self._retracted: set[Literal | None] = set()

    def hear(self, move: Move, dialogue: Dialogue) -> None:
        super().hear(move, dialogue)
        if move.by == self.name and move.act == "reject":
            self._unheeded = True
        elif move.by == self.other and move.act == "challenge" and not move.about:
            self._unheeded = False
        elif move.by == self.name and move.act == "retract":
            self._retracted.add(move.about or dialogue.moves[-2].about)

    def select(self, cases: Sequence[Case], dialogue: Dialogue) -> Sequence[Case]:
        """Those of the unused cases that are worth making now, best first."""
        return cases

    def offers(self, dialogue: Dialogue) -> Iterator[Move]:
        if dialogue.information[self.name].offers and not dialogue.offer_of(self.name):
            plain = self.propose(dialogue)
            # A reward lapses with its offer, so one that has been held out is held out again.
            again = [Case("reward", d) for d in self.brief.rewards if self._has_used(d)]
            for case in (*self.select(self._unused_cases(), dialogue), *again):
                rewards = [case.subject] if case.kind == "reward" else []
                if proposal := (self.propose(dialogue, None, rewards) if rewards else plain):
                    yield self._backed(proposal, case)
            if plain:
                yield self.say("offer", proposal=plain)
        else:
            yield from super().offers(dialogue)

    def _unused_cases(self) -> list[Case]:
        cases = [
            Case(kind, claim, argument)
            for claim, kind in self.brief.appeals.items()
            if not self._has_used(claim)
            for argument in self.mind.arguments(claim)
        ]
        for kind, deeds in (("reward", self.brief.rewards), ("threaten", self.brief.threats)):
            cases += (Case(kind, deed) for deed in deeds if not self._has_used(deed))
        return cases

    def _has_used(self, subject: Literal) -> bool:
        return (self.name, subject) in self.mind.argued

    def _backed(self, proposal: Proposal, case: Case) -> Move:
        if case.argument is None:
            return self.say(case.kind, proposal=proposal, will=case.subject)
        because = () if case.argument.is_bare else _support(case.argument)
        return self.say(
            "appeal", proposal=proposal, kind=case.kind, about=case.subject, because=because
        )

    def talk(self, dialogue: Dialogue) -> Iterator[Move]:
        heard, theory = dialogue.moves[-1], self.mind.theory
        if heard.act in ("assert", "appeal") and heard.about:
            yield from self._disputes(heard)
        grounds = dialogue.information[self.name].preferences.values()
        for claim in list(dialogue.commitments.of(self.name, "claim")):
            needed = Status.JUSTIFIED if claim in grounds else Status.DEFENSIBLE
            if claim[0] != "(" and theory.status(claim) < needed:  # an undercut rule may still hold
                yield self.say("retract", about=claim)
        if heard.act == "reject":
            yield self.say("challenge")
        for claim in self.brief.questions:
            if not (theory.justifies(claim) or theory.justifies(negate(claim))):
                yield self.say("question", about=claim)
        if theirs := dialogue.offer_of(self.other):
            # An outright rejection invites the challenge that lets it give its reason.
            listening = dialogue.rounds_left(self.other) and not self._unheeded
            if listening and any(self._reasons(theirs.proposal, dialogue)):
                yield self.say("reject")
            yield from self._promises(dialogue)
        elif dialogue.table and heard.about and theory.justifies(heard.about):
            yield self.say("accept", about=heard.about)

    def _disputes(self, heard: Move) -> Iterator[Move]:
        """Counterarguments, then challenges to the premises that the agent does not believe."""
        argument, theory = heard.argument, self.mind.theory
        for claim in argument.weak_points:
            for counter in self.mind.arguments(claim, Status.DEFENSIBLE):
                if not counter.is_bare:
                    yield self.say("assert", about=claim, because=_support(counter))
                elif negate(claim) not in argument.premises:
                    yield self.say("assert", about=claim)
        for premise in argument.premises:
            if not theory.justifies(premise):
                yield self.say("challenge", about=premise)

    def _promises(self, dialogue: Dialogue) -> Iterator[Move]:
        owed = dialogue.commitments.of(self.other, "promise")
        for will, wants in self.brief.promises.items():
            gain = self.mind.expected(self.other, [wants]) + self.mind.expected(self.name, [will])
            if gain > 0 and wants not in owed:
                yield self.say("promise", will=will, wants=wants)

    def answers(self, demand: Move, dialogue: Dialogue) -> Iterator[Move]:
        yield from super().answers(demand, dialogue)
        if demand.about:
            claims = [demand.about, *[negate(demand.about)] * (demand.act == "question")]
            least = Status.JUSTIFIED if demand.act == "question" else Status.DEFENSIBLE
            for claim in claims:
                for argument in sorted(self.mind.arguments(claim, least), key=lambda a: a.is_bare):
                    yield self.say("assert", about=claim, because=_support(argument))
        elif demand.act == "challenge":
            rejected = dialogue.information[self.other].offers[-1].proposal
            yield from self._reasons(rejected, dialogue)
            for issue in self._sore_points(rejected):
                yield self.say("assert", prefer=self._preference(issue, rejected))

    def _reasons(self, proposal: Proposal, dialogue: Dialogue) -> Iterator[Move]:
        """Beliefs that make the agent want other values, and that it has not given or retracted."""
        given, ideal = dialogue.information[self.name].preferences.values(), self.mind.utility.ideal
        for claim in self.mind.conditions:
            held = dialogue.commitments.of(self.other, "claim")
            if claim in given or claim in self._retracted or claim in held:
                continue
            shift = self.brief.when[claim].utility
            for issue in self._sore_points(proposal):
                row = shift.get(issue, {})
                if row.get(ideal[issue], 0) > row.get(proposal[issue], 0):
                    move = self.say("assert", prefer=self._preference(issue, proposal), about=claim)
                    if self.may_say(move, dialogue) and not is_consistent.check(dialogue, move):
                        yield move

    def _sore_points(self, proposal: Proposal) -> list[str]:
        """The issues on which a proposal falls short of the ideal, the costliest first."""
        worths, ideal = self.mind.utility.worths, self.mind.utility.ideal
        short = {i: worths[i][value] - worths[i][ideal[i]] for i, value in proposal.items()}
        return sorted((issue for issue in short if short[issue] < 0), key=short.__getitem__)

    def _preference(self, issue: str, proposal: Proposal) -> tuple[Proposal, Proposal]:
        return {issue: self.mind.utility.ideal[issue]}, {issue: proposal[issue]}


def _support(argument: Argument) -> tuple[Formula, ...]:
    """An argument as it is spoken: the other agent may dispute even a strict rule."""
    return tuple(f.defeasible() if isinstance(f, Rule) else f for f in argument.steps.values())
