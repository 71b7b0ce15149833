"""What a buyer has asked of each party, and how long it goes on asking one that does not answer."""

from collections import Counter

from moot_protocols.purchase import Dialogue, Move

EXCUSES = 2
"""How often in a round a party may be busy with others or out of the goods, and be asked again."""

MISSES = 3
"""In how many rounds a party may fail to answer before it is given up."""

Topic = tuple[str, str]
"""A party, and the act or request that is put to it."""


def topic_of(question: Move) -> Topic:
    return question.audience[0], question.about if question.act == "seek-info" else question.act


class Dealings:
    """A buyer's record of its questions. It limits what a staller or a bluffer can cost it."""

    def __init__(self) -> None:
        self.asked: Counter[tuple[Topic, int]] = Counter()
        """By round."""
        self._excuses: Counter[tuple[str, int]] = Counter()
        self._misses: dict[Topic, list[int]] = {}

    def excuse(self, topic: Topic, dialogue: Dialogue) -> None:
        self._excuses[topic[0], dialogue.round] += 1
        if self._excuses[topic[0], dialogue.round] > EXCUSES:
            self.miss(topic, dialogue)

    def miss(self, topic: Topic, dialogue: Dialogue) -> None:
        self._misses.setdefault(topic, []).append(dialogue.round)

    def may_ask(self, topic: Topic, dialogue: Dialogue) -> bool:
        misses = self._misses.get(topic, ())
        is_out = len(misses) >= MISSES or dialogue.round in misses
        return topic[0] in dialogue.present and not is_out

    def is_worth_a_round(self, dialogue: Dialogue) -> bool:
        """Whether a party that failed to answer in this round may be asked in the next."""
        return any(
            party in dialogue.present and misses[-1] == dialogue.round and len(misses) < MISSES
            for (party, _), misses in self._misses.items()
        )
