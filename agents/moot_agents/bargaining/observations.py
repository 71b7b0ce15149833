"""What an agent has learnt from the moves so far, about each other party and about the offers."""

from collections import Counter
from collections.abc import Callable, Iterable

import numpy as np

from moot_agents.bargaining.clock import Clock
from moot_agents.bargaining.opponent import Opponent
from moot_agents.bargaining.options import Options
from moot_agents.bargaining.pace import usual
from moot_agents.bargaining.utility import Utility
from moot_protocols.bargaining import Dialogue, Move, Offer
from moot_protocols.bargaining.domain import Proposal
from moot_protocols.bargaining.moves import ANSWERS


class Observations:
    """One agent's model of each other party, and its record of which proposals failed or held."""

    def __init__(
        self,
        name: str,
        others: Iterable[str],
        options: Options,
        utility: Utility,
        may_mention: Callable[[Iterable[str]], bool],
    ) -> None:
        self._name, self._options, self._may_mention = name, options, may_mention
        self.scales = {
            issue: options.positions(issue)
            for issue, worths in utility.worths.items()
            if issue in options.marks or _is_ranked(list(worths.values()))
        }
        """For each issue whose values seem to be ordered, their positions."""
        self.opponents = {other: Opponent(options, self.scales) for other in others}
        self.failures: Counter[tuple[str, ...]] = Counter()
        """How often another party has turned down an offer of these values."""
        self.unshown = np.ones(len(options.named))
        """1 for each listed value that this agent has yet to offer."""
        for issue in options.marks:
            self.unshown[options.of[issue]] = 0.0
        self.in_hand: dict[str, str] | None = None
        """The best proposal that every other party has made or accepted, and none since refused."""
        self._agreed: dict[tuple[str, ...], dict[str, str]] = {}
        self._first: dict[str, str] | None = None
        self._offer: Offer | None = None
        self._numbers: list[int] = []
        self._has_failed = False
        self.reappraise(utility)

    def reappraise(self, utility: Utility) -> None:
        """Value the offers so far by this utility."""
        self._utility = utility
        self.least_agreed = np.inf
        """The worth of the worst offer that the agent has made or accepted since then."""
        self._find_in_hand()

    def _find_in_hand(self) -> None:
        utility = self._utility
        self._worth_of_first = utility(self._first) if self._first else np.inf
        self.in_hand = max(self._agreed.values(), key=utility, default=None)
        self.worth_in_hand = utility(self.in_hand) if self.in_hand else -np.inf

    @property
    def proposals(self) -> int:
        """How many different proposals the others have agreed to."""
        return len(self._agreed)

    @property
    def received(self) -> float:
        """How much better the deal in hand is than the first one that was in hand."""
        return max(self.worth_in_hand - self._worth_of_first, 0.0)

    def hear(self, move: Move, dialogue: Dialogue) -> None:
        answered, table = self._offer, dialogue.table
        is_new, self._offer = table is not answered, table
        if opponent := self.opponents.get(move.by):
            pace = usual(Clock.of(self._name, dialogue), self.proposals)
            if answered and (answered.fate == "countered" or _is_answer(move, dialogue)):
                self._hear_answer(move, answered, dialogue, pace)
            if move.act == "request" or move.prefer:
                self._hear_request_or_preference(move, dialogue, pace)
        elif answered and answered.answers.get(move.by) and not answered.rewards:
            self.least_agreed = min(self.least_agreed, self._utility(answered.proposal))
        if table and is_new:
            self._numbers, self._has_failed = self._options.numbers(table.proposal), False
            if opponent:
                opponent.offered(self._numbers, pace)
                self._note_support(table.proposal, table.by, {})
            else:
                self.unshown[self._numbers] = 0.0
                self.least_agreed = min(self.least_agreed, self._utility(table.proposal))

    def _hear_answer(self, move: Move, offer: Offer, dialogue: Dialogue, pace: float) -> None:
        opponent, accepted = self.opponents[move.by], move.act == "accept"
        for issue in move.change or ():
            self._hear_preference(opponent, issue, dialogue.settled(move.change), offer.proposal)
        opponent.answered(self._numbers, accepted, pace)
        if move.act == "reject" and opponent.refusals >= len(self.opponents):
            self._suppose_opposed(opponent)
        if accepted:
            self._note_support(offer.proposal, offer.by, offer.answers)
        elif not self._has_failed:
            self._has_failed = True
            self.failures[tuple(offer.proposal.values())] += 1
            if self._agreed.pop(tuple(offer.proposal.values()), None):
                self._find_in_hand()

    def _suppose_opposed(self, opponent: Opponent) -> None:
        """A party that only rejects shows no favourite, so take it to want this agent's worst."""
        options, worth = self._options, self._utility.of
        for issue in self.scales:
            opponent.suppose(min(options.of[issue], key=lambda n: worth(*options.named[n])))

    def _hear_request_or_preference(self, move: Move, dialogue: Dialogue, pace: float) -> None:
        opponent = self.opponents[move.by]
        if move.prefer:
            better, worse = map(dialogue.settled, move.prefer)
            for issue in better:
                self._hear_preference(opponent, issue, better, worse)
        else:
            asked = dialogue.settled(move.proposal)
            opponent.offered(self._options.numbers(asked), pace)
            self._note_support(asked, move.by, {})

    def _hear_preference(self, by: Opponent, issue: str, better: Proposal, worse: Proposal) -> None:
        if issue in worse and better.get(issue) != worse[issue]:
            numbers = (self._options.number(issue, p[issue]) for p in (worse, better) if issue in p)
            by.would_move(*numbers)

    def _note_support(self, proposal: dict[str, str], by: str, answers: dict[str, bool]) -> None:
        if (
            len(proposal) == len(self._options.of)
            and all(other == by or answers.get(other) for other in self.opponents)
            and self._may_mention(proposal.values())
        ):
            self._agreed[tuple(proposal.values())] = proposal
            worth = self._utility(proposal)
            if self._first is None:
                self._first, self._worth_of_first = proposal, worth
            if worth > self.worth_in_hand:
                self.in_hand, self.worth_in_hand = proposal, worth


def _is_answer(move: Move, dialogue: Dialogue) -> bool:
    """Whether the latest move accepts or rejects an offer, and not a claim or a promise."""
    is_due = dialogue.moves[-2].act in ANSWERS
    return move.act in ("accept", "reject") and not (move.about or is_due)


def _is_ranked(worths: list[float]) -> bool:
    """Values that this agent ranks in listed order, like prices, are likely a scale to all."""
    return len(set(worths)) > 2 and sorted(worths) in (worths, worths[::-1])
