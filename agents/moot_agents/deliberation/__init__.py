"""Agents that deliberate."""

from moot_agents.deliberation.arguer import Arguer
from moot_agents.deliberation.beliefs import Beliefs
from moot_agents.deliberation.brief import Brief
from moot_agents.deliberation.inquirer import Inquirer
from moot_agents.deliberation.voter import Voter

STRATEGIES = {"default": Inquirer, "advocate": Arguer, "vote-only": Voter}

__all__ = ["STRATEGIES", "Arguer", "Beliefs", "Brief", "Inquirer", "Voter"]
