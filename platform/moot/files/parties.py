"""The files that parties on separate hosts hold: the public terms, and one file for each agent."""

from collections.abc import Mapping
from io import BytesIO
from typing import Any, NamedTuple

from ruamel.yaml import YAML

from moot.files.document import Document, Source
from moot.files.scenario import check_brief, check_together, read_brief, refuse_leaks
from moot_agents import Brief
from moot_protocols import Name, Terms
from moot_protocols.admission import Admission
from moot_protocols.model import Misplaced, unknown

_OWN_KEYS = ("admission", "agent", "brief")


class AgentFile(NamedTuple):
    """What one agent's host holds: the public terms and admission, its name and its brief."""

    terms: Terms
    admission: Admission
    name: str
    brief: Brief


def read_terms(
    source: Source, defaults: Mapping[str, Any] | None = None
) -> tuple[Terms, Admission]:
    """`defaults` stand in for the keys that the admission lacks."""
    document = Document(source)
    if "brief" in document.data:
        raise document.error("this is an agent's private file; a referee gets the terms", ["brief"])
    if defaults and isinstance(given := document.data.get("admission", {}), dict):
        document.data["admission"] = {**defaults, **given}
    return document.with_rule_names(lambda: _read_public(document))


def read_agent_file(source: Source | Document) -> AgentFile:
    document = source if isinstance(source, Document) else Document(source)

    def read() -> AgentFile:
        terms, admission = _read_public(document)
        if "agent" not in document.data:
            raise document.error('"agent" is missing: these are only the public terms')
        name = document.validate(Name, document.data["agent"], ["agent"])
        if name not in terms.agents:
            raise document.error(unknown("agent", name, terms.agents), ["agent"])
        brief = read_brief(document, document.data.get("brief"), ["brief"])
        return AgentFile(terms, admission, name, brief)

    agent_file = document.with_rule_names(read)
    refuse_leaks(document, {("brief",): agent_file.brief})
    check_brief(document, agent_file.name, agent_file.terms, agent_file.brief, ["brief"])
    check_together(document, agent_file.terms, {agent_file.name: agent_file.brief})
    return agent_file


def read_public_terms(document: Document) -> Terms:
    data = document.data
    if isinstance(data.get("agents"), dict):
        cause = "this is a whole scenario; `moot split` makes a file for each party from it"
        raise document.error(cause, ["agents"])
    protocol = document.protocol()  # first, since it fills in the name for a question
    public = {key: value for key, value in data.items() if key not in _OWN_KEYS}
    terms: Terms = document.validate(protocol.terms, public, also=_OWN_KEYS)
    return terms


def _read_public(document: Document) -> tuple[Terms, Admission]:
    terms, data = read_public_terms(document), document.data
    if "admission" not in data:
        raise document.error('"admission" is missing; `moot split` writes it')
    admission = document.validate(Admission, data["admission"], ["admission"])
    try:
        admission.check(terms.agents)
    except Misplaced as error:
        raise document.error(str(error), ["admission", *error.path]) from None
    return terms, admission


def as_yaml(comment: str, data: dict[str, Any]) -> bytes:
    writer, stream = YAML(), BytesIO()
    writer.width = 1_000_000
    stream.write(f"# {comment}\n".encode())
    writer.dump(data, stream)
    return stream.getvalue()
