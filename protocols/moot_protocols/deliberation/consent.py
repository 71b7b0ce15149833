"""Who objects to an option, and who has had the chance to."""

from collections import defaultdict
from collections.abc import Collection

from moot_protocols.deliberation.moves import Move
from moot_protocols.deliberation.terms import Terms
from moot_protocols.logic import Literal
from moot_protocols.trail import Trail


class Consent:
    """Objections and turns. Silence is consent only in a turn that is not forfeited."""

    def __init__(self, terms: Terms, trail: Trail) -> None:
        self._terms, self._trail = terms, trail
        self.objections: dict[Literal, dict[str, int]] = defaultdict(dict)
        """For each option, who objects to it and in which move."""
        self.last_turn = dict.fromkeys(terms.agents, 0)
        """The id of the skip that ended each agent's latest turn, of whatever kind."""
        self._used = dict.fromkeys(terms.agents, 0)
        self._last_real_turn = dict.fromkeys(terms.agents, 0)
        self._last_silent_turn = dict.fromkeys(terms.agents, 0)

    def checkpoint(self) -> None:
        self._trail.keep(self.last_turn, self._used, self._last_real_turn, self._last_silent_turn)
        self._trail.keep_length(self.objections)

    def moves_left(self, agent: str) -> int:
        """What remains of an agent's share of the move limit."""
        return self._terms.share - self._used[agent]

    def count(self, move: Move, id: int, is_first_in_turn: bool) -> None:
        by = move.by
        if move.forfeit and self.moves_left(by) > 0:
            # An agent that spoke and then failed may have had more to say.
            self._last_real_turn[by] = self._last_silent_turn[by]
        elif move.waiting:
            self._last_real_turn[by] = self._last_silent_turn[by] = 0
        elif move.act == "skip" and not move.forfeit:
            self._last_real_turn[by] = id
            if is_first_in_turn:
                self._last_silent_turn[by] = id
        self._used[by] += 1
        if move.act == "skip":
            self.last_turn[by] = id

    def add_objection(self, by: str, option: Literal, id: int) -> None:
        self._trail.put(self.objections[option], by, id)

    def remove_objection(self, by: str, option: Literal) -> None:
        self._trail.delete(self.objections[option], [by])

    def vetoes(self, option: Literal) -> list[str]:
        return list(filter(self._terms.has_veto, self.objections.get(option, ())))

    def rules_out(self, option: Literal) -> bool:
        return option in self.objections and self.suffice(self.objections[option])

    def suffice(self, objectors: Collection[str]) -> bool:
        """Whether objections by these agents rule an option out."""
        terms = self._terms
        return 2 * len(objectors) > len(terms.agents) or any(map(terms.has_veto, objectors))

    def missing(self, since: int) -> list[str]:
        """The agents that have ended no turn, other than by forfeit, after that move."""
        return [agent for agent, id in self._last_real_turn.items() if id < since]

    def has_quorum(self, missing: list[str]) -> bool:
        terms = self._terms
        return len(terms.agents) - len(missing) >= terms.quorum and terms.vetoers.isdisjoint(
            missing
        )
