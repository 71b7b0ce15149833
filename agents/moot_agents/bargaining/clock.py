"""How far a negotiation has gone for one agent, and how much of it is left."""

from math import log

from moot_protocols.bargaining import Dialogue

_KEPT_GAIN = 0.85
"""An agent with a discount means to settle while this share of its gain is left."""
_OFFERS_AMONG_MANY = 48
"""Three or more parties mean to settle within this many offers, since all must answer each."""


def timetable(agent: str, dialogue: Dialogue, discount: float = 1) -> tuple[float, float]:
    """The rounds that have gone, and those that an agent means to spend on conceding."""
    parties, left = len(dialogue.terms.agents), offers_left(agent, dialogue)
    made = len(dialogue.information[agent].offers)
    # Whoever offers later in a round has seen more concessions, and goes that much further.
    gone = made + min(max(len(dialogue.offers) / parties - made, 0), 1 - 1 / parties)
    spent: float = max(made + left - (kept(dialogue) if parties == 2 else 1), 0.5)
    if parties > 2:
        gone, spent = len(dialogue.offers) / parties, min(spent, _OFFERS_AMONG_MANY / parties)
    if discount < 1:
        spent = min(spent, max(log(_KEPT_GAIN) / log(discount), 1))
    return gone, spent


def kept(dialogue: Dialogue) -> int:
    """How many offers one of two parties keeps until the other has made its last."""
    return min(2, max(dialogue.terms.settings.rounds - 2, 1))


def progress(agent: str, dialogue: Dialogue) -> float:
    """From 0 at the start to 1 at the end of a patient agent's timetable, and slowly on."""
    gone, spent = timetable(agent, dialogue)
    return min(gone / spent, 1 + (1 - spent / max(gone, spent)) / 10)


def offers_left(agent: str, dialogue: Dialogue, after: int = 0) -> int:
    """How many offers an agent can make, starting `after` so many moves. The move limit counts."""
    terms = dialogue.terms
    parties, moves = len(terms.agents), terms.settings.max_moves - len(dialogue.moves) - after
    # An offer is of use if every party can answer it and one can close. Of two, a counter answers.
    fitting = (
        (moves - 1) // 2 if parties == 2 else (moves + parties * (parties - 1) - 1) // parties**2
    )
    return max(min(dialogue.rounds_left(agent), fitting), 0)
