"""Errors that a user can put right. The command line prints them without a traceback."""


class MootError(Exception):
    """The base of every error that Moot means to raise."""

    exit_status = 1


class RunFailed(MootError):
    """A run could not be brought to a verdict."""


class UsageError(MootError):
    """A request that makes no sense, such as an unknown strategy."""

    exit_status = 2


class BadFile(UsageError):
    """A file that cannot be used, with where and why."""

    def __init__(self, source: str, line: int | None, cause: str) -> None:
        super().__init__(source, line, cause)
        self.source, self.line, self.cause = source, line, cause

    def __str__(self) -> str:
        return f"{self.source}{f':{self.line}' if self.line else ''}: {self.cause}"
