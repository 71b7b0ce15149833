"""Those who play: strategies and belief revision, and the SPADE participant and referee."""

from moot_agents.strategy import Brief, Note, Strategy

__all__ = ["Brief", "Note", "Strategy"]
