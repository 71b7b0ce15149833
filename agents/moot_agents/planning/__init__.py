"""Agents that plan what to say."""

from moot_agents.planning.beliefs import Beliefs
from moot_agents.planning.brief import Brief
from moot_agents.planning.strategies import Planner, Taciturn

Mind = Beliefs  # an earlier name, which programs may import

STRATEGIES = {"default": Planner, "taciturn": Taciturn}

__all__ = ["STRATEGIES", "Beliefs", "Brief", "Mind", "Planner", "Taciturn"]
