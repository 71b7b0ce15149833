"""`moot split`."""

import secrets
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from moot.commands import common, reading
from moot.display.output import printable
from moot.errors import UsageError
from moot.files.document import Document
from moot.files.parties import as_yaml
from moot.files.scenario import Scenario
from moot.judging.audit import read_keys
from moot.running.addresses import REFEREE, user_names
from moot.running.broker import DOMAIN
from moot_agents.hearsay.brief import memory_of
from moot_agents.storage.disk import make_folder, write_in_place, write_private
from moot_protocols.admission import Admission, Keys
from moot_protocols.model import Misplaced, first_cause


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a scenario")
    parser.add_argument("--into", default=".", metavar="FOLDER", help="where to write the files")
    parser.add_argument("--domain", default=DOMAIN, help="of each JID not given (%(default)s)")
    parser.add_argument(
        "--jid", action="append", default=[], metavar="AGENT=JID", help="one agent's account"
    )
    parser.add_argument("--referee", metavar="JID", help="the referee's account")
    parser.add_argument("--keys", metavar="FILE", help="public keys to pin in the terms")
    parser.add_argument(
        "--conversation", metavar="ID", help="the dialogue's id (default: a new one)"
    )
    common.add_load(parser)


def main(args: Namespace) -> int:
    common.load_plugins(args)
    scenario = reading.scenario_in(Document(args.file))
    admission, folder = _admission(scenario, args), Path(args.into)
    public = scenario.terms.for_parties() | {"admission": admission.written()}
    terms = folder / "terms.yaml"
    files = {terms: (admission.referee, as_yaml("Public: for the referee.", public))}
    for name, user in user_names(scenario.briefs).items():
        jid, brief = admission.jids[name], scenario.briefs[name].written()
        tables = _move_tables(brief, user)
        if memory_of(name, scenario.briefs[name]):  # reading it refuses a file that is no memory
            memory, brief["memory"] = Path(brief["memory"]), f"{user}.memory.json"
            if memory.exists() and memory != (folder / brief["memory"]).resolve():
                tables[memory] = brief["memory"]
        private = public | {"agent": name, "brief": brief}
        files[folder / f"{user}.yaml"] = (
            jid,
            as_yaml("Private: for this agent's host alone.", private),
        )
        files |= {folder / copy: (jid, source.read_bytes()) for source, copy in tables.items()}
    for path in filter(Path.exists, files):
        raise UsageError(f"{path} exists already; remove it, or give another folder with --into")
    try:
        make_folder(folder)
        for path, (jid, content) in files.items():
            if path == terms:
                write_in_place(path, content)
            else:
                write_private(path, content)
            print(printable(f"{path}  for {jid}"))
    except OSError as error:
        raise UsageError(f"{folder}: {error.strerror}") from None
    return 0


def _move_tables(brief: dict[str, Any], user: str) -> dict[Path, str]:
    """Give each table's file a name beside the agent's, and put that name in the brief."""
    copies: dict[Path, str] = {}

    def moved(table: object) -> object:
        if isinstance(table, list) and not any(isinstance(row, dict) for row in table):
            return list(map(moved, table))
        if not isinstance(table, str):
            return table
        name = f"{user}.{Path(table).name}"
        if name in copies.values():
            name = f"{user}.{len(copies) + 1}.{Path(table).name}"
        return copies.setdefault(Path(table), name)

    if isinstance(options := brief.get("options"), dict):
        options["table"] = moved(options["table"])
    if isinstance(tables := brief.get("tables"), dict):
        brief["tables"] = {title: moved(table) for title, table in tables.items()}
    elif tables:
        brief["tables"] = moved(tables)
    return copies


def _admission(scenario: Scenario, args: Namespace) -> Admission:
    jids = {name: f"{user}@{args.domain}" for name, user in user_names(scenario.briefs).items()}
    for option in args.jid:
        name, _, jid = option.rpartition("=")
        jids[name] = jid
    (stem,) = user_names([Path(args.file).stem]).values()
    try:
        admission = Admission(
            conversation=args.conversation or f"{stem}-{secrets.token_hex(4)}",
            referee=args.referee or f"{REFEREE}@{args.domain}",
            jids=jids,
            keys=read_keys(args.keys) if args.keys else Keys(),
        )
        admission.check(scenario.terms.agents)
    except ValidationError as error:
        raise UsageError(first_cause(error)) from None
    except Misplaced as error:
        raise UsageError(str(error)) from None
    return admission
