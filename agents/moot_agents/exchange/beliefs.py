"""What an agent believes of the other, and how an utterance changes that (section 5.4).

The paper's kernel contraction and revision (Definitions 5.1 to 5.4) come down to removing and
adding. No plan concludes a resource, so a resource's only kernel is itself; and the language has no
negation, so revision finds nothing to contract.
"""

from collections.abc import Iterable, Iterator

from moot_agents.exchange.brief import Brief
from moot_protocols.exchange import Goal, Move, Plan, Resource


def by_goal(resources: Iterable[Resource]) -> dict[Goal, dict[Plan, None]]:
    """The plans among these resources, in their order, under the goal of each."""
    plans: dict[Goal, dict[Plan, None]] = {}
    for plan in resources:
        if isinstance(plan, Plan):
            plans.setdefault(plan.conclusion, {})[plan] = None
    return plans


class Base:
    """A set of resources or of goals, kept in the order in which they came."""

    def __init__(self, sentences: Iterable[str] = ()) -> None:
        self.sentences = dict.fromkeys(sentences)
        self.plans = by_goal(self.sentences)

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


Change = tuple[list[Resource], list[Goal]]
"""The beliefs that one utterance added, or those that it removed."""


class Beliefs:
    """What one agent takes the other to have and to want."""

    def __init__(self, brief: Brief) -> None:
        self.has = Base(brief.thinks_other_has)
        self.wants = Base(brief.thinks_other_wants)

    def interpret(self, move: Move, wrong_goals: Iterable[Goal] = ()) -> tuple[Change, Change]:
        """Revise on the other's utterance, and return what was gained and what was lost."""
        has, wants = self.has, self.wants
        lost = has.remove(move.lacked), wants.remove((*move.disowned, *wrong_goals))
        return (has.add(move.using + move.give), wants.add(move.goals)), lost
