"""Proposal trees: the status of a move, and whether a reply is relevant (Definitions 3 to 7).

Each node counts its attackers that are in, so every question costs one walk to the root.
"""

from collections.abc import Hashable, Iterator

from moot_protocols.deliberation.moves import Move
from moot_protocols.logic import Argument, Literal
from moot_protocols.trail import Trail

MAX_DEPTH = 1_000


class Node:
    """A proposal or an attacking reply."""

    __slots__ = (
        "_branch_claims", "argument", "attackers", "attackers_in", "content", "countered", "depth",
        "given_up_by", "id", "is_in", "move", "option", "parent", "questioned", "replies", "root",
        "supports_option", "surrendered", "surrenders",
    )  # fmt: skip

    CACHES = frozenset({"_branch_claims"})

    def __init__(
        self, id: int, move: Move, parent: "Node | None" = None, argument: Argument | None = None
    ) -> None:
        self.id = id
        self.move = move
        self.parent = parent
        self.argument = argument
        self.content = content_of(move)
        self.root: Node = parent.root if parent else self
        self.option: Literal = parent.option if parent else move.literal
        self.depth: int = parent.depth + 1 if parent else 0
        self.supports_option = self.depth % 2 == 0
        self.is_in = True
        self.attackers: list[Node] = []
        self.attackers_in = 0
        self.surrenders: list[int] = []
        """The ids of the surrendering replies."""
        self.given_up_by: set[str] = set()
        self.surrendered = False
        self.replies: set[Hashable] = set()
        """What has been replied already, as `reply_key` gives it."""
        self.countered: set[Literal] = set()
        """The claims of the arguments that attack this move."""
        self.questioned: set[Literal] = set()
        """The premises of this move that `why` has asked about."""
        self._branch_claims: frozenset[Literal] | None = None

    @property
    def branch_claims(self) -> frozenset[Literal]:
        """The claims argued on the path from the root to here."""
        if self._branch_claims is None:
            self._branch_claims = frozenset(n.argument.claim for n in self.path() if n.argument)
        return self._branch_claims

    def path(self) -> Iterator["Node"]:
        """This node and its ancestors, up to the root."""
        node: Node | None = self
        while node:
            yield node
            node = node.parent

    def checkpoint(self, trail: Trail) -> None:
        """Save what a reply to this node may change, but for the sets that can be large."""
        trail.keep(self.given_up_by)
        trail.keep_length(self.attackers, self.surrenders)
        statuses = [(node, node.is_in, node.attackers_in, node.surrendered) for node in self.path()]
        trail.on_undo(_set_statuses, statuses)

    def attach(self, attacker: "Node", trail: Trail) -> None:
        self.attackers.append(attacker)
        trail.add(self.replies, attacker.content)
        if isinstance(about := attacker.move.about, str):
            trail.add(self.countered if attacker.argument else self.questioned, about)
        self.attackers_in += 1
        self.update_status()

    def update_status(self) -> None:
        node = self
        while node.is_in != (node.surrendered or not node.attackers_in):
            node.is_in = not node.is_in
            if node.parent is None:
                return
            node.parent.attackers_in += 1 if node.is_in else -1
            node = node.parent

    def first_unmoved(self) -> "Node | None":
        """The nearest node whose status a new attack here would leave alone; None if all flip."""
        change = 1
        for node in self.path():
            if node.is_in == (node.surrendered or not node.attackers_in + change):
                return node
            change = -change
        return None

    def on_winning_part(self) -> bool:
        return all(
            node.is_in != node.parent.is_in and not node.parent.surrendered
            for node in self.path()
            if node.parent
        )

    def attack_is_relevant(self, relevance: str) -> bool:
        if relevance == "none" or (unmoved := self.first_unmoved()) is None:
            return True
        return relevance == "weak" and not unmoved.surrendered and unmoved.on_winning_part()

    def winning_parts(self, just_one: bool = False) -> Iterator["Node"]:
        """The nodes of every winning part below this one, or of the earliest, parents first."""
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            if not node.is_in:
                standing = [attacker for attacker in node.attackers if attacker.is_in]
                stack.extend(standing[:1] if just_one else reversed(standing))
            elif not node.surrendered:
                stack.extend(reversed(node.attackers))


def _set_statuses(statuses: list[tuple[Node, bool, int, bool]]) -> None:
    for node, is_in, attackers_in, surrendered in statuses:
        node.is_in, node.attackers_in, node.surrendered = is_in, attackers_in, surrendered


def content_of(move: Move) -> Hashable:
    """What a move says, whoever says it and in whatever order it lists its reasons."""
    return move.act, move.about, frozenset(move.because)


def reply_key(move: Move, surrendering: bool) -> Hashable:
    """An attack counts once for everyone, a surrender once for each agent."""
    return (move.by, move.act, move.about) if surrendering else content_of(move)
