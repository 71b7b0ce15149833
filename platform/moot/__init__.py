"""Moot: autonomous agents argue their way to a joint decision, under a referee."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from moot.api import arun as arun
    from moot.api import judge as judge
    from moot.api import run as run
    from moot.errors import BadFile as BadFile
    from moot.errors import MootError as MootError
    from moot.errors import RunFailed as RunFailed
    from moot.errors import UsageError as UsageError
    from moot.files.scenario import Scenario as Scenario
    from moot.files.scenario import load as load
    from moot.running.behaviours import Invitation as Invitation
    from moot.running.behaviours import InvitationBehaviour as InvitationBehaviour
    from moot.running.behaviours import ParticipantBehaviour as ParticipantBehaviour
    from moot.running.behaviours import RefereeBehaviour as RefereeBehaviour
    from moot.running.behaviours import convene as convene
    from moot.running.behaviours import join as join
    from moot.seats.llm.strategy import llm as llm
    from moot.studies import study as study
    from moot.verdict import Verdict as Verdict
    from moot_agents import Strategy as Strategy
    from moot_agents.knowledge.feed import Feed as Feed
    from moot_agents.running.observer import Observer as Observer
    from moot_agents.xmpp.agent import Agent as Agent
    from moot_agents.xmpp.participant import Participant as Participant

# Imported on first use, so that `moot --help` starts at once.
_HOMES = {
    "Agent": "moot_agents.xmpp.agent",
    "BadFile": "moot.errors",
    "Feed": "moot_agents.knowledge.feed",
    "Invitation": "moot.running.behaviours",
    "InvitationBehaviour": "moot.running.behaviours",
    "MootError": "moot.errors",
    "Observer": "moot_agents.running.observer",
    "Participant": "moot_agents.xmpp.participant",
    "ParticipantBehaviour": "moot.running.behaviours",
    "RefereeBehaviour": "moot.running.behaviours",
    "RunFailed": "moot.errors",
    "Scenario": "moot.files.scenario",
    "Strategy": "moot_agents",
    "UsageError": "moot.errors",
    "Verdict": "moot.verdict",
    "arun": "moot.api",
    "convene": "moot.running.behaviours",
    "join": "moot.running.behaviours",
    "judge": "moot.api",
    "llm": "moot.seats.llm.strategy",
    "load": "moot.files.scenario",
    "run": "moot.api",
    "study": "moot.studies",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'moot' has no attribute {name!r}")
    found = globals()[name] = getattr(import_module(_HOMES[name]), name)
    return found


def __dir__() -> list[str]:
    return __all__
