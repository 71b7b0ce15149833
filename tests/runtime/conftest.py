import secrets

import pytest

from moot_agents.storage.journal import Journal
from moot_protocols.record import Signer
from tests.runtime.support import USERS, Referee, embedded
from tests.servers import prosody


@pytest.fixture(scope="session")
def broker(tmp_path_factory):
    with embedded(USERS, tmp_path_factory.mktemp("broker")) as server:
        yield server


@pytest.fixture(scope="session")
def real_server():
    with prosody(USERS) as server:
        yield server


@pytest.fixture(params=["broker", pytest.param("real_server", marks=pytest.mark.needs("prosody"))])
def server(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def conversation():
    return secrets.token_hex(8)


@pytest.fixture
async def referee(server, tmp_path):
    journal = Journal(tmp_path / "referee.journal")
    async with Referee(server.account("referee"), journal, Signer()) as agent:
        yield agent
    journal.close()
