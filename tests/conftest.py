"""Leaves out, and names, the tests that need something this machine lacks.

With MOOT_TEST_EVERYTHING=1 a missing program or a skipped test fails the run.
"""

import gc
import os
import shutil
import signal
import sys
from importlib.util import find_spec

import pytest

from tests.warm import launchers

EVERYTHING = os.environ.get("MOOT_TEST_EVERYTHING") == "1"
PROGRAMS = ("chromium", "firefox-esr", "prosody", "ejabberdctl", "ip", "nft", "nginx")
UNSUPPORTED = {"aioxmpp"} if sys.version_info >= (3, 13) else set()


def available(need):
    if need == "root":
        return os.geteuid() == 0
    if need == "aioxmpp":
        return find_spec(need) is not None
    assert need in PROGRAMS, f"add {need} to PROGRAMS and to .ci/run"
    return shutil.which(need, path=f"{os.environ['PATH']}:/usr/sbin:/sbin") is not None


def missing():
    return [need for need in (*PROGRAMS, "root", "aioxmpp") if not available(need)]


def pytest_configure(config):
    # A background job may ignore these, and the processes that tests interrupt would too.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGHUP, signal.SIG_DFL)
    if EVERYTHING and (lacking := set(missing()) - UNSUPPORTED):
        raise pytest.UsageError(f"MOOT_TEST_EVERYTHING is set, but {sorted(lacking)} is missing")


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """Each full collection of garbage would otherwise walk all the tests and their imports."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.set_threshold(50_000)
        gc.enable()


@pytest.fixture(scope="session")
def warm_launchers():
    with launchers() as folder:
        yield folder


@pytest.fixture
def warm(request, monkeypatch):
    """Moot's processes start at once, unless the test is marked `cold`. See warm.py."""
    if not request.node.get_closest_marker("cold"):
        monkeypatch.setattr(
            sys, "executable", str(request.getfixturevalue("warm_launchers") / "python")
        )


def pytest_collection_modifyitems(config, items):
    def can_run(item):
        return all(available(need) for mark in item.iter_markers("needs") for need in mark.args)

    config.hook.pytest_deselected(items=[item for item in items if not can_run(item)])
    items[:] = filter(can_run, items)


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if EVERYTHING and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


def pytest_terminal_summary(terminalreporter):
    if lacking := missing():
        terminalreporter.write_line(f"Left out: the tests that need {', '.join(lacking)}.")
