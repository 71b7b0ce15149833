"""The replies that could still be made, and what all that was said would have justified."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from moot_protocols.deliberation.dialogue import Dialogue
from moot_protocols.deliberation.moves import Move
from moot_protocols.deliberation.syllogism import basis_of, serves_goal
from moot_protocols.deliberation.tree import MAX_DEPTH, Node
from moot_protocols.logic import Formula, Literal, Status

ARGUMENTS_PER_CLAIM = 8
"""A claim can have exponentially many derivations; only the shortest are tried."""


def standing(dialogue: Dialogue, option: Literal) -> list[Node]:
    """The moves that are in and give an option its status: its defence, or the objections."""
    justifiable = dialogue.status(option) == "justifiable"
    roots = [root for root in dialogue.proposals[option] if root.is_in == justifiable]
    return [node for root in roots for node in root.winning_parts() if node.is_in]


def is_open(dialogue: Dialogue, node: Node) -> bool:
    """Whether the rules let an attack on a node count."""
    relevance = dialogue.terms.settings.relevance
    return not node.surrendered and node.depth < MAX_DEPTH and node.attack_is_relevant(relevance)


def playable(dialogue: Dialogue, node: Node, act: str, **content: Any) -> Move | None:
    """A reply to an open node, by some agent for whom it would be legal on their turn."""
    rules = [
        rule for rule in dialogue.protocol.act_named[act].preconditions if rule.name != "limit"
    ]
    for agent in dialogue.terms.agents:
        move = Move(by=agent, act=act, to=node.id, **content)
        broken = next((rule.name for rule in rules if rule.check(dialogue, move)), None)
        if broken not in ("own-move", "surrendered", "source"):  # only these depend on the speaker
            return None if broken else move
    return None


class Hindsight:
    """Judges options by grounded semantics, on all that was agreed or said and still stands."""

    def __init__(self, dialogue: Dialogue) -> None:
        self._dialogue = dialogue
        self._theory = dialogue.inquiry.theory

    def justifies(self, option: Literal) -> bool:
        return serves_goal(self._theory, option, self._dialogue.terms.goal)

    def has_case(self, claim: Literal, option: Literal) -> bool:
        """Whether there is any argument for a claim, however it fares."""
        return any(self._reasons(claim, option, Status.OVERRULED))

    def unplayed(self, option: Literal) -> Move | None:
        """A legal argument against a move on which the option's status rests.

        It must be justified to speak for the option, and not overruled to speak against it.
        """
        dialogue = self._dialogue
        if not (nodes := standing(dialogue, option)):
            return None
        least = Status.DEFENSIBLE if nodes[0].supports_option else Status.JUSTIFIED
        known: dict[Literal, list[tuple[Formula, ...]]] = {}
        for node in nodes:
            for claim in dialogue.claims_against(node):
                if claim not in known:
                    known[claim] = list(self._reasons(claim, option, least))
                for because in known[claim] if known[claim] and is_open(dialogue, node) else ():
                    if move := playable(dialogue, node, "argue", about=claim, because=because):
                        return move
        return None

    def _reasons(
        self, claim: Literal, option: Literal, least: Status
    ) -> Iterator[tuple[Formula, ...]]:
        basis = basis_of(claim, option, self._dialogue.terms.goal)
        found = self._theory.arguments(
            basis, option, at_least=least, using_assumption=basis != claim
        )
        for argument in islice(found, ARGUMENTS_PER_CLAIM):
            yield argument.listed(option)
