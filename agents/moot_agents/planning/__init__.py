"""Agents that plan what to say."""

from moot_agents.planning.beliefs import Beliefs
from moot_agents.planning.brief import Brief
from moot_agents.planning.strategies import Planner, Taciturn

STRATEGIES = {"default": Planner, "taciturn": Taciturn}

__all__ = ["STRATEGIES", "Beliefs", "Brief", "Planner", "Taciturn"]
