"""What each format version wrote still opens whole. Add to `stored`; never rewrite it."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import moot
from moot import registry
from moot.files.parties import read_agent_file, read_terms
from moot_agents.core.referee_state import RefereeState
from moot_agents.storage.inputs import InputLog
from moot_agents.storage.journal import Journal

STORED = Path(__file__).with_name("stored")
VERDICT = ("finished", "outcome", "tied", "objections", "missing", "options")


def files(*patterns):
    found = sorted(file for pattern in patterns for file in STORED.rglob(pattern))
    assert found
    return pytest.mark.parametrize("file", found, ids=lambda file: str(file.relative_to(STORED)))


@files("*.transcript.json")
def test_a_signed_transcript_verifies_and_gives_its_verdict(file):
    stored, verdict = json.loads(file.read_text()), moot.judge(file)
    assert verdict.record and verdict.refused is None
    replayed = json.loads(verdict.to_json())
    assert (replayed["moves"], replayed["outcome"]) == (stored["moves"], stored["outcome"])


@files("*.unsigned.json")
def test_an_unsigned_transcript_gives_its_verdict(file):
    verdict = moot.judge(file)
    assert (verdict.refused, verdict.outcome) == (None, json.loads(file.read_text())["outcome"])


@files("*.transcript.json")
def test_a_transcript_that_is_saved_again_still_verifies(file):
    again = moot.judge(json.loads(moot.judge(file).to_json()))
    assert again.record and again.outcome == json.loads(file.read_text())["outcome"]


@files("*.transcript.json", "*.unsigned.json")
def test_a_transcript_keeps_its_whole_verdict_even_if_saved_again(file):
    stored = json.loads(file.read_text())
    expected = {key: stored[key] for key in VERDICT if key in stored}
    replayed = json.loads(moot.judge(file).to_json())
    assert {key: replayed[key] for key in expected} == expected
    again = json.loads(moot.judge(replayed).to_json())
    assert {key: again[key] for key in expected} == expected


@files("*.scenario.yaml")
def test_a_scenario_runs(file):
    verdict = moot.run(file)
    assert verdict.ok and verdict.outcome is not None


@files("terms.yaml")
def test_the_files_of_separate_hosts_open(file):
    assert read_terms(file) == read_agent_file(file.with_name("ann.yaml"))[:2]


def batches_in(journal):
    """Read with none of Moot's code."""
    if journal.suffix == ".sqlite":
        with closing(sqlite3.connect(journal)) as database:
            return [json.loads(text) for (text,) in database.execute("SELECT batch FROM batches")]
    entries = [line.split(b"\t") for line in journal.read_bytes().splitlines()[1:]]
    return [json.loads(content) for *_, kind, _, content in entries if kind == b"batch"]


@files("*.sqlite", "*.journal")
def test_a_journal_gives_back_every_dialogue(file, tmp_path):
    copy = Path(shutil.copy(file, tmp_path))
    batches = batches_in(copy)
    with closing(Journal(copy, create=False)) as journal:
        logs = [journal.log(id) for id in journal.conversations()]
    verdicts = [moot.Verdict.of(RefereeState(log, registry.protocol)) for log in logs]
    assert sum(len(v.moves) for v in verdicts) == sum(len(batch["moves"]) for batch in batches)
    assert {verdict.finished for verdict in verdicts} == {False, True}
    for verdict in filter(lambda verdict: verdict.record, verdicts):
        assert json.dumps(verdict.outcome) == verdict.record.closing.outcome
    assert all(moot.judge(verdict.to_dict()).refused is None for verdict in verdicts)


def test_an_objection_in_a_journal_stays_outvoted_in_closed_and_open_dialogues(tmp_path):
    copy = Path(shutil.copy(STORED / "format-2/outvoted.journal", tmp_path))
    with closing(Journal(copy, create=False)) as journal:
        logs = [journal.log(id) for id in ("outvoted-142a21eb", "open-2a8cc6bc")]
    verdicts = [moot.Verdict.of(RefereeState(log, registry.protocol)).to_dict() for log in logs]
    outvoted = {
        "outcome": "hotfix",
        "tied": [],
        "objections": {"hotfix": ["cleo"]},
        "options": {"hotfix": "justifiable", "rollback": "justifiable"},
    }
    assert [{key: verdict[key] for key in VERDICT} for verdict in verdicts] == [
        outvoted | {"finished": True, "missing": []},
        outvoted | {"finished": False, "missing": ["ann", "ben"]},
    ]


def test_an_input_log_gives_back_its_lookups_late_facts_and_choices(tmp_path):
    log = InputLog(Path(shutil.copy(STORED / "format-2/deliberation-feed.inputs", tmp_path)))
    assert log.offered == ["shut(pub)"]
    log.take_offered(7)  # adds nothing, as the late fact was taken in
    assert log.learnt == [
        (1, "price(grill)", ["price(grill, 90)"]),
        (1, "price(pub)", ["price(pub, 10)"]),
        (1, "price(bistro)", ["price(bistro, 20)"]),
        (2, "(offered)", ["shut(pub)"]),
    ]
    rule = "?v & price(?v, ?p) & ?p < 50 => fed unless shut(?v)"
    told = [rule, "price(grill, 90)", "shut(pub)", "price(pub, 10)", "price(bistro, 20)"]
    assert {at: json.loads(move) for at in range(8) if (move := log.take_choice(at))} == {
        0: {"by": "ann", "act": "ask", "about": ["do(grill)", "do(pub)", "do(bistro)"]},
        1: {"by": "ann", "act": "ask", "about": "do(?option)"},
        2: {"by": "ann", "act": "tell", "because": told},
        3: {"by": "ann", "act": "propose", "about": "bistro"},
        4: {"by": "ann", "act": "skip"},
        6: {"by": "ann", "act": "skip"},
    }
