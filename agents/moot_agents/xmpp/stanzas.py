"""Stanzas as XML, in the form that stock SPADE reads and writes."""

from collections.abc import Iterator
from functools import lru_cache
from xml.etree.ElementTree import Element, ParseError, TreeBuilder
from xml.parsers import expat
from xml.sax.saxutils import escape

from pydantic_core import from_json

from moot_agents.xmpp.account import Stanza
from moot_protocols.acl import Envelope

_CLIENT, _FORM = "{jabber:client}", "{jabber:x:data}"
_FIELD = "<field var='{}' type='text-single'><value>{}</value></field>"
_STANZA = (
    "<message to='{}' type='{}'><body>{}</body><x xmlns='jabber:x:data' type='form'>"
    f"{_FIELD.format('performative', '{}')}{_FIELD.format('_thread_node', '{}')}"
    "<title>spade:x:metadata</title></x></message>"
)
_SEPARATOR = "\x01"


def write_stanza(to: str, performative: str, thread: str, body: str, chat: bool = False) -> str:
    """A message as XML. Formatting text is several times faster than building slixmpp objects."""
    # A server gives a headline to every client of the account, and stores none for an absent one.
    kind = "chat" if chat else "headline"
    return _STANZA.format(to, kind, escape(body), performative, escape(thread))


def is_envelope(body: str) -> bool:
    """Whether a body is Moot's: it names Moot's ontology as its own, or is a valid envelope."""
    try:
        match from_json(body):
            case {"ontology": "moot"}:
                return True
        Envelope.model_validate_json(body)
    except ValueError:
        return False
    return True


def read_stanza(xml: Element) -> Stanza:
    fields = {
        field.get("var"): field.findtext(f"{_FORM}value") or ""
        for form in xml.findall(f"{_FORM}x")
        for field in form
    }
    return Stanza(
        sender=xml.get("from", "").partition("/")[0],
        performative=fields.get("performative", ""),
        thread=fields.get("_thread_node") or xml.findtext(f"{_CLIENT}thread") or "",
        body=xml.findtext(f"{_CLIENT}body") or "",
        is_chat=xml.get("type") != "headline",
    )


def stream_parser() -> expat.XMLParserType:
    """An expat parser for a stream. It gives names for `qualified` to read.

    Expat rejects a namespace that holds its separator, so the separator is illegal in XML.
    """
    parser = expat.ParserCreate(namespace_separator=_SEPARATOR)
    parser.buffer_text = True
    parser.StartDoctypeDeclHandler = _refuse_doctype
    if defer := getattr(parser, "SetReparseDeferralEnabled", None):
        defer(False)  # newer expat would hold back a tag that came in pieces
    return parser


def qualified(name: str) -> tuple[str | None, str]:
    """The namespace and the local part of a name from `stream_parser`."""
    namespace, _, local = name.rpartition(_SEPARATOR)
    return namespace or None, local


def _refuse_doctype(*declaration: object) -> None:
    raise expat.ExpatError("XMPP forbids a DTD")


class PullParser:
    """Replaces ElementTree's pull parser, which a "}" in a sender's namespace would break."""

    def __init__(self) -> None:
        self._builder = TreeBuilder()
        self._events: list[tuple[str, Element]] = []
        self._error: Exception | None = None
        self._parser = stream_parser()
        self._parser.StartElementHandler = self._start
        self._parser.EndElementHandler = self._end
        self._parser.CharacterDataHandler = self._builder.data

    def feed(self, data: bytes) -> None:
        try:
            self._parser.Parse(data)
        except expat.ExpatError as error:
            self._error = ParseError(error)

    def read_events(self) -> Iterator[tuple[str, Element]]:
        events, self._events = self._events, []
        yield from events
        if self._error:
            raise self._error

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        named = {_tag(key): value for key, value in attributes.items()}
        self._events.append(("start", self._builder.start(_tag(name), named)))

    def _end(self, name: str) -> None:
        self._events.append(("end", self._builder.end(_tag(name))))


@lru_cache(maxsize=128)
def _tag(name: str) -> str:
    namespace, local = qualified(name)
    return f"{{{namespace}}}{local}" if namespace else local
