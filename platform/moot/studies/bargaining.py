"""Studies of bargaining: which argument should an agent make first?"""

from collections.abc import Callable
from datetime import date, timedelta
from functools import lru_cache
from itertools import pairwise
from random import Random
from statistics import fmean
from typing import Annotated, Any, cast

import numpy as np
from pydantic import Field

from moot.studies.kit import Design, Kit, Run, decided, moves
from moot.studies.outcome_space import MAX_OUTCOMES, OutcomeSpace, TooManyOutcomes
from moot_agents.bargaining import Brief, Haggler
from moot_agents.bargaining.mind import CLASSES, Beliefs
from moot_protocols.bargaining import Dialogue
from moot_protocols.bargaining.domain import MAX_ISSUES, MAX_VALUES
from moot_protocols.bargaining.terms import MAX_PARTIES
from moot_protocols.logic import Formula, Rule, atom_of, negate

Share = Annotated[float, Field(ge=0, le=1)]
Section = dict[str, Any]


def contract(
    random: Random,
    *,
    issues: Annotated[int, Field(ge=1, le=MAX_ISSUES)] = 5,
    values: Annotated[int, Field(ge=2, le=MAX_VALUES)] = 5,
    opposed: Share = 0.5,
    reserve: Share = 0.7,
    force: Share = 0.08,
    gradient: Share = 1.0,
    disputed: Share = 0.3,
) -> dict[str, Any]:
    """A contract between a buyer and a seller, who each have one argument of every class.

    Utilities run from 0 to 1, with random weights. With chance `opposed` an issue is a scale, like
    a price, on which they pull opposite ways; else their tastes are independent. Reservation values
    lie within 0.1 of `reserve`. An argument is worth about `force` to a hearer who takes it in
    full; with `force` 0 there are none. Under `gradient` 1 that worth is in proportion to the
    strength of its class, and under 0 it is the same for all. With chance `disputed` the hearer
    can undercut an appeal.
    """
    domain = _domain(issues, values)
    scales = [issue for issue in domain if random.random() < opposed]
    buyer, seller = (
        {
            "utility": _utility_table(random, domain, dict.fromkeys(scales, falling)),
            "reservation": reserve + random.uniform(-0.1, 0.1),
            **{key: [] for key in ("beliefs", "rewards", "threats")},
            **{key: {} for key in ("when", "appeals", "deeds")},
        }
        for falling in (True, False)
    )
    for name, speaker, hearer in (("buyer", buyer, seller), ("seller", seller, buyer)):
        for strength, kind in enumerate(CLASSES if force else (), 1):
            weight = 1 + gradient * (2 * strength / (len(CLASSES) + 1) - 1)
            worth = force * weight * random.uniform(0.5, 1.5)
            _add_argument(random, speaker, hearer, kind, f"{name}_{kind}", worth, disputed)
    return {
        "protocol": "bargaining",
        "issues": domain,
        "agents": {"buyer": buyer, "seller": seller},
    }


def scorable(
    random: Random,
    *,
    parties: Annotated[int, Field(ge=2, le=MAX_PARTIES)] = 6,
    issues: Annotated[int, Field(ge=1, le=MAX_ISSUES)] = 5,
    values: Annotated[int, Field(ge=2, le=MAX_VALUES)] = 4,
    opposed: Share = 0.5,
    feasible: Share = 0.03,
) -> dict[str, Any]:
    """A game after Susskind, in which each party scores the outcomes and has a private threshold.

    Scores run from 0 to 1. With chance `opposed` an issue is a scale, which each party wants at one
    end or the other. The thresholds differ, and leave the share `feasible` of outcomes to suit all.
    """
    if values**issues > MAX_OUTCOMES:
        raise ValueError(f"values to the power of issues is at most {MAX_OUTCOMES:,}")
    domain = _domain(issues, values)
    scales = [issue for issue in domain if random.random() < opposed]
    tables = [
        _utility_table(random, domain, {issue: random.random() < 0.5 for issue in scales})
        for _ in range(parties)
    ]
    firmness = [random.uniform(-0.15, 0.15) for _ in tables]
    slack = np.full(values**issues, np.inf)
    for table, firm in zip(tables, firmness, strict=True):
        scores = np.zeros(1)
        for row in table.values():
            scores = np.add.outer(scores, list(row.values())).ravel()
        slack = np.minimum(slack, scores - firm)
    level = float(np.sort(slack)[-max(round(feasible * len(slack)), 1)]) - 1e-9
    agents = {
        f"party{number}": {"utility": table, "reservation": level + firm}
        for number, (table, firm) in enumerate(zip(tables, firmness, strict=True), 1)
    }
    return {"protocol": "bargaining", "issues": domain, "agents": agents}


def zone(random: Random, *, narrowest: Share = 0.0, widest: Share = 1.0) -> dict[str, Any]:
    """A price from 0 to 1,000, with two limits drawn evenly and the buyer's the higher.

    They are drawn again until the zone between them is that narrow or wide a share of the range.
    """
    if widest - narrowest < 0.01:
        raise ValueError("widest is at least 0.01 above narrowest")
    least = most = 0
    while not max(narrowest * 1_000, 1) <= most - least <= widest * 1_000:
        least, most = sorted(random.randint(0, 1_000) for _ in range(2))
    agents = {
        "buyer": {"utility": {"price": {0: 0, 1_000: -1_000}}, "reservation": -most},
        "seller": {"utility": {"price": {0: 0, 1_000: 1_000}}, "reservation": least},
    }
    issues = {"price": {"from": 0, "to": 1_000, "step": 1}}
    return {"protocol": "bargaining", "issues": issues, "agents": agents}


def supply(
    random: Random, *, parties: Annotated[int, Field(ge=2, le=3)] = 2, by_unit: bool = False
) -> dict[str, Any]:
    """A buyer and a seller settle a price, a volume and a date; a third party is paid for freight.

    All figures are money. Further units are worth less and less, so any volume may be the best.
    Each side's cost of the date bends at a week of its own. The price is a total, or `by_unit`.
    """
    volumes = sorted(random.sample(range(200, 1_001, 100), random.randint(3, 4)))
    weeks = [str(date(2030, 3, 1) + timedelta(weeks=week)) for week in range(14)]
    value, cost = random.uniform(100, 130), random.uniform(45, 70)
    glut, strain = random.uniform(0, 0.03), random.uniform(0, 0.02)

    def delay(weeks: list[str]) -> dict[str, int]:
        most = random.uniform(2_000, 10_000)
        bend = {random.choice(weeks[2:-2]): -round(most * random.uniform(0, 0.25))}
        return {weeks[0]: 0, **bend, weeks[-1]: -round(most)}

    def section(by_volume: Callable[[int], float], **utility: dict[Any, int]) -> Section:
        volume = {units: round(by_volume(units)) for units in volumes}
        return {"utility": {"volume": volume, **utility}, "reservation": random.randint(0, 3_000)}

    buyer = section(lambda units: units * (value - glut * units), delivery=delay(weeks))
    seller = section(lambda units: -units * (cost + strain * units), delivery=delay(weeks[::-1]))
    agents, issues = {"buyer": buyer, "seller": seller}, dict[str, Any]()
    if by_unit:
        issues["unit_price"] = {"from": 40, "to": 140, "step": 0.25}
        buyer["worth"], seller["worth"] = "-volume * unit_price", "volume * unit_price"
    else:
        issues["total"] = {"from": 5_000, "to": 130_000, "step": 100}
        buyer["worth"], seller["worth"] = "-total", "total"
    issues |= {"volume": volumes, "delivery": {"from": weeks[0], "to": weeks[-1], "step": 7}}
    if parties == 3:
        rate, most = random.uniform(1.5, 3.5), random.randrange(10_000, 20_001, 1_000)
        issues["freight"] = {"from": 0, "to": most, "step": 100}
        buyer["worth"] += " - freight"
        agents["carrier"] = section(lambda units: -400 - rate * units)
        agents["carrier"] |= {"worth": "freight", "reservation": random.randint(0, 500)}
    return {"protocol": "bargaining", "issues": issues, "agents": agents}


def _domain(issues: int, values: int) -> dict[str, list[str]]:
    return {f"issue{i + 1}": [f"v{v + 1}" for v in range(values)] for i in range(issues)}


def _utility_table(
    random: Random, domain: dict[str, list[str]], falls: dict[str, bool]
) -> dict[str, dict[str, float]]:
    """`falls` says, for each issue that is a scale, whether its first value is the best."""
    weights = [random.uniform(0.1, 1) for _ in domain]
    table = {}
    for (issue, values), weight in zip(domain.items(), weights, strict=True):
        levels = [0, 1, *(random.random() for _ in values[2:])]
        random.shuffle(levels)
        if issue in falls:
            levels.sort(reverse=falls[issue])
        share = weight / sum(weights)
        table[issue] = {value: level * share for value, level in zip(values, levels, strict=True)}
    return table


def _add_argument(
    random: Random,
    speaker: Section,
    hearer: Section,
    kind: str,
    subject: str,
    worth: float,
    disputed: float,
) -> None:
    """Give the speaker an argument, and the hearer a reason to care."""
    if kind in ("reward", "threaten"):
        speaker["rewards" if kind == "reward" else "threats"].append(subject)
        hearer["deeds"][subject] = worth if kind == "reward" else -worth
        speaker["deeds"][subject] = -worth / 4
        return
    chain = [*(f"{subject}_fact{step}" for step in range(random.randint(1, 2))), subject]
    case: list[Formula] = [chain[0], *(Rule([a], b) for a, b in pairwise(chain))]
    speaker["beliefs"] += case
    speaker["appeals"][subject] = kind
    issue, row = random.choice(list(speaker["utility"].items()))
    hearer["when"][subject] = {"utility": {issue: {max(row, key=row.get): worth}}}
    if random.random() < disputed:
        doubt = f"{subject}_doubt"
        hearer["beliefs"] += [doubt, Rule([doubt], negate(atom_of(random.choice(case[1:]))))]


def offers(run: Run) -> int:
    """How many offers were made."""
    return len(cast(Dialogue, run.verdict.dialogue).offers)


def utility(run: Run) -> float:
    """What the result is worth to an agent, on its final beliefs and with every deed done."""
    dialogue = cast(Dialogue, run.verdict.dialogue)
    return fmean(_minds(run)[name].result(dialogue) for name in run.focus)


def trust(run: Run) -> float:
    """How far an agent is trusted by the others at the end."""
    minds = _minds(run)
    return fmean(minds[by].trust[name] for name in run.focus for by in minds if by != name)


def pareto_distance(run: Run) -> float | None:
    """How far the proposal agreed lies from the Pareto front, in utility on final beliefs."""
    space = _space(run)
    return space.pareto_distance() if space else None


def nash_distance(run: Run) -> float | None:
    """How far the proposal agreed lies from the Nash point, in utility on final beliefs."""
    space, reservations = _space(run), [mind.reservation for mind in _minds(run).values()]
    return space.nash_distance(reservations) if space else None


@lru_cache(maxsize=1)
def _space(run: Run) -> OutcomeSpace | None:
    dialogue = cast(Dialogue, run.verdict.dialogue)
    if dialogue.deal is None:
        return None
    utilities = [mind.utility for mind in _minds(run).values()]
    try:
        return OutcomeSpace(dialogue.terms.issues, utilities, dialogue.deal.proposal)
    except TooManyOutcomes:
        return None


@lru_cache(maxsize=1)
def _minds(run: Run) -> dict[str, Beliefs]:
    return {
        name: strategy.mind if isinstance(strategy, Haggler) else _stand_in(run, name)
        for name, strategy in run.minds.items()
    }


def _stand_in(run: Run, name: str) -> Beliefs:
    """For a strategy that has no `Beliefs`, those of a built-in agent that heard the moves."""
    scenario = run.scenario
    listener = Haggler(name, scenario.terms, cast(Brief, scenario.briefs[name]))
    dialogue = cast(Dialogue, scenario.protocol.open(scenario.terms))
    for move in run.verdict.moves:
        dialogue.play(move)
        listener.hear(move, dialogue)
    return listener.mind


KIT = Kit(
    generators={g.__name__: g for g in (contract, scorable, zone, supply)},
    measures={
        m.__name__: m
        for m in (decided, moves, offers, utility, trust, pareto_distance, nash_distance)
    },
    studies={
        "ramping": Design(
            "Which argument should come first?",
            strategies=["ramping", "strongest-first", "trust", "least-attackable", "offers-only"],
            vary={"initial_trust": [0.3, 0.9]},
            edits={"initial_trust": "agents.*.trust"},
            measures=["decided", "moves", "utility", "trust"],
            count=200,
        )
    },
)
