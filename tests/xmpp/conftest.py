import pytest

from tests import servers
from tests.runtime.support import embedded
from tests.xmpp.support import USERS

REAL = [
    pytest.param("prosody", marks=pytest.mark.needs("prosody")),
    pytest.param("ejabberd", marks=pytest.mark.needs("ejabberdctl")),
]


@pytest.fixture(scope="package")
def broker(tmp_path_factory):
    with embedded(USERS, tmp_path_factory.mktemp("broker")) as server:
        yield server


@pytest.fixture(scope="package")
def prosody():
    with servers.prosody(USERS, stock=True) as server:
        yield server


@pytest.fixture(scope="package")
def ejabberd():
    with servers.ejabberd(USERS, stock=True) as server:
        yield server


@pytest.fixture(params=REAL)
def real(request):
    """Each real server, with Debian's limits."""
    return request.getfixturevalue(request.param)


@pytest.fixture(params=["broker", *REAL])
def server(request):
    return request.getfixturevalue(request.param)
