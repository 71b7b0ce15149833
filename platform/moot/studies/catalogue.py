"""Finds what there is to study: kits, shipped studies, and the user's files."""

from collections.abc import Mapping
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from moot import plugins, registry
from moot.errors import BadFile, UsageError
from moot.files.document import Document, Source
from moot.files.scenario import Scenario, read_scenario
from moot.studies.kit import Design, Kit, Scenarios
from moot_protocols.model import unknown

SUFFIXES = (".yaml", ".yml", ".json")


class Given(NamedTuple):
    """A scenario that the user supplied."""

    name: str
    data: Mapping[str, Any]


@cache
def kit_of(protocol: str) -> Kit:
    registry.protocol(protocol)
    return next(iter(plugins.registered("studies", protocol)), Kit())


def kits() -> dict[str, Kit]:
    """The kit of each protocol. A broken package fails only the studies that ask for it."""
    found = {}
    for protocol in registry.protocol_names():
        try:
            found[protocol] = kit_of(protocol)
        except (ImportError, AttributeError):
            continue
    return found


def find(subject: Scenarios) -> tuple[str | None, Design]:
    """The protocol, if known yet, and the design that a study starts from."""
    if isinstance(subject, str) and Path(subject).stem == subject:
        if subject in registry.protocol_names():
            return subject, kit_of(subject).studies.get(subject, Design())
        shipped = {n: (p, d) for p, kit in kits().items() for n, d in kit.studies.items()}
        if subject in shipped:
            return shipped[subject]
        if not Path(subject).exists():
            known = sorted({*shipped, *registry.protocol_names()})
            raise UsageError(unknown("study, protocol or folder", subject, known))
    return None, Design(scenarios=subject)


def read(scenarios: Scenarios, protocol: str | None) -> tuple[str, list[Given]]:
    """Check every scenario before any is played, and find the one protocol that they share."""
    several = not isinstance(scenarios, str | PathLike | Mapping | Scenario)
    given: list[Given] = []
    for source in scenarios if several else [scenarios]:  # type: ignore[union-attr]
        for document in _documents(source):
            own = read_scenario(document).terms.protocol
            if own != (protocol := protocol or own):
                cause = f"a study has one protocol, here {protocol}, but this is {own}"
                raise document.error(cause, ["protocol"])
            is_file = isinstance(source, str | PathLike)
            name = document.name if is_file else str(len(given) + 1)
            given.append(Given(name, _self_contained(document)))
    if not given or protocol is None:
        raise UsageError("there are no scenarios to study")
    return protocol, given


def _self_contained(document: Document) -> dict[str, Any]:
    """The scenario's data with any tables read in, since their paths are relative to the file."""
    sections = document.data.get("agents")
    for section in sections.values() if isinstance(sections, dict) else ():
        if isinstance(section, dict) and (
            "tables" in section or type(section.get("options")) is dict
        ):
            return read_scenario(document).written()
    return document.data


def _documents(source: Source | Scenario | Any) -> list[Document]:
    if isinstance(source, Scenario):
        return [Document(source.written())]
    if isinstance(source, Mapping) or not Path(source).is_dir():
        return [Document(source)]
    paths = sorted(p for p in Path(source).glob("[!.]*") if p.suffix.lower() in SUFFIXES)
    # A folder often holds transcripts beside the scenarios that they came from.
    documents = [document for document in map(Document, paths) if "moves" not in document.data]
    if not documents:
        raise BadFile(str(source), None, f"this folder holds no scenario ({', '.join(SUFFIXES)})")
    return documents
