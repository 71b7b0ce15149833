"""One seat of a running dialogue, as the things that a client can do with it."""

import asyncio
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import filterfalse
from time import monotonic
from typing import Any, Protocol

from moot import registry
from moot.errors import MootError, RunFailed
from moot.seats.briefing import SUGGESTED, Briefing, as_data, as_json, described, joined, shortlist
from moot.seats.plan import WholeTurns
from moot.seats.turn import Choice, Refused, SeatTurn
from moot.verdict import Verdict
from moot_agents import Brief, Strategy
from moot_agents.running.observer import Observer
from moot_agents.strategy import AnyDialogue, StrategyClass
from moot_protocols import Move, Terms
from moot_protocols.model import unknown
from moot_protocols.prose import counted
from moot_protocols.view import Block, Table

PER_ACT, OF_ONE_ACT = 4, 100
LONGEST_DEADLINE = 86_400
"""In seconds. The client is not told of a longer deadline."""


class Playable(Protocol):
    """A seat that is ready to be played, here or before a remote referee."""

    name: str
    terms: Terms
    brief: Brief
    adviser: StrategyClass

    async def aplay(self, strategy: StrategyClass, observer: Observer) -> Verdict: ...


@dataclass
class _Request:
    """A request for a turn, which the strategy awaits and the client answers."""

    turn: SeatTurn
    advice: Move | None
    answer: "asyncio.Future[tuple[list[Move], bool]]"
    """The moves, and whether to keep the turn after them."""


class _Client(WholeTurns):
    """Takes its moves from a session."""

    session: "Session"

    async def choose(self, dialogue: AnyDialogue) -> Move:
        if move := self.turn_plan.next_move(dialogue):
            return move
        advice = await asyncio.to_thread(self.advice, dialogue)
        turn = SeatTurn(self, dialogue, formal=True)
        briefing = Briefing(turn, self.session.shows_secrets)
        if move := await asyncio.to_thread(self.turn_plan.unasked_move, briefing):
            return move
        moves, keeps_turn = await self.session.ask(turn, advice)
        return self.turn_plan.begin(moves, keeps_turn, dialogue)


class Session(Observer):
    """Answers a client's tool calls with text for a model, on the loop that runs the dialogue."""

    def __init__(
        self,
        seat: Playable,
        on_verdict: Callable[[Verdict], None] = lambda verdict: None,
        shows_secrets: bool = False,
    ) -> None:
        self.name = seat.name
        self.dialogue = registry.protocol(seat.terms.protocol).open(seat.terms)
        self._seat, self._on_verdict, self.shows_secrets = seat, on_verdict, shows_secrets
        self._onlooker: Strategy[Any, Any] = Strategy(seat.name, seat.terms, seat.brief)
        """Stands in for the adviser, which between turns is busy in a thread."""
        self._run: asyncio.Task[Verdict] | None = None
        self._request: _Request | None = None
        self._changed = asyncio.Event()
        self._notices: list[str] = []
        self._told = 0
        """How many moves the client has been shown."""
        self._written: dict[int, Move] = {}
        """The client's latest turn by id, which need not be read back to it."""
        self._state: list[str] = []
        """The lines of state that the client was last sent."""
        self._explained: set[str] = set()
        """The lines of the manual that the client has been sent."""
        self.is_over, self.has_heard_the_end = asyncio.Event(), asyncio.Event()
        self._is_briefed = False
        self._turn_began: float | None = None

    # From the dialogue

    def move(self, dialogue: AnyDialogue) -> None:
        self.dialogue = dialogue
        if dialogue.turn != self.name:
            self._turn_began = None

    def notice(self, text: str) -> None:
        self._notices.append(text)

    async def ask(self, turn: SeatTurn, advice: Move | None) -> tuple[list[Move], bool]:
        self._turn_began = self._turn_began or monotonic()
        request = self._request = _Request(turn, advice, asyncio.Future())
        self._changed.set()
        return await request.answer  # the deadline cancels this

    # From the client

    async def get_state(self, seconds: float) -> str:
        await self._wait(0 if self._is_briefed else seconds)
        self._is_briefed, self._told, self._state, self._explained = False, 0, [], set()
        self._written = {}
        return self._news(with_beliefs=True)

    async def wait_for_turn(self, seconds: float) -> str:
        await self._wait(seconds)
        return self._news()

    async def list_moves(self, act: str | None, seconds: float) -> str:
        if act not in (None, *self.dialogue.protocol.act_named):
            raise Refused(unknown("act", act, self.dialogue.protocol.act_named))
        await self._wait(0 if self._is_briefed else seconds)
        if not (request := self._open_request):
            return self._news()
        briefing = self._briefing()
        choices = briefing.choices(request.advice, act)
        listed = shortlist(choices, OF_ONE_ACT if act else PER_ACT)
        cut = ", ".join(dict.fromkeys(c.fields["act"] for c in choices if c not in listed))
        offered = (_offered(choice, briefing) for choice in listed)
        return joined(
            self._news() if self._has_news else "",
            as_data(f"Open moves. {SUGGESTED}", offered) or f"No {act} can be listed now.",
            f"There are more of: {cut}. Give list_moves an act." if cut and not act else "",
        )

    async def take_turn(
        self, moves: Sequence[Mapping[str, Any]], keeps_turn: bool, seconds: float
    ) -> str:
        await self._wait(0 if self._is_briefed else seconds)
        if not (request := self._open_request):
            raise Refused(joined("No move was made.", self._news()))
        try:
            checked = self._briefing().moves(moves)
        except Refused as refusal:
            title = "Refused, at no cost. Nothing was played, and it is still your turn."
            raise Refused(as_data(title, [str(refusal)])) from None
        if not keeps_turn:
            self._written = dict(enumerate(checked, len(request.turn.dialogue.moves) + 1))
        request.answer.set_result((checked, keeps_turn))
        return await self.wait_for_turn(seconds)

    async def close(self) -> Verdict | None:
        """The verdict, if the dialogue began. Raises `RunFailed` if it has none."""
        if self._run and self._run.cancel():
            await asyncio.wait([self._run])
            moves = counted(len(self.dialogue.moves), "move")
            raise RunFailed(f"the client left after {moves}, so there is no verdict")
        return self._run.result() if self._run else None

    # Waiting and telling

    @property
    def _open_request(self) -> _Request | None:
        return self._request if self._request and not self._request.answer.done() else None

    @property
    def _has_news(self) -> bool:
        return not self._is_briefed or bool(self._notices) or self._told < len(self.dialogue.moves)

    def start(self) -> "asyncio.Task[Verdict]":
        """Take the seat. A first call does so, since a client may launch a server long before."""
        if self._run is None:
            self._run = asyncio.create_task(self._play())
            self._run.add_done_callback(lambda _: self._changed.set())
            self._run.add_done_callback(lambda _: self.is_over.set())
        return self._run

    async def _wait(self, seconds: float) -> None:
        """Wait until it is the seat's turn, or the end."""
        run = self.start()
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not (self._open_request or run.done()):
                    self._changed.clear()
                    await self._changed.wait()

    async def _play(self) -> Verdict:
        strategy = _Client.given(session=self).advised_by(self._seat.adviser)
        verdict = await self._seat.aplay(strategy, self)
        self._on_verdict(verdict)
        return verdict

    def _briefing(self) -> Briefing:
        request = self._open_request
        turn = request.turn if request else SeatTurn(self._onlooker, self.dialogue, formal=True)
        return Briefing(turn, self.shows_secrets)

    def _news(self, with_beliefs: bool = False) -> str:
        """What the client has not been told, and what it should do now."""
        briefing = self._briefing()
        length = len(briefing.turn.dialogue.moves)
        opening = () if self._is_briefed else (briefing.rules(), briefing.terms(), briefing.brief())
        is_running = self._run is not None and not self._run.done()
        state = briefing.state() if is_running else []
        changes = [line for line in state if line not in self._state]
        text = joined(
            *opening,
            briefing.history(self._told, self._written),
            briefing.section("From the referee:", self._notices),
            briefing.beliefs() if with_beliefs else "",
            as_data("What has changed:" if self._state else "How things stand:", changes),
            self._prompt(briefing, state) if is_running else self._ending(briefing),
        )
        self._is_briefed, self._told, self._notices = True, length, []
        self._state, self._written = state, {}
        return text

    def _prompt(self, briefing: Briefing, state: list[str]) -> str:
        if not (request := self._open_request):
            speaker = self.dialogue.turn if self.dialogue.turn != self.name else None
            return f"NOT YOUR TURN: waiting for {speaker or 'the referee'}. Call wait_for_turn."
        seconds = self.dialogue.terms.settings.turn_seconds
        left = max(0, seconds - (monotonic() - (self._turn_began or monotonic())))
        clock = f" It is forfeited in about {left:.0f} s." if seconds < LONGEST_DEADLINE else ""
        acts = briefing.open_acts()
        new = [line for line in briefing.manual(acts, state) if line not in self._explained]
        self._explained.update(new)
        suggested = (_offered(choice, briefing) for choice in briefing.suggestions(request.advice))
        names = ", ".join(act.name for act in acts) or "no moves"
        return joined(
            "\n".join(new),
            as_data(SUGGESTED, suggested),
            f"YOUR TURN, {self.name}.{clock} Call take_turn with: {names}.",
        )

    def _ending(self, briefing: Briefing) -> str:
        assert self._run
        self.has_heard_the_end.set()
        if error := self._run.exception():
            raise Refused(f"STOPPED: {error}") if isinstance(error, MootError) else error
        # A local run's own verdict also has the moves and the faults that this seat cannot see.
        verdict = Verdict(self.dialogue, forfeits=self._run.result().forfeits)
        blocks = filterfalse(briefing.guide.repeats_moves, verdict.overview(formal=True))
        reasons = list(_unpadded(blocks)) or verdict.detail(formal=True)
        # The reasons quote what agents have said in their own words.
        reasons = list(filter(briefing.screen.passes_prose, reasons))
        lines = verdict.headline(formal=True), *reasons, *verdict.faults
        return joined(briefing.section("The verdict:", lines), "FINISHED.")


def _unpadded(blocks: Iterable[Block]) -> Iterator[str]:
    """A row is one line, with no padding, so that the screen can drop it whole."""
    for block in blocks:
        if isinstance(block, str):
            yield block
        elif isinstance(block, Table):
            yield f"{block.title} ({' | '.join(block.columns)})".lstrip()
            yield from (" | ".join(row).rstrip(" |") for row in block.rows)


def _offered(choice: Choice, briefing: Briefing) -> str:
    blanks = {}
    for blank in briefing.asked(choice.fields["act"], choice.blanks):
        sketch = briefing.shapes.sketch(blank.kind)
        blanks[blank.name] = f"<optional {sketch}>" if blank.is_optional else f"<{sketch}>"
    return f"{described(choice)} {as_json({**choice.fields, **blanks})}"
