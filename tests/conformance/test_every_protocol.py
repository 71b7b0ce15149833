from pathlib import Path
from random import Random

import pytest

import moot
from moot import registry
from moot.studies.purchase import market
from moot.testing import Nonconformance, check_protocol
from moot_agents.purchase import ListPrice

pytestmark = pytest.mark.usefixtures("warm")

EXAMPLES = Path(__file__).parents[2] / "examples"
SCENARIOS = {
    "bargaining": ["supplier.yaml"],
    "deliberation": ["dinner.yaml", "vendors/vendors.yaml"],
    "exchange": ["home.yaml"],
    "planning": ["spanner.yaml", "fruit.yaml", "planning/tell.yaml", "planning/pass.yaml"],
    "purchase": ["purchase.yaml", market(Random(0), buyers=2, sellers=2, items=2)],
}


@pytest.mark.parametrize("name", registry.protocol_names())
def test_it_conforms(name):
    protocol, acts, stages = registry.protocol(name), set(), set()
    for index, source in enumerate(SCENARIOS[name]):
        scenario = moot.load(EXAMPLES / source if isinstance(source, str) else source)
        assert scenario.protocol is protocol
        coverage = check_protocol(scenario, games=8, xmpp=index == 0)
        acts, stages = acts | coverage.acts, stages | coverage.stages
    assert stages == set(protocol.stages)
    assert len(acts) >= 0.75 * len(protocol.acts)


def test_a_run_that_goes_another_way_over_xmpp_is_caught(monkeypatch):
    # The patch does not reach the agents' processes.
    monkeypatch.setitem(registry.strategies("purchase"), "default", ListPrice)
    with pytest.raises(Nonconformance, match="one process and XMPP differ on outcome"):
        check_protocol(EXAMPLES / "purchase.yaml", games=0)
