"""The edits that a page holds, replayed literally, give the panels of a view after every move."""

from dataclasses import replace

import pytest

import moot
import moot_protocols
from moot.display.page import changes
from moot.display.page.recorder import Recorder
from moot.display.page.visibility import Visibility
from moot_protocols import Table
from moot_protocols.deliberation import PROTOCOL
from tests.page.dialogues import SCENARIOS, long_deliberation, tangled


def events_of(verdict, formal=True):
    events = []
    Recorder(events.append, Visibility(private=True), verdict.seating).replay(verdict)
    return [event | event.get("formal", {}) for event in events] if formal else events


def apply(edits, branches, headings, tables):
    for kind, *details in edits:
        if kind == "branch":
            branches[details[0]] = details[1:]
        elif kind == "flip":
            id, count = details
            for _ in range(count):
                branches[id][3] = {"in": "out", "out": "in"}[branches[id][3]]
                id = branches[id][0]
        elif kind == "heading":
            headings[details[0]] = details[1]
        elif kind == "tables":
            for title in set(tables) - set(details[0]):
                del tables[title]
        else:
            title, _, start, count, added = details
            tables.setdefault(title, [])[start : start + count] = added


def drawn(view):
    branches, headings, tables = {}, {}, {}
    for panel in view.panels():
        if isinstance(panel, Table):
            tables[panel.title] = [tuple(row) for row in panel.rows]
        else:
            headings[panel.title] = panel.status
            for b, parent in panel.walk():
                above = parent and parent.move
                branches[b.move] = [above, panel.title, b.label, b.status, list(b.detail)]
    return branches, headings, tables


def check(dialogue):
    """Returns how many moves left the panels stale."""
    check_form(dialogue, formal=False)
    return check_form(dialogue, formal=True)


def check_form(dialogue, formal):
    opening, *events, ending = events_of(moot.Verdict(dialogue), formal)
    state, replayed = ({}, {}, {}), dialogue.protocol.open(dialogue.terms)
    apply(opening.get("edits", ()), *state)
    for move, event in zip(dialogue.moves, events, strict=True):
        replayed.play(move)
        apply(event.get("edits", ()), *state)
        assert event.get("stale") or state == drawn(moot.Verdict(replayed).view(formal))
    apply(ending.get("edits", ()), *state)
    assert state == drawn(moot.Verdict(dialogue).view(formal))
    return sum(bool(event.get("stale")) for event in events)


def test_random_deliberations():
    assert [check(tangled(seed)) for seed in range(25)] == [0] * 25


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda path: path.stem)
def test_every_protocol(scenario):
    assert check(moot.run(scenario).dialogue) == 0


def test_trees_of_a_view_that_gives_only_panels():
    class Plain(moot_protocols.View):
        def panels(self):
            return PROTOCOL.view(self.dialogue).panels()

    dialogue = tangled(seed=5)
    dialogue.protocol = replace(PROTOCOL, view=Plain)
    assert check(dialogue) == 0


def test_costly_panels_are_drawn_at_intervals_and_marked(monkeypatch):
    monkeypatch.setattr(changes, "FIRST_ALLOWANCE", 0)
    monkeypatch.setattr(changes, "ALLOWANCE_PER_MOVE", 400)
    dialogue = moot.run(SCENARIOS[2]).dialogue
    assert 0 < check(dialogue) < len(dialogue.moves)


def test_a_page_grows_no_faster_than_its_dialogue():
    empty, short, long = (len(long_deliberation(1, n, 1).export("html")) for n in (0, 100, 1000))
    assert long - empty < 12 * (short - empty)
