"""Moot installed outside the checkout, from a wheel and from a git URL."""

import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, timeout=180, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def wheel(folder):
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder, cwd=ROOT)
    return next(folder.glob("*.whl"))


def git_url(folder):
    """A repository of the sources as they stand, committed or not."""
    git = "git", "--git-dir", folder / ".git", "--work-tree", ROOT
    run("git", "init", folder)
    run(*git, "add", "--all", cwd=ROOT)
    run(*git, "-c", "user.name=Moot", "-c", "user.email=moot@example.org", "commit", "-m", "Test")
    return f"git+{folder.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_the_demo_runs_from_any_folder(source, tmp_path):
    site = tmp_path / "site"
    offline = "--no-deps", "--no-index", "--no-build-isolation", "--target", site
    run(sys.executable, "-m", "pip", "install", *offline, source(tmp_path / "source"))
    # The dependencies are borrowed, but not the .pth file that points into the checkout.
    path = os.pathsep.join([str(site), sysconfig.get_path("purelib")])
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": path}}
    where = run(sys.executable, "-S", "-c", "import moot; print(moot.__file__)", **options)
    assert where.startswith(str(site))
    assert "Outcome: bistro" in run(sys.executable, "-S", site / "bin" / "moot", "demo", **options)
    assert "protocol: exchange" in run(
        sys.executable, "-S", "-m", "moot", "new", "exchange", **options
    )
