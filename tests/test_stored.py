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
from moot_agents.journal import Journal

STORED = Path(__file__).with_name("stored")


def files(*patterns):
    found = sorted(file for pattern in patterns for file in STORED.glob(f"*/{pattern}"))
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
