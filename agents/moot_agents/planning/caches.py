"""The memory of one agent's search."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])


class Caches:
    """Makes functions remember their results, and can empty them all at once."""

    def __init__(self) -> None:
        self._clearers: list[Callable[[], None]] = []

    def add(self, function: F) -> F:
        """The function, with a cache."""
        cached = cache(function)
        self._clearers.append(cached.cache_clear)
        return cast(F, cached)

    def clear(self) -> None:
        for clear in self._clearers:
            clear()
