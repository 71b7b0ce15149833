"""Possible worlds as arrays, so that one pass over the game tree serves them all.

An agent's *type* is one assignment of true or false to its private beliefs, and a world is a pair
of types. An array over worlds has the first agent's types as rows and the second's as columns.
"""

from functools import cache

import numpy as np

from moot_agents.planning.level import Mask, Values, truth_table
from moot_protocols.planning import Step
from moot_protocols.planning.facts import Claims, Facts, overwritten, variable_of
from moot_protocols.planning.steps import Choice

TIE = 1e-7
"""Utilities closer than this are equal, and the earlier candidate wins."""


class Worlds:
    """What holds, and what the domain acts earn, in every world of one domain."""

    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self.shape = (1 << len(facts.held[0]), 1 << len(facts.held[1]))
        self.zeros: Values = np.zeros(self.shape)
        self.types = cache(self._types)
        self.gain = cache(self._gain)
        self.ceiling = cache(self._ceiling)
        self.beliefs = cache(self._beliefs)

    def _types(self, seat: int, claims: Claims) -> Mask:
        """The types of an agent that agree with the claims; claims on its partner are ignored."""
        own = self._facts.own(seat)
        mask = np.ones(self.shape[seat], dtype=bool)
        for claim in claims:
            if variable_of(claim) in own:
                mask &= truth_table(len(own))[:, own.index(variable_of(claim))] == (claim >= 0)
        return mask

    def _beliefs(self, seat: int, kind: int) -> Claims:
        """The beliefs of one of an agent's types."""
        own = self._facts.own(seat)
        values = truth_table(len(own))[kind]
        return frozenset(v if true else ~v for v, true in zip(own, values, strict=True))

    def where(self, claims: Claims, made: Claims) -> Mask:
        """The worlds in which claims hold, now that `made` has overruled the starting beliefs."""
        if any(~claim in made for claim in claims):
            return np.zeros(self.shape, dtype=bool)
        return np.outer(self.types(0, claims - made), self.types(1, claims - made))

    def _gain(self, step: Step, made: Claims) -> Values:
        """A step's reward less its cost."""
        gain = self.zeros - step.cost
        for when, amount in step.rewards:
            gain += amount * self.where(when, made)
        return gain

    def _ceiling(self, plan: Choice, made: Claims) -> Values:
        """What two agents who knew everything could get from the rest of the plan, at most."""
        best = self.zeros
        for step in plan.steps:
            assert step.then
            rest = self.ceiling(step.then, overwritten(made, step.effects))
            possible = self.where(step.needs | step.hearsay, made)
            best = np.maximum(best, possible * (self.gain(step, made) + rest))
        return best


def expected(values: Values, seat: int, chances: Values) -> Values:
    """For each of an agent's types, the mean over its partner's types with these chances."""
    means: Values = chances.dot(values) if seat else values.dot(chances)
    return means
