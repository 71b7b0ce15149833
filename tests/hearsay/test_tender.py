import runpy
import shutil

import pytest

import moot
from tests.hearsay.support import EXAMPLES


@pytest.mark.parametrize(
    ("floors", "vendor", "least"),
    [((95_000, 90_000), "globex", 95_000), ((110_000, 90_000), "initech", 90_000)],
)
def test_the_tender_ends_with_the_winner_or_else_the_runner_up(
    floors, vendor, least, tmp_path, monkeypatch
):
    folder = shutil.copytree(EXAMPLES / "tender", tmp_path / "tender")
    (folder / "floors.csv").write_text("vendor,floor\nglobex,{}\ninitech,{}\n".format(*floors))
    monkeypatch.chdir(tmp_path)
    is_signed, run = vendor == "globex", moot.run
    if not is_signed:  # it would take as long again, and the steps are the same
        monkeypatch.setattr(moot, "run", lambda scenario, xmpp: run(scenario))
    result = runpy.run_path("tender/tender.py")["tender"]()
    records = list(map(moot.judge, sorted(tmp_path.glob("*.json"))))
    assert all(verdict.ok and bool(verdict.record) == is_signed for verdict in records)
    *earlier, deal = (verdict.outcome for verdict in records)
    assert earlier == ["globex", "initech", *([] if is_signed else [None])]
    assert records[-1].dialogue.terms.agents == ("finance", vendor)
    price = int(deal["proposal"]["price"])
    assert least <= price <= 104_000 and result == f"Sign with {vendor} at {price}."


def test_the_contract_alone_is_between_finance_and_one_vendor():
    verdict = moot.run(EXAMPLES / "tender" / "contract.yaml")
    assert verdict.dialogue.terms.agents == ("finance", "vendor")
    assert 95_000 <= int(verdict.outcome["proposal"]["price"]) <= 104_000
