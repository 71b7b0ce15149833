"""Runs the examples in the README and the docs, a page at a time, in a folder with `examples/`.

A block with `title="NAME"` is saved as that file. The other `python` blocks of a page run as one
growing script. In a `console` block each `$` line runs, and each line below it must be in the
output, where `...` stands for anything; `# exit 1` gives the status expected.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
BLOCK = re.compile(r'^```(\w+)(?: title="([^"]+)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
RUNNABLE = [page for page in PAGES if re.search(r"^```(python|console)$", page.read_text(), re.M)]


def name_of(page):
    return str(page.relative_to(ROOT))


def shell(command, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return subprocess.run(
        ["bash", "-c", command],
        cwd=folder,
        env=os.environ | {"PATH": path, "COLUMNS": "200"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=180,
    )


def run_session(session, folder):
    for step in re.split(r"^\$ ", session.replace("\\\n", " "), flags=re.MULTILINE)[1:]:
        command, *shown = step.splitlines()
        result = shell(command, folder)
        status = re.search(r"# exit (\d+)", command)
        assert result.returncode == (int(status[1]) if status else 0), f"{command}\n{result.stdout}"
        output = " ".join(result.stdout.split())
        for line in shown:
            for piece in line.split("..."):
                assert " ".join(piece.split()) in output, f"{command}\n{result.stdout}"


@pytest.mark.parametrize("page", RUNNABLE, ids=name_of)
def test_examples_run(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    script = []
    for language, title, body in BLOCK.findall(page.read_text()):
        if title:
            (tmp_path / title).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / title).write_text(body)
        elif language == "python":
            script.append(body)
        elif language == "console":
            run_session(body, tmp_path)
    if script:
        (tmp_path / "page_example.py").write_text("\n".join(script))
        result = shell("python page_example.py", tmp_path)
        assert result.returncode == 0, result.stdout


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    prose = BLOCK.sub("", page.read_text())
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
