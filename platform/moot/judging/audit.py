"""Checks a transcript against the signed record inside it."""

import json
from collections.abc import Sequence

from pydantic import ValidationError

from moot.files.document import Document, Source
from moot.verdict import Verdict
from moot_protocols import HIDDEN, Move, Protocol, Refusal, Terms
from moot_protocols.admission import Keys
from moot_protocols.model import first_cause
from moot_protocols.record import Record, Sealed

_SUMMARY_KEYS = ("finished", "outcome", "forfeits", "refused")
"""What a transcript of any protocol states about its moves, and a replay must confirm."""


def read_keys(source: Source) -> Keys:
    """The keys in a keys file, or those pinned in a file of terms."""
    document = Document(source)
    data, place = document.data, []
    if isinstance(admission := data.get("admission"), dict):
        data, place = admission.get("keys", {}), ["admission", "keys"]
    keys: Keys = document.validate(Keys, data, place)
    return keys


class Audit:
    """Compares what a transcript states with what its record has signed."""

    def __init__(self, document: Document, protocol: Protocol, keys: Keys | None) -> None:
        self._data, self._protocol, self._keys = document.data, protocol, keys
        self.record: Record | None = None

    def check_log(self, terms: Terms, moves: Sequence[Move]) -> Refusal | None:
        """The first move that is not as it was signed, if any."""
        if self._data.get("record") is None:
            return Refusal(1, "signature", "the transcript has no signed record.")
        try:
            record = Record.model_validate(self._data["record"])
            signed_terms = record.read_charter().read_terms(self._protocol.terms)
        except ValidationError as error:
            return Refusal(1, "record", f"the record is damaged: {first_cause(error)}.")
        self.record = record
        if signed_terms.in_full() != terms.in_full():
            return Refusal(1, "record", "these are not the terms that the agents signed.")
        faults = (
            self._check_signers(record),
            record.first_fault(terms.agents),
            self._compare(record, moves),
        )
        return min(filter(None, faults), key=lambda fault: fault.move, default=None)

    def _check_signers(self, record: Record) -> Refusal | None:
        """Check the transcript's `signers` and `seen_by`, and any keys that the user gave."""
        signers, given = record.signers(), self._keys
        stated = self._data.get("signers", signers.written())
        if not isinstance(stated, dict) or any(
            stated.get(k) != v for k, v in signers.written().items()
        ):
            return Refusal(1, "record", '"signers" lists other keys than those that signed.')
        seen_by = record.seen_by()
        if seen_by and self._data.get("seen_by") != seen_by:
            return Refusal(1, "record", 'moves are hidden, but "seen_by" does not say from whom.')
        if given is None:
            return None
        pairs = [("the referee", signers.referee, given.referee)]
        pairs += [(name, key, given.agents.get(name)) for name, key in signers.agents.items()]
        for name, used, expected in pairs:
            if used != expected:
                cause = "is not the one given" if expected else "is not among those given"
                return Refusal(1, "signature", f"the key of {name}, {used}, {cause}.")
        return None

    def _compare(self, record: Record, moves: Sequence[Move]) -> Refusal | None:
        """The first listed move that differs from the signed one."""
        signed = [(batch.by, sealed) for batch in record.batches for sealed in batch.moves]
        written = self._data["moves"]
        for id, (move, (by, sealed)) in enumerate(zip(moves, signed, strict=False), 1):
            if move.by != by or not self._is_sealed_as(move, sealed):
                return Refusal(id, "record", f"this is not the move that {by} signed.")
            if isinstance(written, list) and written[id - 1].get("id", id) != id:
                return Refusal(id, "record", "its id has been altered.")
        if len(moves) != len(signed):
            reason = f"{len(signed)} moves were signed, and {len(moves)} are listed."
            return Refusal(min(len(moves), len(signed)) + 1, "record", reason)
        return None

    def _is_sealed_as(self, move: Move, sealed: Sealed) -> bool:
        if sealed.text is None or move.act == HIDDEN:
            return sealed.text is None and move.act == HIDDEN
        try:
            return self._protocol.move.model_validate_json(sealed.text) == move
        except ValidationError:
            return False

    def check_closing(self, verdict: Verdict) -> Refusal | None:
        """The first disagreement between the replay, the signed verdict and the transcript."""
        assert self.record
        closing, after = self.record.closing, len(verdict.moves) + 1
        replayed = json.loads(json.dumps(verdict.to_dict()))
        if verdict.dialogue.turn is not None and not closing.absent:
            return Refusal(after, "record", "the referee closed a dialogue that was not over.")
        if closing.finished != verdict.finished or (
            closing.outcome and closing.outcome != json.dumps(verdict.outcome)
        ):
            return Refusal(
                after, "record", "the referee signed another verdict than the moves give."
            )
        for stated, move in zip(self._data["moves"] or (), replayed["moves"], strict=False):
            for key in verdict.dialogue.ANNOTATIONS & stated.keys():
                if stated[key] != move.get(key):
                    return Refusal(after, "record", f'"{key}" of move {move["id"]} is altered.')
        if self._data.get("seen_by") not in (None, self.record.seen_by()):
            return Refusal(after, "record", '"seen_by" names an agent, but no move is hidden.')
        for key in (*_SUMMARY_KEYS, *verdict.dialogue.summary()):
            if self._data.get(key, replayed[key]) != replayed[key]:
                return Refusal(after, "record", f'"{key}" is not what the signed moves give.')
        return None
