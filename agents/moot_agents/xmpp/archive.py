"""What a referee keeps across its dialogues: its key and its journal."""

import asyncio
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial
from weakref import WeakKeyDictionary
from xml.sax.saxutils import escape

from moot_agents.core.referee_state import RefereeState, draft_charter
from moot_agents.errors import RunFailed
from moot_agents.running.observer import Observer
from moot_agents.storage.journal import Journal, JournalError
from moot_agents.xmpp.account import Stanza
from moot_agents.xmpp.allowance import Allowance
from moot_agents.xmpp.channel import Channel
from moot_agents.xmpp.conversation import transmit
from moot_protocols import Protocol, Terms
from moot_protocols.acl import (
    Accept,
    Content,
    Envelope,
    Join,
    Leave,
    Log,
    Offer,
    Refused,
    Sync,
    Turn,
)
from moot_protocols.admission import Admission, Keys, bare_jid
from moot_protocols.limits import MAX_BODY_BYTES
from moot_protocols.moves import RefusalError
from moot_protocols.record import Batch, Charter, DialogueLog, Signer

JOURNALS_SERVED = 8
"""An agent answers requests about closed dialogues from this many journals, the last it used."""

_REFUSING = ("refuse", "not-understood")
"""The performatives of a refusal. These get no answer, or two referees would exchange refusals
for ever."""

_SERVED: "WeakKeyDictionary[Channel, deque[Archive]]" = WeakKeyDictionary()


class CannotConvene(RunFailed):
    """Terms that this referee cannot hold a dialogue on."""


class Archive:
    """Opens and stores a referee's dialogues, and answers requests about closed ones.

    With no journal it stores nothing.
    """

    def __init__(
        self,
        journal: Journal | None,
        signer: Signer,
        protocols: Callable[[str], Protocol],
        observer: Observer | None = None,
    ) -> None:
        self.journal, self.signer, self._protocols = journal, signer, protocols
        self._observer = observer or Observer()
        self._waiting: list[asyncio.Future[None]] = []
        # Bounded, so that memory does not grow with the number of senders or closed dialogues.
        self._allowance_of = lru_cache(maxsize=4096)(lambda jid: Allowance())
        self._closed = lru_cache(maxsize=4)(self._recall)

    # Opening

    def open(self, terms: Terms, admission: Admission, jid: str) -> RefereeState:
        """A new dialogue, or the one that the journal holds under its id."""
        if admission.referee != jid:
            raise CannotConvene(f"the terms name {admission.referee} as the referee")
        if admission.keys.mismatch(Keys(referee=self.signer.key)):
            raise CannotConvene("the terms pin another key for the referee")
        id = admission.conversation
        if known := self._charter(id):
            charter = Charter.model_validate_json(known)
            if charter.terms["protocol"] != terms.protocol or charter.difference(terms, admission):
                raise CannotConvene(f'the journal holds a dialogue "{id}" on other terms')
            return self.reopen(id)
        text = draft_charter(terms, admission, self.signer)
        offer = escape(Offer(charter=text).model_dump_json(ensure_ascii=True))
        if len(offer) > MAX_BODY_BYTES - 2000:
            raise CannotConvene(f"the public terms exceed {MAX_BODY_BYTES:,} bytes")
        return RefereeState(DialogueLog(text), self._protocols)

    def reopen(self, id: str) -> RefereeState:
        """A dialogue from the journal. If it is still open, it must be under this referee's key."""
        state = self._recall(id)
        if not state.log.closing and state.charter.referee_key != self.signer.key:
            raise CannotConvene(
                f'the dialogue "{id}" was opened with another signing key; give the referee the '
                "key file that was beside its journal"
            )
        return state

    def holds(self, id: str) -> bool:
        return self.journal is not None and id in self.journal

    def _charter(self, id: str) -> str | None:
        return self.journal.charter(id) if self.journal else None

    def _recall(self, id: str) -> RefereeState:
        assert self.journal
        return RefereeState(self.journal.log(id), self._protocols)

    # Storing

    async def store_charter(self, state: RefereeState) -> None:
        if self.journal and not self.holds(id := state.admission.conversation):
            self.journal.add_charter(id, state.log.charter)
            await self._committed()

    async def store(self, state: RefereeState, batch: Batch | None = None) -> None:
        """Store in one commit a batch or the acceptances, and the verdict if there is one.

        Acceptances are not announced until admission is over, so they wait until then.
        """
        id, log = state.admission.conversation, state.log
        if not self.journal:
            return
        if batch:
            self.journal.add_batch(id, batch)
        elif not log.batches:
            for name, acceptance in log.acceptances.items():
                self.journal.add_acceptance(id, name, acceptance)
        if log.closing:
            self.journal.add_closing(id, log.closing)
        await self._committed()

    def _committed(self) -> "asyncio.Future[None]":
        """Resolves at the next commit. Additions in one pass of the loop share one disk sync."""
        loop = asyncio.get_running_loop()
        if not self._waiting:
            loop.call_soon(self._commit)
        self._waiting.append(loop.create_future())
        return self._waiting[-1]

    def _commit(self) -> None:
        assert self.journal
        waiting, self._waiting, failure = self._waiting, [], None
        try:
            self.journal.commit()
        except JournalError as error:
            failure = error
        for future in waiting:
            if future.done():  # its dialogue was cancelled
                continue
            if failure:
                future.set_exception(failure)
            else:
                future.set_result(None)

    # Answering

    def serve(self, channel: Channel) -> None:
        """Answer this channel's requests about dialogues that have no running behaviour."""
        if not self.journal:
            return
        if (served := _SERVED.get(channel)) is None:
            served = _SERVED[channel] = deque(maxlen=JOURNALS_SERVED)
            channel.listeners.append(partial(_answer_from, served, channel))
        if self in served:
            served.remove(self)
        served.appendleft(self)

    def turn_away(self, channel: Channel, stanza: Stanza, observer: Observer) -> None:
        """Refuse a message from an account that the dialogue's terms do not list."""
        if stanza.performative not in _REFUSING and self._allowance_of(stanza.sender).spend():
            refusal = RefusalError("participant", f"the terms do not list {stanza.sender}.")
            refuse(channel, stanza, refusal, observer)

    def answer(self, channel: Channel, stanza: Stanza) -> None:
        """Give a participant the charter or log of a closed dialogue, and refuse anything else."""
        if stanza.performative in _REFUSING or not self._allowance_of(stanza.sender).spend():
            return
        try:
            if not isinstance(Envelope.read(stanza.body).content, Offer | Refused | Log | Leave):
                state = self._closed_for(stanza)
                request, name = read_request(stanza, state).content, state.agent_at[stanza.sender]
                address = stanza.sender, stanza.thread, state.protocol.name
                transmit(channel, *address, answer_to(request, name, state), stanza.is_chat)
        except RefusalError as refusal:
            refuse(channel, stanza, refusal, self._observer)
        except JournalError as error:
            self._observer.notice(str(error))

    def _closed_for(self, stanza: Stanza) -> RefereeState:
        if not (self.journal and (charter := self._charter(stanza.thread))):
            raise RefusalError("conversation", "the referee holds no dialogue by this id.")
        if stanza.sender not in Charter.model_validate_json(charter).admission.jids.values():
            raise RefusalError("participant", f"the terms do not list {stanza.sender}.")
        if not self.journal.is_closed(stanza.thread):
            raise RefusalError("conversation", "the referee has not taken this dialogue up again.")
        return self._closed(stanza.thread)


def _answer_from(archives: deque[Archive], channel: Channel, stanza: Stanza) -> bool:
    holder = next((archive for archive in archives if archive.holds(stanza.thread)), archives[0])
    holder.answer(channel, stanza)
    return True


def read_request(stanza: Stanza, state: RefereeState) -> Envelope:
    """Parse a message for this dialogue; raises `RefusalError`."""
    envelope = Envelope.read(stanza.body)
    if envelope.protocol != state.protocol.name:
        raise RefusalError("protocol", f"this dialogue follows {state.protocol.name}.")
    return envelope


def answer_to(request: Content, name: str, state: RefereeState) -> Offer | Log:
    """The answer to a request that changes nothing."""
    match request:
        case Join():
            return Offer(charter=state.log.charter)
        case Accept():
            return state.log_for(name, 0)
        case Sync() | Turn():
            return state.log_for(name, request.position)
    raise RefusalError("malformed", f"only a referee sends a {request.kind}.")


def refuse(
    channel: Channel,
    stanza: Stanza,
    refusal: RefusalError,
    observer: Observer,
    protocol_name: str = "",
    reference: str | None = None,
) -> None:
    """Send a refusal, and tell the observer unless the sender is merely early or behind."""
    rule, reason = refusal.rule, refusal.reason[:2000]
    performative = "not-understood" if rule in ("malformed", "version", "size") else "refuse"
    with suppress(ValueError):  # the sender is the server itself, not an account
        address = bare_jid(stanza.sender), stanza.thread[:100], protocol_name
        content = Refused(rule=rule, reason=reason)
        transmit(channel, *address, content, stanza.is_chat, performative, in_reply_to=reference)
    if rule not in ("position", "conversation"):
        observer.notice(f'a message from {stanza.sender} breaks the rule "{rule}": {reason}')
