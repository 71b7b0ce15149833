"""One table of slow and failing strategies gives the same verdict however it is run."""

import asyncio
import sys
import threading
import time

import pytest

import moot
from moot_agents.deliberation import Inquirer
from moot_protocols.deliberation import Move
from tests.drivers.table import Log, seated
from tests.runtime.support import dinner


def hang():
    threading.Event().wait(20)


def raising(error):
    def act():
        raise error

    return act


def ben(hear=None, choose=None, setup=None, at=None):
    """The default agent, but for a mishap at one length of the log, or at all of them."""

    class Ben(Inquirer):
        def setup(self):
            super().setup()
            setup and setup()

        def hear(self, move, dialogue):
            if hear and at in (None, len(dialogue.moves)):
                hear()
            super().hear(move, dialogue)

        def choose(self, dialogue):
            if choose and at in (None, len(dialogue.moves)):
                choose()
            return super().choose(dialogue)

    return Ben


def async_ben(mishap):
    class Ben(Inquirer):
        async def choose(self, dialogue):
            if len(dialogue.moves) == 10:
                await mishap()
            return super().choose(dialogue)

    return Ben


async def leave():
    sys.exit(3)


async def cancelled():
    raise asyncio.CancelledError


class LateOnceAndSlowToHear(ben(choose=hang, at=10)):
    def hear(self, move, dialogue):
        time.sleep(0.15)
        super().hear(move, dialogue)


class FailsToHearAndIsLateLater(ben(hear=raising(KeyError("lost")), at=1)):
    def choose(self, dialogue):
        if [move.act for move in dialogue.moves if move.by == "ben"] == ["skip"]:
            hang()
        return super().choose(dialogue)


class Sorts(Inquirer):
    def choose(self, dialogue):
        if len(dialogue.moves) == 10:
            dialogue.moves.sort(key=str)
        return super().choose(dialogue)


class Vandal(Inquirer):
    def hear(self, move, dialogue):
        super().hear(move, dialogue)
        if len(dialogue.moves) == 7:
            dialogue.nodes.clear()


class LooksAhead(Inquirer):
    def choose(self, dialogue):
        move = super().choose(dialogue)
        dialogue.play(dialogue.decline())
        return move


class Illegal(Inquirer):
    def choose(self, dialogue):
        is_due = len(dialogue.moves) == 3
        return Move(by="ben", act="reject", to=99) if is_due else super().choose(dialogue)


class FoolsItself(Inquirer):
    """Makes its own copy allow a second proposal, which the referee then refuses."""

    def choose(self, dialogue):
        if len(dialogue.moves) == 4:
            dialogue.proposed_this_turn = False
            return Move(by="ben", act="propose", about="diner")
        return super().choose(dialogue)


# In the undisturbed dinner ben's turns begin after moves 2, 10 and 18.
CASES = {
    "slow to hear": (ben(hear=lambda: time.sleep(0.2)), []),
    "slow to set up": (ben(setup=lambda: time.sleep(0.7)), []),
    "late once, and slow to hear": (LateOnceAndSlowToHear, [("timeout", 11)]),
    "late in mid-turn": (ben(choose=hang, at=11), [("timeout", 12)]),
    "late to hear another's move": (ben(hear=hang, at=8), [("timeout", 11)]),
    "late to hear its own move": (ben(hear=hang, at=11), [("timeout", 12)]),
    "late to hear its first move": (ben(hear=hang, at=3), [("timeout", 4)]),
    "an old error is punished once": (FailsToHearAndIsLateLater, [("error", 3), ("timeout", 8)]),
    "raises in mid-turn": (ben(choose=raising(ValueError()), at=11), [("error", 12)]),
    "raises CancelledError": (
        ben(choose=raising(asyncio.CancelledError()), at=10),
        [("error", 11)],
    ),
    "calls exit": (ben(choose=sys.exit, at=10), [("error", 11)]),
    "async, calls exit": (async_ben(leave), [("error", 11)]),
    "async, raises CancelledError": (async_ben(cancelled), [("error", 11)]),
    "async, late": (async_ben(lambda: asyncio.sleep(20)), [("timeout", 11)]),
    "sorts the moves": (Sorts, [("error", 11)]),
    "damages its dialogue": (Vandal, [("error", 11)]),
    "looks ahead": (LooksAhead, []),
    "chooses an illegal move": (Illegal, [("error", 4)]),
    "is refused": (FoolsItself, [("refusals", 5)]),
}


def summary(verdict):
    return verdict.moves, verdict.outcome, verdict.finished, list(verdict.forfeits)


@pytest.mark.parametrize(("strategy", "forfeits"), CASES.values(), ids=CASES)
def test_every_driver_gives_the_same_verdict(strategy, forfeits, broker):
    scenario, cast, watcher = dinner(turn_seconds=1), {"ben": strategy}, Log()

    async def over_xmpp():
        async with seated(broker, scenario) as table:
            return await table.play(cast, {"ben": watcher})

    async def the_others():
        return await asyncio.gather(moot.arun(scenario, strategies=cast), over_xmpp())

    blocking = moot.run(scenario, strategies=cast)
    assert [(f.cause, f.move) for f in blocking.forfeits] == forfeits
    assert {forfeit.agent for forfeit in blocking.forfeits} <= {"ben"}
    assert moot.judge(blocking.to_dict()).refused is None
    assert blocking.finished and blocking.ok == (not forfeits)
    on_loop, (referee, ann, own, cleo) = asyncio.run(the_others())
    for verdict in (on_loop, referee, ann, own, cleo):
        assert summary(verdict) == summary(blocking)
    assert watcher.moves == blocking.moves, "an observer sees the accepted moves, and no others"
    assert on_loop.notes == blocking.notes
    assert own.notes == [note for note in blocking.notes if note.agent == "ben"]


@pytest.mark.parametrize("mishap", [raising(OSError("no database")), hang], ids=["raises", "late"])
def test_a_strategy_that_cannot_set_up_never_consents(mishap):
    scenario, cast = dinner(turn_seconds=1.5), {"ben": ben(setup=mishap)}
    verdict = moot.run(scenario, strategies=cast)
    assert verdict.outcome is None and {f.cause for f in verdict.forfeits} == {"error"}
    assert summary(asyncio.run(moot.arun(scenario, strategies=cast))) == summary(verdict)


def test_a_rebuilt_strategy_is_not_asked_again():
    asked = []

    class Consults(ben(choose=hang, at=10)):
        def hear(self, move, dialogue):
            self.consult("weather", asked.append, len(dialogue.moves))
            super().hear(move, dialogue)

    verdict = moot.run(dinner(turn_seconds=1.5), strategies={"ben": Consults})
    assert len(verdict.forfeits) == 1 and asked == list(range(1, len(verdict.moves) + 1))
