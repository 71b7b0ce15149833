"""A participant's behaviour for one dialogue.

It always has one request outstanding, and repeats it while the referee is silent. Every request
is safe to repeat, so that alone recovers from lost messages, lost links and restarts.
"""

import asyncio
import json
from contextlib import suppress
from dataclasses import replace
from functools import partial
from time import monotonic
from typing import TYPE_CHECKING

from pydantic import ValidationError

from moot_agents.runtime.account import LinkError, Stanza
from moot_agents.runtime.journal import Minutes
from moot_agents.runtime.mind import Engagement, Mind, Progress
from moot_agents.runtime.spade_base import CLOSING, Conversation
from moot_protocols import IllegalMove
from moot_protocols.acl import (
    Accept,
    Content,
    Envelope,
    Join,
    Leave,
    Log,
    Offer,
    Refuse,
    Refused,
    Sync,
    Turn,
)
from moot_protocols.admission import Keys
from moot_protocols.record import Acceptance, Batch, Charter, opening_hash, verifies

if TYPE_CHECKING:
    from moot_agents.runtime.participant import Participant

FIRST_RETRY, LAST_RETRY = 0.5, 10.0
_FATAL = ("version", "participant", "protocol", "key")


class Attendance(Conversation):
    agent: "Participant"

    def __init__(self, engagement: Engagement, agent: "Participant") -> None:
        super().__init__(engagement.admission.conversation, engagement.protocol)
        self.engagement = engagement
        self._minutes: Minutes | None = None
        self._head = ""
        """The hash of the confirmed log; empty until admission is over."""
        self._length = self._referee_length = self._staged = 0
        self._mind = Mind(engagement, agent.signer)
        self._work: asyncio.Future[Progress] | None = None
        self._pending: Progress | None = None
        self._attempt = 0
        self._followed = -1
        self._last_word = self._last_traffic = monotonic()
        self._retry = FIRST_RETRY
        self._warned = False

    def deliver(self, stanza: Stanza) -> None:
        self.post(partial(self._handle, stanza))

    def resume(self) -> None:
        self._retry = FIRST_RETRY
        self._ask()
        self.set_timer(self._pause(), self._retry_if_quiet)

    # Asking

    def _ask(self) -> None:
        if self._minutes is None:
            self._send(Join())
        elif not self._head:
            name, signer = self.engagement.name, self.agent.signer
            self._send(Accept(acceptance=Acceptance.of(self._minutes.charter, name, signer)))
        elif self._pending and self._pending.batch:
            turn, performative = Turn(batch=self._pending.batch), self._pending.performative
            self._send(turn, performative=performative, reply_with=self._reference())
        else:
            self._send(Sync(position=self._length))

    def _reference(self) -> str:
        return f"{self._length}.{self._attempt}"

    def _send(self, content: Content, **fields: str) -> None:
        self._last_traffic = monotonic()
        referee = self.engagement.admission.referee
        self.agent.transmit(referee, self.id, self.protocol.name, content, **fields)

    def _retry_if_quiet(self) -> None:
        now, patience = monotonic(), self.agent.patience
        if now - self._last_word > patience:
            referee = self.engagement.admission.referee
            raise LinkError(f'no word from {referee} about "{self.id}" for {patience:g} seconds')
        if now - self._last_traffic >= self._pause() * 0.9:
            self._ask()
            self._retry = min(self._retry * 1.5, LAST_RETRY)
        self.set_timer(self._pause(), self._retry_if_quiet)

    def _pause(self) -> float:
        # Several tries must fit in a turn, or one lost message would cost it.
        turn_seconds = self.engagement.terms.settings.turn_seconds
        most = min(LAST_RETRY, turn_seconds / 5, self.agent.patience / 3)
        # Until it has the terms, nothing tells an agent that the referee has come.
        pause = self._retry if self._minutes else FIRST_RETRY
        return max(FIRST_RETRY, min(pause * self.agent.crowding, most))

    # Listening

    def _handle(self, stanza: Stanza) -> None:
        try:
            envelope = Envelope.read(stanza.body, stanza.sender, stanza.performative, self.id)
        except Refuse as refusal:
            if refusal.rule == "version":
                raise LinkError(f"the referee cannot be understood: {refusal.reason}") from None
            return
        match content := envelope.content:
            case Refused():
                self._hear_refusal(content, envelope.in_reply_to)
                return
            case Offer():
                self._hear_offer(content.charter)
                return
            case Log() if self._head and self._is_forgotten(content):
                self._send(Join())  # the offer will show whether this is the same dialogue
                return
            case Log() if self._minutes:
                self._hear_log(content, self._minutes)
            case Log():
                self._ask()
        self._last_word = monotonic()

    def _hear_offer(self, charter: str) -> None:
        if self._minutes and self._minutes.charter == charter:
            return
        if self._head:
            raise LinkError("the referee has begun this dialogue anew; it needs its old journal")
        self._check_terms(charter)
        self._minutes, self._last_word = Minutes(charter), monotonic()
        self._ask()

    def _is_forgotten(self, log: Log) -> bool:
        """Whether the referee knows less than it has told this agent."""
        return log.length < self._length or not (log.turn or log.length or log.closing)

    def _check_terms(self, text: str) -> None:
        own = self.engagement
        try:
            charter = Charter.model_validate_json(text)
            key = charter.difference(own.terms, own.admission)
        except ValidationError:
            raise LinkError("the referee offers terms that this Moot cannot read") from None
        if key:
            raise LinkError(f'the referee offers other terms than this file: "{key}" differs')
        if older := own.terms.unrecorded(charter.terms):
            own.observer.notice(f"an earlier Moot opened this dialogue, with {json.dumps(older)}")
            self.engagement = replace(own, terms=charter.read_terms(self.protocol.terms))
            self._start_over()
        self._check_keys(Keys(referee=charter.referee_key))

    def _check_keys(self, keys: Keys) -> None:
        own = Keys(agents={self.engagement.name: self.agent.signer.key})
        if stranger := self.engagement.admission.keys.mismatch(keys) or own.mismatch(keys):
            raise LinkError(f"the dialogue uses another key for {stranger} than this agent expects")

    def _hear_refusal(self, refused: Refused, reference: str | None) -> None:
        words = f'the referee refuses, by the rule "{refused.rule}": {refused.reason}'
        if refused.rule in _FATAL:
            raise LinkError(words)
        if refused.rule == "position":
            self._send(Sync(position=self._length))
        elif refused.rule == "admission" or (refused.rule == "signature" and not self._head):
            self._send(Join())
        elif refused.rule == "conversation" and not self._warned:
            self._warned = True
            self.engagement.observer.notice(f'waiting for the referee to open "{self.id}"')
        elif self._pending and reference == self._reference():
            self.engagement.observer.notice(words)
            self._attempt += 1
            self._start_over()
            self._think()

    def _hear_log(self, log: Log, minutes: Minutes) -> None:
        if not self._head and log.acceptances is not None:
            self._open(minutes, log.acceptances)
        before = self._length
        for batch in log.batches:
            if self._head and batch.position == self._length:
                self._confirm(batch, minutes)
        # News of a longer log that brings this one no nearer means that a message was lost.
        newly_behind = log.length > max(self._referee_length, self._length)
        self._referee_length = max(self._referee_length, log.length)
        if self._length > before:
            self._retry, self._last_traffic = FIRST_RETRY, monotonic()
        if log.closing and log.closing.head == self._head:
            key = Charter.model_validate_json(minutes.charter).referee_key
            if not verifies(key, log.closing.signature, log.closing.hash()):
                raise LinkError("the verdict is not signed by the referee")
            minutes.closing = log.closing
            self.enter(CLOSING)
        elif self._length < self._referee_length and (newly_behind or self._length > before):
            self._ask()
        elif self._pending and not log.batches:
            self._ask()  # a referee that is back, and has not seen this turn
        self._think()

    def _open(self, minutes: Minutes, acceptances: dict[str, Acceptance]) -> None:
        self._check_keys(Keys(agents={name: a.key for name, a in acceptances.items()}))
        minutes.acceptances = acceptances
        self._head = opening_hash(minutes.charter, self.engagement.terms.agents, acceptances)
        self._retry = FIRST_RETRY
        self.enter(next(iter(self.protocol.stages)))
        self.engagement.observer.begin(self._mind.dialogue, {})

    def _confirm(self, batch: Batch, minutes: Minutes) -> None:
        if batch.after != self._head:
            raise LinkError(f"the referee's log does not follow from move {self._length}")
        sent = self._pending and self._pending.batch
        if sent and sent.signature == batch.signature:
            self._pending = None
        elif sent or self._mind.is_speaking:
            self._start_over()  # the log has gone another way than this agent's own moves
        minutes.batches.append(batch)
        self._head, self._length = batch.head(), batch.end

    # Thinking

    def _start_over(self) -> None:
        """Rebuild from the log. A mind that is stuck in its strategy is left behind."""
        self._mind.abandon()
        self._mind = Mind(self.engagement, self.agent.signer, known=self._staged)
        self._work = self._pending = None
        self._followed = -1

    def _think(self) -> None:
        minutes = self._minutes
        if self._work or self._pending or self._followed == self._length:
            return
        if minutes and self._head:
            self._followed = self._length
            admitted = len(minutes.acceptances) == len(self.engagement.terms.agents)
            may_speak = admitted and self._length >= self._referee_length
            arguments = minutes.batches, len(minutes.batches), self._head, may_speak
            self._work = self.agent.workers.run(partial(self._mind.follow, *arguments))
            self._work.add_done_callback(lambda work: self.post(partial(self._thought, work)))

    def _thought(self, work: "asyncio.Future[Progress]") -> None:
        if work is self._work:
            try:
                self._work, progress = None, work.result()
            except (IllegalMove, ValidationError) as error:
                raise LinkError(
                    f"the referee accepted a move that it should not: {error}"
                ) from None
            self._staged += len(progress.stages)
            if self._minutes and not self._minutes.closing:
                self.enter(*progress.stages)
            if progress.batch and progress.batch.position < self._length:
                self._start_over()  # the turn was forfeited just as the mind began to speak
            elif progress.batch:
                self._pending, self._retry = progress, FIRST_RETRY
                self._ask()
            self._think()

    async def conclude(self) -> Minutes:
        assert self._minutes
        self._send(Leave())
        with suppress(TimeoutError):  # the verdict stands even if the strategy is stuck
            async with asyncio.timeout(self.engagement.terms.settings.turn_seconds):
                while work := self._work:
                    await work
                    self._thought(work)
        return self._minutes
