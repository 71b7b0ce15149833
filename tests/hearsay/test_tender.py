import runpy
import shutil

import pytest

import moot
from tests.hearsay.support import EXAMPLES


@pytest.mark.parametrize("floor", [95_000, 110_000])
def test_the_tender_ends_with_the_winner_or_else_the_runner_up(floor, tmp_path, monkeypatch):
    contract = shutil.copytree(EXAMPLES / "tender", tmp_path / "tender") / "contract.yaml"
    contract.write_text(contract.read_text().replace("95000", str(floor)))
    monkeypatch.chdir(tmp_path)
    is_signed, run = floor < 104_000, moot.run
    if not is_signed:  # it would take as long again, and the steps are the same
        monkeypatch.setattr(moot, "run", lambda scenario, xmpp: run(scenario))
    result = runpy.run_path("tender/tender.py")["tender"]()
    choice, runner_up, deal = records = list(map(moot.judge, sorted(tmp_path.glob("*.json"))))
    assert all(verdict.ok and bool(verdict.record) == is_signed for verdict in records)
    assert (choice.outcome, runner_up.outcome) == ("globex", "initech")
    if floor > 104_000:
        assert deal.outcome is None and result == "Sign with initech at its quote of 104000."
    else:
        price = int(deal.outcome["proposal"]["price"])
        assert floor <= price <= 104_000 and result == f"Sign with globex at {price}."
