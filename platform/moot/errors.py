"""Errors that a user can put right. The command line prints them without a traceback."""

from moot_agents.errors import BadFile as BadFile
from moot_agents.errors import MootError as MootError
from moot_agents.errors import RunFailed as RunFailed
from moot_agents.errors import UsageError as UsageError


class MissingExtra(UsageError):
    """A feature whose optional libraries are not installed."""

    def __init__(self, feature: str, extra: str) -> None:
        super().__init__(feature, extra)
        self.feature, self.extra = feature, extra

    def __str__(self) -> str:
        command = f"pip install '.[{self.extra}]'"
        return f'{self.feature} needs the extra "{self.extra}": in Moot\'s folder, run {command}'
