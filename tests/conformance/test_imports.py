"""No module of `moot_protocols` needs itself, other than for type annotations."""

import ast
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import moot_protocols

ROOT = Path(moot_protocols.__file__).parent
FILES = {
    ".".join(path.relative_to(ROOT.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for path in ROOT.rglob("*.py")
}


def imported(node, package):
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        module = resolve_name("." * node.level + (node.module or ""), package)
        for alias in node.names:
            yield submodule if (submodule := f"{module}.{alias.name}") in FILES else module
    is_for_types = isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"
    for child in node.orelse if is_for_types else ast.iter_child_nodes(node):
        yield from imported(child, package)


def test_imports_form_no_circle():
    needs = {}
    for name, path in FILES.items():
        package = name if path.stem == "__init__" else name.rpartition(".")[0]
        needs[name] = FILES.keys() & imported(ast.parse(path.read_text()), package)
    assert "moot_protocols.dialogue" in needs["moot_protocols.declaration"]
    TopologicalSorter(needs).prepare()  # raises CycleError, which lists the circle
