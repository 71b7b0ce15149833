"""What a buyer has asked of each party, and how long it goes on asking one that does not answer."""

from collections import Counter

from moot_protocols.purchase import Dialogue, Move

EXCUSES = 2
"""How often a party may be busy with others or out of the goods, and be asked again."""

MISSES = 3
"""In how many rounds a party may fail to answer before it is given up. Every four buyers add one,
since a party that answers them in order has a longer queue."""

BID, AGREEMENT = "desire-to-buy", "agree-to-buy"

Topic = tuple[str, str]
"""A party, and the act or request that is put to it."""


def topic_of(question: Move) -> Topic:
    return question.audience[0], question.about if question.act == "seek-info" else question.act


class Dealings:
    """A buyer's record of its questions. It limits what a staller or a bluffer can cost it."""

    def __init__(self, buyers: int) -> None:
        self._most_misses = MISSES + buyers // 4
        self.asked: Counter[tuple[Topic, int]] = Counter()
        """How often each topic has been raised, in each round."""
        self.reported: set[str] = set()
        """The sellers at which a visitor has retracted."""
        self.is_excused = False
        """Whether the latest failure to answer was excused."""
        self._excuses: Counter[str] = Counter()
        self._misses: dict[Topic, list[int]] = {}

    def excuse(self, topic: Topic, dialogue: Dialogue) -> None:
        """Note that a party had a reason not to answer. Too many excuses count as a miss."""
        party = topic[0]
        self._excuses[party] += 1
        self.is_excused = True
        if self._excuses[party] > EXCUSES:
            del self._excuses[party]
            self.miss(topic, dialogue)

    def miss(self, topic: Topic, dialogue: Dialogue) -> None:
        """Note that a party did not answer, so that it is not asked again in this round."""
        self.is_excused = False
        self._misses.setdefault(topic, []).append(dialogue.round)

    def may_ask(self, topic: Topic, dialogue: Dialogue) -> bool:
        misses = self._misses.get(topic, ())
        is_out = len(misses) >= self._most_misses or dialogue.round in misses
        return topic[0] in dialogue.present and not is_out

    def was_let_down_by(self, seller: str | None) -> bool:
        return (seller, AGREEMENT) in self._misses

    def suspects(self) -> set[str]:
        """The sellers that have not met an agreement of this buyer's and, once there is one, those
        that others have reported. A report alone may be a rival's way to keep a seller."""
        known = {party for party, act in self._misses if act == AGREEMENT}
        return known | self.reported if known else set()

    def is_worth_a_round(self, dialogue: Dialogue) -> bool:
        """Whether a party that failed to answer in this round may be asked in the next."""
        return any(
            party in dialogue.present
            and misses[-1] == dialogue.round
            and len(misses) < self._most_misses
            for (party, _), misses in self._misses.items()
        )


class RivalsVisits:
    """Where other buyers have been. Visits are public, so a buyer can take up the search where
    one that ran out of moves left off."""

    def __init__(self) -> None:
        self.in_vain: Counter[str] = Counter()
        """For each host, how many buyers went on from it to another, and then ran out of moves."""
        self._hosts: dict[str, list[str]] = {}

    def note_visit(self, buyer: str, host: str) -> None:
        self._hosts.setdefault(buyer, []).append(host)

    def note_leaving(self, buyer: str, is_out_of_moves: bool) -> None:
        hosts = self._hosts.pop(buyer, [])
        if is_out_of_moves:
            # The last host does not count: the buyer may have bought there, or been about to.
            self.in_vain.update({*hosts} - {*hosts[-1:]})
