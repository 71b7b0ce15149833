"""What a strategy adds to its agent's own view of the verdict."""

from pathlib import Path

import pytest

import moot
from moot import registry

pytestmark = pytest.mark.usefixtures("warm")

EXAMPLES = Path(__file__).parents[2] / "examples"


class Counter(moot.Strategy):
    def account(self, dialogue):
        yield f"{self.name} counted {len(dialogue.moves)} moves."


class Broken(moot.Strategy):
    def account(self, dialogue):
        yield 1 / 0


@pytest.mark.parametrize("name", ["dinner", "supplier", "home", "purchase", "spanner"])
def test_each_agent_gives_one_account_at_the_end(name):
    scenario = moot.load(EXAMPLES / f"{name}.yaml")
    usual = scenario.cast(None)
    kinds = {agent: registry.strategy(scenario.protocol.name, usual[agent]) for agent in usual}
    counters = {a: type("Kind", (kind,), {"account": Counter.account}) for a, kind in kinds.items()}
    verdict = moot.run(scenario, strategies=counters)
    expected = {agent: [f"{agent} counted {len(verdict.moves)} moves."] for agent in kinds}
    assert verdict.accounts(private=True) == expected


def test_an_account_comes_from_another_process_and_is_private():
    verdict = moot.run(EXAMPLES / "dinner.yaml", strategies=f"{__file__}:Counter", xmpp=True)
    assert verdict.accounts(private=True).keys() == {"ann", "ben", "cleo"}
    for private in (False, True):
        own = verdict.accounts(private=private, seen_by="ben")
        assert own == {"ben": [f"ben counted {len(verdict.moves)} moves."]}
    assert verdict.accounts() == {}
    assert "ben counted" not in verdict.explain() + verdict.to_json() + verdict.export("html")


def test_an_account_that_fails_is_a_fault_and_changes_no_move():
    verdict = moot.run(EXAMPLES / "dinner.yaml", strategies={"ben": Broken})
    (fault,) = verdict.faults
    assert "ZeroDivisionError" in fault and verdict.finished and not verdict.forfeits
