"""The referee's behaviour for one dialogue: it stores what it accepts, and then announces it."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import partial
from time import monotonic
from typing import Any, Literal

from moot_agents.core.narration import Narration
from moot_agents.core.referee_state import RefereeState
from moot_agents.core.roll_call import RollCall
from moot_agents.core.schedule import Announcements, TurnClock
from moot_agents.errors import RunFailed
from moot_agents.observer import Observer
from moot_agents.xmpp.account import Stanza
from moot_agents.xmpp.allowance import Allowance
from moot_agents.xmpp.archive import Archive, answer_to, read_request, refuse
from moot_agents.xmpp.conversation import Conversation, Signal, Step, step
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
from moot_protocols.dialogue import RefusalError
from moot_protocols.record import Batch
from moot_protocols.view import listing

ANNOUNCE_SECONDS, MOST_ANNOUNCE_SECONDS = 0.25, 10
"""The next speaker is told at once. The others wait this long, to get several turns in one."""

FIRST_INVITATION, LAST_INVITATION = 1, 30
"""The shortest and longest seconds before an invitation is repeated."""

UPLOAD_SECONDS = 15
"""Added to a turn on a server that throttles: the time that it takes to read a full batch."""

LINGER_SECONDS = 30.0
"""How long a closed dialogue waits for every agent to confirm that it has the verdict."""

_Next = type[Step[Any]] | None


class Admitting(Step["RefereeBehaviour"]):
    """Invites the agents, until all have accepted the terms, declined them, or run out of time."""

    @step
    async def run(self) -> _Next:
        referee = self.conversation
        state = await referee.load()
        due = None
        while state.absent and not state.log.closing:
            now, missing = monotonic(), [name for name in state.absent if name not in referee.gone]
            if due is None and (state.log.acceptances or not referee.waits_for_first):
                due = now + state.admission.seconds
            if referee.roll_call and (
                silent := referee.roll_call.silent_among(state.log.acceptances)
            ):
                missing = list(dict.fromkeys(missing + silent))
                due = None  # or the agent that ends this wait would have no time left to accept
            elif not missing or (due is not None and now >= due and await referee.read_backlog()):
                break
            elif due is not None:
                referee.set_timer(Signal.DEADLINE, max(due - now, 0.05))
            if await referee.invite_and_read(missing) is Signal.RECONNECTED:
                due = None
        if referee.roll_call and not state.log.closing:
            if state.turn:
                return Resuming
            referee.check_nothing_is_lost()
        return Refereeing if state.turn and not state.log.closing else Closed


class Resuming(Step["RefereeBehaviour"]):
    """After a restart, recovers from the agents any moves that the journal lacks.

    Play resumes without an absent agent only if some agent that kept its log has answered.
    """

    @step
    async def run(self) -> _Next:
        referee = self.conversation
        state, roll_call = referee.state, referee.roll_call
        assert roll_call
        referee.request_lost_moves()
        while state.turn and (roll_call.missing or roll_call.ahead_of(state.length)):
            event = await referee.invite_and_read(roll_call.missing)
            if event is Signal.DEADLINE and await referee.is_overdue():
                referee.check_nothing_is_lost()
                break
        return Refereeing if state.turn else Closed


class Refereeing(Step["RefereeBehaviour"]):
    """Judges each batch, and forfeits each turn that runs out."""

    @step
    async def run(self) -> _Next:
        referee, state = self.conversation, self.conversation.state
        referee.begin_play()
        while state.turn:
            if state.turn in referee.gone:
                await referee.forfeit("timeout")
            elif isinstance(event := await referee.next_event(), Stanza):
                await referee.read(event)
            elif event is Signal.REMINDER:
                referee.tell_the_rest()
            elif event is Signal.RECONNECTED:
                referee.begin_play()
            elif await referee.is_overdue():
                await referee.forfeit("timeout")
        return Closed


class Closed(Step["RefereeBehaviour"]):
    """Signs the verdict, and stays a while for any agent that has yet to get it."""

    @step
    async def run(self) -> _Next:
        referee, state = self.conversation, self.conversation.state
        referee.roll_call = None
        if not state.log.closing:
            await referee.archive.store_closing(state)
        referee.tell_everyone()
        await (
            referee.channel.confirm()
        )  # the caller may stop the agent as soon as it has the verdict
        referee.succeed(state)
        due = monotonic() + referee.linger
        while state.log.acceptances.keys() - referee.gone and monotonic() < due:
            referee.set_timer(Signal.DEADLINE, due - monotonic() + 0.01)
            if isinstance(event := await referee.next_event(), Stanza):
                await referee.read(event)
                due = max(due, monotonic() + referee.linger * referee.channel.is_throttled)
        return None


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
        super().__init__(
            {
                Admitting: (Resuming, Refereeing, Closed),
                Resuming: (Refereeing, Closed),
                Refereeing: (Closed,),
                Closed: (),
            },
            observer,
        )
        self.archive, self._dialogue = archive, dialogue
        self.state: RefereeState
        self.on_batch: Callable[[Batch], None] = lambda batch: None
        """Called for each batch once it is stored and announced."""
        self.gone: set[str] = set()
        """The agents whose latest message was `leave`."""
        self.roll_call: RollCall | None = None
        """Which agents have answered since a restart. None once play has resumed."""
        self._invite_at, self._pause = 0.0, FIRST_INVITATION
        self._awaited: list[str] = []
        self._uses_chat: dict[str, bool] = {}
        self._refusals: dict[str, RefusalError] = {}
        self._last_heard: dict[str, float] = {}
        self._is_reinvited = False

    async def load(self) -> RefereeState:
        """Open the dialogue or read it from the journal, and start receiving its messages."""
        state = self.state = self._dialogue(self.agent.jid.bare)
        agents = state.terms.agents
        self._allowances = {name: Allowance() for name in agents}
        self._announcements = Announcements(agents, state.length)
        self._clock = TurnClock(state.terms.settings.turn_seconds)
        if self.archive.holds(state.admission.conversation) and not self.journal_is_current:
            self.roll_call = RollCall(agents)
        self.connect(state.admission.conversation, state.protocol.name)
        self.archive.serve(self.channel)
        self._narration = Narration(state.protocol, state.terms, self.observer)
        self._narration.begin({})
        for batch in state.log.batches:
            self._narrate(batch)
        await self.archive.store_charter(state)
        return state

    def leave(self) -> None:
        self._abandon("it was cancelled")
        super().leave()

    def request_lost_moves(self) -> None:
        """Tell each agent whose log is longer how long the journal's is, so it sends the rest."""
        if self.roll_call and self.roll_call.held:
            self._start_clock()
            for name in self.roll_call.ahead_of(self.state.length):
                self._tell(name)

    def check_nothing_is_lost(self) -> None:
        """Abandon the dialogue and raise `RunFailed` if an agent holds moves not recovered."""
        if self.roll_call and (ahead := self.roll_call.ahead_of(self.state.length)):
            reason = (
                f"the journal is older than the log of {listing(ahead)}, and the moves that it "
                "lacks did not all come back; the referee needs its newer journal"
            )
            self._abandon(reason)
            raise RunFailed(reason)

    def _abandon(self, reason: str) -> None:
        if self.id and not (self.ended.is_set() or self.state.log.closing):
            for name in self.state.terms.agents:
                self._send(name, Refused(rule="abandoned", reason=f"{reason}."))

    # Receiving

    async def invite_and_read(self, missing: list[str]) -> Stanza | Signal:
        """Invite these agents if it is time to, and handle one event."""
        now = monotonic()
        if now >= self._invite_at and self.invites and missing:
            if self._pause > 2 * FIRST_INVITATION and missing != self._awaited:
                self._awaited = missing.copy()
                task = " to resume; see --journal-is-current" if self.roll_call else ""
                self.notice(f'"{self.id}" is waiting for {listing(missing)}{task}')
            for name in missing:
                self.invite(name)
            self._invite_at = now + self._pause * self.crowding
            self._pause = min(2 * self._pause, LAST_INVITATION)
            self.set_timer(Signal.REMINDER, self._invite_at - now + 0.01)
        if isinstance(event := await self.next_event(), Stanza):
            await self.read(event)
        elif event is Signal.REMINDER and missing and self.invites:
            self.set_timer(Signal.REMINDER, self._invite_at - monotonic() + 0.01)
        elif event is Signal.RECONNECTED:
            self._invite_at, self._pause = 0.0, FIRST_INVITATION
            self.request_lost_moves()
        return event

    async def read_backlog(self) -> bool:
        """Handle the messages that the server already has for us. False if the link is down."""
        if is_up := await self.channel.confirm():
            for stanza in self.take_stanzas():
                await self.read(stanza)
        return is_up

    def deliver(self, stanza: Stanza) -> None:
        name = self.state.agent_at.get(stanza.sender)
        if name is None:
            self.archive.turn_away(self.channel, stanza, self.observer)
        elif self._allowances[name].spend():
            self.post(stanza)

    async def read(self, stanza: Stanza) -> None:
        """Handle one participant's request. Three refusals in its own turn forfeit that turn."""
        state, name, reference = self.state, self.state.agent_at[stanza.sender], None
        self._last_heard[name] = monotonic()
        self._uses_chat[name] = stanza.is_chat
        try:
            envelope = read_request(stanza, state)
            request, reference = envelope.content, envelope.reply_with
            self.gone.discard(name)
            if self.roll_call and stanza.performative != PROGRESS:
                self.roll_call.note(name, request)
                if self.roll_call.held and self._clock.due is None:
                    self._start_clock()
            match request:
                case Leave():
                    self.gone.add(name)
                case Turn() if not state.holds(request.batch):
                    # The speaker repeats a new batch once the roll call is over.
                    if not self.roll_call or name in self.roll_call.ahead_of(state.length):
                        await self._judge_batch(name, request.batch)
                case Accept() if state.admit(name, request.acceptance):
                    await self.archive.store_acceptance(state, name)
                case Sync() if stanza.performative == PROGRESS:
                    if name == state.turn and request.position <= state.length:
                        self._clock.note_heard(request.position, monotonic())
                case _:
                    self._answer(name, request)
        except RefusalError as refusal:
            refuse(self.channel, stanza, refusal, self.observer, self.protocol_name, reference)
            # A stale position is not counted, and a repeated message is counted once.
            if name == state.turn and refusal.rule != "position" and not self.roll_call:
                attempt = (reference, hash(stanza.body)) if reference else object()
                if state.referee.count_offence(attempt):
                    await self.forfeit("refusals")

    async def _judge_batch(self, sender: str, batch: Batch) -> None:
        """Accept or refuse a batch. Refusals are cached, so a repeat is not judged again."""
        if (key := f"{sender} {batch.signature}") in self._refusals:
            raise self._refusals[key].with_traceback(None)
        try:
            self.state.accept(sender, batch)
        except RefusalError as refusal:
            if sender == self.state.turn and refusal.rule not in ("position", "signature"):
                self._refusals[key] = refusal
            raise
        self._allowances[sender].refund()
        await self._store_and_announce(batch)
        self.request_lost_moves()

    async def forfeit(self, cause: Literal["timeout", "refusals"]) -> None:
        await self._store_and_announce(self.state.forfeit(cause, self.archive.signer))

    async def _store_and_announce(self, batch: Batch) -> None:
        self._refusals.clear()
        await self.archive.store_batch(self.state, batch)
        if speaker := self.state.turn:
            if speaker != batch.by or batch.forfeit:
                self._start_clock()
            else:
                self._clock.note_spoken()
            self._tell(speaker)
            # The likely next speaker can hear the log now, while it would otherwise sit idle.
            likely, crowding = self._announcements.likely_next(batch.by, speaker), self.crowding
            if likely and crowding == 1 and not self._is_slow(likely):
                self._tell(likely)
            self.set_timer(Signal.REMINDER, min(ANNOUNCE_SECONDS * crowding, MOST_ANNOUNCE_SECONDS))
        self._narrate(batch)
        self.on_batch(batch)

    def _narrate(self, batch: Batch) -> None:
        moves = self.state.dialogue.moves[batch.position : batch.end]
        self._narration.add_moves(moves, batch.forfeited())
        self._narration.show()

    # The clock

    def begin_play(self) -> None:
        """Start the speaker's clock afresh, and send everyone the log."""
        self.roll_call = None
        self._start_clock()
        self.tell_everyone()

    def _start_clock(self) -> None:
        self._clock.start(monotonic())
        self._is_reinvited = False
        self.set_timer(Signal.DEADLINE, self._clock.seconds / 2)

    async def is_overdue(self) -> bool:
        """Whether the speaker has missed its deadline. If not, the timer is set again.

        Time lost to a slow server, or to the referee's own dead link or backlog, does not count.
        """
        speaker, quarter = self.state.turn, self._clock.seconds / 4
        if self._clock.due is None or speaker is None:
            return False
        left = self._clock.due + UPLOAD_SECONDS * self.channel.is_throttled - monotonic()
        if left > 0 or (self._announcements.is_on_its_way(speaker) and self._is_slow(speaker)):
            if monotonic() - self._last_heard.get(speaker, 0) > quarter and not self._is_reinvited:
                self._is_reinvited = True
                self.invite(speaker)  # it may have restarted, and forgotten the dialogue
            self.set_timer(Signal.DEADLINE, max(min(left, quarter / 2), 0.05))
            return False
        due = self._clock.due
        # If the link is down, the clock starts afresh with the new one.
        if await self.read_backlog() and self.state.turn and self._clock.due == due:
            return True
        self.set_timer(Signal.DEADLINE, quarter)
        return False

    # Sending

    def _is_slow(self, name: str) -> bool:
        return self.channel.is_throttled or self._announcements.is_lagging(name, monotonic())

    def invite(self, name: str) -> None:
        if self.invites and not self._announcements.is_on_its_way(name):
            self._send(name, Offer(charter=self.state.log.charter))

    def _answer(self, name: str, request: Content) -> None:
        state, announcements = self.state, self._announcements
        if self.roll_call and state.is_open and name not in self.roll_call.held:
            # Send the offer, not the log. An agent that was given this journal's log would seem,
            # after another restart, to confirm it independently.
            request = Join()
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

    def tell_everyone(self) -> None:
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
        self._announcements.note_delivered(name)
        if is_turn_news and was_slow and name == self.state.turn:
            self._clock.note_told(monotonic())
