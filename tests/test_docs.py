"""Runs the examples in the README and the docs, a page at a time, in a folder with `examples/`.

A block with `title="NAME"` is saved as that file. The other `python` blocks of a page run as one
growing script. In a `console` block each `$` line runs, and each line below it must be in the
output, where `...` stands for anything; `# exit 1` gives the status expected.
"""

import ast
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

import moot
from moot_agents.core.machines import State

ROOT = Path(__file__).parent.parent
BLOCK = re.compile(r'^```(\w+)(?: title="([^"]+)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
RUNNABLE = [page for page in PAGES if re.search(r"^```(python|console)$", page.read_text(), re.M)]


def name_of(page):
    return str(page.relative_to(ROOT))


def shell(command, folder):
    folders = str(Path(sys.executable).parent), sysconfig.get_path("scripts"), os.environ["PATH"]
    path = os.pathsep.join(folders)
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


@pytest.mark.usefixtures("warm")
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


def anchors_in(page):
    """The anchor that GitHub gives each heading."""
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def resolves(link, page):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors_in(target))


@pytest.mark.parametrize(
    "page", [*PAGES, ROOT / "CHANGELOG.md", *sorted(ROOT.glob("benchmarks/*.md"))], ids=name_of
)
def test_links_lead_to_a_file_and_heading_that_exist(page):
    links = re.findall(r"\]\((?!https?:)([^)\s]+)", BLOCK.sub("", page.read_text()))
    assert [link for link in links if not resolves(link, page)] == []


def test_the_readme_lists_every_page():
    linked = set(re.findall(r"docs/[\w/-]+\.md", (ROOT / "README.md").read_text()))
    assert linked == {name_of(page) for page in PAGES[1:] if page.parent.name != "reference"}


def members(scope):
    """The names that a module or class defines. A class's include its instances' attributes."""
    for node in ast.walk(scope):
        if isinstance(node, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
            yield node.name
        elif isinstance(getattr(node, "ctx", None), ast.Store):
            yield getattr(node, "id", None) or getattr(node, "attr", "")


@pytest.mark.parametrize(
    "page, section, folders",
    [
        ("design.md", "One move, over XMPP", ["agents/moot_agents", "platform/moot/running"]),
        (
            "deliberation-paper.md",
            "From the paper to the code",
            ["protocols/moot_protocols/deliberation"],
        ),
    ],
)
def test_a_tour_of_the_code_names_only_what_exists(page, section, folders):
    known = {"moot.run", "moot_protocols.logic", *(state.value for state in State)}
    for path in (path for folder in folders for path in (ROOT / folder).rglob("*.py")):
        module = ast.parse(path.read_text())
        classes = [(node.name, node) for node in module.body if isinstance(node, ast.ClassDef)]
        for owner, scope in [(path.stem, module), *classes]:
            known.update(*((name, f"{owner}.{name}") for name in members(scope)))
    text = (ROOT / "docs" / page).read_text().partition(f"## {section}\n")[2].partition("\n## ")[0]
    names = set(re.findall(r"`([\w.]+)`", text))
    assert len(names) > 10 and names - known == set()


@pytest.mark.parametrize("page", ["design.md", "logic.md"])
def test_the_files_and_folders_that_a_page_names_exist(page):
    roots = "agents", "platform", "protocols", "tests"
    paths = [path for root in roots for path in (ROOT / root).rglob("*")]
    text = (ROOT / "docs" / page).read_text().replace("add `platform/__init__.py`", "")
    names = set(re.findall(r"[\w/]+\.(?:py|yaml)\b|\b[\w/]+/(?=[ ,;.`])", text)) - {"deploy/"}
    assert names and {name for name in names if not any(p.match(name) for p in paths)} == set()


@pytest.mark.parametrize(
    "page, example", [("tables.md", "vendors/vendors.yaml"), ("bargain.md", "bottles.yaml")]
)
def test_a_guide_shows_the_whole_scenario_that_it_runs(page, example):
    blocks = BLOCK.findall((ROOT / "docs" / "start" / page).read_text())
    (shown,) = (body for language, _, body in blocks if language == "yaml")
    assert shown == re.sub(r"(?m)^#.*\n", "", (ROOT / "examples" / example).read_text())


def test_default_agents_tell_nearly_every_belief_that_bears_on_a_goal():
    """The README says so. With `idle=0`, every generated belief bears on one."""
    options = {"strategies": "default", "vary": {"knowledge": ["own"]}, "fix": {"idle": 0}}
    results = moot.study("hidden-profiles", measures=["aired"], count=6, workers=1, **options)
    assert min(run["aired"] for run in results.runs) > 0.9
