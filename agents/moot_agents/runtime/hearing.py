"""The referee's behaviour for one dialogue: it stores what it accepts, then announces it."""

from datetime import UTC, datetime, timedelta
from functools import partial
from time import monotonic
from typing import TYPE_CHECKING, Literal

from moot_agents.runtime.account import Stanza
from moot_agents.runtime.allowance import Allowance
from moot_agents.runtime.journal import Minutes
from moot_agents.runtime.proceedings import Proceedings
from moot_agents.runtime.spade_base import CLOSING, Conversation
from moot_protocols.acl import Accept, Envelope, Refuse, Sync, Turn
from moot_protocols.limits import REFUSALS_PER_TURN
from moot_protocols.record import Acceptance, Batch

if TYPE_CHECKING:
    from moot_agents.runtime.referee import Referee

ANNOUNCE_SECONDS, MOST_ANNOUNCE_SECONDS = 0.25, 10
"""The next speaker is told at once. The others wait this long, to get several turns in one."""


class Hearing(Conversation):
    agent: "Referee"

    def __init__(self, proceedings: Proceedings) -> None:
        super().__init__(proceedings.admission.conversation, proceedings.protocol)
        self.proceedings = proceedings
        agents = proceedings.terms.agents
        self._allowances = {name: Allowance() for name in agents}
        self._told = dict.fromkeys(agents, proceedings.length)
        self._successor: dict[str, str] = {}
        self._announcing = False
        self._due: float | None = None
        self._reply_by: str | None = None
        self._refused: set[object] = set()
        if proceedings.is_open:
            self.enter(next(iter(self.protocol.stages)), *proceedings.dialogue.stages)

    def deliver(self, name: str, stanza: Stanza) -> None:
        if self._allowances[name].spend():
            self.post(partial(self._handle, name, stanza))

    async def resume(self) -> None:
        await self.agent.stored()
        self._start_clock()
        if self.proceedings.is_open:
            self._tell_everyone()

    async def conclude(self) -> Minutes:
        return self.proceedings.minutes

    async def _handle(self, name: str, stanza: Stanza) -> None:
        envelope = None
        try:
            envelope = Envelope.read(stanza.body, stanza.sender, stanza.performative, self.id)
            check_protocol(envelope, self.proceedings)
            match content := envelope.content:
                case Turn() if not self.proceedings.holds(content.batch):
                    await self._hear_turn(name, content.batch)
                    return
                case Accept() if self.proceedings.admit(name, content.acceptance):
                    await self._admit(name, content.acceptance)
                    return
            if told := self.agent.answer(self.proceedings, name, content, self._reply_by):
                self._told[name] = told
        except Refuse as refusal:
            reference = envelope.reply_with if envelope else None
            self.agent.refuse(stanza, self.protocol.name, refusal, reference)
            # Being behind is no offence, and a message that arrives twice offends once.
            if name == self.proceedings.turn and refusal.rule != "position":
                self._refused.add(reference or object())
                if len(self._refused) >= REFUSALS_PER_TURN:
                    await self._forfeit("refusals")

    async def _admit(self, name: str, acceptance: Acceptance) -> None:
        self.agent.journal.add_acceptance(self.id, name, acceptance)
        await self.agent.stored()
        if self.proceedings.is_open:
            self.enter(self.proceedings.dialogue.stage)
            self._start_clock()
            self._tell_everyone()
        elif self._due is None:
            self._start_clock()

    async def _hear_turn(self, name: str, batch: Batch) -> None:
        self.proceedings.accept(name, batch)
        self._allowances[name].refund()
        await self._settle(batch)

    async def _forfeit(self, cause: Literal["timeout", "refusals"]) -> None:
        await self._settle(self.proceedings.forfeit(cause, self.agent.signer))

    async def _settle(self, batch: Batch) -> None:
        """Store a batch, with the verdict if it is the last; then announce it."""
        self.agent.journal.add_batch(self.id, batch)
        self.enter(*self.proceedings.dialogue.stages[batch.position :])
        if speaker := self.proceedings.turn:
            await self.agent.stored()
            self._give_floor(speaker, batch)
        else:
            await self._close()
        self.agent.on_batch(self.id, batch)

    async def _close(self) -> None:
        self.agent.journal.add_closing(self.id, self.proceedings.close(self.agent.signer))
        await self.agent.stored()
        self._tell_everyone()
        self.enter(CLOSING)

    def _give_floor(self, speaker: str, after: Batch) -> None:
        if speaker != after.by or after.forfeit:
            self._start_clock()
        self._tell(speaker)
        self._forewarn(after.by, speaker)
        if not self._announcing:
            self._announcing = True
            pause = min(ANNOUNCE_SECONDS * self.agent.crowding, MOST_ANNOUNCE_SECONDS)
            self.set_timer(pause, self._tell_the_rest)

    def _tell(self, name: str) -> None:
        request = Sync(position=self._told[name])
        self._told[name] = self.agent.answer(self.proceedings, name, request, self._reply_by)

    def _forewarn(self, previous: str, speaker: str) -> None:
        """Let the likely next speaker hear the log now, while it would otherwise sit idle."""
        self._successor[previous] = speaker
        likely = self._successor.get(speaker, previous)
        if likely not in (previous, speaker) and self.agent.crowding == 1:
            self._tell(likely)

    def _tell_everyone(self) -> None:
        for name in self._told:
            self._tell(name)

    def _tell_the_rest(self) -> None:
        self._announcing = False
        for name, told in self._told.items():
            if told < self.proceedings.length:
                self._tell(name)

    def _start_clock(self) -> None:
        """Time the turn or, from the first arrival on, the wait for the other agents."""
        proceedings = self.proceedings
        if proceedings.minutes.acceptances:
            turn_seconds = proceedings.terms.settings.turn_seconds
            seconds = turn_seconds if proceedings.is_open else proceedings.admission.seconds
            self._due = monotonic() + seconds
            self._reply_by = (datetime.now(UTC) + timedelta(seconds=seconds)).isoformat()
            self._refused.clear()
            self.set_timer(seconds, self._check_link)

    async def _check_link(self) -> None:
        """An agent is not to blame for the referee's own dead link, nor for its backlog."""
        due = self._due
        if await self.agent.link.confirm():
            self.post(partial(self._expire, due))

    async def _expire(self, due: float | None) -> None:
        if due is None or due != self._due:
            return
        if (early := due - monotonic()) > 0:
            self.set_timer(early, self._check_link)
        elif self.proceedings.is_open:
            await self._forfeit("timeout")
        else:
            await self._close()


def check_protocol(envelope: Envelope, proceedings: Proceedings) -> None:
    if envelope.protocol != proceedings.protocol.name:
        raise Refuse("protocol", f"this dialogue follows {proceedings.protocol.name}.")
