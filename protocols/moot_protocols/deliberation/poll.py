"""How each agent would order options that have not been proposed. None of it binds."""

from collections.abc import Iterable
from hashlib import sha256
from math import inf

from moot_protocols.deliberation.moves import Move
from moot_protocols.logic import Literal, atom_of
from moot_protocols.trail import Trail

_AS_LETTERS = str.maketrans("0123456789abcdef", "abcdefghijklmnop")


def digest(option: Literal) -> str:
    """Stands for an option without showing it to those who do not know it. Case and spacing make
    no difference, as they make none to a table's keys."""
    folded = "".join(option.strip('"').casefold().split())
    return sha256(folded.encode()).hexdigest()[:12].translate(_AS_LETTERS)


class Poll:
    """Who has asked what the others would prefer, and where each would place the options."""

    def __init__(self, agents: Iterable[str], trail: Trail) -> None:
        self._trail = trail
        self.places: dict[str, dict[Literal, float]] = {agent: {} for agent in agents}
        """Higher is better."""
        self.rest: dict[str, float] = {}
        """For each agent that has polled, the highest place that an unnamed option may have."""
        self.objections: dict[str, dict[Literal, bool]] = {agent: {} for agent in self.places}
        """Whether each agent would object to an option, if it were proposed."""
        self.surveys: dict[tuple[str, Literal], None] = {}
        """Each question about all the options, with who put it."""
        self.callers: dict[str, int] = {}
        """Each agent that has made a survey, with the id of its latest."""
        self.suggested: dict[str, None] = {}
        """The digests of the options that have been suggested."""

    def checkpoint(self) -> None:
        self._trail.keep_length(self.surveys, self.suggested)

    def survey(self, move: Move, id: int) -> None:
        self.surveys.update({(move.by, atom_of(literal)): None for literal in move.literals})
        self._trail.put(self.callers, move.by, id)

    def record(self, move: Move) -> None:
        unwanted, put = set(move.unwanted), self._trail.put
        places, objections = self.places[move.by], self.objections[move.by]
        put(self.rest, move.by, rest_in(move))
        for option, place in move.scores:
            put(places, option, place)
            if option in unwanted or option in objections:
                put(objections, option, option in unwanted)

    def objectors(self, option: Literal) -> list[str]:
        return [agent for agent, unwanted in self.objections.items() if unwanted.get(option)]

    def stands(self, by: str, option: Literal, place: float, is_unwanted: bool) -> bool:
        """Whether an agent has said just this already."""
        said = self.places[by].get(option), self.objections[by].get(option, False)
        return said == (place, is_unwanted)


def rest_in(poll: Move) -> float:
    """A poll that gives no bound leaves it open how high an unnamed option may be."""
    return inf if poll.rest is None else poll.rest
