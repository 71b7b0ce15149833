"""Plays a whole dialogue in the caller's process: the same players and referee, with no XMPP."""

from collections.abc import Iterator, Sequence
from typing import Literal, TypeVar

from moot.plugins import own_strategies
from moot.verdict import Verdict
from moot_agents.core.narration import Narration
from moot_agents.core.player import Player, Seat
from moot_agents.core.referee import Referee
from moot_agents.running.observer import Observer
from moot_agents.running.runners import BlockingRunner, LoopRunner, Runner
from moot_agents.running.watchdog import Watchdog
from moot_protocols import Move
from moot_protocols.forfeit import Cause
from moot_protocols.model import unshared
from moot_protocols.moves import RefusalError

R = TypeVar("R", bound=Runner)


class InProcessRun:
    """One dialogue, to be played once by either `play` or `aplay`."""

    def __init__(self, seats: Sequence[Seat], observer: Observer) -> None:
        _, protocol, self._terms, *_ = seats[0]
        self._referee, self._observer = Referee(protocol, self._terms), observer
        self._narration = Narration(protocol, self._terms, observer)
        # Moot's own strategies never change what they are given, so they can all read the
        # referee's dialogue. Any other has its own terms, brief and moves, as it has over XMPP.
        own = own_strategies(protocol.name)
        self._apart = {seat.name for seat in seats if seat.strategy not in own}
        shared = None if self._apart or protocol.has_audiences else self._referee.dialogue
        self.players: dict[str, Player] = {}
        for seat in seats:
            if seat.name in self._apart:
                seat = seat._replace(terms=unshared(seat.terms), brief=unshared(seat.brief))
            self.players[seat.name] = Player(seat, shared=shared)

    def play(self) -> Verdict:
        with Watchdog(self._terms.settings.turn_seconds) as watchdog:
            runners = [BlockingRunner(player, watchdog) for player in self.players.values()]
            for runner in self._schedule(runners):
                runner.run()
        return self._verdict()

    async def aplay(self) -> Verdict:
        runners = [LoopRunner(player) for player in self.players.values()]
        try:
            for runner in self._schedule(runners):
                await runner.work()
        finally:
            for runner in runners:
                runner.close()
        return self._verdict()

    def _verdict(self) -> Verdict:
        referee = self._referee
        if faults := [note for player in self.players.values() for note in player.remember()]:
            self._narration.add_notes(faults)
            self._narration.show()
        return Verdict(referee.dialogue, forfeits=referee.forfeits, notes=self._narration.notes)

    def _schedule(self, runners: Sequence[R]) -> Iterator[R]:
        """Plays the dialogue. The caller has each runner that is yielded make its calls."""
        narration, runner_of = self._narration, dict(zip(self.players, runners, strict=True))
        narration.begin({})
        while True:
            for runner in runners:
                yield runner
                if notes := runner.player.take_notes():
                    narration.add_notes(notes)
            narration.show()
            if not (name := self._referee.dialogue.turn):
                return
            speaker = self.players[name]
            speaker.may_speak = True
            yield runner_of[name]
            speaker.may_speak = False
            self._judge(name, speaker)

    def _judge(self, name: str, player: Player) -> None:
        if not player.said:
            return self._forfeit("timeout")
        moves = self._passed(name, player.said)
        cause: Cause | None = "error" if player.is_forfeiting else None
        try:
            self._referee.accept(name, moves, cause)
        except RefusalError as refusal:  # the player could not check against moves hidden from it
            self._observer.refusal(name, f'breaks the rule "{refusal.rule}": {refusal.reason}')
            player.refuse()
            self._referee.offences.add(object())
            return self._forfeit("refusals") if self._referee.has_offended else None
        return self._announce(moves, is_forfeit=bool(cause))

    def _forfeit(self, cause: Literal["timeout", "refusals"]) -> None:
        self._announce([self._referee.forfeit(cause)], is_forfeit=True)

    def _announce(self, moves: Sequence[Move], is_forfeit: bool) -> None:
        referee, heard_by = self._referee, self._referee.hearing(moves)
        self._narration.add_moves(moves, referee.forfeits[-1] if is_forfeit else None)
        for name, player in self.players.items():
            player.accept(self._passed(name, heard_by(name)), is_forfeit)

    def _passed(self, name: str, moves: Sequence[Move]) -> list[Move]:
        """Moves as they pass between an agent and the referee."""
        return list(map(unshared, moves) if name in self._apart else moves)
