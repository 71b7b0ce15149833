"""Errors that a user can put right. The command line prints them without a traceback."""


class MootError(Exception):
    """The base of every error that Moot means to raise."""

    exit_status = 1


class RunFailed(MootError):
    """A run could not be brought to a verdict."""
