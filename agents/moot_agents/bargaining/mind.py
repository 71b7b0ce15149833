"""An agent's beliefs and trust, and what they make a deal worth."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, get_args

from moot_agents.bargaining.brief import Brief
from moot_agents.bargaining.hearing import ARGUMENTS_WEIGHED, Hearing
from moot_agents.hearsay.ledger import Hearsay
from moot_protocols import Sentence
from moot_protocols.bargaining import Dialogue, Move, Terms
from moot_protocols.bargaining.domain import Proposal
from moot_protocols.bargaining.moves import Appeal
from moot_protocols.logic import Argument, Formula, Literal, Status
from moot_protocols.logic.formulas import as_stated

CLASSES = (*get_args(Appeal), "reward", "threaten")
"""The six classes of argument in Kraus et al., weakest first."""

TRUST_COSTS = dict(zip(CLASSES, (0.01, 0.02, 0.04, 0.06, 0.10, 0.30), strict=True))
"""The share of the hearer's trust that a new argument of each class uses up."""


class Beliefs(Hearing):
    """A bargainer's theory and trust, and the utilities that follow from them."""

    def __init__(
        self, name: str, terms: Terms, brief: Brief, hearsay: Hearsay, **options: Any
    ) -> None:
        super().__init__(name, terms, brief, hearsay, **options)
        self.trust = hearsay.trust
        """The trust in each agent. Its own entry is what it takes the others' trust in it to be."""
        self.argued: set[tuple[str, str | None]] = set()
        """Each claim appealed to and each deed held out so far, with its speaker."""
        self.conditions = self._conditions()
        """The claims under `when` that the agent believes."""
        self._appraise()

    def hear_case(self, move: Move) -> None:
        """Charge an appeal, reward or threat, of any party's, to the trust in its speaker."""
        if (move.by, move.about or move.will) not in self.argued:
            self.argued.add((move.by, move.about or move.will))
            self.trust[move.by] *= 1 - TRUST_COSTS[move.kind or move.act]

    def gain(self, proposal: Proposal) -> float:
        return self.utility(proposal) - self.reservation

    def reappraise(self) -> list[Literal]:
        """Bring the utilities into line with the beliefs, and return the conditions that moved."""
        before, self.conditions = self.conditions, self._conditions()
        if before == self.conditions:
            return []
        self._appraise()
        return [c for c in self.brief.when if (c in before) != (c in self.conditions)]

    def _conditions(self) -> list[Literal]:
        return [claim for claim in self.brief.when if self.theory.justifies(self.spelt(claim))]

    def _appraise(self) -> None:
        brief, shifts = self.brief, [self.brief.when[claim] for claim in self.conditions]
        self.utility = brief.valuation(self.terms, self.conditions)
        self.reservation = brief.reservation + sum(shift.reservation for shift in shifts)

    def arguments(self, claim: Literal, at_least: Status = Status.JUSTIFIED) -> list[Argument]:
        """The shortest few arguments for a claim that keep the secrets, and that rest on nothing
        which the agent merely remembers being told."""
        found = self.theory.arguments(self.spelt(claim), at_least=at_least, allowed=self._may_say)
        return list(islice(found, ARGUMENTS_WEIGHED))

    def _may_say(self, step: Formula) -> bool:
        return self.brief.is_public(stated := as_stated(step)) and stated not in self.unsaid

    def may_assert(self, claim: Literal) -> bool:
        """Whether it would believe a claim without what it merely remembers being told."""
        if not self.unsaid:
            return True
        with self.holding(dict.fromkeys(sorted(self.unsaid), False)):
            return self.theory.justifies(self.spelt(claim))

    def expected(self, by: str, deeds: Iterable[Literal | None]) -> float:
        """What an agent's rewards or promises are worth. A harm counts in full, since the deal
        must bear it, and a benefit by the trust in that agent."""
        total = 0.0
        for deed in deeds:
            if deed and (worth := self.brief.deeds.get(deed)):
                total += min(worth, worth * self._credit(by))
        return total

    def _credit(self, by: str) -> float:
        return 1.0 if by == self.name else self.trust[by]

    def promised(self, dialogue: Dialogue) -> float:
        """What the promises add to any deal."""
        if not self.brief.deeds:
            return 0.0
        return sum(self.expected(by, dialogue.commitments.of(by, "promise")) for by in self.trust)

    def fallback(self, dialogue: Dialogue) -> float:
        """What it is worth to leave with no deal, once the threats are carried out."""
        if not self.brief.deeds:
            return self.reservation
        return self.reservation + sum(
            self.brief.deeds.get(deed, 0.0) * self._credit(by)
            for by in self.trust
            for deed in dialogue.commitments.of(by, "threat")
        )

    def account(self, dialogue: Dialogue, figure: Callable[[float], str]) -> Iterator[str]:
        """What the agent took on whose word, and what that changed."""
        name = self.name
        for party, formulas in self.hearsay.by_party().items():
            yield from self.hearsay.took_formulas(party, formulas)
            with self.supposing(self.without(party)) as other:
                without = other.result(dialogue) - other.reservation
            if other.conditions == self.conditions:
                yield f"That changes nothing in what deals are worth to {name}."
            elif dialogue.deal:
                gap = f"{figure(abs(without))} {'less' if without < 0 else 'more'}"
                yield f"Without that word, the deal would be worth {gap} than no deal to {name}."
            else:
                yield f"That changed what deals are worth to {name}, but there is none."
        for own, party in self.upheld.items():
            if self.theory.justifies(own):
                yield Sentence("{} kept to {:quoted}, against the word of {}.", name, own, party)
        for own, claim in self.overruled.items():
            party = self._prevailing[claim]
            yield Sentence("{} gave up its own {:quoted}, on the word of {}.", name, own, party)
        yield from self.hearsay.distrust()

    def appraisal(
        self, proposal: Proposal, dialogue: Dialogue, figure: Callable[[float], str]
    ) -> Iterator[str]:
        """What a person or a model in this seat should know of a proposal."""
        other = f"No deal is worth {figure(self.fallback(dialogue))}."
        if dialogue.deal:
            other = (
                f"The deal that you have is worth {figure(self.utility(dialogue.deal.proposal))}."
            )
        yield f"These values are worth {figure(self.utility(proposal))} to you. {other}"
        yield from (f'They do not meet "{label}".' for label in self.utility.unmet(proposal))

    def result(self, dialogue: Dialogue) -> float:
        """What the dialogue leaves it with, once every deed is done and the discount is taken."""
        deal = dialogue.outcome()
        done = [*deal["rewards"], *deal["promises"]] if deal else dialogue.threats_due()
        gain = sum(self.brief.deeds.get(deed["will"], 0.0) for deed in done)
        if deal:
            gain += self.utility(deal["proposal"]) - self.reservation
            gain = min(gain, gain * self.brief.discount ** (dialogue.round - 1))
        return self.reservation + gain
