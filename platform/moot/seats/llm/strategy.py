"""A strategy that asks a language model for each move."""

import re
import time
from functools import partial
from itertools import count, takewhile

from moot.errors import UsageError
from moot.seats.advised import Advised
from moot.seats.briefing import Briefing, as_data, joined
from moot.seats.llm.endpoint import Endpoint, Reply
from moot.seats.llm.menu import Menu, Nonsense
from moot.seats.turn import Refused, Turn
from moot_agents.core.player import StrategyFault
from moot_agents.runners import Awaiter
from moot_agents.strategy import AnyDialogue
from moot_protocols import Move
from moot_protocols.limits import REFUSALS_PER_TURN
from moot_protocols.view import counted

FAILURES_PER_MOVE = 2
MOVES_PER_TURN = 8
"""After this many the turn is passed on, where that is possible, so that the others can answer."""
MAX_PAUSE = 30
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


class LanguageModel(Advised):
    """Plays what a model chooses from the legal moves, and forfeits if it will not choose one."""

    endpoint: Endpoint
    # These affect only how the model is asked, so a restarted strategy need not restore them.
    takes_schema = True
    _turn_ends = _slowest_call = 0.0

    def choose(self, dialogue: AnyDialogue) -> Move | None:
        made = sum(1 for _ in takewhile(lambda m: m.by == self.name, reversed(dialogue.moves)))
        if not made or not self._turn_ends or dialogue.view.is_routine(len(dialogue.moves)):
            made, self._turn_ends = 0, time.monotonic() + self._turn_seconds
        advice = self.advice(dialogue)  # first, since a feed may bring new secrets
        briefing = Briefing(Turn(self, dialogue, formal=True))
        if duty := briefing.unshown_duty():
            return duty
        menu = Menu(briefing, advice)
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

    def _asked(self, briefing: Briefing, menu: Menu) -> Move:
        standing = joined(briefing.rules(), briefing.terms(), briefing.brief())
        state = as_data("How things stand:", briefing.state())
        current = joined(briefing.history(), briefing.beliefs(), state, menu.text())
        failures: list[str] = []
        refusals: list[str] = []
        corrections: list[str] = []
        reply = Reply()
        for attempt in count(1):
            # A reply is never sent back, since it may have guessed a secret.
            prompt = joined(current, as_data("Your earlier tries failed:", corrections))
            messages = [
                {"role": "system", "content": standing},
                {"role": "user", "content": prompt},
            ]
            pause, may_retry = reply.get("pause", 0), len(failures) + 1 < FAILURES_PER_MOVE
            call = partial(self._call, messages, menu, pause, may_retry)
            reply = self.consult(f"{CALL} {attempt}", call)
            self.takes_schema &= not reply.get("is_bad_request")
            try:
                if "text" in reply:
                    return self.move_in(reply["text"], menu)
                failures.append(reply["failure"])
                self.think(f"gets no answer from its model: {reply['failure']}")
            except Nonsense as error:
                failures.append("nonsense")
                corrections.append(f"Your reply could not be read: {error}.")
                self.think("gets nonsense from its model")
            except Refused as refusal:
                refusals.append("an illegal move")
                corrections.append(str(refusal)[:1000])
                self.think(f"refuses its model's move: {corrections[-1]}")
            if len(failures) >= FAILURES_PER_MOVE or len(refusals) >= REFUSALS_PER_TURN:
                break
        causes = ", then ".join(dict.fromkeys([*refusals, *failures]))
        model, calls = self.endpoint.model, counted(attempt, "call")
        raise StrategyFault(f"got no legal move from the model {model} in {calls}: {causes}")

    def move_in(self, reply: str, menu: Menu) -> Move:
        """Raises `Nonsense` or `Refused`."""
        move = menu.move_in(reply)
        # A seat that does not hear every move cannot check every rule.
        if (self._position, move.to_json()) in self._inputs.refused:
            raise Refused(f"The referee refused your {move.act}. Make a different move.")
        return move

    def _call(
        self, messages: list[dict[str, str]], menu: Menu, pause: float, may_retry: bool
    ) -> Reply:
        """Ask the model. `consult` runs this only if the input log lacks the reply."""
        endpoint = self.endpoint
        if self._inputs.count(CALL) >= endpoint.calls:
            budget = counted(endpoint.calls, "call")
            raise StrategyFault(f"has spent its budget of {budget} to the model (MOOT_LLM_CALLS)")
        time.sleep(max(0, min(pause, MAX_PAUSE, self._time_left / 2)))
        limit = max(0, min(endpoint.seconds, self._time_left * (2 / 3 if may_retry else 1)))
        start, schema = time.monotonic(), menu.schema() if self.takes_schema else None
        reply: Reply = Awaiter()(endpoint.ask(messages, schema, limit))
        self._slowest_call = max(self._slowest_call, time.monotonic() - start)
        return reply
