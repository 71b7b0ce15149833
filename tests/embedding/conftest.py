import pytest

from tests import servers
from tests.embedding.support import USERS
from tests.runtime.support import embedded


@pytest.fixture(scope="package")
def broker(tmp_path_factory):
    with embedded(USERS, tmp_path_factory.mktemp("broker")) as server:
        yield server


@pytest.fixture(scope="package")
def prosody():
    with servers.prosody(USERS) as server:
        yield server


@pytest.fixture(params=["broker", pytest.param("prosody", marks=pytest.mark.needs("prosody"))])
def server(request):
    return request.getfixturevalue(request.param)
