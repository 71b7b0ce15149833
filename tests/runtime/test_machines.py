"""The tables of state and event, against the behaviours and the manual.

`python -m tests.runtime.test_machines` prints the diagrams for docs/design.md.
"""

import re

import pytest

from moot_agents.core.machines import PARTICIPANT, REFEREE, Event
from moot_agents.xmpp.participant import ParticipantBehaviour
from moot_agents.xmpp.referee import RefereeBehaviour
from tests.runtime.support import ROOT

ROLES = {"participant": (PARTICIPANT, ParticipantBehaviour), "referee": (REFEREE, RefereeBehaviour)}
each_role = pytest.mark.parametrize(("table", "behaviour"), ROLES.values(), ids=ROLES)


def diagram(table):
    edges = {}
    for state, row in table.items():
        for event, transition in row.items():
            if transition.state:
                edges.setdefault((state, transition.state), []).append(event.name)
    lines = [f"    {a} --> {b}: {', '.join(events)}" for (a, b), events in edges.items()]
    start = f"    [*] --> {next(iter(table))}"
    return "\n".join(["```mermaid", "stateDiagram-v2", start, *lines, "```"])


@each_role
def test_each_action_exists_and_each_state_is_reached(table, behaviour):
    transitions = [transition for row in table.values() for transition in row.values()]
    assert [t.action for t in transitions if t.action and not hasattr(behaviour, t.action)] == []
    assert {t.state for t in transitions if t.state} == set(list(table)[1:])


def test_each_event_is_in_a_table():
    rows = *PARTICIPANT.values(), *REFEREE.values()
    assert {event for row in rows for event in row} == set(Event)


@each_role
def test_the_design_shows_the_table(table, behaviour):
    assert diagram(table) in (ROOT / "docs/design.md").read_text()


def test_the_manual_lists_the_states():
    page = (ROOT / "docs/embedding.md").read_text()
    listed = re.findall(r"^\| (?:Participant |Referee )?\| `(\w+)` \|", page, re.M)
    assert listed == [*PARTICIPANT, *REFEREE]


if __name__ == "__main__":
    print(*(diagram(table) for table, _ in ROLES.values()), sep="\n\n")
