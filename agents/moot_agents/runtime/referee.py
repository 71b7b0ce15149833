"""The SPADE referee. It holds many dialogues at once, and none of anyone's beliefs."""

import asyncio
import re
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from xml.sax.saxutils import escape

from moot_agents.observer import Observer
from moot_agents.runtime.account import Account, Stanza
from moot_agents.runtime.allowance import Allowance
from moot_agents.runtime.hearing import Hearing, check_protocol
from moot_agents.runtime.journal import Journal, JournalError, Minutes
from moot_agents.runtime.proceedings import Proceedings, draft_charter
from moot_agents.runtime.spade_base import LinkedAgent
from moot_protocols import Protocol, Terms
from moot_protocols.acl import (
    Accept,
    Content,
    Envelope,
    Join,
    Leave,
    Offer,
    Refuse,
    Refused,
    Sync,
    Turn,
)
from moot_protocols.admission import Admission, Keys, bare_jid
from moot_protocols.limits import MAX_BODY_BYTES
from moot_protocols.record import Batch, Charter, Signer

_LEAVE = re.compile(r'"kind"\s*:\s*"leave"')


class CannotConvene(Exception):
    """Terms that this referee cannot hold a dialogue on."""


class Referee(LinkedAgent):
    def __init__(
        self,
        account: Account,
        journal: Journal,
        signer: Signer,
        protocols: Callable[[str], Protocol],
        observer: Observer | None = None,
    ) -> None:
        super().__init__(account, observer)
        self.journal, self.signer, self._protocols = journal, signer, protocols
        self.on_batch: Callable[[str, Batch], None] = lambda conversation, batch: None
        """Called for each batch once it is stored and announced."""
        self.on_leave: Callable[[str, str], None] = lambda conversation, jid: None
        """Called when an account says that it has a dialogue's verdict."""
        self._commit: asyncio.Future[None] | None = None
        # Bounded, so that neither strangers nor closed dialogues make the referee grow.
        self._allowance_of = lru_cache(maxsize=4096)(lambda jid: Allowance())
        self._closed = lru_cache(maxsize=4)(self._recall)

    def convene(self, terms: Terms, admission: Admission) -> "asyncio.Future[Minutes]":
        """Open a dialogue, or take it up again from the journal. The result is its minutes."""
        id = admission.conversation
        if admission.referee != self.account.jid:
            raise CannotConvene(f"the terms name {admission.referee} as the referee")
        if admission.keys.mismatch(Keys(referee=self.signer.key)):
            raise CannotConvene("the terms pin another key for the referee")
        hearing = self.conversations.get(id)
        known = hearing.proceedings.minutes.charter if hearing else self.journal.charter(id)
        if known:
            charter = Charter.model_validate_json(known)
            if charter.terms["protocol"] != terms.protocol or charter.difference(terms, admission):
                raise CannotConvene(f'the journal holds a dialogue "{id}" on other terms')
            return self.reconvene(id)
        text = draft_charter(terms, admission, self.signer)
        if (
            len(escape(Offer(charter=text).model_dump_json(ensure_ascii=True)))
            > MAX_BODY_BYTES - 2000
        ):
            raise CannotConvene(f"the public terms exceed {MAX_BODY_BYTES:,} bytes")
        self.journal.add_charter(id, text)
        return self._hear(Proceedings(Minutes(text), self._protocols))

    def reconvene(self, id: str) -> "asyncio.Future[Minutes]":
        """Take up a dialogue that the journal holds."""
        if hearing := self.conversations.get(id):
            return hearing.done  # type: ignore[no-any-return]
        proceedings = self._recall(id)
        if proceedings.minutes.closing:
            closed: asyncio.Future[Minutes] = self.loop.create_future()
            closed.set_result(proceedings.minutes)
            for name in proceedings.terms.agents:
                self.answer(proceedings, name, Sync(position=proceedings.length))
            return closed
        if proceedings.charter.referee_key != self.signer.key:
            raise CannotConvene(f'the dialogue "{id}" was opened with another signing key')
        return self._hear(proceedings)

    def _hear(self, proceedings: Proceedings) -> "asyncio.Future[Minutes]":
        hearing = Hearing(proceedings)
        hearing.attach_to(self)
        return hearing.done

    def _recall(self, id: str) -> Proceedings:
        return Proceedings(self.journal.minutes(id), self._protocols)

    async def stored(self) -> None:
        """Wait until all that has been added to the journal is durable."""
        if self._commit is None:
            self._commit = self.loop.create_future()
            self.loop.call_soon(self._commit_group)
        await self._commit

    def _commit_group(self) -> None:
        assert self._commit
        try:
            self.journal.commit()
        except JournalError as error:
            self.fail(error)  # the commit stays pending, so no dialogue announces any more
        else:
            self._commit.set_result(None)
            self._commit = None

    def receive(self, stanza: Stanza) -> None:
        hearing = self.conversations.get(stanza.thread)
        if stanza.performative == Leave.PERFORMATIVE and _LEAVE.search(stanza.body):
            self.on_leave(stanza.thread, stanza.sender)  # it needs no answer, so no allowance
        elif hearing and (name := hearing.proceedings.agent_at.get(stanza.sender)):
            hearing.deliver(name, stanza)
        elif self._allowance_of(stanza.sender).spend():
            try:
                self._serve_from_journal(stanza)
            except JournalError as error:
                self.fail(error)

    def _serve_from_journal(self, stanza: Stanza) -> None:
        envelope = None
        try:
            envelope = Envelope.read(stanza.body, stanza.sender, stanza.performative, stanza.thread)
            if isinstance(envelope.content, Refused):
                return  # or two referees would refuse each other for ever
            hearing = self.conversations.get(stanza.thread)
            charter = None if hearing else self.journal.charter(stanza.thread)
            if not (hearing or charter):
                raise Refuse("conversation", "the referee holds no dialogue by this id.")
            listed = Charter.model_validate_json(charter).admission.jids if charter else {}
            if stanza.sender not in listed.values():
                raise Refuse("participant", f"the terms do not list {stanza.sender}.")
            if not self.journal.is_closed(stanza.thread):
                raise Refuse("conversation", "the referee has not taken this dialogue up again.")
            proceedings = self._closed(stanza.thread)
            check_protocol(envelope, proceedings)
            self.answer(proceedings, proceedings.agent_at[stanza.sender], envelope.content)
        except Refuse as refusal:
            self.refuse(stanza, "", refusal, envelope.reply_with if envelope else None)

    def answer(
        self, proceedings: Proceedings, name: str, request: Content, reply_by: str | None = None
    ) -> int:
        """Answer a request that changes nothing; the result is how far the log was sent."""
        admission, position = proceedings.admission, 0
        to = admission.jids[name], admission.conversation, proceedings.protocol.name
        match request:
            case Join():
                self.transmit(*to, Offer(charter=proceedings.minutes.charter))
                return 0
            case Leave():
                return 0
            case Sync():
                position = request.position
            case Turn():
                position = request.batch.position
            case Accept():
                pass
            case _:
                raise Refuse("malformed", f"only a referee sends a {request.kind}.")
        log = proceedings.log_for(name, position)
        self.transmit(*to, log, reply_by=reply_by if log.turn == name else None)
        return log.batches[-1].end if log.batches else log.position

    def refuse(self, stanza: Stanza, protocol: str, refusal: Refuse, reference: str | None) -> None:
        rule, reason = refusal.rule, refusal.reason[:2000]
        performative = "not-understood" if rule in ("malformed", "version", "size") else "refuse"
        with suppress(ValueError):  # a message from the server itself has nobody to answer
            to = bare_jid(stanza.sender), stanza.thread[:100], protocol[:100]
            content = Refused(rule=rule, reason=reason)
            self.transmit(*to, content, performative=performative, in_reply_to=reference)
        if rule not in ("position", "conversation"):
            self.observer.notice(
                f'a message from {stanza.sender} breaks the rule "{rule}": {reason}'
            )
