"""A plain evaluator of the game tree: one world at a time, every act, and nothing remembered.

It shares only the public rules with the planner. `levels` is a list of dictionaries from variable
to probability, level 2 first; `own` and `world` are sets of claims.
"""

from itertools import product
from math import prod

TIE = 1e-7


def types(variables):
    return [frozenset(claims) for claims in product(*((~v, v) for v in variables))]


def chance(claims, level):
    return prod(level[c] if c >= 0 else 1 - level[~c] for c in claims)


def deeper(levels):
    return [*levels[1:], levels[-2]]


def holds(claims, world, position):
    return all(c in position.made or (c in world and ~c not in position.made) for c in claims)


def assume(claims, levels):
    certain = {max(c, ~c): float(c >= 0) for c in claims}
    return [{v: certain.get(v, p) for v, p in level.items()} for level in levels]


def nearest(level, would):
    """The nearest level under which every possible type is one of `would`, or None."""
    best, least = None, float("inf")
    for values in product(*((p, 1.0, 0.0) for p in level.values())):
        candidate = dict(zip(level, values, strict=True))
        distance = sum((candidate[v] - level[v]) ** 2 for v in level)
        possible = [claims for claims in types(level) if chance(claims, candidate)]
        if distance < least - TIE and all(claims in would for claims in possible):
            best, least = candidate, distance
    return best


class Exhaustive:
    def __init__(self, game):
        self.game = game

    def utilities(self, position, own, levels):
        """The expected utility of each step that the speaker can take."""
        seat = position.speaker
        return {
            step: self.expect(
                levels, lambda other, s=step: self.after(position, s, seat, own | other, levels)
            )
            for step in self.options(position, own, levels)
        }

    def expect(self, levels, value):
        weights = ((other, chance(other, levels[0])) for other in types(levels[0]))
        return sum(weight * value(other) for other, weight in weights if weight)

    def choose(self, position, own, levels):
        utilities = self.utilities(position, own, levels)
        return next(s for s, u in utilities.items() if u >= max(utilities.values()) - TIE)

    def value(self, position, seat, world, levels):
        if position.speaker is None:
            return 0
        own = frozenset(c for c in world if self.game.facts.holder(c) == position.speaker)
        step = self.choose(position, own, levels if position.speaker == seat else deeper(levels))
        return self.after(position, step, seat, world, levels)

    def after(self, position, step, seat, world, levels):
        reward = sum(amount for when, amount in step.rewards if holds(when, world, position))
        revised = self.revise(position, step, seat, levels)
        return (
            reward - step.cost + self.value(self.game.after(position, step), seat, world, revised)
        )

    def options(self, position, own, levels):
        steps = [
            step
            for step in self.game.steps(position)
            if holds(step.needs, own, position)
            and (not step.intended or self.intends(position, step, own, levels))
        ]
        proposal = position.proposal
        if proposal and any(step in proposal.content for step in steps):
            spared = [] if proposal.act == "ask-autonomous" else [s for s in steps if not s.then]
            steps = [step for step in steps if step in proposal.content or step in spared]
        way_out = self.game.decline(position)
        if not steps or (way_out.act == "stop" and position.plan.complete):
            steps.append(way_out)
        return steps

    def prospects(self, position, seat, own, levels):
        start = position._replace(talk=0, speaker=1 - seat, duty=None, proposal=None)

        def value(step, other):
            if holds(step.needs, own | other, start):
                return self.after(start, step, seat, own | other, levels)
            return self.value(start, seat, own | other, levels)

        return {
            step: self.expect(levels, lambda other, step=step: value(step, other))
            for step in start.plan.steps
            if start.allows(step) and (step.by != seat or holds(step.needs, own, start))
        }

    def intends(self, position, step, own, levels):
        prospects = self.prospects(position, step.by, own, levels)
        best = max(prospects.values(), default=float("-inf"))
        if step.act != "ask-autonomous":
            return any(prospects[s] >= best - TIE for s in step.content if s in prospects)
        informed = 0
        for answer in step.content:
            if weight := chance(answer.needs, levels[0]):
                told = position._replace(told=position.told | answer.needs)
                then = self.prospects(told, step.by, own, assume(answer.needs, levels))
                informed += weight * (max(then.values(), default=float("-inf")) - answer.cost)
        return informed > best + TIE

    def revise(self, position, step, seat, levels):
        if not step.intended or self.game.pruning:
            return assume(step.needs - position.made, levels)
        revised, speaker = [], levels
        for index, level in enumerate(levels):
            speaker = deeper(speaker)
            if (index % 2 == 1) == (step.by == seat):
                would = [
                    own
                    for own in types(level)
                    if not any(~claim in position.told for claim in own)
                    and self.intends(position, step, own, speaker)
                ]
                level = nearest(level, would) or level
            revised.append(level)
        return revised


def beliefs_of(scenario, name):
    """An agent's own beliefs and deeper levels, read straight from its brief."""
    facts, seat = scenario.terms.game.facts, scenario.terms.agents.index(name)
    given, levels = scenario.briefs[name].beliefs, []
    for number in range(1, max(3, *given, 0) + 1):
        above = levels[-2] if number > 2 else {}
        variables = facts.own(seat if number % 2 else 1 - seat)
        written = given.get(number, {})
        levels.append({v: written.get(facts.literal(v), above.get(v, 0.5)) for v in variables})
    return frozenset(v if p else ~v for v, p in levels[0].items()), levels[1:]


def first_utilities(scenario):
    """What each first move is worth to the agent that makes it."""
    game = scenario.terms.game
    own, levels = beliefs_of(scenario, scenario.terms.agents[game.start.speaker])
    return Exhaustive(game).utilities(game.start, own, levels)
