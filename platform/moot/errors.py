"""Errors that a user can put right. The command line prints them without a traceback."""

from moot_agents.errors import MootError as MootError
from moot_agents.errors import RunFailed as RunFailed


class UsageError(MootError):
    """A request that makes no sense, such as an unknown strategy."""

    exit_status = 2


class MissingExtra(UsageError):
    """A feature whose optional libraries are not installed."""

    def __init__(self, feature: str, extra: str) -> None:
        super().__init__(feature, extra)
        self.feature, self.extra = feature, extra

    def __str__(self) -> str:
        command = f"pip install '.[{self.extra}]'"
        return f'{self.feature} needs the extra "{self.extra}": in Moot\'s folder, run {command}'


class BadFile(UsageError):
    """A file that cannot be used, with where and why."""

    def __init__(self, source: str, line: int | None, cause: str) -> None:
        super().__init__(source, line, cause)
        self.source, self.line, self.cause = source, line, cause

    def __str__(self) -> str:
        return f"{self.source}{f':{self.line}' if self.line else ''}: {self.cause}"
