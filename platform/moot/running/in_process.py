"""Plays a whole dialogue in the caller's process: the same players and referee, with no XMPP."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Literal

from moot.verdict import Verdict
from moot_agents.core.narration import Narration
from moot_agents.core.player import Player, Seat
from moot_agents.core.referee import Referee
from moot_agents.observer import Observer
from moot_agents.runners import BlockingRunner, LoopRunner, Runner
from moot_agents.watchdog import Watchdog
from moot_protocols import Move
from moot_protocols.acl import RefusalError
from moot_protocols.forfeit import Cause


class InProcessRun:
    """One dialogue, to be played once by either `play` or `aplay`."""

    def __init__(self, seats: Sequence[Seat], observer: Observer) -> None:
        _, protocol, self._terms, *_ = seats[0]
        self._referee, self._observer = Referee(protocol, self._terms), observer
        self._narration = Narration(protocol, self._terms, observer)
        # Moot's own strategies only read, so among themselves one public dialogue serves them all.
        can_share = not protocol.has_audiences and all(map(_is_built_in, seats))
        shared = self._referee.dialogue if can_share else None
        self.players = {seat.name: Player(seat, shared=shared) for seat in seats}

    def play(self) -> Verdict:
        with Watchdog(self._terms.settings.turn_seconds) as watchdog, suppress(StopIteration):
            # A blocking runner never suspends, so one step runs it all, and no loop is needed.
            self._play(lambda player: BlockingRunner(player, watchdog)).send(None)
        return self._verdict()

    async def aplay(self) -> Verdict:
        await self._play(LoopRunner)
        return self._verdict()

    def _verdict(self) -> Verdict:
        referee = self._referee
        return Verdict(referee.dialogue, forfeits=referee.forfeits, notes=self._narration.notes)

    async def _play(self, runner_for: Callable[[Player], Runner]) -> None:
        runners = {name: runner_for(player) for name, player in self.players.items()}
        self._narration.begin({})
        try:
            while True:
                for runner in runners.values():
                    await runner.work()
                    if notes := runner.player.take_notes():
                        self._narration.add_notes(notes)
                self._narration.show()
                if not (name := self._referee.dialogue.turn):
                    return
                await self._take_turn(runners[name])
        finally:
            for runner in runners.values():
                runner.close()

    async def _take_turn(self, runner: Runner) -> None:
        player, name = runner.player, runner.player.seat.name
        player.may_speak = True
        await runner.work()
        player.may_speak = False
        if not player.said:
            return self._forfeit("timeout")
        moves = player.said.copy()
        cause: Cause | None = "error" if player.is_forfeiting else None
        try:
            self._referee.accept(name, moves, cause)
        except RefusalError as refusal:  # a partial view cannot check everything
            self._observer.notice(f'{name} breaks the rule "{refusal.rule}": {refusal.reason}')
            player.refuse()
            return self._forfeit("refusals") if self._referee.count_offence(object()) else None
        return self._announce(moves, is_forfeit=bool(cause))

    def _forfeit(self, cause: Literal["timeout", "refusals"]) -> None:
        self._announce([self._referee.forfeit(cause)], is_forfeit=True)

    def _announce(self, moves: Sequence[Move], is_forfeit: bool) -> None:
        referee, is_public = self._referee, not self._referee.dialogue.protocol.has_audiences
        self._narration.add_moves(moves, referee.forfeits[-1] if is_forfeit else None)
        for name, player in self.players.items():
            player.accept(moves if is_public else referee.as_heard_by(name, moves), is_forfeit)


def _is_built_in(seat: Seat) -> bool:
    kind = seat.strategy
    return kind.__module__.startswith("moot_agents.") and kind.__qualname__ == kind.__name__
