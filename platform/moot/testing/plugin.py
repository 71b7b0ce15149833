"""Fixtures that pytest finds by entry point. Every pytest run loads this, so it imports little."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from moot.testing.spawning import Broker, Spawned


@pytest.fixture
def moot_broker(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Callable[..., "Broker"]]:
    """Starts an XMPP server with an account for each user: `moot_broker("ann", "ben")`."""
    from moot.testing.spawning import Broker

    def start(*users: str) -> Broker:
        return cleanup.enter_context(closing(Broker(users, tmp_path_factory.mktemp("moot"))))

    with ExitStack() as cleanup:
        yield start


@pytest.fixture
def moot_spawn(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Callable[..., "Spawned"]]:
    """Starts a broker, a referee and a scenario's agents: `moot_spawn(FILE, vacant="ann")`."""
    from moot.testing.spawning import Spawned

    def start(scenario: Any, **options: Any) -> Spawned:
        spawned = Spawned(scenario, tmp_path_factory.mktemp("moot"), **options)
        return cleanup.enter_context(closing(spawned))

    with ExitStack() as cleanup:
        yield start
