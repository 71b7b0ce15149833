"""Agents that plan what to say."""

from moot_agents.planning.brief import Brief
from moot_agents.planning.mind import Mind
from moot_agents.planning.strategies import Planner, Taciturn

STRATEGIES = {"default": Planner, "taciturn": Taciturn}

__all__ = ["STRATEGIES", "Brief", "Mind", "Planner", "Taciturn"]
