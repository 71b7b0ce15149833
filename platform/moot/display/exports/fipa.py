"""Moves as FIPA ACL messages in the string representation, SC00070."""

import json
from collections.abc import Iterator
from hashlib import sha256
from typing import Any
from urllib.parse import quote

from moot_protocols import HIDDEN, Dialogue


def acl_messages(dialogue: Dialogue[Any, Any]) -> Iterator[str]:
    """One line of ASCII for each move whose content is known, from its speaker to its hearers."""
    protocol, terms, view = dialogue.protocol, dialogue.terms, dialogue.view
    known = [(id, move) for id, move in enumerate(dialogue.moves, 1) if move.act != HIDDEN]
    contents = [json.dumps(move.written()) for _, move in known]
    digest = sha256("".join([json.dumps(terms.written()), *contents]).encode()).hexdigest()
    identifiers = {name: f"(agent-identifier :name {_word(name)})" for name in terms.agents}
    for (id, move), content in zip(known, contents, strict=True):
        audience = dialogue.audience(move) or terms.agents
        hearers = [identifiers[a] for a in terms.agents if a in audience and a != move.by]
        target = view.target(id)
        parameters = {
            "sender": identifiers[move.by],
            "receiver": f"({' '.join(['set', *hearers])})",
            "content": _string(content),
            "reply-with": f"m{id}",
            "in-reply-to": target and f"m{target}",
            "language": "json",
            "ontology": "moot",
            "protocol": _word(protocol.name),
            "conversation-id": f"c{digest[:16]}",
        }
        listed = " ".join(f":{name} {value}" for name, value in parameters.items() if value)
        yield f"({protocol.act_named[move.act].performative} {listed})"


def _word(name: str) -> str:
    """A word holds no space or bracket, and starts with neither a digit nor a minus."""
    word = quote(name, safe="")
    return f"%{ord(word[0]):02X}{word[1:]}" if word[0] in "-0123456789" else word


def _string(text: str) -> str:
    """A literal can escape only a quotation mark, so text with a backslash goes by its length."""
    if "\\" in text:
        return f'#{len(text)}"{text}'
    return '"' + text.replace('"', '\\"') + '"'
