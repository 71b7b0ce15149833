"""Replays a written dialogue or a transcript under the rules."""

from functools import cache
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import AfterValidator

from moot.files.document import Document
from moot.findings import FORMAT
from moot.verdict import Verdict
from moot_agents.running.observer import Observer
from moot_protocols import HIDDEN, Move, Protocol, Refusal, Terms
from moot_protocols.forfeit import Forfeit

if TYPE_CHECKING:
    from moot_protocols.admission import Keys


def judge_document(document: Document, keys: "Keys | None", observer: Observer) -> Verdict:
    """Play the moves up to the first that is illegal or, in a signed transcript, altered."""
    protocol, data = document.protocol(), document.data
    terms, moves = document.with_rule_names(lambda: _read(document, protocol))
    dialogue = protocol.open(terms)
    verdict = Verdict(dialogue)
    record = None
    if keys or data.keys() & {"record", "signers"}:
        from moot.judging.audit import Audit  # only a signed record needs to import cryptography

        audit = Audit(document, protocol, keys)
        verdict.refused, record = audit.check_log(terms, moves), audit.record
        verdict.forfeits = record.forfeits() if record else ()
    elif "terms" in data:
        verdict.forfeits = document.validate(list[Forfeit], data.get("forfeits", []), ["forfeits"])
    forfeited = {forfeit.move for forfeit in verdict.forfeits}
    observer.begin(dialogue, {})
    for id, move in enumerate(moves[: verdict.refused.move - 1] if verdict.refused else moves, 1):
        if move.act == HIDDEN and record and dialogue.turn == move.by and protocol.has_audiences:
            dialogue.play_hidden(move.by)
        elif refusal := dialogue.refusal(move):
            verdict.refused, verdict.refused_move = refusal, move
            break
        elif record and id in forfeited and move != dialogue.forfeit():
            verdict.refused = Refusal(id, "record", "this is not the move that a forfeit enters.")
            break
        else:
            dialogue.play(move)
        observer.move(dialogue)
    if record and not verdict.refused:
        verdict.refused = audit.check_closing(verdict)
    if verdict.refused:
        verdict.forfeits = [f for f in verdict.forfeits if (f.move or 0) < verdict.refused.move]
    elif record:
        verdict.record, verdict.signers_verified = record, keys is not None
    return verdict


def _read(document: Document, protocol: Protocol) -> tuple[Terms, list[Move]]:
    """The terms and moves. A transcript has its terms under `terms`, a written dialogue on top."""
    data = document.data
    if "moves" not in data and isinstance(data.get("agents"), dict):
        raise document.error("this is a scenario, with no moves; use `moot run`", ["agents"])
    if "terms" in data:
        if data.get("format", FORMAT) != FORMAT:
            cause = f"this Moot reads transcripts of format {FORMAT}, not {data['format']}"
            raise document.error(cause, ["format"])
        written = data["terms"]
        document.reading.is_record = "format" in data or "record" in data
        if isinstance(written, dict) and document.reading.is_record:
            written = protocol.terms.completed(written)
        terms = document.validate(protocol.terms, written, ["terms"])
    else:
        public = {key: value for key, value in data.items() if key != "moves"}
        terms = document.validate(protocol.terms, public, also=["moves"])
    if "moves" not in data:
        raise document.error('"moves" is missing')
    written = data["moves"] or []
    items = written if isinstance(written, list) else [written]
    return terms, [_read_move(document, protocol, item, i) for i, item in enumerate(items)]


def _read_move(document: Document, protocol: Protocol, item: object, index: int) -> Move:
    if isinstance(item, dict):
        if item.get("id", index + 1) != index + 1 and "record" not in document.data:
            cause = f"this is move {index + 1}, but its id says {item['id']}"
            raise document.error(cause, ["moves", index, "id"])
        if item.get("act") == HIDDEN and "record" in document.data:
            return protocol.move.model_construct(by=str(item.get("by")), act=HIDDEN)
        derived = protocol.dialogue.ANNOTATIONS
        item = {key: value for key, value in item.items() if key != "id" and key not in derived}
    move: Move = document.validate(_move_form(protocol), item, ["moves", index])
    return move


@cache
def _move_form(protocol: Protocol) -> Any:
    return Annotated[protocol.move, AfterValidator(protocol.check_form)]
