"""Whom a referee is waiting for, and the conditions that follow from that and its log."""

from collections.abc import Iterator

from moot_agents.core.machines import Event
from moot_agents.core.referee_state import RefereeState
from moot_agents.core.schedule import Clock
from moot_protocols.acl import Accept, Content, Join, Sync, Turn


class Attendance:
    """Who has left and, if the journal may be an old copy, what each agent says that it holds."""

    def __init__(self, state: RefereeState, may_be_old: bool, waits_for_first: bool) -> None:
        self._state, self._waits_for_first = state, waits_for_first
        self.clock = Clock()
        """Times the present wait: for admission, a roll call, a turn or the agents to leave."""
        self.gone: set[str] = set()
        """The agents whose latest message was `leave`."""
        self._missing = list(state.terms.agents) if may_be_old else []
        self.held: dict[str, int] = {}
        """For each agent that kept its log while the referee restarted, how many moves that has."""

    def note(self, name: str, request: Content) -> None:
        if isinstance(request, Sync | Turn):
            if name in self._missing or name in self.held:
                self.held[name] = max(request.position, self.held.get(name, 0))
        elif not isinstance(request, Join | Accept):
            return  # an agent that leaves may have finished a dialogue that the journal lacks
        if name in self._missing:
            self._missing.remove(name)

    @property
    def ahead(self) -> list[str]:
        return [name for name, held in self.held.items() if held > self._state.length]

    @property
    def awaited(self) -> list[str]:
        """The agents that have yet to accept or decline, or to answer since a restart."""
        undecided = [name for name in self._state.absent if name not in self.gone]
        return [] if self._state.is_over else list(dict.fromkeys(undecided + self.silent))

    @property
    def silent(self) -> list[str]:
        """Who must answer a restarted referee: the admitted agents, or all while none has."""
        admitted, agents = self._state.log.acceptances, self._state.terms.agents
        has_any_answered = len(self._missing) < len(agents)
        return [name for name in self._missing if name in admitted or not has_any_answered]

    def conditions(self) -> Iterator[Event]:
        """All that hold. The referee acts on the first that its state lists."""
        state, clock = self._state, self.clock
        is_declined = not (state.is_open or self.awaited)
        if state.is_over:
            yield Event.END
        if self._missing:
            yield Event.RESTART
        if state.is_open:
            yield Event.OPENING
        if clock.due is None and self._may_start_clock():
            yield Event.FIRST_ANSWER
        if (clock.has_run_out or is_declined) and self.ahead:
            yield Event.UNRECOVERED
        if clock.has_run_out:
            yield Event.TIMEOUT
        if is_declined:
            yield Event.DECLINED
        if not (self._missing or self.ahead):
            yield Event.ALL_BACK
        if state.turn in self.gone:
            yield Event.SPEAKER_LEFT
        if state.referee.has_offended:
            yield Event.THIRD_REFUSAL
        if state.log.acceptances.keys() <= self.gone:
            yield Event.ALL_LEFT

    def _may_start_clock(self) -> bool:
        """Play resumes without an absent agent only if one that kept its log has answered."""
        if self._state.is_open:
            return bool(self.held)
        return not self.silent and bool(self._state.log.acceptances or not self._waits_for_first)
