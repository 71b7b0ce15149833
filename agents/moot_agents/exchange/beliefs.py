"""What an agent believes of the other, and how an utterance changes that (section 5.4).

The paper's kernel contraction and revision (Definitions 5.1 to 5.4) come down to removing and
adding. No plan concludes a resource, so a resource's only kernel is itself; and the language has no
negation, so revision finds nothing to contract.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from moot_agents.exchange.brief import Brief
from moot_protocols.exchange import Goal, Move, Plan, Resource


class Base:
    """A set of resources or of goals, kept in the order in which they came."""

    def __init__(self, sentences: Iterable[str] = ()) -> None:
        self.sentences: dict[str, None] = {}
        self.plans: dict[Goal, dict[Plan, None]] = {}
        """The plans among the sentences, by their goal."""
        self.add(sentences)

    def __contains__(self, sentence: object) -> bool:
        return sentence in self.sentences

    def __iter__(self) -> Iterator[str]:
        return iter(self.sentences)

    def add(self, sentences: Iterable[str]) -> list[str]:
        """Add sentences, and return those that are new."""
        held, added = self.sentences, []
        for sentence in sentences:
            if sentence not in held:
                held[sentence] = None
                added.append(sentence)
                if isinstance(sentence, Plan):
                    self.plans.setdefault(sentence.conclusion, {})[sentence] = None
        return added

    def remove(self, sentences: Iterable[str]) -> list[str]:
        """Remove sentences, and return those that were held."""
        held, removed = self.sentences, []
        for sentence in sentences:
            if sentence in held:
                del held[sentence]
                removed.append(sentence)
                if isinstance(sentence, Plan):
                    del self.plans[sentence.conclusion][sentence]
        return removed


class Change(NamedTuple):
    """The beliefs that one utterance added, or those that it removed."""

    resources: list[Resource]
    goals: list[Goal]


class Beliefs:
    """What one agent takes the other to have and to want."""

    def __init__(self, brief: Brief) -> None:
        self.has = Base(brief.thinks_other_has)
        self.wants = Base(brief.thinks_other_wants)

    def interpret(self, move: Move, wrong_goals: Iterable[Goal] = ()) -> tuple[Change, Change]:
        """Revise on the other's utterance, and return what was gained and what was lost."""
        has, wants = self.has, self.wants
        lost = Change(has.remove(move.lacked), wants.remove((*move.disowned, *wrong_goals)))
        return Change(has.add(move.using + move.give), wants.add(move.goals)), lost
