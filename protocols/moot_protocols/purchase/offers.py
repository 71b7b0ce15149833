"""What each buyer has heard is for sale."""

from collections.abc import Iterable, Iterator, Mapping

from moot_protocols.purchase.goods import Option
from moot_protocols.purchase.moves import Move
from moot_protocols.trail import Trail

Heard = dict[tuple[str, Option], None]


class Offers(Mapping[str, Heard]):
    """For each buyer, the sellers and options that it has heard are for sale, in order.

    One offer may go to every buyer, and every agent has a copy of the dialogue. So a buyer's
    entry is worked out only when it is read.
    """

    def __init__(self, buyers: Iterable[str]) -> None:
        self.moves: list[Move] = []
        self._heard: dict[str, Heard] = {buyer: {} for buyer in buyers}
        self._read = dict.fromkeys(self._heard, 0)
        """How many of the moves each buyer's entry covers."""

    def add(self, move: Move, trail: Trail) -> None:
        trail.on_undo(self._keep_first, len(self.moves))
        self.moves.append(move)

    def _keep_first(self, count: int) -> None:
        for buyer, read in self._read.items():
            if read > count:
                self._heard[buyer], self._read[buyer] = {}, 0
        del self.moves[count:]

    def __getitem__(self, buyer: str) -> Heard:
        heard = self._heard[buyer]
        for move in self.moves[self._read[buyer] :]:
            if move.buyer in (None, buyer) and move.reaches(buyer):
                heard |= {(move.seller or move.by, option): None for option in move.options}
        self._read[buyer] = len(self.moves)
        return heard

    def __contains__(self, agent: object) -> bool:
        return agent in self._heard

    def __iter__(self) -> Iterator[str]:
        return iter(self._heard)

    def __len__(self) -> int:
        return len(self._heard)
