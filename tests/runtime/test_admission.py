"""The keys, JIDs and settings on which parties are admitted."""

import json
import os
import random
from base64 import b64encode
from contextlib import suppress

import pytest
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from pydantic import ValidationError
from slixmpp import JID

import moot
from moot.cli import main
from moot.files.document import Document
from moot.files.parties import read_terms
from moot.files.private import signer_at
from moot_protocols.admission import Admission, Keys, bare_jid
from moot_protocols.record import Acceptance, Charter, Closing, Signer, opening_hash, verifies
from tests.runtime.support import DINNER, ROOT

PRIME = 2**255 - 19
SMALL_ORDER = [
    (y + sign).to_bytes(32, "little")
    for sign in (0, 2**255)
    for y in (
        *(0, 1, PRIME - 1, PRIME, PRIME + 1),
        2707385501144840649318225287225658788936804267575313519463743609750303402022,
        55188659117513257062467267217118295137698188065244968500265048394206261417927,
    )
]
FORGED = (1).to_bytes(64, "little")
"""R is the neutral point and S is 0."""


def text_of(raw):
    return b64encode(raw).decode()


def charter_of(terms, admission, key=None):
    fields = {"terms": terms, "admission": admission, "nonce": "0" * 32}
    return json.dumps(fields | {"referee_key": key or Signer().key})


def split(folder, *options):
    return main(["split", str(DINNER), "--into", str(folder), *options])


@pytest.mark.parametrize("raw", SMALL_ORDER, ids=bytes.hex)
def test_a_key_of_small_order_is_refused_and_verifies_nothing(raw):
    key, signature, forged = text_of(raw), text_of(FORGED), []
    for hash in map(str, range(100)):
        with suppress(InvalidSignature):
            Ed25519PublicKey.from_public_bytes(raw).verify(FORGED, hash.encode())
            forged.append(hash)
    assert forged, "the library alone accepts the forgery"
    assert not any(verifies(key, signature, hash) for hash in forged)
    admission = {"conversation": "c", "referee": "r@x", "jids": {}}
    for read in (
        lambda: Keys(referee=key),
        lambda: Keys(agents={"ann": key}),
        lambda: Acceptance(key=key, signature=signature),
        lambda: Charter.model_validate_json(charter_of({}, admission, key)),
        lambda: Charter.model_validate_json(charter_of({}, admission | {"keys": {"referee": key}})),
    ):
        with pytest.raises(ValidationError, match="small order"):
            read()


def test_a_transcript_signed_for_a_key_of_small_order_is_refused():
    stored = json.loads((ROOT / "tests/stored/format-1/exchange.transcript.json").read_text())
    record, key, referee = stored["record"], text_of(SMALL_ORDER[1]), Signer()
    offered = json.loads(record["charter"])
    charter = charter_of(offered["terms"], offered["admission"] | {"keys": {}}, referee.key)
    first, second = agents = json.loads(charter)["terms"]["agents"]

    def judged(acceptance):
        head = opening_hash(charter, agents, {first: acceptance})
        closing = Closing.signed(referee, head=head, finished=False, outcome="", absent=(second,))
        record = {"charter": charter, "acceptances": {first: acceptance.model_dump()}}
        record |= {"batches": [], "closing": closing.model_dump(mode="json")}
        signers = stored["signers"] | {"referee": referee.key, "agents": {first: acceptance.key}}
        transcript = {key: stored[key] for key in ("format", "protocol", "terms")}
        return moot.judge(transcript | {"moves": [], "record": record, "signers": signers})

    assert judged(Acceptance.of(charter, first, Signer())).refused is None
    verdict = judged(Acceptance.model_construct(key=key, signature=text_of(FORGED)))
    assert verdict.record is None
    assert "small order" in verdict.refused.reason


def test_a_new_key_is_synced_and_then_its_folder(tmp_path, monkeypatch):
    path, synced = tmp_path / "ann.key", []
    monkeypatch.setattr(os, "fsync", lambda fd: synced.append((os.fstat(fd).st_ino, path.exists())))
    signer_at(path)
    assert synced == [(path.stat().st_ino, False), (tmp_path.stat().st_ino, True)]


@pytest.mark.parametrize(
    "text",
    [
        *("Ann@Example.ORG/phone", "ǰ@localhost", "J\u030c@localhost", "Straße@BÜCHER.de"),
        *("a.b+c@xn--bcher-kva.de", "a@127.0.0.1", "a@[::1]", "a@my_host", "אב@example.org"),
        *("İpek@example.org", "ᎠᎡ@example.org", "李@例え.jp", "Σοφός@example.org", "a@भारत.in"),
    ],
)
def test_a_jid_is_written_as_slixmpp_writes_it(text):
    assert bare_jid(text) == JID(text).bare


def test_whatever_is_taken_for_a_jid_is_the_same_to_slixmpp():
    chance, accepted = random.Random(0), 0
    pieces = [*"aB1-_.@:/ ßǰİ。\u00ad\u0301\u200dאب١", "xn--", "xn--bcher-kva", "--", "x" * 62]

    def word():
        return "".join(
            chance.choice(pieces)
            if chance.random() < 0.5
            else chr(chance.randrange(chance.choice((0x80, 0x600, 0x3400, 0x20000))))
            for _ in range(chance.randint(1, 4))
        )

    for _ in range(15_000):
        for text in f"{word()}@example.org", f"ann@{word()}":
            try:
                jid = bare_jid(text)
            except ValueError as error:
                assert "is not a JID" in str(error)
                continue
            accepted += 1
            assert jid == JID(text.strip().partition("/")[0]).bare == JID(jid).bare, ascii(text)
            assert bare_jid(jid) == jid
    assert accepted > 5000


@pytest.mark.parametrize(
    ("domain", "cause"),
    [
        ("localhost:5222", "a domain has no port"),
        ("[::1]:5222", "a domain has no port"),
        ("example.org.", "leave out the final dot"),
        ("example..org", "not a host name"),
    ],
)
def test_split_refuses_a_domain_at_which_nobody_could_log_in(domain, cause, tmp_path, capsys):
    assert split(tmp_path, "--domain", domain) == 2
    assert cause in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_a_charter_still_opens_with_a_jid_that_is_now_refused():
    admission = {"conversation": "c", "referee": "r@x", "jids": {"ann": "ann@example.org."}}
    with pytest.raises(ValidationError, match="final dot"):
        Admission.model_validate(admission)
    charter = Charter.model_validate_json(charter_of({}, admission))
    assert charter.admission.jids == admission["jids"]
    with pytest.raises(ValidationError, match="not a JID"):
        Charter.model_validate_json(charter_of({}, admission | {"referee": "r\x1b@x"}))


@pytest.mark.parametrize("setting", ["inquiry", "quorum"])
def test_no_file_from_split_agrees_to_a_charter_that_leaves_out_a_newer_setting(setting, tmp_path):
    assert split(tmp_path) == 0
    files = list(tmp_path.iterdir())
    assert len(files) == 4
    for file in files:
        public = {k: v for k, v in Document(file).data.items() if k not in ("agent", "brief")}
        terms, admission = read_terms(public)
        offered = terms.in_full()
        fields = {"admission": admission, "referee_key": Signer().key, "nonce": "0" * 32}
        assert Charter(terms=offered, **fields).difference(terms, admission) is None
        del offered["settings"][setting]
        assert Charter(terms=offered, **fields).difference(terms, admission) == "settings"
