"""A verdict in the forms that browsers, papers and other programs take."""

import json
from collections.abc import Callable
from os import PathLike
from pathlib import Path

from moot.display import page
from moot.display.exports.fipa import acl_messages
from moot.display.exports.svg import drawing
from moot.display.page.visibility import Visibility
from moot.errors import UsageError
from moot.findings import Findings
from moot_protocols import Tree
from moot_protocols.dialogue import view_of
from moot_protocols.model import unknown

__all__ = ["FORMATS", "Visibility", "export", "format_of", "write_export"]


def _svg(verdict: Findings, visibility: Visibility, formal: bool = False) -> str:
    dialogue = visibility.replay(verdict.dialogue)
    trees = [panel for panel in view_of(dialogue, formal).panels() if isinstance(panel, Tree)]
    if not trees:
        raise UsageError(f"this {dialogue.protocol.name} dialogue has no trees to draw as SVG")
    return drawing(trees)


def _aif(verdict: Findings, visibility: Visibility) -> str:
    graph = visibility.replay(verdict.dialogue).view.aif()
    if graph is None:
        raise UsageError(f"the {verdict.dialogue.protocol.name} protocol has no AIF form")
    return json.dumps(graph) + "\n"


def _fipa(verdict: Findings, visibility: Visibility) -> str:
    return "".join(f"{message}\n" for message in acl_messages(visibility.replay(verdict.dialogue)))


FORMATS: dict[str, Callable[[Findings, Visibility], str]] = {
    "html": page.report,
    "svg": _svg,
    "aif": _aif,
    "fipa": _fipa,
}
_ENDINGS = {
    ".html": "html",
    ".htm": "html",
    ".svg": "svg",
    ".json": "aif",
    ".aif": "aif",
    ".acl": "fipa",
    ".fipa": "fipa",
}


def export(verdict: Findings, format: str, visibility: Visibility, formal: bool = False) -> str:
    """`formal` affects only SVG: a page has both forms, and AIF and FIPA always have formulas."""
    if format not in FORMATS:
        raise UsageError(unknown("format", format, FORMATS))
    visibility.check(verdict.dialogue.terms)
    if formal and format == "svg":
        return _svg(verdict, visibility, formal)
    return FORMATS[format](verdict, visibility)


def format_of(path: str | PathLike[str]) -> str:
    """The format that a file's name asks for."""
    ending = Path(path).suffix.lower()
    if ending not in _ENDINGS:
        raise UsageError(f"{path}: {unknown('ending', ending, _ENDINGS)}")
    return _ENDINGS[ending]


def write_export(path: Path, content: bytes, visibility: Visibility) -> None:
    """An export that shows more than was public is for its owner alone, as a transcript is."""
    if visibility.private or visibility.agent is not None:
        from moot.files.private import write_private_output

        write_private_output(path, content)
    else:
        path.write_bytes(content)
