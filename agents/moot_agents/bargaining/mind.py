"""The earlier address of `CLASSES`, which the manual has shown."""

from moot_agents.bargaining.beliefs import CLASSES

__all__ = ["CLASSES"]
