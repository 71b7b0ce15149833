"""A strategy that asks a language model for each turn."""

import re
import time
from itertools import takewhile

from moot.errors import UsageError
from moot.seats.briefing import Briefing, as_data, joined
from moot.seats.llm.endpoint import Endpoint
from moot.seats.llm.menu import ModelMenu, Nonsense
from moot.seats.llm.replies import Reply
from moot.seats.llm.tries import Tries
from moot.seats.plan import WholeTurns
from moot.seats.turn import Refused, SeatTurn
from moot_agents.core.player import StrategyFault
from moot_agents.running.runners import Awaiter
from moot_agents.strategy import AnyDialogue
from moot_protocols import Move
from moot_protocols.prose import counted

MOVES_PER_TURN = 8
"""After this many a model cannot keep the turn, if it can pass, so that the others can answer."""
TURN_SHARE = 0.9
"""The share of a turn that calls may take. The rest is time to report why the seat forfeits."""

CALL = "llm call"
"""The prefix of each call's entry in the input log."""


def llm(
    url: str | None = None,
    model: str | None = None,
    *,
    key: str | None = None,
    calls: int | None = None,
    seconds: float | None = None,
    tokens: int | None = None,
) -> type["LanguageModel"]:
    """A strategy that asks `model` at an OpenAI-compatible `url`, in any protocol.

    `calls` is one seat's budget for a dialogue; `seconds` and `tokens` limit one reply. What is
    left out comes from MOOT_LLM_URL, MOOT_LLM_MODEL, MOOT_LLM_KEY and so on.
    """
    limits = {"calls": calls, "seconds": seconds, "tokens": tokens}
    return LanguageModel.given(endpoint=Endpoint.of(url=url, model=model, key=key, **limits))


def llm_named(name: str) -> type["LanguageModel"]:
    """The strategy for `llm` or `llm:MODEL@URL`."""
    if not (found := re.fullmatch(r"llm(?::(.+?)@(\w+://.*))?", name)):
        raise UsageError("name a model as llm:MODEL@URL, as in llm:smol@http://127.0.0.1:8080/v1")
    return llm(found[2], found[1])


class LanguageModel(WholeTurns):
    """Plays what a model chooses from the legal moves, and forfeits if it will not choose one."""

    endpoint: Endpoint
    # These affect only how the model is asked, so a restarted strategy need not restore them.
    unsupported: frozenset[str] = frozenset()
    """The optional keys of a request that the endpoint has said it does not take."""
    _turn_ends = _slowest_call = 0.0
    _has_stopped = False
    """Whether the endpoint has failed for good, which has then been reported."""

    def choose(self, dialogue: AnyDialogue) -> Move | None:
        if self._has_stopped:
            return dialogue.forfeit()  # type: ignore[no-any-return]
        made = sum(1 for _ in takewhile(lambda m: m.by == self.name, reversed(dialogue.moves)))
        if not made or not self._turn_ends or dialogue.moves[-1].act == dialogue.decline().act:
            made, self._turn_ends = 0, time.monotonic() + self._turn_seconds
        if move := self.turn_plan.next_move(dialogue):
            return move
        advice = self.advice(dialogue)  # first, since a feed may bring new secrets
        briefing = Briefing(SeatTurn(self, dialogue, formal=True))
        if move := self.turn_plan.unasked_move(briefing):
            return move
        menu = ModelMenu(briefing, advice)
        if menu.is_forced:
            return None
        can_pass = made and menu.choices[0].is_routine
        if can_pass and (
            made >= MOVES_PER_TURN or self.consult("llm time", self._is_short_of_time)
        ):
            return None
        try:
            return self._asked(briefing, menu)
        except StrategyFault:
            self._turn_ends = 0  # a forfeit restarts the clock, even if the seat keeps the floor
            raise

    @property
    def _turn_seconds(self) -> float:
        return float(self.terms.settings.turn_seconds * TURN_SHARE)

    @property
    def _time_left(self) -> float:
        return self._turn_ends - time.monotonic()

    def _is_short_of_time(self) -> bool:
        return self._time_left < 3 * self._slowest_call

    def _asked(self, briefing: Briefing, menu: ModelMenu) -> Move:
        standing = joined(briefing.rules(), briefing.terms(), briefing.brief())
        state = briefing.state()
        current = joined(
            briefing.history(),
            briefing.beliefs(),
            as_data("How things stand:", state),
            "\n".join(briefing.manual(briefing.open_acts(), state)),
            menu.text(),
        )
        tries = Tries(self.unsupported)
        while not tries.is_over:
            # A reply is never sent back, since it may have guessed a secret.
            prompt = joined(
                current, as_data("Your earlier tries played nothing:", tries.corrections)
            )
            messages = [
                {"role": "system", "content": standing},
                {"role": "user", "content": prompt},
            ]
            tries.calls += 1
            reply = self.consult(f"{CALL} {tries.calls}", self._call, messages, menu, tries)
            if "text" not in reply:
                tries.failed(reply)
                self.unsupported = tries.unsupported
                self._has_stopped = reply.get("remedy") == "stop"
                self.think(f"gets no answer from its model: {reply['failure']}")
                continue
            try:
                moves, keeps_turn = self.turn_in(reply["text"], menu)
                return self.turn_plan.begin(moves, keeps_turn, briefing.turn.dialogue)
            except Nonsense as error:
                tries.failed({"failure": "nonsense"})
                tries.corrections.append(f"Your reply could not be read: {error}.")
                self.think("gets nonsense from its model")
            except Refused as refusal:
                tries.refused(str(refusal))
                self.think(f"refuses its model's turn: {tries.corrections[-1]}")
        model, calls = self.endpoint.model, counted(tries.calls, "call")
        raise StrategyFault(f"got no legal move from the model {model} in {calls}{tries.told()}")

    def turn_in(self, reply: str, menu: ModelMenu) -> tuple[list[Move], bool]:
        """Raises `Nonsense` or `Refused`."""
        moves, keeps_turn = menu.turn_in(reply)
        # A seat that does not hear every move cannot check every rule.
        for position, move in enumerate(moves, self._position):
            if (position, move.to_json()) in self._inputs.refused:
                raise Refused(f"The referee refused your {move.act}. Make a different move.")
        return moves, keeps_turn

    def _call(self, messages: list[dict[str, str]], menu: ModelMenu, tries: Tries) -> Reply:
        """Ask the model. `consult` runs this only if the input log lacks the reply."""
        endpoint = self.endpoint
        if self._inputs.count(CALL) >= endpoint.calls:
            budget = f"{counted(endpoint.calls, 'call')} to the model (MOOT_LLM_CALLS)"
            raise StrategyFault(f"has spent its budget of {budget}{tries.told()}")
        # However long the server asks for, there is one last try while it can still succeed.
        spare = self._time_left - max(self._turn_seconds / 4, 1.5 * self._slowest_call)
        is_last = tries.pause > max(spare, 0)
        time.sleep(max(0, min(tries.pause, spare)))
        share = 2 / 3 if tries.may_fail and not is_last else 1
        limit, start = max(0, min(endpoint.seconds, self._time_left * share)), time.monotonic()
        reply: Reply = Awaiter()(endpoint.ask(messages, menu.schema(), limit, tries.left_out))
        self._slowest_call = max(self._slowest_call, time.monotonic() - start)
        if is_last and reply.get("remedy") == "wait":
            reply["remedy"] = "none"
        return reply
