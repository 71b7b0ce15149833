"""Follows docs/own-protocol.md: installs the package that it describes, and runs its commands."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from tests.test_docs import BLOCK, ROOT, shell

BLOCKS = BLOCK.findall((ROOT / "docs" / "own-protocol.md").read_text())
EXAMPLE = ROOT / "examples" / "auction"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """A folder with the example, and its package under `site`."""
    folder = tmp_path_factory.mktemp("built")
    copy = shutil.copytree(EXAMPLE, folder / "examples" / "auction")
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--disable-pip-version-check"]
    install = ["install", "--quiet", "--no-compile", *offline, "--target", "site", copy]
    subprocess.run([sys.executable, "-m", "pip", *install], cwd=folder, check=True)
    return folder


@pytest.fixture
def installed(built, tmp_path, monkeypatch):
    """A copy of that folder, whose package only this test's children see."""
    shutil.copytree(built, tmp_path, dirs_exist_ok=True)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"), prepend=os.pathsep)
    return tmp_path


def test_the_page_shows_the_example_as_it_is():
    excerpts = {title: body for _, title, body in BLOCKS if title}
    assert excerpts
    for title, body in excerpts.items():
        assert all(part in (EXAMPLE / title).read_text() for part in body.split("\n\n\n"))


def test_the_installed_protocol_runs_over_xmpp_and_under_judge_and_conforms(installed):
    commands = [c for language, _, body in BLOCKS if language == "sh" for c in body.splitlines()]
    outputs = {}
    for command in commands[1:]:
        result = shell(command, installed)
        assert result.returncode == 0, result.stdout
        outputs[" ".join(command.split()[:2])] = result.stdout
    (ending,) = (body for language, _, body in BLOCKS if language == "text")
    assert len(re.findall(r"\(pid \d+\)", outputs["moot run"])) == 5
    assert outputs["moot run"].endswith(ending)
    assert ending in outputs["moot judge"] and "The record is whole" in outputs["moot judge"]
    assert "A bid is at least `increment` above the one before it." in outputs["moot protocols"]
    assert "1 passed" in outputs["pytest examples/auction"]


def test_a_broken_package_is_named_and_the_other_protocols_are_still_listed(installed):
    (installed / "site" / "moot_auction.py").write_text("import no_such_module\n")
    result = shell("moot protocols", installed)
    assert result.returncode == 2
    assert "no_such_module" in result.stdout and "Traceback" not in result.stdout
    assert "Buyers, sellers and advisers" in result.stdout
