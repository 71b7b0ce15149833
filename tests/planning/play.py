"""What really happens: the mean of whole dialogues under the referee, over the private facts."""

from itertools import product
from math import prod

import moot
from moot.files.scenario import Scenario
from moot_agents.planning import Planner


class Forced(Planner):
    """Makes the given first move, and then plays as usual."""

    def choose(self, dialogue):
        return super().choose(dialogue) if dialogue.moves else self.first


def worlds(scenario, name):
    """The scenario with each type of one agent, and the chance that its partner gives to it."""
    estimates = scenario.briefs[scenario.terms.other(name)].beliefs.get(2, {})
    brief = scenario.briefs[name]
    for values in product([0.0, 1.0], repeat=len(estimates)):
        truth = dict(zip(estimates, values, strict=True))
        if chance := prod(p if truth[fact] else 1 - p for fact, p in estimates.items()):
            changed = brief.model_copy(update={"beliefs": brief.beliefs | {1: truth}})
            yield chance, Scenario(scenario.terms, {**scenario.briefs, name: changed})


def every_world(scenario):
    """The scenario with each pair of types, and its chance."""
    first, second = scenario.terms.agents
    for chance, partial in worlds(scenario, first):
        for other, whole in worlds(partial, second):
            yield chance * other, whole


def mean_utility(data, **options):
    return sum(
        chance * moot.run(world, **options).to_dict()["utility"]
        for chance, world in every_world(moot.load(data))
    )


def first_moves_in_play(data, only=None):
    """The mean utility when each legal first move is forced, or each of those named; best first."""
    scenario = moot.load(data)
    dialogue = scenario.protocol.open(scenario.terms)
    name, means = dialogue.speaker, {}
    own = scenario.briefs[name].mind(name, scenario.terms).own
    for move in dialogue.legal_moves():
        step = dialogue.step(move)
        if step.needs - dialogue.position.made <= own and (only is None or str(step) in only):
            strategies = {name: Forced.given(first=move)}
            means[str(step)] = sum(
                chance * moot.run(world, strategies=strategies).to_dict()["utility"]
                for chance, world in worlds(scenario, scenario.terms.other(name))
            )
    return dict(sorted(means.items(), key=lambda item: -item[1]))
