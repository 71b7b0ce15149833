"""An agent that gives reasons, disputes the others', and backs its offers with arguments."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from moot_agents.bargaining.haggler import Haggler
from moot_agents.bargaining.mind import CLASSES
from moot_agents.bargaining.utility import Utility
from moot_agents.knowledge.spellings import FirstSpellings
from moot_protocols.bargaining import Dialogue, Move, Offer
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
    """A bargainer that also argues. A subclass says in `select` which argument to make next."""

    def setup(self) -> None:
        super().setup()
        self._was_unchallenged = False
        """Whether the agent's last rejection went unchallenged, so that another would be wasted."""
        self._retracted: set[Literal | None] = set()
        self._claims_heard: dict[str, Move] = {}
        """Each other party's latest claim, until that party moves after a turn of this agent's."""
        self._had_turn_since: set[str] = set()
        self._explained: set[str] = set()
        """Those whose latest move is a rejection that names a change, and so needs no challenge."""

    def hear(self, move: Move, dialogue: Dialogue) -> None:
        super().hear(move, dialogue)
        if move.by == self.name:
            self._had_turn_since.update(self._claims_heard)
            if move.act == "reject" and not move.change:
                self._was_unchallenged = True
            elif move.act == "retract":
                self._retracted.add(move.about or dialogue.moves[-2].about)
            return
        if move.by in self._had_turn_since:
            self._had_turn_since.remove(move.by)
            del self._claims_heard[move.by]
        if move.about and move.act in ("assert", "appeal"):
            self._claims_heard[move.by] = move
        if move.act == "reject":
            (self._explained.add if move.change else self._explained.discard)(move.by)
        elif move.act == "challenge" and not move.about and dialogue.speaker == self.name:
            self._was_unchallenged = False

    def select(self, cases: Sequence[Case], dialogue: Dialogue) -> Sequence[Case]:
        """Those of the unused cases that are worth making now, best first."""
        return cases

    def offers(self, dialogue: Dialogue) -> Iterator[Move]:
        if dialogue.information[self.name].offers and not dialogue.offer_of(self.name):
            plain = self.propose(dialogue)
            if plain and plain == self.observed.in_hand:  # the others need no persuading of it
                yield self.say("offer", proposal=plain)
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
        because = () if case.argument.is_bare else _support(case.argument, case.subject)
        return self.say(
            "appeal", proposal=proposal, kind=case.kind, about=case.subject, because=because
        )

    def talk(self, dialogue: Dialogue) -> Iterator[Move]:
        status = self._status
        for heard in self._claims_heard.values():
            yield from self._disputes(heard, dialogue)
        grounds = dialogue.information[self.name].preferences.values()
        for claim in list(dialogue.commitments.of(self.name, "claim")):
            needed = Status.JUSTIFIED if claim in grounds else Status.DEFENSIBLE
            if claim[0] != "(" and status(claim) < needed:  # an undercut rule may still hold
                yield self.say("retract", about=claim)
        for other in list(dialogue.rejections):
            if other != self.name and other not in self._explained:
                yield self.ask(other, dialogue, "challenge")
        for claim in self.brief.questions:
            if Status.JUSTIFIED not in (status(claim), status(negate(claim))):
                yield from (self.ask(o, dialogue, "question", about=claim) for o in self.others)
        theirs = dialogue.offer_to(self.name)
        if theirs and not self.is_acceptable(theirs, dialogue):
            # A rejection that names no change invites the challenge that lets it give its reason.
            listening = any(map(dialogue.rounds_left, self.others)) and not self._was_unchallenged
            if listening and self.mind.conditions and any(self._reasons(theirs, dialogue)):
                yield self.say("reject")
            yield from self._promises(theirs.by, dialogue)
        elif dialogue.offer_of(self.name):
            for heard in self._claims_heard.values():
                if heard.about and status(heard.about) is Status.JUSTIFIED:
                    yield self.say("accept", about=heard.about)

    def _status(self, claim: Literal) -> Status:
        return self.mind.theory.status(self.mind.spelt(claim))

    def _disputes(self, heard: Move, dialogue: Dialogue) -> Iterator[Move]:
        """Counterarguments, then challenges to the premises that the agent does not believe."""
        argument = heard.argument
        for claim in argument.weak_points:
            for counter in self.mind.arguments(claim, Status.DEFENSIBLE):
                if not counter.is_bare:
                    yield self.say("assert", about=claim, because=_support(counter, claim))
                elif negate(claim) not in argument.premises:
                    yield self.say("assert", about=claim)
        for premise in argument.premises:
            if self._status(premise) < Status.JUSTIFIED:
                yield self.ask(heard.by, dialogue, "challenge", about=premise)

    def _promises(self, to: str, dialogue: Dialogue) -> Iterator[Move]:
        for will, wants in self.brief.promises.items():
            gain = self.mind.expected(to, [wants]) + self.mind.expected(self.name, [will])
            is_owed = any(wants in dialogue.commitments.of(o, "promise") for o in self.others)
            if gain > 0 and not is_owed:
                yield self.ask(to, dialogue, "promise", will=will, wants=wants)

    def answers(self, demand: Move, dialogue: Dialogue) -> Iterator[Move]:
        if demand.act == "request":
            yield from self._rewards_again(dialogue.settled(demand.proposal), dialogue)
        yield from super().answers(demand, dialogue)
        if demand.about:
            claims = [demand.about, *[negate(demand.about)] * (demand.act == "question")]
            least = Status.JUSTIFIED if demand.act == "question" else Status.DEFENSIBLE
            for claim in claims:
                for argument in sorted(self.mind.arguments(claim, least), key=lambda a: a.is_bare):
                    yield self.say("assert", about=claim, because=_support(argument, claim))
        elif demand.act == "challenge":
            rejected = dialogue.rejections[self.name]
            yield from self._reasons(rejected, dialogue)
            for issue in self.costly_issues(rejected.proposal):
                yield self.say("assert", prefer=self._preference(issue, rejected.proposal))

    def _rewards_again(self, asked: Proposal, dialogue: Dialogue) -> Iterator[Move]:
        """Answers to a request for a proposal that the agent once offered with a reward."""
        for offer in dialogue.information[self.name].offers:
            if offer.proposal == asked:
                yield from (self.say("reward", proposal=asked, will=d) for d in offer.rewards)

    def _reasons(self, offer: Offer, dialogue: Dialogue) -> Iterator[Move]:
        """Beliefs that make the agent want other values, and that it has not given or retracted."""
        given, ideal = dialogue.information[self.name].preferences.values(), self.mind.utility.ideal
        held, proposal = dialogue.commitments.of(offer.by, "claim"), offer.proposal
        for claim in self.mind.conditions:
            if claim in given or claim in self._retracted or claim in held:
                continue
            if not self.mind.may_assert(claim):
                continue
            shift = Utility(self.terms.issues, self.brief.when[claim].utility)
            for issue in self.costly_issues(proposal):
                if shift.of(issue, ideal[issue]) > shift.of(issue, proposal[issue]):
                    move = self.say("assert", prefer=self._preference(issue, proposal), about=claim)
                    if self.may_say(move, dialogue) and not is_consistent.check(dialogue, move):
                        yield move

    def _preference(self, issue: str, proposal: Proposal) -> tuple[Proposal, Proposal]:
        return {issue: self.mind.utility.ideal[issue]}, {issue: proposal[issue]}


def _support(argument: Argument, claim: Literal) -> tuple[Formula, ...]:
    """An argument as it is spoken: another party may dispute even a strict rule, and the referee
    needs its terms spelt as in the claim."""
    spoken = (f.defeasible() if isinstance(f, Rule) else f for f in argument.listed())
    return tuple(map(FirstSpellings([claim]), spoken))
