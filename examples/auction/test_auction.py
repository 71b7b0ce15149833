from pathlib import Path

from moot.testing import check_protocol


def test_the_auction_conforms():
    coverage = check_protocol(Path(__file__).with_name("clock.yaml"))
    assert coverage.acts == {"bid", "drop-out"}
