"""The files that parties on separate hosts hold: the public terms, and one file for each agent."""

from io import BytesIO
from typing import Any, NamedTuple

from ruamel.yaml import YAML

from moot.document import Document, Source
from moot.scenario import check_brief, read_brief, refuse_leaks
from moot_agents import Brief
from moot_protocols import Name, Terms
from moot_protocols.admission import Admission
from moot_protocols.model import Misplaced, unknown

_OWN_KEYS = ("admission", "agent", "brief")


class Summons(NamedTuple):
    """An agent's file."""

    terms: Terms
    admission: Admission
    name: str
    brief: Brief


def read_terms(source: Source) -> tuple[Terms, Admission]:
    document = Document(source)
    if "brief" in document.data:
        raise document.error("this is an agent's private file; a referee gets the terms", ["brief"])
    return document.with_rule_names(lambda: _read_public(document))


def read_summons(source: Source | Document) -> Summons:
    document = source if isinstance(source, Document) else Document(source)

    def read() -> Summons:
        terms, admission = _read_public(document)
        if "agent" not in document.data:
            raise document.error('"agent" is missing: these are only the public terms')
        name = document.validate(Name, document.data["agent"], ["agent"])
        if name not in terms.agents:
            raise document.error(unknown("agent", name, terms.agents), ["agent"])
        brief = read_brief(document, document.data.get("brief"), ["brief"])
        return Summons(terms, admission, name, brief)

    summons = document.with_rule_names(read)
    refuse_leaks(document, {("brief",): summons.brief})
    check_brief(document, summons.name, summons.terms, summons.brief, ["brief"])
    return summons


def _read_public(document: Document) -> tuple[Terms, Admission]:
    data = document.data
    if isinstance(data.get("agents"), dict):
        cause = "this is a whole scenario; `moot split` makes a file for each party from it"
        raise document.error(cause, ["agents"])
    public = {key: value for key, value in data.items() if key not in _OWN_KEYS}
    terms = document.validate(document.protocol().terms, public, also=_OWN_KEYS)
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
