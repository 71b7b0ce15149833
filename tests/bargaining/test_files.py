import json
import os
import subprocess
import sys

import pytest

import moot
from moot.errors import BadFile
from moot.files.scenario import load
from moot_protocols.bargaining import PROTOCOL
from tests.bargaining.haggling import EXAMPLES

SUPPLIER = EXAMPLES / "supplier.yaml"
WRITTEN = EXAMPLES / "supplier.dialogue.yaml"


def edited(tmp_path, source, old, new):
    """A copy with one change, and the line of that change."""
    text = source.read_text()
    path = tmp_path / source.name
    path.write_text(text.replace(old, new, 1))
    return path, text[: text.index(old)].count("\n") + 1


def command(*arguments, **environment):
    line = [sys.executable, "-m", "moot", *map(str, arguments)]
    return subprocess.run(line, capture_output=True, text=True, env=os.environ | environment)


def test_the_supplier_passes_through_all_six_stages_to_a_deal_over_xmpp(tmp_path):
    result = command("run", SUPPLIER, "--json", "--out", tmp_path / "out.json", PYTHONHASHSEED="7")
    assert result.returncode == 0, result.stderr
    transcript, local = json.loads(result.stdout), moot.run(SUPPLIER).to_dict()
    assert [*dict.fromkeys(move["stage"] for move in transcript["moves"])] == [*PROTOCOL.stages]
    assert transcript["outcome"]["proposal"].keys() == {"price", "warranty", "delivery"}
    assert transcript["moves"] == local["moves"] and transcript["record"]
    assert "rival_quote" not in result.stdout
    judged = moot.judge(tmp_path / "out.json")
    assert judged.ok and judged.outcome == transcript["outcome"]


def test_offers_alone_reach_no_deal():
    verdict = moot.run(SUPPLIER, strategies="offers-only")
    assert verdict.ok and verdict.finished and verdict.outcome is None


@pytest.mark.parametrize("strategy", ["ramping", "strongest-first", "trust", "least-attackable"])
def test_it_is_the_argument_that_makes_the_deal(tmp_path, strategy):
    assert moot.run(SUPPLIER, strategies=strategy).outcome
    unarmed, _ = edited(tmp_path, SUPPLIER, "      seal_redesigned\n", "")
    assert moot.run(unarmed, strategies=strategy).outcome is None


def test_the_written_dialogue_uses_every_act_but_withdraw():
    verdict = moot.judge(WRITTEN)
    assert verdict.ok and verdict.finished
    assert PROTOCOL.act_named.keys() - {move.act for move in verdict.moves} == {"withdraw"}
    assert "plant's promise of reference_visit" in verdict.explain(formal=True)


def test_judge_names_the_line_and_the_rule(tmp_path):
    path, line = edited(tmp_path, WRITTEN, "{price: 950, warranty: 5", "{price: 955, warranty: 5")
    result = command("judge", path)
    assert result.returncode == 1
    assert f"{path}:{line}: move 5" in result.stdout + result.stderr
    assert 'breaks the rule "domain"' in result.stdout + result.stderr


@pytest.mark.parametrize(
    ("source", "old", "new", "cause"),
    [
        (SUPPLIER, "price: {900: 10", "prize: {900: 10", 'did you mean "price"?'),
        (SUPPLIER, "{1 year: -9", "{1 yaer: -9", 'did you mean "1 year"?'),
        (SUPPLIER, "[4 weeks, 8 weeks]", "[4 weeks, 4 weeks]", 'lists "4 weeks" twice'),
        (SUPPLIER, "[4 weeks, 8 weeks]", "[]", "needs 1 to 1,000 values"),
        (SUPPLIER, "[4 weeks, 8 weeks]", '[4 weeks, "?"]', "stands for an open value"),
        (SUPPLIER, "reservation: 8 ", "reservation: high ", "should be a number"),
        (SUPPLIER, "prevailing-practice", "prevailing-practise", '"prevailing-practice"?'),
        (SUPPLIER, "rounds: 6", "rounds: 0", "rounds"),
        (WRITTEN, "[plant, supplier]", "[plant]", "agents, not 1"),
        (WRITTEN, "prefer: [{warranty: 5 years}, ", "prefer: [", "takes two proposals"),
    ],
)
def test_a_bad_file_is_refused_at_its_line(tmp_path, source, old, new, cause):
    path, line = edited(tmp_path, source, old, new)
    with pytest.raises(BadFile) as caught:
        (moot.run if source == SUPPLIER else moot.judge)(path)
    assert f":{line}: " in str(caught.value) and cause in str(caught.value)


@pytest.mark.parametrize(
    ("old", "new", "hint"),
    [
        ("      unreliable: ", "      unrelaible: ", 'did you mean "unreliable"?'),
        ("rewards: free_training", "rewards: free_traning", 'did you mean "free_training"?'),
        ("appeals: {two_years", "appeals: {too_years", 'did you mean "two_years_is_standard"?'),
        ("secret: rival_quote", "secret: rival_qoute", 'did you mean "rival_quote"?'),
        ("950: 8, ", "", "no worth to price = 950"),
    ],
)
def test_a_likely_typo_draws_a_hint(tmp_path, old, new, hint):
    assert not list(load(SUPPLIER).hints())
    [(_, given)] = load(edited(tmp_path, SUPPLIER, old, new)[0]).hints()
    assert hint in given


def supplier_with_secret(folder, secret):
    text = SUPPLIER.read_text().replace("secret: rival_quote", f"secret: {secret}")
    # The supplier may not use the name of a rule that mentions the plant's secret.
    text = text.replace("~trial", "~(seals_failed_in_trial => unreliable)")
    (folder / "secret.yaml").write_text(text)
    return moot.load(folder / "secret.yaml")


def test_a_secret_may_be_a_value_that_is_no_atom(tmp_path):
    scenario = supplier_with_secret(tmp_path, "[2 years, 900, rival_quote]")
    assert not list(scenario.hints())
    said = "".join(move.to_json() for move in moot.run(scenario).moves if move.by == "plant")
    assert "offer" in said and "2 years" not in said and "900" not in said


def test_a_reason_that_a_secret_left_unsupported_is_not_given_again(tmp_path):
    moves = moot.run(supplier_with_secret(tmp_path, "seals_failed_in_trial")).moves
    assert [move.act for move in moves if move.by == "plant"][2:4] == ["assert", "retract"]
    assert sum(move.act == "assert" and move.about == "unreliable" for move in moves) == 1


def test_a_claim_about_a_rule_is_put_in_words():
    view = moot.run(SUPPLIER).dialogue.view
    assert "the rule (seals_failed_in_trial => unreliable) does not apply" in view.sentence(8)
