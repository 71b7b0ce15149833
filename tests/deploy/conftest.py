import pytest

from tests import servers
from tests.runtime.support import USERS


@pytest.fixture(scope="module")
def prosody():
    with servers.prosody(USERS) as server:
        yield server
