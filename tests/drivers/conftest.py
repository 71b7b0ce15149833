import pytest

from tests.drivers.table import USERS
from tests.runtime.support import embedded


@pytest.fixture(scope="package")
def broker(tmp_path_factory):
    with embedded(USERS, tmp_path_factory.mktemp("broker")) as server:
        yield server
