"""`moot protocols`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from moot import registry
from moot.display.output import complain
from moot.display.reference import Reference
from moot.display.terminal import Terminal
from moot.errors import MootError, UsageError
from moot_protocols import Protocol, Table


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME", help="show this protocol in full")
    parser.add_argument(
        "--write", metavar="FOLDER", help="write a Markdown page there for NAME, or for each"
    )


def main(args: Namespace) -> int:
    terminal, status = Terminal(), 0
    names = [args.name] if args.name else registry.protocol_names()
    width = max(map(len, names), default=0) + 2
    for name in names:
        try:
            protocol = registry.protocol(name)
        except MootError as error:  # one broken package must not hide the others
            complain(error)
            status = error.exit_status
            continue
        if args.write:
            terminal.line(f"Wrote {_write(protocol, Path(args.write))}")
        elif args.name:
            _show(protocol, terminal)
        else:
            terminal.line(protocol.summary, "", name.ljust(width))
    if not args.name and not args.write:
        terminal.line("")
        terminal.line("`moot protocols NAME` shows one's acts, rules, stages and keys.", "dim")
    return status


def _write(protocol: Protocol, folder: Path) -> Path:
    page = folder / f"{protocol.name}.md"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        page.write_text(Reference(protocol).markdown(), encoding="utf-8")
    except OSError as error:
        raise UsageError(f"{error.filename}: {error.strerror}") from None
    return page


def _show(protocol: Protocol, terminal: Terminal) -> None:
    terminal.line(f"{protocol.name}: {protocol.summary}", "bold")
    if protocol.source:
        terminal.line(f"Source: {protocol.source}.")
    terminal.line(f"Strategies: {', '.join(registry.strategy_names(protocol.name))}")
    reference = Reference(protocol)
    for table in (reference.acts(), *reference.rules()):
        _entries(table.title, table, terminal)
    _entries("Stages, and where one move can lead", reference.stages(), terminal)
    for table in reference.forms():
        _entries(f"Keys: {table.title}", table, terminal)


def _entries(title: str, table: Table, terminal: Terminal) -> None:
    """A table as a list of definitions, which suits long cells and narrow screens."""
    terminal.line("")
    terminal.line(title, "bold underline")
    if not table.rows:
        terminal.line("None.", "dim", "  ")
    width = max((len(row[0]) for row in table.rows), default=0) + 4
    for name, text, *details in table.rows:
        terminal.line(text or "-", "bold", f"  {name}".ljust(width))
        for label, detail in zip(table.columns[2:], details, strict=True):
            if detail:
                terminal.line(f"{label}: {detail}", "", " " * width)
