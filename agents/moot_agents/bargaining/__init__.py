"""Agents that bargain."""

from moot_agents.bargaining.brief import Brief
from moot_agents.bargaining.haggler import Haggler
from moot_agents.bargaining.persuader import Case, Persuader
from moot_agents.bargaining.selection import LeastAttackable, Ramping, StrongestFirst, Trusting

STRATEGIES = {
    "default": Ramping,
    "ramping": Ramping,
    "strongest-first": StrongestFirst,
    "trust": Trusting,
    "least-attackable": LeastAttackable,
    "offers-only": Haggler,
}

__all__ = [
    "STRATEGIES",
    "Brief",
    "Case",
    "Haggler",
    "LeastAttackable",
    "Persuader",
    "Ramping",
    "StrongestFirst",
    "Trusting",
]
