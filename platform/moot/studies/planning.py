"""Studies of planning: which act is best where, and what talk is worth."""

from random import Random
from typing import Any

from moot.files.scenario import Scenario
from moot.studies.kit import Design, Kit, Run
from moot.verdict import Verdict
from moot_agents.planning import Brief
from moot_agents.planning.worlds import Worlds
from moot_protocols.planning import Dialogue, Terms
from moot_protocols.planning.facts import NOTHING

AGENTS = ("cook", "partner")


def kitchen(
    random: Random,
    *,
    facts: int = 4,
    levels: int = 5,
    lookahead: int = 2,
    courses: int = 3,
    error: float = 0.1,
) -> dict[str, Any]:
    """A cook picks a main course and its partner a dessert; each knows half of what matters."""
    if facts < 2 or courses < 2 or levels < 3:
        raise ValueError("a kitchen has at least 2 facts, 2 courses and 3 levels")
    if not 0 <= error <= 0.3:
        raise ValueError("the error of an estimate lies between 0 and 0.3")
    holders = {f"stock{n}": AGENTS[n % 2] for n in range(facts)}
    held = [[fact for fact in holders if holders[fact] == agent] for agent in AGENTS]
    rules: dict[str, Any] = {}
    for n in range(courses):
        own, partners = (held[seat][n % len(held[seat])] for seat in (0, 1))
        rules[f"main{n}"] = {
            "by": "cook",
            "reward": {"always": random.randint(60, 100), own: random.randint(20, 100)},
        }
        rules[f"dessert{n}"] = {
            "by": "partner",
            "precondition": partners,
            "reward": {"always": random.randint(40, 120)}
            | {fact: random.randint(-30, 60) for fact in held[0][courses:] + held[1][courses:]},
        }
    menus = [[f"main{n}", *dessert] for n in range(courses) for dessert in ([f"dessert{n}"], [])]
    # Each estimate at each level is within `error` of the chance with which the fact was drawn.
    chance = {fact: random.uniform(0.3, 0.7) for fact in holders}
    agents = {}
    for seat, agent in enumerate(AGENTS):
        beliefs: dict[int, dict[str, float]] = {
            1: {f: random.random() < chance[f] for f in held[seat]}
        }
        for number in range(2, levels + 1):
            about = held[seat if number % 2 else 1 - seat]
            beliefs[number] = {
                f: round(chance[f] + random.uniform(-error, error), 2) for f in about
            }
        agents[agent] = {"beliefs": beliefs}
    return {
        "protocol": "planning",
        "plan": "dinner",
        "facts": holders,
        "rules": {"dinner": {"decomposition": menus}, **rules},
        "settings": {"lookahead": lookahead},
        "agents": agents,
    }


def dishes(random: Random, *, count: int = 7, lookahead: int = 4) -> dict[str, Any]:
    """The cook picks one dish, and only its partner knows which of them the guests like."""
    if count < 2:
        raise ValueError("there are at least 2 dishes to choose from")
    chance = {f"likes{n}": round(random.uniform(0.3, 0.7), 2) for n in range(count)}
    rules = {
        f"dish{n}": {
            "by": "cook",
            "reward": {"always": random.randint(20, 60), fact: random.randint(60, 140)},
        }
        for n, fact in enumerate(chance)
    }
    truth = {fact: random.random() < p for fact, p in chance.items()}
    return {
        "protocol": "planning",
        "plan": "dinner",
        "facts": dict.fromkeys(chance, "partner"),
        "rules": {"dinner": {"decomposition": [[dish] for dish in rules]}, **rules},
        "settings": {"lookahead": lookahead},
        "agents": {"cook": {"beliefs": {2: chance}}, "partner": {"beliefs": {1: truth, 3: chance}}},
    }


def learn(scenario: Scenario, verdict: Verdict, rate: float = 0.1) -> Scenario:
    """The scenario for the next dialogue, once each agent has learnt from this one."""
    assert isinstance(verdict.dialogue, Dialogue), "only a planning dialogue is learnt from"
    dialogue = verdict.dialogue
    briefs = {name: _brief(scenario, name).learn(name, dialogue, rate) for name in scenario.briefs}
    return Scenario(scenario.terms, briefs)


def _brief(scenario: Scenario, name: str) -> Brief:
    brief = scenario.briefs[name]
    assert isinstance(brief, Brief)
    return brief


def _act(run: Run, index: int) -> str | None:
    moves = run.verdict.moves[index:]
    return str(moves[0]).removeprefix(f"{moves[0].by}: ") if moves else None


def best_act(run: Run) -> str | None:
    """The first move, which its speaker found the best."""
    return _act(run, 0)


def best_reply(run: Run) -> str | None:
    """The second move."""
    return _act(run, 1)


def expected(run: Run) -> float:
    """The expected utility of the first move, by its speaker's beliefs."""
    dialogue = run.verdict.dialogue
    assert isinstance(dialogue, Dialogue)
    name, (position, step) = dialogue.moves[0].by, dialogue.history[0]
    return _brief(run.scenario, name).mind(name, dialogue.terms).expects(position, step)


def utility(run: Run) -> float:
    """The reward, less the cost of the talk and the plan."""
    return float(run.verdict.dialogue.summary()["utility"])


def talk_cost(run: Run) -> float:
    """What the negotiation acts cost."""
    return float(run.verdict.dialogue.summary()["talk_cost"])


def shortfall(run: Run) -> float:
    """How much more two agents who knew everything would have got, without a word."""
    terms = run.scenario.terms
    assert isinstance(terms, Terms)
    first, second = (_brief(run.scenario, name).mind(name, terms).own for name in terms.agents)
    worlds, start = Worlds(terms.game.facts), terms.game.start
    ideal = worlds.ceiling(start.plan, start.made)[worlds.where(first | second, NOTHING)]
    return float(ideal.item()) - utility(run)


KIT = Kit(
    generators={"kitchen": kitchen, "dishes": dishes},
    measures={
        m.__name__: m for m in (best_act, best_reply, expected, utility, talk_cost, shortfall)
    },
    studies={
        "planning": Design(
            "Is talk worth its price?",
            strategies=["taciturn", "default"],
            measures=["utility", "talk_cost", "shortfall"],
        )
    },
    rotate=False,
)
