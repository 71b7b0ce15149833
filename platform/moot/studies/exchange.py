"""Scenarios and measures for exchanges, and section 6 of Pilotti, Casali and Chesñevar."""

from collections.abc import Iterable
from math import prod
from random import Random
from typing import Literal, cast

from moot.files.scenario import Scenario
from moot.studies.kit import Design, Kit, Run, decided
from moot_agents.exchange import Brief
from moot_agents.exchange.beliefs import by_goal
from moot_agents.exchange.search import pairings, way_of
from moot_protocols.exchange import Dialogue, Goal, Plan, Resource, Terms

_AGENTS = ("ann", "ben")
_MAX_CHOICES = 100_000


def pilotti(
    random: Random,
    *,
    plans: int = 2,
    fewest_objects: int = 2,
    most_objects: int = 5,
    believed: float = 0.5,
    guess: Literal["own", "right", "none"] = "own",
) -> Scenario:
    """The paper's kind: plans that share no objects, each split between the agents.

    Each agent believes that the other has each resource with the chance `believed`, and takes
    the other's goal to be its own (as the paper has it), the right one, or nothing.
    """
    if plans < 1 or not 1 <= fewest_objects <= most_objects or not 0 <= believed <= 1:
        raise ValueError("need plans >= 1, 1 <= fewest_objects <= most_objects, 0 <= believed <= 1")
    goals = ("g1", "g2")
    has: tuple[list[Resource], list[Resource]] = ([], [])
    named = 0
    for seeker, goal in enumerate(goals):
        for _ in range(plans):
            size = random.randint(fewest_objects, most_objects)
            objects = [f"o{named + n}" for n in range(1, size + 1)]
            named += size
            parts = [*objects, Plan(objects, goal, strict=True)]
            sought = random.randrange(1, 2 ** len(parts))  # a bit for each part; never none
            for index, part in enumerate(parts):
                has[seeker ^ (sought >> index & 1)].append(part)
    everything = has[0] + has[1]
    terms = _terms(random, everything, goals)

    def brief(seat: int) -> Brief:
        guesses = {"own": (goals[seat],), "right": (goals[1 - seat],), "none": ()}
        return _brief(random, (goals[seat],), has[seat], everything, believed, guesses[guess])

    return Scenario(terms, dict(zip(_AGENTS, map(brief, (0, 1)), strict=True)))


def contested(
    random: Random, *, objects: int = 12, goals: int = 2, plans: int = 3, believed: float = 0.3
) -> Scenario:
    """Several goals each, whose plans compete for the objects; there may be no deal."""
    if objects < 3 or not 1 <= goals <= 100 or plans < 1 or not 0 <= believed <= 1:
        raise ValueError("need objects >= 3, 1 <= goals <= 100, plans >= 1, 0 <= believed <= 1")
    things = [f"o{n}" for n in range(1, objects + 1)]
    aims = [f"g{n}" for n in range(1, 2 * goals + 1)]
    known = (Plan(random.sample(things, 3), aim, strict=True) for aim in aims * plans)
    everything = [*things, *dict.fromkeys(known)]
    holders = random.choices(_AGENTS, k=len(everything))
    briefs = {}
    for seat, name in enumerate(_AGENTS):
        has = [part for part, holder in zip(everything, holders, strict=True) if holder == name]
        briefs[name] = _brief(random, aims[seat::2], has, everything, believed, ())
    return Scenario(_terms(random, everything, aims), briefs)


def _terms(random: Random, everything: Iterable[Resource], goals: Iterable[Goal]) -> Terms:
    """Costs as in the paper's example: 10 for a goal, 8 for a plan, and 2 or 4 for an object."""
    costs = {r: 8.0 if isinstance(r, Plan) else random.choice((2.0, 4.0)) for r in everything}
    return Terms(protocol="exchange", agents=_AGENTS, costs=costs | dict.fromkeys(goals, 10.0))


def _brief(
    random: Random,
    goals: Iterable[Goal],
    has: Iterable[Resource],
    everything: Iterable[Resource],
    believed: float,
    guesses: Iterable[Goal],
) -> Brief:
    return Brief(
        goals=tuple(goals),
        has=tuple(has),
        thinks_other_has=tuple(part for part in everything if random.random() < believed),
        thinks_other_wants=tuple(guesses),
    )


def utterances(run: Run) -> int:
    """The length of the dialogue, with the final accept or withdraw."""
    return len(run.verdict.moves)


def disclosed(run: Run) -> float | None:
    """The share of their resources that the agents named as their own."""
    held = sum(len(_brief_of(run, name).has) for name in run.focus)
    shown = sum(len(_dialogue(run).said[name].has) for name in run.focus)
    return shown / held if held else None


def cost(run: Run) -> float | None:
    """The cost of all that changes hands in the deal."""
    deal = _dialogue(run).deal
    return _dialogue(run).terms.cost(deal.give + deal.get) if deal else None


def excess_cost(run: Run) -> float | None:
    """How much more the deal costs than the cheapest that would serve both agents."""
    terms, paid = _dialogue(run).terms, cost(run)
    one, other = (_brief_of(run, name) for name in terms.agents)
    plans = by_goal(one.has + other.has)
    ways = [[[*map(way_of, plans.get(g, ()))] for g in brief.goals] for brief in (one, other)]
    if paid is None or prod(len(choice) for side in ways for choice in side) > _MAX_CHOICES:
        return None
    first, second = set(one.has), set(other.has)
    held = first | second
    mine, theirs = ([[*filter(held.issuperset, choice)] for choice in side] for side in ways)
    deals = pairings(mine, theirs, first & second)
    return paid - min((terms.cost([*(a - first), *(b - second)]) for a, b in deals), default=paid)


def wrong_beliefs(run: Run) -> float | None:
    """The opener's missing and wrong beliefs about resources, at the end over at the start."""
    start, end, true = _beliefs(run)
    return len(end ^ true) / len(start ^ true) if start ^ true else None


def right_beliefs(run: Run) -> float | None:
    """The opener's right beliefs about resources, at the end over at the start."""
    start, end, true = _beliefs(run)
    return len(end & true) / len(start & true) if start & true else None


def _beliefs(run: Run) -> tuple[set[Resource], set[Resource], set[Resource]]:
    """What one agent took the other to have at the start and at the end, and the truth.

    The agent is the opener, as in the paper, or the one under study against an opponent. The end
    is what section 5.4 makes of the other's words, so any strategy can be measured.
    """
    dialogue, name = _dialogue(run), run.focus[0]
    other = dialogue.terms.other(name)
    start, said = set(_brief_of(run, name).thinks_other_has), dialogue.said[other]
    return start, start.difference(said.lacks).union(said.has), set(_brief_of(run, other).has)


def _brief_of(run: Run, name: str) -> Brief:
    return cast(Brief, run.scenario.briefs[name])


def _dialogue(run: Run) -> Dialogue:
    return cast(Dialogue, run.verdict.dialogue)


_PUBLISHED = {
    "nj": (0.93, 18.67, 0.5705, 1.7889),
    "pj": (0.96, 15.93, 0.6065, 1.7648),
    "pc1": (1.0, 13.75, 0.5486, 1.8585),
    "pc2": (1.0, 13.40, 0.5955, 1.7305),
    "fc": (1.0, 8.57, 0.5956, 1.8571),
}
_MEASURES = {
    measure.__name__: measure
    for measure in (decided, utterances, wrong_beliefs, right_beliefs, disclosed, cost, excess_cost)
}
_NOTE = """\
Published figures: Pilotti, Casali and Chesñevar, section 6. The paper gives no scenario sizes.
Its order of lengths holds here, but its main effect does not. At 500 scenarios reasons (nj to pj)
save 61% of the utterances and critiques (pj to fc) 30%; in the paper they save 15% and 46%.
The order rests on our reading of the paper's example: under two others, critiques save 3% or less.
Here fc ends with fewer right beliefs than pj, and in the paper with more.
The belief ratios follow from believed=0.5, which is our choice, so near digits confirm nothing."""

KIT = Kit(
    generators={"pilotti": pilotti, "contested": contested},
    measures=_MEASURES,
    studies={
        "pilotti": Design(
            "What do reasons and critiques do for a negotiation?",
            strategies=("nj", "pj", "cj", "pc1", "pc2", "fc", "default"),
            published={
                strategy: dict(zip(_MEASURES, figures, strict=False))
                for strategy, figures in _PUBLISHED.items()
            },
            note=_NOTE,
        )
    },
)
