"""What is said about a list of options that is too long to propose. None of it binds."""

from collections.abc import Iterable

from moot_protocols.deliberation.moves import Move
from moot_protocols.logic import Literal, atom_of
from moot_protocols.trail import Trail


class Poll:
    """The candidates, where each agent would place them, and what each has asked about them all."""

    def __init__(self, agents: Iterable[str], trail: Trail) -> None:
        self._trail = trail
        self.candidates: dict[Literal, None] = {}
        self.places: dict[str, dict[Literal, float]] = {agent: {} for agent in agents}
        """Higher is better. What an agent has not placed is at 0."""
        self.objections: dict[str, dict[Literal, bool]] = {agent: {} for agent in self.places}
        """Whether each agent would object to a candidate, if it were proposed."""
        self.surveys: dict[tuple[str, Literal], None] = {}
        """Each question about all the candidates, with who put it."""

    def checkpoint(self) -> None:
        self._trail.keep_length(self.candidates, self.surveys)

    def survey(self, move: Move) -> None:
        self.surveys.update({(move.by, atom_of(literal)): None for literal in move.literals})

    def record(self, move: Move) -> None:
        unwanted, put = set(move.unwanted), self._trail.put
        places, objections = self.places[move.by], self.objections[move.by]
        for option, place in move.scores:
            self.candidates[option] = None
            put(places, option, place)
            if option in unwanted or option in objections:
                put(objections, option, option in unwanted)

    def stands(self, by: str, option: Literal, place: float, is_unwanted: bool) -> bool:
        """Whether an agent has said just this already."""
        said = self.places[by].get(option), self.objections[by].get(option, False)
        return said == (place, is_unwanted)
