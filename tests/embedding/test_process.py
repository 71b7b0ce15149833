"""What Moot does to a process that is not its own."""

import json

import pytest

from tests.embedding.support import BRIEFS, TERMS, python

IMPORTING = """
import asyncio, gc, inspect, logging, signal, sys, threading, warnings
import aiohttp, loguru, pyjabber.server, slixmpp, spade

LIBRARIES = "aiohttp", "asyncio", "logging", "pyjabber", "slixmpp", "spade", "ssl", "xml"

def snapshot():
    state = {
        "policy": asyncio.get_event_loop_policy(),
        "signals": [signal.getsignal(each) for each in (signal.SIGINT, signal.SIGTERM)],
        "hooks": (sys.excepthook, threading.excepthook, warnings.showwarning),
        "threads": threading.active_count(),
        "collector": (gc.isenabled(), gc.get_threshold()),
        "loguru": repr(loguru.logger),
    }
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] in LIBRARIES:
            for key, value in vars(module).items():
                if callable(value):
                    state[name, key] = id(value)
                if inspect.isclass(value) and value.__module__ == name:
                    members = vars(value).items()
                    state[name, key, "members"] = {k: id(v) for k, v in members if callable(v)}
    return state

def configured_loggers():
    loggers = map(logging.getLogger, ["", *logging.root.manager.loggerDict])
    settings = {each.name: (each.level, each.disabled, each.propagate) for each in loggers}
    return {name: each for name, each in settings.items() if each != (0, False, True)}

before, loggers = snapshot(), configured_loggers()
import moot
for name in moot.__all__:
    getattr(moot, name)
after = snapshot()
assert not (changed := [key for key in before if before[key] != after[key]]), changed
assert configured_loggers() == loggers and not logging.root.handlers
"""

PROGRAM = """
import asyncio, json, sys
import spade
import moot

runner, kind, ending, port, ca_file, passwords, terms, briefs = json.loads(sys.argv[1])

def agent(name):
    login = f"{name}@localhost", passwords[name]
    if kind == "stock":
        return spade.agent.Agent(*login, port)
    return moot.Agent(*login, server=("127.0.0.1", port), ca_file=ca_file)

class Stuck(moot.Strategy):
    async def choose(self, dialogue):
        self.reached.set()
        await asyncio.Event().wait()

async def main():
    referee, *guests = agents = [agent(name) for name in passwords]
    reached = asyncio.Event()
    strategy = Stuck.given(reached=reached) if ending != "after the verdict" else None
    accept = lambda invitation: invitation.accept(briefs[invitation.name], strategy=strategy)
    for guest in guests:
        guest.add_behaviour(moot.InvitationBehaviour(accept))
    for each in agents:
        await each.start(auto_register=False)
    referee.add_behaviour(refereeing := moot.RefereeBehaviour(terms))
    await (reached.wait() if strategy else refereeing.verdict())
    if ending != "midway, with no stop":
        for each in agents:
            await each.stop()
    print("done")

{"asyncio": asyncio, "spade": spade}[runner].run(main())
"""


def test_importing_moot_patches_no_library_and_sets_no_logger():
    result = python("-c", IMPORTING)
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize("ending", ["after the verdict", "midway", "midway, with no stop"])
@pytest.mark.parametrize("kind", ["stock", "own"])
@pytest.mark.parametrize("runner", ["asyncio", "spade"])
def test_a_program_ends_cleanly(broker, runner, kind, ending):
    passwords = {user: broker.password(user) for user in ("referee", *BRIEFS)}
    orders = runner, kind, ending, broker.address[1], broker.ca_file, passwords, TERMS, BRIEFS
    result = python("-c", PROGRAM, json.dumps(orders))
    assert (result.returncode, result.stdout, result.stderr) == (0, "done\n", "")
