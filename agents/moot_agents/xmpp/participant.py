"""A participant's behaviour for one dialogue.

It always has one request outstanding, and repeats it while the referee is silent. Every request
is safe to repeat, so that alone recovers from lost messages, lost links and restarts.
"""

import asyncio
import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from time import monotonic
from typing import Any, NamedTuple

from moot_agents.core.machines import PARTICIPANT, Event
from moot_agents.core.narration import Narration
from moot_agents.core.participant_state import ParticipantState
from moot_agents.core.player import Player, Seat
from moot_agents.core.referee_state import RefereeState
from moot_agents.core.schedule import BULKY_BYTES
from moot_agents.errors import RunFailed
from moot_agents.hearsay.memory import Memory
from moot_agents.running.observer import Observer
from moot_agents.running.runners import LoopRunner
from moot_agents.storage.inputs import InputLog
from moot_agents.strategy import Note
from moot_agents.xmpp.account import Account, Stanza
from moot_agents.xmpp.agent import Agent
from moot_agents.xmpp.conversation import Arrival, Conversation
from moot_protocols import IllegalMove
from moot_protocols.acl import (
    PROGRESS,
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
from moot_protocols.admission import Admission
from moot_protocols.moves import RefusalError
from moot_protocols.record import Record, Signer, digest, weight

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


class SeatFiles(NamedTuple):
    """What an agent keeps of one dialogue, from when it accepts until it has the verdict."""

    inputs: Path
    invitation: Path
    """The charter, if the seat came by invitation. From it a restarted agent knows to resume."""

    @classmethod
    def of(cls, folder: Path, id: str, charter: str, name: str) -> "SeatFiles":
        stem = f"{id}.{digest(charter, name)[:12]}"
        return cls(folder / f"{stem}.inputs", folder / f"{stem}.invitation")


class ParticipantBehaviour(Conversation[Conclusion]):
    """Plays one seat of one dialogue.

    The private input log goes in `folder`, if one is given. `patience` is how many seconds to wait
    for a referee that has gone silent.
    """

    invitation = ""
    """The charter, if the referee has sent it unasked."""
    keep: Callable[[Conclusion], bool] | None = None
    """Stores the verdict, while the referee still waits. False if that has failed."""

    def __init__(
        self,
        engagement: Engagement,
        signer: Signer,
        folder: Path | None = None,
        patience: float = PATIENCE,
    ) -> None:
        self.seat, self.admission, observer = engagement
        super().__init__(PARTICIPANT, observer)
        name, protocol, terms = self.seat[:3]
        self.state = ParticipantState(name, protocol, terms, self.admission, signer)
        self.runner: LoopRunner
        self.narration: Narration
        self.inputs: InputLog
        self._folder, self._patience = folder, patience
        self._last_heard = self._last_traffic = monotonic()
        self._retry = FIRST_RETRY
        self._attempt = self._unread = 0
        self._report_at, self._reported = 0.0, -1
        self._files: SeatFiles | None = None
        self._has_warned = False

    def leave(self) -> None:
        if self.id and not self.ended.is_set():
            self.transmit(self.admission.referee, Leave())
            self._discard_files()
        super().leave()

    def _discard_files(self) -> None:
        if self._files:
            self._files.invitation.unlink(missing_ok=True)
            self.inputs.discard()

    def release(self) -> None:
        if hasattr(self, "runner"):
            self.runner.close()

    # Events

    def conditions(self) -> Iterable[Event]:
        return self.state.conditions()

    def deliver(self, stanza: Stanza) -> None:
        if stanza.sender == self.admission.referee:
            self.post(stanza)

    def read(self, arrival: Stanza | Arrival) -> Arrival | None:
        if isinstance(arrival, Stanza):
            return self._read_message(arrival)
        match arrival[0]:
            case Event.REMINDER:
                return (Event.SILENCE,) if self._is_retry_due() else None
            case Event.RECONNECTED:
                self._retry = FIRST_RETRY
                return (Event.SILENCE,)
            case Event.STRATEGY_IDLE if self.state.head:
                self._narrate()
        return arrival

    def _read_message(self, stanza: Stanza) -> Arrival | None:
        try:
            envelope = Envelope.read(stanza.body)
        except RefusalError as refusal:
            if refusal.rule == "version":
                raise RunFailed(f"the referee cannot be understood: {refusal.reason}") from None
            return None
        match content := envelope.content:
            case Refused():
                return self._read_refusal(content, envelope.in_reply_to)
            case Offer():
                self._last_heard, self._retry = monotonic(), FIRST_RETRY
                if self.state.take_offer(content.charter):
                    return (Event.OFFER,)
                # A repeat: the referee restarted, or has not heard from this agent.
                self.set_timer(Event.REMINDER, FIRST_RETRY)
            case Log():
                self._last_heard = monotonic()
                return self._read_log(content) if self.state.log.charter else (Event.SILENCE,)
        return None

    def _read_log(self, log: Log) -> Arrival | None:
        state, player, extent = self.state, self.runner.player, self.state.extent
        with self.runner.lock:
            for batch, moves in state.take_log(log, player.said):
                player.accept(moves, bool(batch.forfeit))
                self.narration.add_moves(moves, batch.forfeited())
                self._retry, self._last_traffic = FIRST_RETRY, monotonic()
            if state.extent != extent:
                player.may_speak = state.has_turn and not player.is_stepwise
                return (Event.NEWS,)
        if log.position and not state.head:
            return (Event.SILENCE,)  # the message that opened the dialogue was missed
        return None if log.batches else (Event.NO_NEWS,)

    def _read_refusal(self, refused: Refused, reference: str | None) -> Arrival | None:
        words = f'the referee refuses, by the rule "{refused.rule}": {refused.reason}'
        if refused.rule in _FATAL:
            raise RunFailed(words)
        if refused.rule == "position":
            return (Event.STALE,)
        if refused.rule == "conversation":
            if not self._has_warned:
                self.notice(f'waiting for the referee to open "{self.id}"')
            self._has_warned = True
        elif refused.rule in ("admission", "chain") or reference is None:
            return (Event.MISMATCH,)
        elif reference == self._reference():
            return Event.REFUSAL, words
        return None

    # Admission

    def enter(self) -> None:
        seat, admission = self.seat, self.admission
        self.connect(admission.conversation, seat.protocol.name)
        if (jid := self.channel.jid) != (listed := admission.jids[seat.name]):
            raise RunFailed(f"the terms admit {seat.name} as {listed}, not {jid}")
        is_invited = self.invitation and self.state.take_offer(self.invitation)
        self.post((Event.OFFER if is_invited else Event.SILENCE,))

    def take_seat(self) -> None:
        """Accept the charter, and set the strategy up while the others do."""
        self.release()
        seat, charter = self.seat._replace(terms=self.state.terms), self.state.log.charter
        if older := self.seat.terms.unrecorded(json.loads(charter)["terms"]):
            self.notice(f"an earlier Moot opened this dialogue, with {json.dumps(older)}")
        if self._folder:
            self._files = SeatFiles.of(self._folder, self.id, charter, seat.name)
            if self.invitation:
                _write_invitation(self._files.invitation, charter)
        self.inputs = InputLog(self._files.inputs if self._files else None)
        if seat.memory:  # the file may change before a restart, and the replay must not
            key = self.inputs.key(0, "(memory)")
            start = self.inputs.answer(key) or self.inputs.keep_answer(key, seat.memory.written())
            seat = seat._replace(memory=Memory.of(json.loads(start)))
        self.send_acceptance()
        self.narration = Narration(seat.protocol, seat.terms, self.observer)
        idle = Event.STRATEGY_IDLE
        self.runner = LoopRunner(Player(seat, self.inputs), lambda: self.post((idle,)))
        self.runner.wake()

    def begin(self) -> None:
        self.narration.begin({})
        self.hear()

    # Play

    def hear(self) -> None:
        self.runner.wake()
        self._narrate()

    def _narrate(self, everything: bool = False) -> bool:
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

    def begin_turn(self) -> None:
        self._report_at, self._reported = monotonic() + self._report_interval(), -1
        self.choose()

    def _report_interval(self) -> float:
        return max(self.state.terms.settings.turn_seconds / REPORTS_PER_TURN, 0.1)

    def choose(self) -> None:
        """Have the strategy take its turn. If that is slow, the referee gets what there is."""
        state, runner, player = self.state, self.runner, self.runner.player
        while not state.pending:
            is_report_due = monotonic() >= self._report_at
            with runner.lock:
                # A person reads the log before being asked to move.
                player.may_speak = not player.is_stepwise or self.narration.shown == state.length
                if player.is_ready or (player.said and is_report_due):
                    return state.sign(player.said, player.is_forfeiting)
                progress = self._reported if player.is_out else player.progress
            if is_report_due:
                if progress > self._reported:
                    self._send(Sync(position=progress), performative=PROGRESS)
                self._report_at, self._reported = monotonic() + self._report_interval(), progress
            runner.wake()
            if not (runner.is_idle and (player.is_ready or self._narrate())):
                return self.set_timer(Event.DEADLINE, self._report_at - monotonic())
        return None

    def take_back(self, reason: str) -> None:
        self.notice(reason)
        self._attempt += 1
        self.state.pending = None
        with self.runner.lock:
            self.runner.player.refuse()
        self.begin_turn()

    async def conclude(self) -> None:
        """Verify the record, and let the strategy hear the last moves."""
        while self.state.check_next():
            await asyncio.sleep(0)
        closed, player = self.state.verified(), self.runner.player
        with suppress(TimeoutError):  # the verdict stands even if the strategy is stuck
            async with asyncio.timeout(self.state.terms.settings.turn_seconds):
                await self.runner.work()
        if player.seat.memory:
            self.narration.add_notes(await asyncio.to_thread(player.remember, self.state.head))
        if self.ended.is_set():
            return  # the caller has had an error instead, so a restart must find the files
        self._narrate(everything=True)
        conclusion = Conclusion(closed, self.narration.notes)
        if not self.keep or self.keep(conclusion):
            self.transmit(self.admission.referee, Leave())
            self._discard_files()
        self.succeed(conclusion)

    # Requests

    def send_join(self) -> None:
        self._send(Join())

    def send_acceptance(self) -> None:
        self._send(self.state.acceptance())

    def send_sync(self) -> None:
        self._send(Sync(position=self.state.length))

    async def send_turn(self) -> None:
        """Send the pending batch, and check the log until something else needs doing."""
        assert self.state.pending
        act = self.seat.protocol.act_named[self.runner.player.said[0].act]
        turn = Turn(batch=self.state.pending)
        if weight(turn.batch.moves) > BULKY_BYTES:  # this gets ahead of it through a slow server
            self._send(Sync(position=turn.batch.end), performative=PROGRESS)
        self._send(turn, performative=act.performative, reply_with=self._reference())
        await asyncio.sleep(0)  # the message goes out first
        while not self._inbox and self.state.check_next():
            await asyncio.sleep(0)

    def hasten_retry(self) -> None:
        """The referee is back, and has not seen this turn."""
        self._retry, self._last_traffic = FIRST_RETRY, 0
        self.set_timer(Event.REMINDER, 0)

    def hand_back(self) -> None:
        self.send_sync()  # so that the referee sees its loss
        if lost := self.state.first_lost():
            self._send(lost)

    def _send(self, request: Content, **fields: Any) -> None:
        self.transmit(self.admission.referee, request, **fields)
        self._last_traffic = monotonic()
        self._unread += 1
        self.channel.after_delivery(self._note_delivered)
        self.set_timer(Event.REMINDER, self._pause())

    def _note_delivered(self) -> None:
        self._unread -= 1
        if self.channel.is_throttled:
            self._last_traffic = monotonic()

    def _reference(self) -> str:
        """The pending batch's `reply-with`, by which a refusal is matched to it."""
        return f"{self.state.length}.{self._attempt}"

    def _is_retry_due(self) -> bool:
        now = monotonic()
        if now - self._last_heard > self._patience:
            silence = f"{self._patience:g} seconds"
            raise self.channel.failure or RunFailed(
                f'no word from {self.admission.referee} about "{self.id}" for {silence}'
            )
        # A request that the server has yet to read cannot have been lost.
        if now - self._last_traffic >= self._pause() * 0.9 and not self._unread:
            self._retry = min(self._retry * 1.5, LAST_RETRY)
            return True
        self.set_timer(Event.REMINDER, FIRST_RETRY if self._unread else self._pause())
        return False

    def _pause(self) -> float:
        """Seconds until the next retry. Several must fit in a turn, or a loss would forfeit it."""
        most = min(LAST_RETRY, self.state.terms.settings.turn_seconds / 5, self._patience / 3)
        return max(FIRST_RETRY, min(self._retry * self.crowding, most))


def _write_invitation(path: Path, charter: str) -> None:
    """Not synced: if it is lost, the referee's next invitation brings the agent back."""
    try:
        path.touch(0o600)
        path.write_bytes(charter.encode())
    except OSError as error:
        raise RunFailed(f"the invitation {path} cannot be written: {error.strerror}") from None


class Participant(Agent):
    """Moot's own agent, with one signing key for all the seats that it plays."""

    def __init__(self, account: Account, signer: Signer) -> None:
        super().__init__(account.jid, account.password)
        self.account, self.signer = account, signer

    async def play(self, engagement: Engagement, **options: Any) -> Conclusion:
        """Take part in a dialogue to its end, and verify its record; raises `RunFailed`."""
        self.add_behaviour(behaviour := ParticipantBehaviour(engagement, self.signer, **options))
        return await behaviour.result()
