"""What an agent has learnt at the table: of each other party, and of the offers so far."""

from collections import Counter

import numpy as np

from moot_agents.bargaining.opponent import Opponent
from moot_agents.bargaining.options import Options
from moot_agents.bargaining.utility import Utility
from moot_protocols.bargaining import Dialogue, Move, Offer
from moot_protocols.bargaining.moves import OFFERS


class Soundings:
    """Follows the offers and the answers to them."""

    def __init__(self, name: str, others: tuple[str, ...], options: Options, own: Utility) -> None:
        self._name, self._options = name, options
        scales = {i: options.positions(i) for i in options.of if i in options.marks or _is_ranked(own, i)}
        self.opponents = {other: Opponent(options, scales) for other in others}
        self.tried: Counter[tuple[int, ...]] = Counter()
        """How often each proposal has failed, or been put forward by this agent."""
        self.unshown = np.ones(len(options.named))
        """1 for each option that this agent has yet to offer."""
        self.agreeable: list[dict[str, str]] = []
        """Complete proposals that every other party has made or accepted, and not since refused."""
        self.blockers = others
        """Those that stood in the way of the latest offer to fail."""
        self._offer: Offer | None = None
        self._numbers: list[int] = []

    def hear(self, move: Move, dialogue: Dialogue, usual: float) -> None:
        offer, options = self._offer, self._options
        opponent = self.opponents.get(move.by)
        if offer and (move.by in offer.answers or offer.fate == "countered"):
            if move.act in ("accept", "reject", "request", *OFFERS) and not move.about or move.act == "appeal":
                self._answered(move, offer, dialogue, usual)
        if dialogue.table is not offer:
            self._offer = offer = dialogue.table
            if offer:
                self._numbers = options.numbers(offer.proposal)
                if opponent:
                    opponent.offered(self._numbers, usual)
                    self._note_support(offer)
                else:
                    self.unshown[self._numbers] = 0.0
                if not opponent or len(self.opponents) > 1:
                    self.tried[tuple(self._numbers)] += 1
        if opponent and move.act == "request":
            asked = dialogue.settled(move.proposal)
            opponent.offered(options.numbers(asked), usual)
            if len(self.opponents) == 1 and len(asked) == len(options.of):
                self.agreeable.append(asked)
        if opponent and move.prefer:
            better, worse = map(dialogue.settled, move.prefer)
            for issue in better.keys() & worse.keys():
                opponent.prefers(*(options.numbers({issue: p[issue]})[0] for p in (better, worse)))

    def _answered(self, move: Move, offer: Offer, dialogue: Dialogue, usual: float) -> None:
        opponent, accepted = self.opponents.get(move.by), move.act == "accept"
        if opponent is None:
            return
        for issue in move.change or ():
            if issue in offer.proposal:
                wanted = self._options.numbers(dialogue.settled(move.change))
                [held] = self._options.numbers({issue: offer.proposal[issue]})
                opponent.prefers(wanted[0] if wanted else None, held)
        if len(self._numbers) == len(self._options.of):
            opponent.answered(self._numbers, accepted, usual)
        opponent.refusals = 0 if accepted else opponent.refusals + 1
        if accepted:
            self._note_support(offer)
        elif offer.proposal in self.agreeable:
            self.agreeable = [p for p in self.agreeable if p != offer.proposal]

    def _note_support(self, offer: Offer) -> None:
        if len(offer.proposal) == len(self._options.of) and all(
            other == offer.by or offer.answers.get(other) for other in self.opponents
        ):
            self.agreeable.append(offer.proposal)


def _is_ranked(own: Utility, issue: str) -> bool:
    """Values that this agent ranks in listed order, like prices, are likely a scale to all."""
    worths = list(own.worths[issue].values())
    return len(set(worths)) > 2 and sorted(worths) in (worths, worths[::-1])
