"""A plain evaluator of the game tree: one world at a time, every act, and no bounds or arrays.

It shares only the public rules with the planner. A type, `own` or `other`, is a set of claims, and
so is a world. `levels` holds level 2 first, and its last two repeat. It remembers what a speaker
decided, without which it could not finish the smallest case.
"""

from functools import cache
from itertools import product
from math import prod
from typing import NamedTuple

TIE = 1e-7


@cache
def types(variables):
    return [frozenset(claims) for claims in product(*((~v, v) for v in variables))]


class Level(NamedTuple):
    variables: tuple
    literal: tuple
    chances: tuple

    def items(self):
        return [(t, p) for t, p in zip(types(self.variables), self.chances, strict=True) if p]

    def chance(self, claims):
        return sum(p for kind, p in self.items() if claims <= kind)

    def weighed(self, weight, **changes):
        """With each type's chance in proportion to `weight`; None if all are zero."""
        weights = [weight(kind) for kind in types(self.variables)]
        if not any(weights):
            return None
        return self._replace(chances=tuple(round(w / sum(weights), 13) for w in weights), **changes)

    def with_literal(self, variable, p):
        pairs = zip(self.variables, self.literal, strict=True)
        return tuple(p if v == variable else q for v, q in pairs)


def independent(variables, literal):
    given = dict(zip(variables, literal, strict=True))
    return Level(variables, literal, ()).weighed(
        lambda kind: prod(given[c] if c >= 0 else 1 - given[~c] for c in kind)
    )


def given(level, kinds):
    if found := level.weighed(lambda kind: level.chance(kind) * (kind in kinds)):
        return found
    pairs = list(zip(level.variables, level.literal, strict=True))
    denied = {kind: sum(p == (v not in kind) for v, p in pairs) for kind in kinds}
    open_minded = independent(level.variables, tuple(p if 0 < p < 1 else 0.5 for _, p in pairs))
    return level.weighed(lambda k: open_minded.chance(k) * (denied.get(k) == min(denied.values())))


def certain(level, claims):
    for v in level.variables:
        for claim in {v, ~v} & claims:
            literal, old = level.with_literal(v, float(claim >= 0)), level
            level = old.weighed(
                lambda kind, old=old, c=claim: old.chance(kind) * (c in kind), literal=literal
            ) or independent(level.variables, literal)
    return level


def moved(level, v, p):
    def weight(kind):
        side, rest = v if v in kind else ~v, kind - {v, ~v}
        source = side if level.chance({side}) else ~side
        return (p if side == v else 1 - p) * level.chance(rest | {source}) / level.chance({source})

    return level.weighed(weight, literal=level.with_literal(v, p))


def erased(level, relevant):
    pairs = zip(level.variables, level.literal, strict=True)
    literal = tuple(p if v in relevant else 0.5 for v, p in pairs)
    return level.weighed(lambda kind: level.chance(kind & relevant), literal=literal)


def shortest(levels):
    def same(a, b):
        gaps = (abs(p - q) for p, q in zip(a.chances, b.chances, strict=True))
        return a.literal == b.literal and max(gaps) < 1e-11

    levels = tuple(levels)
    return shortest(levels[:-1]) if len(levels) > 2 and same(levels[-1], levels[-3]) else levels


def deeper(levels):
    return shortest((*levels[1:], levels[-2]))


def assume(claims, levels):
    return shortest(certain(level, claims) for level in levels)


def literally(levels):
    return shortest(independent(level.variables, level.literal) for level in levels)


def holds(claims, world, position):
    return all(c in position.made or (c in world and ~c not in position.made) for c in claims)


def mean(level, value):
    return sum(p * value(other) for other, p in level.items())


def first_best(utilities):
    return next(s for s, u in utilities.items() if u >= max(utilities.values()) - TIE)


class Pruning:
    def __init__(self, game):
        self.game, self.literal = game, self
        self.policy, self.prospects = cache(self.policy), cache(self.prospects)

    def kinds(self, position):
        every = types(tuple(self.game.facts.own(position.speaker)))
        return [kind for kind in every if not any(~claim in position.told for claim in kind)]

    def utilities(self, position, own, levels, revise=None):
        """The expected utility of each step that the speaker considers."""
        steps = [
            step
            for step in self.options(position, own)
            if not step.intended or self.intends(position, step, own, levels)
        ]
        steps += filter(None, [self.telling(position, own, levels)])
        revise = revise or (lambda step: self.read(position, step, step.by, levels))
        return {step: self.expect(position, step, own, revise(step), levels[0]) for step in steps}

    def expect(self, position, step, own, revised, partner):
        return mean(
            partner, lambda other: self.after(position, step, step.by, own | other, revised)
        )

    def policy(self, position, levels):
        kinds = self.kinds(position)
        return {own: first_best(self.utilities(position, own, levels)) for own in kinds}

    def value(self, position, seat, world, levels):
        if position.speaker is None:
            return 0
        own = frozenset(c for c in world if self.game.facts.holder(c) == position.speaker)
        step = self.policy(position, levels if position.speaker == seat else deeper(levels))[own]
        return self.after(position, step, seat, world, self.read(position, step, seat, levels))

    def after(self, position, step, seat, world, levels):
        reward = sum(amount for when, amount in step.rewards if holds(when, world, position))
        levels = assume(step.needs - position.made, levels)
        return reward - step.cost + self.value(self.game.after(position, step), seat, world, levels)

    def read(self, position, step, seat, levels):
        """Beliefs with what is read into a step, beyond its precondition."""
        return levels

    def options(self, position, own):
        steps = [step for step in self.game.steps(position) if holds(step.needs, own, position)]
        defer = [step for step in steps if step.act == "defer"]
        steps = [step for step in steps if step not in defer]
        if steps and position.deferrals == 2:
            defer = []
        way_out = self.game.decline(position)
        if not steps + defer or (way_out.act == "stop" and self.may_stop(position, own)):
            steps.append(way_out)
        return self.pruned(position.proposal, steps + defer)

    def may_stop(self, position, own):
        others = self.kinds(position._replace(speaker=1 - position.speaker))
        return position.plan.complete or not any(self.finishes(position, own | o) for o in others)

    def finishes(self, position, world):
        return position.plan.complete or any(
            self.finishes(self.game.after(position, step), world)
            for step in position.plan.steps
            if position.allows(step) and holds(step.needs, world, position)
        )

    def pruned(self, proposal, steps):
        if not proposal or not any(step in proposal.content for step in steps):
            return steps
        spared = [s for s in steps if not s.then and s.act != "defer" and proposal.act == "propose"]
        return [step for step in steps if step in proposal.content or step in spared]

    def telling(self, position, own, levels):
        tells = (s for s in self.options(position, own) if s.act.startswith("tell"))
        claims = frozenset().union(*(s.needs for s in tells)) & position.plan.relevant
        last_word, levels = position._replace(talk=1, proposal=None), literally(levels)

        def utility(claims):
            step = self.game.telling(position.speaker, claims)
            return self.literal.expect(last_word, step, own, levels, levels[0])

        if position.duty:
            return None
        for claim in sorted(claims, key=lambda c: max(c, ~c)):
            if len(claims) > 1 and utility(claims - {claim}) >= utility(claims) - TIE:
                claims -= {claim}
        return self.game.telling(position.speaker, claims) if len(claims) > 1 else None

    def prospects(self, told, seat, own, levels):
        start = self.game.start._replace(talk=0, speaker=1 - seat, told=told)

        def value(step, other):
            if holds(step.needs, own | other, start):
                return self.after(start, step, seat, own | other, levels)
            return self.value(start, seat, own | other, levels)

        return {
            step: mean(levels[0], lambda other, step=step: value(step, other))
            for step in start.plan.steps
            if start.allows(step) and (step.by != seat or holds(step.needs, own, start))
        }

    def intends(self, position, step, own, levels):
        prospects = self.prospects(position.told, step.by, own, levels)
        best = max(prospects.values(), default=float("-inf"))
        if step.act != "ask-autonomous":
            return any(prospects[s] >= best - TIE for s in step.content if s in prospects)
        informed = 0
        for answer in step.content:
            if weight := levels[0].chance(answer.needs):
                told = position.told | answer.needs
                then = self.prospects(told, step.by, own, assume(answer.needs, levels))
                informed += weight * (max(then.values(), default=float("-inf")) - answer.cost)
        return informed > best + TIE


class DryLand(Pruning):
    def __init__(self, game):
        super().__init__(game)
        self.literal, self.explain = Pruning(game), cache(self.explain)

    def pruned(self, proposal, steps):
        return steps

    def policy(self, position, levels):
        if not position.talk:
            kept = shortest(erased(level, position.plan.relevant) for level in levels)
            told = position.told & position.plan.relevant
            if (told, kept) != (position.told, levels):
                return self.policy(position._replace(told=told), kept)
        if len(levels) > 2:
            return super().policy(position, levels)
        policy, live = self.literal.policy(position, literally(levels)), dict(levels[1].items())
        tried = []
        while len(tried) < 8 and not any(
            all(policy[own] is earlier[own] for own in live) for _, earlier in tried
        ):

            def revise(step, policy=policy):
                if would := [own for own in live if policy[own] is step]:
                    return levels[0], given(levels[1], would)
                return self.believe(position, step, levels)

            utility = sum(
                p * self.expect(position, policy[own], own, revise(policy[own]), levels[0])
                for own, p in live.items()
            )
            reply = {
                own: first_best(self.utilities(position, own, levels, revise))
                for own in self.kinds(position)
            }
            tried.append((utility, reply | {own: policy[own] for own in live}))
            if reply == tried[-1][1] and utility >= tried[0][0] - TIE:
                return reply
            policy = reply
        return tried[first_best({n: utility for n, (utility, _) in enumerate(tried)})][1]

    def each_hearer(self, step, seat, levels, explain):
        revised, hearer = ([levels[0]], deeper(levels)) if step.by == seat else ([], levels)
        for _ in range(len(levels)):
            revised += explain(hearer)
            hearer = deeper(deeper(hearer))
        return shortest(revised)

    def sincere(self, position, step, speaker):
        return [own for own in self.kinds(position) if self.intends(position, step, own, speaker)]

    def believe(self, position, step, levels):
        def explain(hearer):
            would = step.intended and self.sincere(position, step, deeper(hearer))
            return given(hearer[0], would) if would else hearer[0], hearer[1]

        return self.each_hearer(step, step.by, levels, explain)

    def read(self, position, step, seat, levels):
        return self.each_hearer(step, seat, levels, lambda h: self.explain(position, step, h))

    def explain(self, position, step, hearer):
        second, third, speaker = hearer[0], hearer[1], deeper(hearer)
        policy = self.policy(position, speaker)
        if would := [own for own in self.kinds(position) if policy[own] is step]:
            return given(second, would), third
        able = [
            own
            for own, _ in second.items()
            if step in self.options(position, own) or (step.facts and step.needs <= own)
        ]
        count = round(1 / self.game.settings.grid)
        moves = sorted(
            (distance, v, n / count)
            for v in third.variables
            if v in position.plan.relevant and not {v, ~v} & position.told
            for n in range(count + 1)
            if (distance := round(abs(n / count - third.chance({v})), 9))
        )
        points, meant = [moved(third, v, p) for _, v, p in moves], speaker
        if step.intended:
            for meant in speaker, *((point, speaker[1]) for point in points):
                if sincere := [own for own in able if self.intends(position, step, own, meant)]:
                    break
            able = sincere

        def would_at(point, own):
            def worth(step, levels):
                return self.expect(position, step, own, self.believe(position, step, levels), point)

            silent = (s for s in self.options(position, own) if s.then or s.act == "pass")
            rivals = [worth(rival, speaker) for rival in silent if rival is not step]
            usual = mean(point, lambda other: self.value(position, step.by, own | other, speaker))
            return worth(step, meant) > max([usual, *rivals]) + TIE

        found = [(point, own) for point in points for own in able if would_at(point, own)]
        return (given(second, [own for _, own in found]), found[0][0]) if found else (second, third)


def evaluator(game):
    return (Pruning if game.settings.revision == "pruning" else DryLand)(game)


def beliefs_of(scenario, name):
    """An agent's own beliefs and deeper levels, read straight from its brief."""
    facts, seat = scenario.terms.game.facts, scenario.terms.agents.index(name)
    beliefs, levels = scenario.briefs[name].beliefs, []
    for number in range(1, max(3, *beliefs, 0) + 1):
        above = levels[-2] if number > 2 else {}
        variables = facts.own(seat if number % 2 else 1 - seat)
        written = beliefs.get(number, {})
        levels.append({v: written.get(facts.literal(v), above.get(v, 0.5)) for v in variables})
    own = frozenset(v if p else ~v for v, p in levels[0].items())
    return own, shortest(independent(tuple(level), tuple(level.values())) for level in levels[1:])


def first_utilities(scenario):
    """What each first move is worth to the agent that makes it."""
    game = scenario.terms.game
    own, levels = beliefs_of(scenario, scenario.terms.agents[game.start.speaker])
    return evaluator(game).utilities(game.start, own, levels)
