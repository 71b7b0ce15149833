"""What an agent has learnt from the moves so far, about each other party and about the offers."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, pairwise
from math import inf
from statistics import median

from moot_agents.bargaining.clock import progress
from moot_agents.bargaining.layout import Layout
from moot_agents.bargaining.opponent import Opponent
from moot_agents.bargaining.options import Figures
from moot_agents.bargaining.utility import Utility
from moot_protocols.bargaining import Dialogue, Move, Offer
from moot_protocols.bargaining.moves import ANSWERS

_RECENT = 3
_STEADY = 5
"""A party concedes steadily if none of its latest so many offers went back."""
_SLOWING = 0.55
"""A party is slowing if it gave more than this share in the first half of its offers."""


class Observations:
    """One agent's model of each other party, and its record of which proposals failed or held."""

    def __init__(
        self, others: Sequence[str], utility: Utility, may_mention: Callable[[Iterable[str]], bool]
    ) -> None:
        self._may_mention = may_mention
        self.layout = Layout(utility, len(others))
        self.opponents = {other: Opponent(self.layout) for other in others}
        self.failures: Counter[tuple[str, ...]] = Counter()
        """How often another party has turned down an offer of these values, since any deal."""
        self.in_hand: dict[str, str] | None = None
        """The best proposal that every other party has made or accepted, and none since refused."""
        self.accepters: set[str] = set()
        """Those that accepted the agent's latest offer."""
        self.shown: deque[Figures] = deque(maxlen=_RECENT)
        """The places of the agent's own latest offers."""
        self._heard: dict[str, list[dict[str, str]]] = {other: [] for other in others}
        self._agreed: dict[tuple[str, ...], dict[str, str]] = {}
        self._offer: Offer | None = None
        self._deal: dict[str, str] | None = None
        self._has_failed, self._time = False, 0.0
        self.reappraise(utility)

    def reappraise(self, utility: Utility) -> None:
        """Value the offers so far by this utility."""
        self._utility = utility
        self.least_agreed = inf
        """The worth of the worst offer that the agent has made or accepted since then."""
        self._find_in_hand()

    def was_slowing(self, other: str, offers: int) -> bool:
        """Whether a party's first so many offers came nearer by shrinking steps, as they do on the
        way to a limit. With too few to tell, they are taken to."""
        worths = [*accumulate(map(self._utility, self._heard[other][:offers]), max)]
        if len(worths) < 4:
            return True
        return median(worths) - worths[0] > _SLOWING * (worths[-1] - worths[0])

    def latest_worth(self) -> float:
        """The worth of the worst of the others' latest offers."""
        latest = (offer for offers in self._heard.values() for offer in offers[-1:])
        return min(map(self._utility.judged, latest), default=-inf)

    def least_step(self, other: str) -> float:
        """The least by which one of a party's latest offers was better than the one before."""
        worths = map(self._utility, self._heard[other][-_STEADY:])
        return min((later - earlier for earlier, later in pairwise(worths)), default=0)

    def _find_in_hand(self) -> None:
        self.in_hand = max(self._agreed.values(), key=self._utility.judged, default=None)
        self.worth_in_hand = self._utility.judged(self.in_hand) if self.in_hand else -inf

    def hear(self, move: Move, dialogue: Dialogue) -> None:
        answered, table = self._offer, dialogue.table
        is_new, self._offer = table is not answered, table
        if opponent := self.opponents.get(move.by):
            if answered and (answered.fate == "countered" or _is_answer(move, dialogue)):
                self._hear_answer(move, answered, dialogue)
            if move.prefer:
                better, worse = map(dialogue.settled, move.prefer)
                opponent.favours(better)
                opponent.shows(worse, 1, better, 0)
            elif move.act == "request":
                self._hear_offer(move.by, dialogue.settled(move.proposal), dialogue)
        elif answered and answered.answers.get(move.by) and not answered.rewards:
            self.least_agreed = min(self.least_agreed, self._utility(answered.proposal))
        if table and is_new:
            self._has_failed = False
            if opponent:
                self._hear_offer(move.by, table.proposal, dialogue)
            else:
                self.accepters.clear()
                self.shown.append(self.layout.point(table.proposal, self.layout.opposite))
                self.least_agreed = min(self.least_agreed, self._utility(table.proposal))
        if dialogue.deal and dialogue.deal.proposal != self._deal:
            self._deal = dialogue.deal.proposal
            self.failures.clear()
        self._time = progress(dialogue.speaker, dialogue)

    def _hear_offer(self, by: str, proposal: dict[str, str], dialogue: Dialogue) -> None:
        self.opponents[by].favours(proposal)
        self._weigh(by, proposal, 0, dialogue)
        self._note_support(proposal, by, {})
        if len(proposal) == len(dialogue.terms.issues):
            self._heard[by].append(proposal)

    def _hear_answer(self, move: Move, offer: Offer, dialogue: Dialogue) -> None:
        self.opponents[move.by].favours(dialogue.settled(move.change))
        self._weigh(move.by, offer.proposal, -1 if move.act == "accept" else 1, dialogue)
        if move.act == "accept":
            if offer.by not in self.opponents:
                self.accepters.add(move.by)
            self._note_support(offer.proposal, offer.by, offer.answers)
        elif not self._has_failed:
            self._has_failed = True
            self.failures[tuple(offer.proposal.values())] += 1
            if self._agreed.pop(tuple(offer.proposal.values()), None):
                self._find_in_hand()

    def _weigh(self, by: str, proposal: dict[str, str], sign: int, dialogue: Dialogue) -> None:
        if len(proposal) == len(dialogue.terms.issues):
            self.opponents[by].shows(proposal, sign, self._deal, self._time)

    def _note_support(self, proposal: dict[str, str], by: str, answers: dict[str, bool]) -> None:
        if (
            len(proposal) == len(self._utility.domain)
            and all(other == by or answers.get(other) for other in self.opponents)
            and self._may_mention(proposal.values())
        ):
            self._agreed[tuple(proposal.values())] = proposal
            if (worth := self._utility.judged(proposal)) > self.worth_in_hand:
                self.in_hand, self.worth_in_hand = proposal, worth


def _is_answer(move: Move, dialogue: Dialogue) -> bool:
    """Whether the latest move accepts or rejects an offer, and not a claim or a promise."""
    is_due = dialogue.moves[-2].act in ANSWERS
    return move.act in ("accept", "reject") and not (move.about or is_due)
