"""The work of wording a verdict grows no faster than the number of options."""

import moot
from benchmarks.commands import long_dialogue
from moot_protocols.deliberation import Dialogue
from moot_protocols.logic import framework
from moot_protocols.logic.labelling import Labelling


def calls(monkeypatch, owner, name, options):
    """How often a method is called to explain a dialogue in which so many options are tied."""
    verdict, method, made = moot.judge(long_dialogue(5 * options, 0)), getattr(owner, name), []
    with monkeypatch.context() as patch:
        patch.setattr(owner, name, lambda *given: made.append(1) or method(*given))
        verdict.explain(detail=True)
    return len(made)


def test_ties_are_not_broken_anew_for_each_option(monkeypatch):
    few, many = (calls(monkeypatch, Dialogue, "tie_break", options) for options in (50, 200))
    assert 0 < many < 5 * few


def test_the_goal_is_not_labelled_anew_for_each_option(monkeypatch):
    monkeypatch.setattr(framework, "_MOST_EXPECTED", 10)
    few, many = (calls(monkeypatch, Labelling, "solve", options) for options in (50, 200))
    assert 0 < many <= few
