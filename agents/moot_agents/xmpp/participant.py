"""A participant's behaviour for one dialogue.

It always has one request outstanding, and repeats it while the referee is silent. Every request
is safe to repeat, so that alone recovers from lost messages, lost links and restarts.
"""

import asyncio
import json
from contextlib import suppress
from pathlib import Path
from time import monotonic
from typing import Any, NamedTuple

from pydantic import ValidationError

from moot_agents.core.narration import Narration
from moot_agents.core.participant_state import ParticipantState
from moot_agents.core.player import Player, Seat
from moot_agents.core.referee_state import RefereeState
from moot_agents.errors import RunFailed
from moot_agents.hearsay.memory import Memory
from moot_agents.inputs import InputLog
from moot_agents.observer import Observer
from moot_agents.runners import LoopRunner
from moot_agents.strategy import Note
from moot_agents.xmpp.account import Account, Stanza
from moot_agents.xmpp.agent import Agent
from moot_agents.xmpp.conversation import Conversation, Signal, Step, step
from moot_protocols import IllegalMove
from moot_protocols.acl import PROGRESS, Content, Envelope, Join, Leave, Log, Offer, Refused, Sync
from moot_protocols.admission import Admission
from moot_protocols.dialogue import RefusalError
from moot_protocols.record import Record, Signer, digest

FIRST_RETRY, LAST_RETRY = 0.5, 10.0
"""The shortest and longest seconds before an unanswered request is repeated."""
PATIENCE = 600.0
"""The default seconds of silence from the referee after which a participant gives up."""
REPORTS_PER_TURN = 20
"""How often, within one turn deadline, a slow speaker sends its moves or its progress so far."""
_FATAL = ("version", "participant", "protocol", "key", "abandoned")
"""The refusals after which a participant stops."""


class Engagement(NamedTuple):
    """A seat, with the accounts of its dialogue and the observer that follows it."""

    seat: Seat
    admission: Admission
    observer: Observer


class Conclusion(NamedTuple):
    """A closed dialogue whose record has been verified, and the agent's own notes on it."""

    state: RefereeState
    notes: list[Note]

    def record(self) -> Record:
        return self.state.log.record()


_Next = type[Step[Any]] | None


class Joining(Step["ParticipantBehaviour"]):
    """Asks for the terms, accepts them, and waits until every agent has."""

    @step
    async def run(self) -> _Next:
        participant = self.conversation
        seat, admission = participant.seat, participant.admission
        participant.connect(admission.conversation, seat.protocol.name)
        if (jid := participant.channel.jid) != (listed := admission.jids[seat.name]):
            raise RunFailed(f"the terms admit {seat.name} as {listed}, not {jid}")
        participant.ask()
        while not participant.state.head:
            await participant.listen()
        participant.narration.begin({})
        return _next_step(participant.state)


class CatchingUp(Step["ParticipantBehaviour"]):
    """Fetches the log, a page at a time, after a restart or a lost message."""

    @step
    async def run(self) -> _Next:
        participant, state = self.conversation, self.conversation.state
        while state.is_behind:
            participant.runner.wake()
            participant.ask()
            length = state.length
            while state.is_behind and state.length == length:
                await participant.listen()
        return _next_step(state)


class Listening(Step["ParticipantBehaviour"]):
    """Has the strategy hear the others' moves."""

    @step
    async def run(self) -> _Next:
        participant = self.conversation
        while _next_step(participant.state) is Listening:
            participant.runner.wake()
            await participant.listen()
        return _next_step(participant.state)


class Choosing(Step["ParticipantBehaviour"]):
    """Has the strategy take its turn. If that is slow, the referee gets what there is so far."""

    @step
    async def run(self) -> _Next:
        participant, state = self.conversation, self.conversation.state
        runner, player, length = participant.runner, participant.runner.player, state.length
        interval = max(state.terms.settings.turn_seconds / REPORTS_PER_TURN, 0.1)
        report_at, reported = monotonic() + interval, -1
        while state.has_turn and state.length == length:
            with runner.lock:
                # A person reads the log before being asked to move.
                player.may_speak = not player.is_stepwise or participant.narration.shown == length
                if player.is_ready or (player.said and monotonic() >= report_at):
                    state.sign(player.said, player.is_forfeiting)
                    return Confirming
                progress = reported if player.is_out else player.progress
            if monotonic() >= report_at:
                if progress > reported:
                    participant.send_request(Sync(position=progress), performative=PROGRESS)
                report_at, reported = monotonic() + interval, progress
            runner.wake()
            if runner.is_idle and (player.is_ready or participant.narrate()):
                continue
            participant.set_timer(Signal.DEADLINE, report_at - monotonic())
            await participant.listen()
        return _next_step(state)


class Confirming(Step["ParticipantBehaviour"]):
    """Sends the batch, until the log has it, the referee refuses it, or the turn is forfeited."""

    @step
    async def run(self) -> _Next:
        participant = self.conversation
        participant.ask()
        while participant.state.pending and not participant.state.is_behind:
            await participant.listen()
        return _next_step(participant.state)


class Closed(Step["ParticipantBehaviour"]):
    """Lets the strategy hear the last moves, and verifies the record."""

    @step
    async def run(self) -> _Next:
        participant = self.conversation
        participant.send_request(Leave())
        # The verdict stands even if the strategy is stuck. Verifying reports an illegal move.
        with suppress(TimeoutError, IllegalMove):
            async with asyncio.timeout(participant.state.terms.settings.turn_seconds):
                await participant.runner.work()
        closed = await asyncio.to_thread(participant.state.verified)
        player, head = participant.runner.player, participant.state.head
        if player.seat.memory:
            participant.narration.add_notes(await asyncio.to_thread(player.remember, head))
        participant.narrate(everything=True)
        participant.inputs.discard()
        participant.succeed(Conclusion(closed, participant.narration.notes))
        return None


def _next_step(state: ParticipantState) -> type[Step[Any]]:
    """The state of the behaviour that the participant's copy of the log calls for."""
    if state.log.closing:
        return Closed
    if state.is_behind:
        return CatchingUp
    if state.pending:
        return Confirming
    return Choosing if state.has_turn else Listening


class ParticipantBehaviour(Conversation[Conclusion]):
    """Plays one seat of one dialogue.

    The private input log goes in `folder`, if one is given. `patience` is how many seconds to wait
    for a referee that has gone silent.
    """

    def __init__(
        self,
        engagement: Engagement,
        signer: Signer,
        folder: Path | None = None,
        patience: float = PATIENCE,
    ) -> None:
        self.seat, self.admission, observer = engagement
        super().__init__(
            {
                Joining: (CatchingUp, Listening, Choosing, Closed),
                CatchingUp: (Listening, Choosing, Confirming, Closed),
                Listening: (CatchingUp, Choosing, Closed),
                Choosing: (CatchingUp, Listening, Choosing, Confirming, Closed),
                Confirming: (CatchingUp, Listening, Choosing, Closed),
                Closed: (),
            },
            observer,
        )
        name, protocol, terms = self.seat[:3]
        self.state = ParticipantState(name, protocol, terms, self.admission, signer)
        self.runner: LoopRunner
        self.narration: Narration
        self.inputs: InputLog
        self._folder, self._patience = folder, patience
        self._last_heard = self._last_traffic = monotonic()
        self._retry = FIRST_RETRY
        self._attempt = self._unread = 0
        self._has_player = self._has_warned = False

    def leave(self) -> None:
        if self.id and not self.ended.is_set():
            self.transmit(self.admission.referee, Leave())
            if self._has_player:
                self.inputs.discard()
        super().leave()

    def release(self) -> None:
        if self._has_player:
            self.runner.close()

    # Asking

    def ask(self) -> None:
        """Send the outstanding request."""
        request, said = self.state.request(), self._has_player and self.runner.player.said
        if self.state.is_ahead and not isinstance(request, Sync):
            self.send_request(Sync(position=self.state.length))  # so the referee sees its loss
        if self.state.pending and said and not self.state.is_ahead:
            performative = self.seat.protocol.act_named[said[0].act].performative
            self.send_request(request, performative=performative, reply_with=self._reference())
        else:
            self.send_request(request)

    def send_request(self, request: Content, **fields: Any) -> None:
        self.transmit(self.admission.referee, request, **fields)
        self._last_traffic = monotonic()
        self._unread += 1
        self.channel.after_delivery(self._note_delivered)
        self.set_timer(Signal.REMINDER, self._pause())

    def _note_delivered(self) -> None:
        self._unread -= 1
        if self.channel.is_throttled:
            self._last_traffic = monotonic()

    def _reference(self) -> str:
        """The pending batch's `reply-with`, by which a refusal is matched to it."""
        return f"{self.state.length}.{self._attempt}"

    def _ask_again_if_quiet(self) -> None:
        now = monotonic()
        if now - self._last_heard > self._patience:
            silence = f"{self._patience:g} seconds"
            raise RunFailed(
                f'no word from {self.admission.referee} about "{self.id}" for {silence}'
            )
        # A request that the server has yet to read cannot have been lost.
        if now - self._last_traffic >= self._pause() * 0.9 and not self._unread:
            self._retry = min(self._retry * 1.5, LAST_RETRY)
            self.ask()
        self.set_timer(Signal.REMINDER, FIRST_RETRY if self._unread else self._pause())

    def _pause(self) -> float:
        """Seconds until the next retry. Several must fit in a turn, or a loss would forfeit it."""
        most = min(LAST_RETRY, self.state.terms.settings.turn_seconds / 5, self._patience / 3)
        return max(FIRST_RETRY, min(self._retry * self.crowding, most))

    # Listening

    async def listen(self) -> None:
        """Wait for one event, and handle it."""
        event = await self.next_event()
        if isinstance(event, Stanza):
            self._read(event)
        elif event is Signal.REMINDER:
            self._ask_again_if_quiet()
        elif event is Signal.RECONNECTED:
            self._retry = FIRST_RETRY
            self.ask()
        if self.state.head:
            self.narrate()

    def deliver(self, stanza: Stanza) -> None:
        if stanza.sender == self.admission.referee:
            self.post(stanza)

    def narrate(self, everything: bool = False) -> bool:
        """Show the observer what the strategy has heard. True if that included a new move."""
        if isinstance(error := self.runner.error, IllegalMove):
            raise RunFailed(f"the referee accepted a move that it should not: {error.refusal}")
        if error:
            raise error
        with self.runner.lock:
            notes, heard = self.runner.player.take_notes(), self.runner.player.heard
        narration, shown = self.narration, self.narration.shown
        if notes or everything or shown < min(heard, narration.length):
            narration.add_notes(notes)
            narration.show(narration.length if everything else heard)
            self.observer.heard(narration.shown)
        return narration.shown > shown

    def _read(self, stanza: Stanza) -> None:
        try:
            envelope = Envelope.read(stanza.body)
        except RefusalError as refusal:
            if refusal.rule == "version":
                raise RunFailed(f"the referee cannot be understood: {refusal.reason}") from None
            return
        match content := envelope.content:
            case Refused():
                self._read_refusal(content, envelope.in_reply_to)
            case Offer() if self.state.take_offer(content.charter):
                self._last_heard, self._retry = monotonic(), FIRST_RETRY
                self.ask()
                self._start_player(content.charter)
            case Offer():  # a repeat: the referee restarted, or has not heard from this agent
                self._last_heard, self._retry = monotonic(), FIRST_RETRY
                self.set_timer(Signal.REMINDER, FIRST_RETRY)
            case Log():
                self._last_heard = monotonic()
                self._read_log(content)

    def _start_player(self, charter: str) -> None:
        self.release()
        seat = self.seat._replace(terms=self.state.terms)
        if older := self.seat.terms.unrecorded(json.loads(charter)["terms"]):
            self.notice(f"an earlier Moot opened this dialogue, with {json.dumps(older)}")
        name = f"{self.id}.{digest(charter, seat.name)[:12]}.inputs"
        self.inputs = InputLog(self._folder and self._folder / name)
        if seat.memory:  # the file may change before a restart, and the replay must not
            key = self.inputs.key(0, "(memory)")
            start = self.inputs.answer(key) or self.inputs.keep_answer(key, seat.memory.written())
            seat = seat._replace(memory=Memory.of(json.loads(start)))
        self.narration = Narration(seat.protocol, seat.terms, self.observer)
        self.runner = LoopRunner(Player(seat, self.inputs), lambda: self.post(Signal.PLAYER))
        self._has_player = True
        self.runner.wake()

    def _read_log(self, log: Log) -> None:
        state = self.state
        was_ahead, known, pending = state.is_ahead, state.referee_length, state.pending
        batches = state.take_log(log)
        if not state.head:
            if not state.log.charter or log.position:
                self.ask()  # the message that opened the dialogue was missed
            return
        with self.runner.lock:
            player = self.runner.player
            for batch in batches:
                try:
                    is_own = pending and batch.signature == pending.signature
                    moves = (
                        player.said[: len(batch.moves)]
                        if is_own
                        else batch.read(self.seat.protocol)
                    )
                except ValidationError:
                    raise RunFailed("the referee accepted a move that cannot be read") from None
                player.accept(moves, bool(batch.forfeit))
                self.narration.add_moves(moves, batch.forfeited())
            player.may_speak &= state.has_turn and not player.is_stepwise
        if batches:
            self._retry, self._last_traffic = FIRST_RETRY, monotonic()
        if state.is_ahead and (not was_ahead or known != state.referee_length):
            self.ask()
        elif state.pending and not state.is_ahead and not log.batches:
            self._retry = FIRST_RETRY  # a referee that is back, and has not seen this turn
            if self._unread:
                self.set_timer(Signal.REMINDER, FIRST_RETRY)
            else:
                self.ask()

    def _read_refusal(self, refused: Refused, reference: str | None) -> None:
        words = f'the referee refuses, by the rule "{refused.rule}": {refused.reason}'
        if refused.rule in _FATAL:
            raise RunFailed(words)
        if refused.rule == "position":
            self.send_request(Sync(position=self.state.length))
        elif refused.rule == "conversation":
            if not self._has_warned:
                self.notice(f'waiting for the referee to open "{self.id}"')
            self._has_warned = True
        elif refused.rule in ("admission", "chain") or reference is None:
            self.send_request(Join())  # the offer will show whether this is the same dialogue
        elif self.state.pending and reference == self._reference():
            self.notice(words)
            self._attempt += 1
            self.state.pending = None
            with self.runner.lock:
                self.runner.player.refuse()


class Participant(Agent):
    """Moot's own agent, with one signing key for all the seats that it plays."""

    def __init__(self, account: Account, signer: Signer) -> None:
        super().__init__(account.jid, account.password)
        self.account, self.signer = account, signer

    async def play(self, engagement: Engagement, **options: Any) -> Conclusion:
        """Take part in a dialogue to its end, and verify its record; raises `RunFailed`."""
        self.add_behaviour(behaviour := ParticipantBehaviour(engagement, self.signer, **options))
        return await behaviour.result()
