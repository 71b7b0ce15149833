"""The referee's behaviour for one dialogue: it stores what it accepts, and then announces it."""

from collections.abc import Callable, Iterable
from datetime import UTC, datetime, timedelta
from functools import partial
from time import monotonic
from typing import NamedTuple

from moot_agents.core.attendance import Attendance
from moot_agents.core.machines import REFEREE, Event
from moot_agents.core.narration import Narration
from moot_agents.core.referee_state import RefereeState
from moot_agents.core.schedule import Announcements
from moot_agents.errors import RunFailed
from moot_agents.running.observer import Observer
from moot_agents.xmpp.account import Stanza
from moot_agents.xmpp.allowance import Allowance
from moot_agents.xmpp.archive import Archive, answer_to, read_request, refuse
from moot_agents.xmpp.channel import Channel
from moot_agents.xmpp.conversation import Arrival, Conversation
from moot_protocols.acl import (
    PROGRESS,
    Accept,
    Content,
    Join,
    Leave,
    Log,
    Offer,
    Refused,
    Sync,
    Turn,
)
from moot_protocols.moves import RefusalError
from moot_protocols.prose import listing
from moot_protocols.record import Batch, weight

ANNOUNCE_SECONDS, MOST_ANNOUNCE_SECONDS = 0.25, 10
"""The next speaker is told at once. The others wait this long, to get several turns in one."""

FIRST_INVITATION, LAST_INVITATION = 1, 30
"""The shortest and longest seconds before an invitation is repeated."""

UPLOAD_SECONDS = 15
"""Added to a turn on a server that throttles: the time that it takes to read a full batch."""

LINGER_SECONDS = 30.0
"""How long a closed dialogue waits for every agent to confirm that it has the verdict."""


class Request(NamedTuple):
    """A participant's message, and its `reply-with`."""

    name: str
    stanza: Stanza
    reference: str | None


class RefereeBehaviour(Conversation[RefereeState]):
    """Referees one dialogue. `dialogue` is given the agent's JID, and opens it in the archive."""

    invites = True
    """Whether to send the charter unasked to agents that are missing or silent."""
    waits_for_first = True
    """Whether the time for admission runs only from the first acceptance."""
    linger = LINGER_SECONDS
    journal_is_current = False
    """Whether the journal is known not to be an old copy, so that no agent need vouch for it."""

    def __init__(
        self, archive: Archive, dialogue: Callable[[str], RefereeState], observer: Observer
    ) -> None:
        super().__init__(REFEREE, observer)
        self.archive, self._dialogue = archive, dialogue
        self.state: RefereeState
        self.on_batch: Callable[[Batch], None] = lambda batch: None
        """Called for each batch once it is stored and announced."""
        self._invite_at, self._pause = 0.0, FIRST_INVITATION
        self._awaited: list[str] = []
        self._uses_chat: dict[str, bool] = {}
        self._refusals: dict[str, RefusalError] = {}
        self._last_heard: dict[str, float] = {}
        self._is_reinvited = False

    def leave(self) -> None:
        self._call_off("it was cancelled")
        super().leave()

    # Events

    def conditions(self) -> Iterable[Event]:
        return self._attendance.conditions()

    def deliver(self, stanza: Stanza) -> None:
        name = self.state.agent_at.get(stanza.sender)
        if name is None:
            self.archive.turn_away(self.channel, stanza, self.observer)
        elif self._allowances[name].spend():
            self.post(stanza)

    def read(self, arrival: Stanza | Arrival) -> Arrival | None:
        if not isinstance(arrival, Stanza):
            return arrival
        state, name, reference = self.state, self.state.agent_at[arrival.sender], None
        self._last_heard[name], self._uses_chat[name] = monotonic(), arrival.is_chat
        try:
            envelope = read_request(arrival, state)
            content, reference = envelope.content, envelope.reply_with
            self._attendance.gone.discard(name)
            if isinstance(content, Sync) and arrival.performative == PROGRESS:
                return Event.PROGRESS, name, content.position
            self._attendance.note(name, content)
            match content:
                case Leave():
                    self._attendance.gone.add(name)
                case Turn() if not state.holds(content.batch):
                    return Event.BATCH, Request(name, arrival, reference), content.batch
                case Accept() if state.admit(name, content.acceptance):
                    return (Event.ACCEPTANCE,)
                case Join() | Accept() | Sync() | Turn():
                    return Event.REQUEST, name, content
                case _:
                    raise RefusalError("malformed", f"only a referee sends a {content.kind}.")
        except RefusalError as refusal:
            self._refuse(Request(name, arrival, reference), refusal)
        return None

    def _refuse(self, request: Request, refusal: RefusalError) -> None:
        name, stanza, reference = request
        refuse(self.channel, stanza, refusal, self.observer, self.protocol_name, reference)
        # A stale position is not counted, and a repeated message is counted once.
        if name == self.state.turn and refusal.rule != "position":
            attempt = (reference, hash(stanza.body)) if reference else object()
            self.state.referee.offences.add(attempt)

    # Admission

    async def enter(self) -> None:
        """Open the dialogue or read it from the journal, and start receiving its messages."""
        state = self.state = self._dialogue(self.agent.jid.bare)
        agents, id = state.terms.agents, state.admission.conversation
        await self._outlast_earlier(id)
        self._allowances = {name: Allowance() for name in agents}
        self._announcements = Announcements(agents, state.length)
        may_be_old = self.archive.holds(id) and not self.journal_is_current
        self._attendance = Attendance(state, may_be_old, self.waits_for_first)
        self._clock = self._attendance.clock
        self.connect(id, state.protocol.name)
        self.archive.serve(self.channel)
        self._narration = Narration(state.protocol, state.terms, self.observer)
        self._narration.begin({})
        for batch in state.log.batches:
            self._narrate(batch)
        await self.archive.store_charter(state)
        self.invite()

    async def _outlast_earlier(self, id: str) -> None:
        """A behaviour that has given its verdict keeps the id until its agents have left."""
        for other in tuple(Channel.of(self.agent).watchers):
            if isinstance(other, RefereeBehaviour) and other.id == id and other.state.log.closing:
                await other.ended.wait()
        if self.ended.is_set():
            raise RunFailed("the behaviour has ended")

    def invite(self) -> None:
        """Send the charter to the agents that are awaited, if it is time to."""
        now, awaited = monotonic(), self._attendance.awaited
        if not (self.invites and awaited):
            return
        if now >= self._invite_at:
            if self._pause > 2 * FIRST_INVITATION and awaited != self._awaited:
                self._awaited = awaited
                task = " to resume; see --journal-is-current" if self._attendance.silent else ""
                self.notice(f'"{self.id}" is waiting for {listing(awaited)}{task}')
            for name in awaited:
                self._offer(name)
            self._invite_at = now + self._pause * self.crowding
            self._pause = min(2 * self._pause, LAST_INVITATION)
        self.set_timer(Event.REMINDER, self._invite_at - now + 0.01)

    async def admit(self) -> None:
        if self.state.is_open:
            await self.archive.store(self.state)

    def wait_afresh(self) -> None:
        self._invite_at, self._pause = 0.0, FIRST_INVITATION
        self.invite()
        self.request_lost_moves()

    # After a restart

    def request_lost_moves(self) -> None:
        """Tell each agent whose log is longer how long the journal's is, so it sends the rest."""
        self._clock.due = None
        for name in self._attendance.ahead:
            self._tell(name)

    def answer_roll_call(self, name: str, request: Content) -> None:
        """An agent with no log gets the offer. If it were given this journal's log it would seem,
        after another restart, to confirm that independently."""
        self.answer(name, request if name in self._attendance.held else Join())

    async def recover(self, request: Request, batch: Batch) -> None:
        """Take back a lost batch. The speaker repeats a new one once play has resumed."""
        if request.name in self._attendance.ahead and await self.judge(request, batch):
            self.request_lost_moves()

    def abandon(self) -> None:
        reason = (
            f"the journal is older than the log of {listing(self._attendance.ahead)}, and the "
            "moves that it lacks did not all come back; the referee needs its newer journal"
        )
        self._call_off(reason)
        raise RunFailed(reason)

    def _call_off(self, reason: str) -> None:
        if self.id and not (self.ended.is_set() or self.state.log.closing):
            for name in self.state.terms.agents:
                self._send(name, Refused(rule="abandoned", reason=f"{reason}."))

    # Play

    def begin_play(self) -> None:
        """Start the speaker's turn afresh, and send everyone the log."""
        self.state.referee.offences.clear()
        self.start_clock()
        self._tell_everyone()

    async def judge(self, request: Request, batch: Batch) -> bool:
        """Whether a batch is accepted. Refusals are cached, so a repeat is not judged again."""
        name, key = request.name, f"{request.name} {batch.signature}"
        try:
            if key in self._refusals:
                raise self._refusals[key].with_traceback(None)
            self.state.accept(name, batch)
        except RefusalError as refusal:
            if name == self.state.turn and refusal.rule not in ("position", "signature"):
                self._refusals[key] = refusal
            self._refuse(request, refusal)
            return False
        self._allowances[name].refund()
        if self._clock.is_sending:
            self._allowances[name].refund()  # the report that went ahead of it
        await self._store_and_announce(batch)
        return True

    async def forfeit_for_time(self) -> None:
        await self._store_and_announce(self.state.forfeit("timeout", self.archive.signer))

    async def forfeit_for_refusals(self) -> None:
        await self._store_and_announce(self.state.forfeit("refusals", self.archive.signer))

    async def _store_and_announce(self, batch: Batch) -> None:
        state, announcements = self.state, self._announcements
        self._refusals.clear()
        if state.is_over:
            state.close(self.archive.signer)
        await self.archive.store(state, batch)
        if speaker := state.turn:
            self._clock.note_spoken(batch.by, weight(batch.moves), monotonic())
            if speaker != batch.by or batch.forfeit:
                self.start_clock()
            self._tell(speaker)
            # The likely next speaker can hear the log now, while it would otherwise sit idle.
            # That repays a message only if it lacks more than this batch and its own.
            likely, crowding = announcements.likely_next(batch.by, speaker), self.crowding
            earlier = state.log.batches[-2:][0].position
            is_far_behind = likely and announcements.told[likely] < earlier
            if likely and is_far_behind and crowding == 1 and not self._is_slow(likely):
                self._tell(likely)
            self.set_timer(Event.REMINDER, min(ANNOUNCE_SECONDS * crowding, MOST_ANNOUNCE_SECONDS))
        self._narrate(batch)
        self.on_batch(batch)

    def _narrate(self, batch: Batch) -> None:
        moves = self.state.dialogue.moves[batch.position : batch.end]
        self._narration.add_moves(moves, batch.forfeited())
        self._narration.show()

    # The close

    async def close(self) -> None:
        """Announce the verdict, and start the wait for every agent to confirm that it has it."""
        if not self.state.log.closing:
            self.state.close(self.archive.signer)
            await self.archive.store(self.state)
        self._tell_everyone()
        await self.channel.confirm()  # the caller may stop the agent as soon as it has the verdict
        self.succeed(self.state)
        self._clock.start(self.linger, monotonic())
        self.check_linger()

    def answer_latecomer(self, name: str, request: Content) -> None:
        if self.channel.is_throttled:
            self._clock.note_told(monotonic())
        self.answer(name, request)

    def check_linger(self) -> None:
        if (due := self._clock.due) and due > monotonic():
            self.set_timer(Event.DEADLINE, due - monotonic() + 0.01)
        else:
            self.expire(due)

    # The clock

    def start_clock(self) -> None:
        state = self.state
        seconds = state.terms.settings.turn_seconds if state.is_open else state.admission.seconds
        self._clock.start(seconds, monotonic(), state.turn)
        self._is_reinvited = False
        self.set_timer(Event.DEADLINE, seconds / 2)

    def note_progress(self, name: str, position: int) -> None:
        if name != self.state.turn:
            return
        if position > self.state.length:
            self._clock.note_sending()
        else:
            self._clock.note_heard(position, monotonic())

    async def check_deadline(self) -> None:
        """Time lost to a slow server, or to the referee's dead link or backlog, does not count."""
        speaker, due, quarter = self.state.turn, self._clock.due, self._clock.seconds / 4
        if due is None:
            return
        left = due + UPLOAD_SECONDS * self.channel.is_throttled - monotonic()
        is_untold = speaker and self._announcements.is_on_its_way(speaker)
        if left > 0 or (speaker and is_untold and self._is_slow(speaker)):
            is_silent = speaker and monotonic() - self._last_heard.get(speaker, 0) > quarter
            if speaker and is_silent and not self._is_reinvited:
                self._is_reinvited = True
                self._offer(speaker)  # it may have restarted, and forgotten the dialogue
            self.set_timer(Event.DEADLINE, max(min(left, quarter / 2), 0.05))
            return
        # If the link is down, the clock starts afresh with the new one.
        if await self.channel.confirm():
            self.post((Event.BACKLOG_READ, due))
        self.set_timer(Event.DEADLINE, quarter)

    def expire(self, due: float | None) -> None:
        self._clock.missed = due

    # Sending

    def _is_slow(self, name: str) -> bool:
        return self.channel.is_throttled or self._announcements.is_lagging(name, monotonic())

    def _offer(self, name: str) -> None:
        if self.invites and not self._announcements.is_on_its_way(name):
            self._send(name, Offer(charter=self.state.log.charter))

    def answer(self, name: str, request: Content) -> None:
        state, announcements = self.state, self._announcements
        if self._is_slow(name):
            if isinstance(request, Sync | Turn):
                position = request.position
                is_behind = position < state.length and state.turn in (name, None)
                is_awaited = isinstance(request, Turn) or is_behind or position > state.length
                if not announcements.needs_answer(name, position, is_awaited, monotonic()):
                    return
            elif announcements.is_on_its_way(name):
                return
        self._send(name, answer_to(request, name, state))

    def _tell(self, name: str) -> None:
        self._send(name, self.state.log_for(name, self._announcements.told[name]))

    def _tell_everyone(self) -> None:
        for name in self.state.terms.agents:
            self._tell(name)

    def tell_the_rest(self) -> None:
        """Send the new moves to the agents that lack them, except over a slow link."""
        for name, told in self._announcements.told.items():
            if told < self.state.length and not self._is_slow(name):
                self._tell(name)

    def _send(self, name: str, content: Content) -> None:
        announcements, reply_by, is_turn_news = self._announcements, None, False
        if isinstance(content, Log):
            end = content.batches[-1].end if content.batches else content.position
            if content.turn == name and self._clock.due:
                left = timedelta(seconds=self._clock.due - monotonic())
                reply_by = (datetime.now(UTC) + left).isoformat()
                is_turn_news = end > announcements.most_told[name]
            announcements.note_told(name, end)
        chat = self._uses_chat.get(name, False)
        self.transmit(self.state.admission.jids[name], content, chat, reply_by=reply_by)
        announcements.note_sent(name, monotonic())
        self.channel.after_delivery(partial(self._note_delivered, name, is_turn_news))

    def _note_delivered(self, name: str, is_turn_news: bool) -> None:
        was_slow = self._is_slow(name)
        delay = self._announcements.note_delivered(name, monotonic())
        if is_turn_news and was_slow and name == self.state.turn:
            self._clock.note_told(monotonic(), delay)
