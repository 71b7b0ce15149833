"""Bargainers that give little or nothing until the deadline, and then take any gain."""

from itertools import product

import moot
from moot_protocols.bargaining import Move


class Holdout(moot.Strategy):
    """Offers only what is within `give` of its best, as a share of the way to its reservation
    value. Once either party has no offer left, it accepts whatever is as good as no deal."""

    give = 0.0

    def setup(self) -> None:
        self.utility = utility = self.brief.valuation(self.terms)
        self.demand = utility.best - self.give * (utility.best - self.brief.reservation) - 1e-9
        issues = self.terms.issues
        rows = [[(value, utility.of(i, value)) for value in utility.values(i)] for i in issues]
        self.good = [
            {issue: value for issue, (value, _) in zip(issues, outcome, strict=True)}
            for outcome in (product(*rows) if self.give else ())
            if sum(worth for _, worth in outcome) >= self.demand
        ] or [utility.ideal]

    def choose(self, dialogue):
        if not dialogue.moves or dialogue.deal:
            return Move(by=self.name, act="close" if dialogue.deal else "open")
        theirs = dialogue.offer_to(self.name)
        least = self.brief.reservation if self.is_deadline(dialogue) else self.demand
        if theirs and self.utility(theirs.proposal) >= least:
            return Move(by=self.name, act="accept")
        return self.instead(dialogue)

    def is_deadline(self, dialogue) -> bool:
        return not all(map(dialogue.rounds_left, self.terms.agents))

    def instead(self, dialogue):
        if dialogue.rounds_left(self.name) and not dialogue.demand:
            return Move(by=self.name, act="offer", proposal=self.random.choice(self.good))
        return Move(by=self.name, act="reject") if dialogue.offer_to(self.name) else None


class Rejecter(Holdout):
    """Makes no offer, and rejects every one but the other's last."""

    def instead(self, dialogue):
        moves = Move(by=self.name, act="reject"), Move(by=self.name, act="request", proposal={})
        return next(filter(dialogue.is_legal, moves), None)


HOLDOUTS = {f"holdout at {1 - give:.0%}": Holdout.given(give=give) for give in (0, 0.1, 0.2)}
