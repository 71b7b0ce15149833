import json

import pytest

import moot
from moot.files.scenario import Seating
from moot_agents.deliberation import STRATEGIES
from tests.page.dialogues import EXAMPLES, SCENARIOS
from tests.page.test_changes import events_of


@pytest.fixture(scope="module")
def purchase():
    return moot.run(EXAMPLES / "purchase.yaml")


def test_beliefs_and_thoughts_need_the_opt_in():
    class Brooding(STRATEGIES["advocate"]):
        def choose(self, dialogue):
            self.think("broods")
            return super().choose(dialogue)

    cast = {"ann": "advocate", "ben": Brooding}  # an advocate says nothing of its own goals
    verdict = moot.run(EXAMPLES / "dinner.yaml", strategies=cast)
    for secret in ("broods", "short_walk", "now believes"):
        assert secret in verdict.export("html", private=True)
        assert secret not in verdict.export("html")
        assert secret not in verdict._repr_html_()
    anns = verdict.export("html", private=True, seen_by="ann")
    assert "short_walk" in anns
    assert "good_beer" not in anns
    assert "broods" not in anns


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda path: path.stem)
def test_the_beliefs_shown_are_those_that_the_agents_end_with(scenario):
    scenario, players = moot.load(scenario), {}

    class Kept(Seating.of(scenario, None, 0).cast[scenario.terms.agents[0]]):
        def setup(self):
            super().setup()
            players.setdefault(self.name, self)

    opening, *events = events_of(moot.run(scenario, strategies=Kept))
    minds = {agent: set(beliefs) for agent, beliefs in opening["beliefs"]}
    for note in (event for event in events if event["type"] == "note"):
        change = set.difference_update if note["kind"] == "lost" else set.update
        change(minds[note["agent"]], note["beliefs"])
    assert minds == {name: set(player.beliefs()) for name, player in players.items()}


@pytest.mark.parametrize("format", ["html", "fipa"])
def test_a_limited_audience_is_kept(purchase, format):
    assert "Tourer" in purchase.export(format, private=True)
    assert "Tourer" in purchase.export(format, seen_by="spokes")
    assert "Tourer" not in purchase.export(format, seen_by="volt")
    assert "Tourer" not in purchase.export(format)


def test_an_unheard_sale_is_not_reported_as_no_sale(purchase):
    page = purchase.export("html")
    assert "not made known" in page
    assert "no sale" not in page and "bea visited ada (4 private moves)" in page
    assert "with --private" in page
    assert "--private and without --as" in purchase.export("html", seen_by="volt")
    assert "with --private" not in purchase.export("html", private=True)


def test_a_refused_move_keeps_its_audience(purchase):
    transcript = purchase.to_dict()
    offer = next(move for move in transcript["moves"] if "Tourer" in json.dumps(move))
    transcript["moves"] = [{key: value for key, value in offer.items() if key != "id"}]
    verdict = moot.judge(transcript)
    assert "meant for others, breaks the rule" in verdict.export("html")
    assert verdict.refused.reason not in verdict.export("html")
    assert verdict.refused.reason in verdict.export("html", private=True)
