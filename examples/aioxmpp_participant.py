"""A participant in a deliberation, on plain aioxmpp. It imports nothing from Moot.

It proposes one option, argues for it when asked why, and otherwise ends its turn. It checks every
signature that it is sent. docs/wire.md describes the messages.

    openssl genpkey -algorithm ed25519 -out cleo.key
    MOOT_PASSWORD=... python aioxmpp_participant.py --jid cleo@example.org --key cleo.key \\
        --referee referee@example.org --conversation dinner --goal enjoy_food --option sushi
"""

import argparse
import asyncio
import hashlib
import json
import logging
import os
import secrets
import sys
from base64 import b64decode, b64encode
from pathlib import Path
from typing import Any

import aiosasl
import aioxmpp
import aioxmpp.connector
import aioxmpp.dispatcher
import aioxmpp.forms
from aioxmpp import security_layer
from cryptography import x509
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from cryptography.hazmat.primitives.serialization import load_pem_private_key

Json = dict[str, Any]

RETRY_SECONDS, PATIENCE_SECONDS = 1, 600
FATAL_RULES = ("version", "participant", "protocol", "key")
PERFORMATIVES = {"propose": "propose", "argue": "inform", "skip": "inform"}


class Stop(Exception):
    """The dialogue cannot go on."""


def digest(*lines: object) -> str:
    return hashlib.sha256("\n".join(map(str, lines)).encode()).hexdigest()


def batch_hash(batch: Json) -> str:
    moves = (move.get("hash") or digest(move["salt"], move["text"]) for move in batch["moves"])
    place = batch["after"], batch["position"], batch["by"], batch.get("forfeit", "")
    return digest("moot/1 batch", *place, *moves)


def verify(key: str, signed: Json, hash: str) -> None:
    public_key = Ed25519PublicKey.from_public_bytes(b64decode(key))
    try:
        public_key.verify(b64decode(signed["signature"]), hash.encode())
    except InvalidSignature:
        raise Stop("a signature in the referee's log is false") from None


class Player:
    """The state of one dialogue, with no I/O: `hear` changes it, and `request` follows from it."""

    def __init__(self, jid: str, key: Ed25519PrivateKey, goal: str, option: str) -> None:
        self.jid, self.key, self.goal, self.option = jid, key, goal, option
        self.public_key = b64encode(key.public_key().public_bytes_raw()).decode()
        self.charter: Json = {}
        self.charter_hash = self.name = self.head = ""
        self.keys: dict[str, str] = {}
        self.moves: list[Json] = []
        self.pending: Json | None = None
        self.attempt = 0
        self.closing: Json | None = None

    def request(self) -> tuple[str, Json]:
        """The performative and content of the one request that is outstanding."""
        if self.closing:
            return "cancel", {"kind": "leave"}
        if not self.charter:
            return "subscribe", {"kind": "join"}
        if not self.head:
            signature = self.sign(digest("moot/1 accept", self.charter_hash, self.name))
            acceptance = {"key": self.public_key, "signature": signature}
            return "accept-proposal", {"kind": "accept", "acceptance": acceptance}
        if self.pending:
            first = json.loads(self.pending["moves"][0]["text"])
            return PERFORMATIVES[first["act"]], {"kind": "turn", "batch": self.pending}
        return "query-ref", {"kind": "sync", "position": len(self.moves)}

    @property
    def reference(self) -> str:
        return f"{len(self.moves)}.{self.attempt}"

    def sign(self, hash: str) -> str:
        return b64encode(self.key.sign(hash.encode())).decode()

    def hear(self, envelope: Json) -> bool:
        """Take in a message from the referee; whether to send the request without waiting."""
        if envelope["version"] != 1:
            raise Stop(f"the referee speaks wire version {envelope['version']}")
        content = envelope["content"]
        if content["kind"] == "offer" and not self.charter:
            self.read_charter(content["charter"])
            return True
        if content["kind"] == "log" and self.charter:
            return self.read_log(content)
        if content["kind"] == "refused":
            return self.read_refusal(content, envelope.get("in-reply-to"))
        return False

    def read_charter(self, text: str) -> None:
        self.charter, self.charter_hash = json.loads(text), digest(text)
        terms, jids = self.charter["terms"], self.charter["admission"]["jids"]
        if terms["goal"] != self.goal:
            raise Stop(f"the terms have the goal {terms['goal']}, not {self.goal}")
        self.name = next(name for name, jid in jids.items() if jid == self.jid)

    def read_refusal(self, refused: Json, reference: str | None) -> bool:
        if refused["rule"] in FATAL_RULES:
            raise Stop(f"the referee refuses: {refused['reason']}")
        if not self.pending or reference != self.reference:
            return False
        print(f"refused: {refused['reason']}", file=sys.stderr)
        self.attempt += 1
        self.pending = None if refused["rule"] == "position" else self.seal([])
        return True

    def read_log(self, log: Json) -> bool:
        before = self.head
        if not self.head and "acceptances" in log:
            self.open(log["acceptances"])
        for batch in log["batches"]:
            if self.head and batch["position"] == len(self.moves):
                self.confirm(batch)
        if (closing := log.get("closing")) and closing["head"] == self.head:
            verdict = int(closing["finished"]), closing["outcome"], *closing["absent"]
            verify(
                self.charter["referee_key"], closing, digest("moot/1 close", self.head, *verdict)
            )
            self.closing = closing
        elif log["length"] > len(self.moves):
            return self.head != before
        elif self.head and log["length"] == len(self.moves) and log.get("turn") == self.name:
            if self.pending:
                return False
            self.pending = self.seal(self.choose())
        else:
            return False
        return True

    def open(self, acceptances: Json) -> None:
        for name, accepted in acceptances.items():
            verify(accepted["key"], accepted, digest("moot/1 accept", self.charter_hash, name))
            self.keys[name] = accepted["key"]
        keys = (self.keys.get(name, "") for name in self.charter["terms"]["agents"])
        self.head = digest("moot/1 open", self.charter_hash, *keys)

    def confirm(self, batch: Json) -> None:
        if batch["after"] != self.head:
            raise Stop(f"the referee's log does not follow from move {len(self.moves)}")
        by_referee = batch.get("forfeit") in ("timeout", "refusals")
        self.head, self.pending = batch_hash(batch), None
        key = self.charter["referee_key"] if by_referee else self.keys[batch["by"]]
        verify(key, batch, self.head)
        for sealed in batch["moves"]:
            self.moves.append(json.loads(sealed["text"]))
            print(len(self.moves), json.dumps(self.moves[-1]))

    def choose(self) -> list[Json]:
        """The strategy. A move's id is its place in the log, counted from 1."""
        log = dict(enumerate(self.moves, 1))
        proposals = {m["about"]: id for id, m in log.items() if m["act"] == "propose"}
        if self.option not in proposals:
            return [{"act": "propose", "about": self.option}]
        answered = {move.get("to") for move in self.moves}
        argument = {"about": f"do({self.option})", "because": [f"{self.option} => {self.goal}"]}
        return [
            {"act": "argue", "to": id, **argument}
            for id, move in log.items()
            if move["act"] == "why-propose"
            and move["to"] == proposals[self.option]
            and id not in answered
        ]

    def seal(self, moves: list[Json]) -> Json:
        """A signed batch of these moves, and the `skip` that ends the turn."""
        texts = (json.dumps({"by": self.name, **move}) for move in [*moves, {"act": "skip"}])
        sealed = [{"salt": secrets.token_hex(16), "text": text} for text in texts]
        batch = {"by": self.name, "position": len(self.moves), "after": self.head, "moves": sealed}
        return batch | {"signature": self.sign(batch_hash(batch))}


class Verifier(security_layer.CertificateVerifier):  # type: ignore[misc]
    """aioxmpp's own check of the server's name calls what pyOpenSSL has since removed."""

    def __init__(self, domain: str, ca_file: str | None) -> None:
        self.domain, self.ca_file = domain, ca_file

    def setup_context(self, context: Any, transport: Any) -> None:
        super().setup_context(context, transport)
        if self.ca_file:
            context.load_verify_locations(self.ca_file)
        else:
            context.set_default_verify_paths()

    def verify_callback(self, _: Any, certificate: Any, error: int, depth: int, ok: int) -> bool:
        if not ok or depth > 0:
            return bool(ok)
        extensions = certificate.to_cryptography().extensions
        names = extensions.get_extension_for_class(x509.SubjectAlternativeName).value
        wildcard = "*." + self.domain.partition(".")[2]
        return not {self.domain, wildcard}.isdisjoint(names.get_values_for_type(x509.DNSName))

    async def post_handshake(self, transport: Any) -> None:
        pass


def client_for(args: argparse.Namespace) -> Any:
    security = security_layer.make(os.environ["MOOT_PASSWORD"])._replace(
        certificate_verifier_factory=lambda: Verifier(args.jid.domain, args.ca_file)
    )
    peers = []
    if args.server:
        host, _, port = args.server.rpartition(":")
        peers.append((host, int(port), aioxmpp.connector.STARTTLSConnector()))
    return aioxmpp.PresenceManagedClient(args.jid, security, override_peer=peers)


def message_for(player: Player, referee: Any, conversation: str) -> Any:
    performative, content = player.request()
    envelope = {"version": 1, "protocol": "deliberation", "reply-with": player.reference}
    message = aioxmpp.Message(aioxmpp.MessageType.CHAT, to=referee)
    message.body[None] = json.dumps(envelope | {"content": content})
    message.thread = aioxmpp.stanza.Thread()
    message.thread.identifier = conversation
    form = aioxmpp.forms.Data(aioxmpp.forms.DataType.FORM)
    form.fields.append(aioxmpp.forms.Field(var="performative", values=[performative]))
    message.xep0004_data.append(form)
    return message


async def play(player: Player, args: argparse.Namespace) -> Json:
    client, inbox = client_for(args), asyncio.Queue[Json]()

    def receive(message: Any) -> None:
        fields = {f.var: f.values for form in message.xep0004_data for f in form.fields}
        if fields.get("_thread_node") == [args.conversation]:
            inbox.put_nowait(json.loads(message.body.any()))

    dispatcher = client.summon(aioxmpp.dispatcher.SimpleMessageDispatcher)
    dispatcher.register_callback(aioxmpp.MessageType.CHAT, args.referee, receive)
    async with client.connected():
        silence = 0
        while silence < PATIENCE_SECONDS:
            await client.send(message_for(player, args.referee, args.conversation))
            if player.closing:
                return player.closing
            silence += RETRY_SECONDS
            try:
                async with asyncio.timeout(RETRY_SECONDS):
                    while True:
                        envelope = await inbox.get()
                        if envelope["content"]["kind"] != "refused":
                            silence = 0
                        if player.hear(envelope):
                            break
            except TimeoutError:
                continue  # every request is safe to repeat
    raise Stop(f"no word from {args.referee}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Take part in a Moot deliberation.")
    parser.add_argument("--jid", required=True, type=aioxmpp.JID.fromstr)
    parser.add_argument("--referee", required=True, type=aioxmpp.JID.fromstr)
    parser.add_argument("--conversation", required=True, help="as in the terms")
    parser.add_argument("--key", required=True, type=Path, help="an Ed25519 private key, in PEM")
    parser.add_argument("--goal", required=True, help="accept the terms only with this goal")
    parser.add_argument("--option", required=True, help="what to propose")
    parser.add_argument("--server", metavar="HOST:PORT")
    parser.add_argument("--ca-file", help="trust this authority, not the system's")
    args = parser.parse_args()
    if "MOOT_PASSWORD" not in os.environ:
        parser.error("set MOOT_PASSWORD")
    logging.disable()  # aioxmpp logs a traceback for each failure that it also raises
    try:
        key = load_pem_private_key(args.key.read_bytes(), None)
        if not isinstance(key, Ed25519PrivateKey):
            raise Stop(f"{args.key} is not an Ed25519 key")
        closing = asyncio.run(play(Player(str(args.jid), key, args.goal, args.option), args))
    except aiosasl.AuthenticationFailure:
        sys.exit(f"the server refused the password of {args.jid}")
    except asyncio.InvalidStateError:  # how aioopenssl reports a handshake that fails at once
        sys.exit("the TLS handshake failed; for a private authority, give --ca-file")
    except Exception as error:  # aioxmpp passes on whatever its DNS and TLS libraries raise
        sys.exit(str(error))
    if closing["absent"]:
        sys.exit(f"no outcome: {', '.join(closing['absent'])} did not join")
    print("outcome:", closing["outcome"])


if __name__ == "__main__":
    main()
