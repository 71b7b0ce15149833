"""What each agent has made known, and what it is committed to."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import Literal as OneOf
from typing import TypeVar, get_args

from moot_protocols.bargaining.moves import Preference
from moot_protocols.logic import Literal
from moot_protocols.trail import Trail

Kind = OneOf["offer", "claim", "preference", "reward", "threat", "promise", "deal"]
Fate = OneOf["on the table", "accepted", "rejected", "countered", "lapsed", "replaced"]
H = TypeVar("H", bound=Hashable)


@dataclass(slots=True)
class Offer:
    """A proposal that was put on the table, and what became of it."""

    move: int
    by: str
    proposal: dict[str, str]
    """The values that it fixes, in the order of the issues."""
    rewards: list[Literal] = field(default_factory=list)
    fate: Fate = "on the table"
    answers: dict[str, bool] = field(default_factory=dict)
    """For each party that has answered it, whether that party accepted."""

    @property
    def rejecters(self) -> list[str]:
        return [party for party, accepted in self.answers.items() if not accepted]


@dataclass(slots=True)
class InformationStore:
    """What one agent has made known."""

    offers: list[Offer] = field(default_factory=list)
    preferences: dict[Preference, Literal | None] = field(default_factory=dict)
    """The preferences that the agent still holds, each with the ground that it gave."""
    supports: dict[Literal, tuple[Literal, ...]] = field(default_factory=dict)
    """For each claim that it has supported, the claims and rules that this rests on."""
    said: set[Hashable] = field(default_factory=set)
    """The agent's utterances of the acts that may not be repeated."""

    def ranks_above(self, preference: Preference) -> bool:
        """Whether a preference follows from those stated."""
        return preference[1] in _reached(preference[0], self.preferences)

    def resting_on(self, claim: Literal, premises: Iterable[Literal]) -> Literal | None:
        """The first of the premises whose own support goes back to the claim."""
        uses = ((used, by) for by, support in self.supports.items() for used in support)
        return next(filter(_reached(claim, uses).__contains__, premises), None)


def _reached(start: H, edges: Iterable[tuple[H, H]]) -> set[H]:
    following: dict[H, list[H]] = {}
    for source, target in edges:
        following.setdefault(source, []).append(target)
    queue = [start]
    for item in queue:
        queue += following.pop(item, ())
    return set(queue)


@dataclass(slots=True)
class Commitment:
    """Something that a party is, or was, bound to."""

    by: str
    kind: Kind
    what: str
    """A claim, a deed, or a proposal or preference in words."""
    made: int
    lifted: int | None = None


class CommitmentStores:
    """Every party's commitments, with the move that made each and the move that lifted it."""

    def __init__(self, agents: Iterable[str], trail: Trail) -> None:
        self._trail = trail
        self.ledger: list[Commitment] = []
        self.changes: dict[int, list[Commitment]] = {}
        """For each move, what it made or lifted."""
        self._standing: dict[tuple[str, Kind], dict[str, Commitment]] = {
            (agent, kind): {} for agent in agents for kind in get_args(Kind)
        }

    def checkpoint(self) -> None:
        # A move adds only to its own list of changes, which goes when its key does.
        self._trail.keep_length(self.ledger, self.changes)

    def of(self, by: str, kind: Kind) -> dict[str, Commitment]:
        """An agent's standing commitments of one kind, oldest first."""
        return self._standing[by, kind]

    def make(self, move_id: int, by: str, kind: Kind, what: str) -> None:
        if what not in (standing := self._standing[by, kind]):
            commitment = Commitment(by, kind, what, move_id)
            self._trail.put(standing, what, commitment)
            self.ledger.append(commitment)
            self.changes.setdefault(move_id, []).append(commitment)

    def lift(self, move_id: int, by: str, kind: Kind, only: Iterable[str] | None = None) -> None:
        """Lift some commitments of a kind, or all."""
        if standing := self._standing[by, kind]:
            lifted = dict.fromkeys(
                standing if only is None else filter(standing.__contains__, only)
            )
            for what in lifted:
                self._trail.assign(standing[what], "lifted", move_id)
                self.changes.setdefault(move_id, []).append(standing[what])
            self._trail.delete(standing, lifted)
