"""No module needs itself, not even inside a function or for a type annotation."""

import ast
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import moot
import moot_agents
import moot_protocols

FILES = {
    ".".join(path.relative_to(root.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for root in (Path(package.__file__).parent for package in (moot, moot_agents, moot_protocols))
    for path in root.rglob("*.py")
}


def imported(node, package):
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        module = resolve_name("." * node.level + (node.module or ""), package)
        for alias in node.names:
            yield submodule if (submodule := f"{module}.{alias.name}") in FILES else module
    for child in ast.iter_child_nodes(node):
        yield from imported(child, package)


def test_imports_form_no_circle():
    needs = {}
    for name, path in FILES.items():
        package = name if path.stem == "__init__" else name.rpartition(".")[0]
        needs[name] = FILES.keys() & imported(ast.parse(path.read_text()), package)
    assert "moot.display.exports" in needs["moot.verdict"]  # inside a function
    assert "moot_protocols.record" in needs["moot.findings"]  # for a type
    TopologicalSorter(needs).prepare()  # raises CycleError, which lists the circle


def test_the_benchmarks_import_only_modules_that_exist():
    """They are not run with the tests, and some need peers that are not installed."""
    paths = (Path(__file__).parents[2] / "benchmarks").glob("*.py")
    names = {name for path in paths for name in imported(ast.parse(path.read_text()), "benchmarks")}
    own = {name for name in names if name.startswith("moot")}
    assert own and own <= FILES.keys()
