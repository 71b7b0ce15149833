"""An agent's input log on disk."""

import resource

import pytest

from moot import RunFailed
from moot_agents.storage.inputs import InputLog


def test_an_answer_that_only_partly_fits_on_the_disk_is_an_error(tmp_path):
    log, limits = InputLog(tmp_path / "a.inputs"), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (50, limits[1]))
    try:
        with pytest.raises(RunFailed, match="cannot be written"):
            log.keep_answer(log.key(0, "weather"), "rain " * 20)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert InputLog(log.path).answer(log.key(0, "weather")) is None
