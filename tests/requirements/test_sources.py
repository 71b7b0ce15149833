"""A requirement is decided alike from files, rows and lookups, and wherever the parties run."""

import json
import shutil

import pytest

import moot
from moot.cli import main
from tests.requirements.record import moves_in, named
from tests.requirements.support import MEETING, VENDORS, buyer, scenario
from tests.runtime.support import embedded, finish, log_in, start

pytestmark = pytest.mark.usefixtures("warm")

LINES = {"acme": [(2, 300), (2, 300)], "birch": [(3, 100), (1, 650)], "cedar": [(1, 10)]}
BUDGET = {"within budget": "sum(qty * unit_price) <= 1000"}


@pytest.mark.parametrize("whose", ["buyer", "finance"])
def test_files_rows_and_lookups_give_the_same_verdict(whose, tmp_path):
    def run(feed=None, **finance):
        agents = {"buyer": buyer(), "finance": finance}
        agents[whose]["requires"] = BUDGET
        return moot.run(scenario(**agents), feeds=feed and {"finance": feed})

    lines = [(vendor, *line) for vendor in LINES for line in LINES[vendor]]
    file = tmp_path / "lines.csv"
    file.write_text("vendor,qty,unit_price\n" + "".join("{},{},{}\n".format(*x) for x in lines))
    rows = [{"vendor": vendor, "qty": qty, "unit_price": price} for vendor, qty, price in lines]
    feed = moot.Feed(
        qty=lambda vendor: [qty for qty, _ in LINES[vendor]],
        unit_price=lambda vendor: [price for _, price in LINES[vendor]],
    )
    from_file = run(tables=[str(file)])
    assert from_file.outcome == "birch"
    assert moves_in(run(tables=[rows])) == moves_in(from_file)
    assert moves_in(run(feed)) == moves_in(from_file)


@pytest.mark.parametrize("whose", ["buyer", "security"])
@pytest.mark.parametrize(
    ("condition", "outcome", "results"),
    [
        ("certified", "cedar", {"acme": "unknown", "birch": "no"}),
        ("not certified", "birch", {"acme": "unknown"}),
    ],
)
def test_from_a_lookup_none_is_unknown_and_false_is_no(whose, condition, outcome, results):
    agents = {"buyer": buyer(), "security": {}}
    agents[whose]["requires"] = {"checked": condition}
    feed = moot.Feed(certified={"acme": None, "birch": False, "cedar": True}.get)
    verdict = moot.run(scenario(**agents), feeds={"security": feed})
    ruled_out = verdict.to_dict()["ruled_out"]
    assert verdict.outcome == outcome
    assert {option: ruled_out[option][0]["result"] for option in results} == results


def test_a_lookup_is_called_once_for_each_option_that_is_named():
    calls = []

    def price(vendor):
        calls.append(vendor)
        return int(vendor[1:])

    fits = [{"vendor": f"v{n}", "fit": n} for n in range(500)]
    product = {"options": {"table": fits}, "tables": [fits], "worth": "fit"}
    agents = {"product": product, "finance": {"requires": {"cheap": "price <= 495"}}}
    verdict = moot.run(scenario(**agents), feeds={"finance": moot.Feed(price=price)})
    assert verdict.outcome == "v495"
    assert sorted(calls) == sorted(named(verdict)) and len(calls) <= 10


def test_a_lookup_that_fails_is_a_failure_and_lets_nothing_through():
    def price(vendor):
        raise ConnectionError("the database is down")

    agents = {"buyer": buyer(requires={"cheap": "not price > 5"}), "finance": {}}
    verdict = moot.run(scenario(**agents), feeds={"finance": moot.Feed(price=price)})
    assert verdict.outcome is None and not verdict.ok
    assert verdict.to_dict()["no_decision"] == {"cause": "failure", "agents": ["finance"]}


@pytest.mark.parametrize("file", [VENDORS, MEETING], ids=["vendors", "meeting"])
def test_over_xmpp_the_moves_are_the_same(file):
    verdict, local = moot.run(file, xmpp=True), moot.run(file)
    assert moves_in(verdict) == moves_in(local)
    assert moot.judge(json.loads(verdict.to_json())).explain() == local.explain()


def test_on_separate_hosts_each_party_needs_only_its_own_tables(tmp_path, monkeypatch):
    own = {"product": ["fit"], "finance": ["quotes", "lines"], "security": ["audits"]}
    shutil.copytree(VENDORS.parent, whole := tmp_path / "whole")
    monkeypatch.chdir(whole)
    assert main(["split", "vendors.yaml"]) == 0
    files = {name: [f"{name}.yaml", *(f"{name}.{t}.csv" for t in own[name])] for name in own}
    files["referee"] = ["terms.yaml"]
    for user, names in files.items():
        (tmp_path / user).mkdir()
        for name in names:
            shutil.move(name, tmp_path / user)
    monkeypatch.chdir(tmp_path)
    shutil.rmtree(whole)
    processes = []
    with embedded(list(files), tmp_path / "broker") as broker:
        try:
            for user, (file, *_) in files.items():
                login, environment = log_in(broker, user)
                role = "referee" if user == "referee" else "agent"
                processes.append(start(role, *login, file, "--json", env=environment, cwd=user))
            results = [finish(process) for process in processes]
        finally:
            for process in processes:
                process.kill()
                process.wait()
    assert [result.returncode for result in results] == [0] * 4, results
    (transcript,) = {result.stdout for result in results}
    assert moves_in(moot.judge(json.loads(transcript))) == moves_in(moot.run(VENDORS))
