"""Reads a scenario or an agent's file for a command, and prints any hints on it."""

from collections import Counter
from collections.abc import Mapping
from typing import TYPE_CHECKING

from moot.display.output import complain
from moot.files.document import Document
from moot.files.scenario import Scenario, hints_in, read_scenario
from moot_agents import Brief
from moot_protocols import Terms

if TYPE_CHECKING:
    from moot.files.parties import AgentFile

MAX_HINTS = 20
"""The most hints shown for one key, since finding each one's line reads all under that key."""


def scenario_in(document: Document) -> Scenario:
    scenario = read_scenario(document)
    _give_hints(document, scenario.terms, scenario.briefs)
    return scenario


def agent_file_in(document: Document) -> "AgentFile":
    from moot.files.parties import read_agent_file

    agent_file = read_agent_file(document)
    _give_hints(document, agent_file.terms, {agent_file.name: agent_file.brief}, own_file=True)
    return agent_file


def _give_hints(
    document: Document, terms: Terms, briefs: Mapping[str, Brief], own_file: bool = False
) -> None:
    counts: Counter[tuple[str, ...]] = Counter()
    for _, hint in hints_in(terms, briefs):
        place = ("brief", *hint.place[2:]) if own_file and hint.agent else hint.place
        counts[place] += 1
        if counts[place] <= MAX_HINTS:
            complain(document.error_at(f"hint: {hint}", place, hint.item))
    for place, count in counts.items():
        if count > MAX_HINTS:
            complain(document.error(f"hint: and {count - MAX_HINTS:,} more here", place))
