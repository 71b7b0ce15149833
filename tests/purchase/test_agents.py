from collections import Counter
from random import Random

import pytest

import moot
from moot.files.document import Document
from moot.studies.purchase import market
from moot_agents.purchase import STRATEGIES, Trader
from moot_protocols.purchase.moves import STAGES
from tests.purchase.market import EXAMPLE


def example(**briefs):
    data = Document(EXAMPLE).data
    for name, changes in briefs.items():
        data["agents"][name] |= changes
    return data


def bought(verdict):
    assert verdict.ok and verdict.finished, verdict.explain()
    return [(sale["item"], sale["price"]) for sale in verdict.outcome or ()]


def test_the_example_passes_through_nine_stages_to_a_sale():
    verdict = moot.run(EXAMPLE)
    assert bought(verdict) == [("Tourer", 1845)]
    assert verdict.to_dict()["stages"] == list(STAGES)


def test_a_buyer_who_knows_what_to_go_by_needs_only_seven():
    values = {"range_km": 8, "warranty_years": 0, "brakes": {"disc": 0}}
    verdict = moot.run(example(bea={"values": values}))
    assert verdict.to_dict()["stages"] == [stage for stage in STAGES if "criteria" not in stage]
    assert bought(verdict) == [("Sprint", 1615)]


@pytest.mark.parametrize(("strategy", "price"), [("offers-only", 1615), ("list-price", 1700)])
def test_without_advice_the_buyer_takes_the_other_bicycle(strategy, price):
    assert bought(moot.run(EXAMPLE, strategies=strategy)) == [("Sprint", price)]


def test_advice_becomes_the_buyers_belief():
    (note,) = (note for note in moot.run(EXAMPLE).notes if note.kind == "gained")
    assert (note.agent, note.after) == ("bea", 13)
    assert note.beliefs == ("warranty_years is worth 90 a unit", "brakes = disc is worth 150")


@pytest.mark.parametrize("secret", ["Sprint Classic", "rim\nSprint Classic  # old stock\n"])
def test_a_secret_may_be_any_name(secret):
    scenario = moot.load(example(ada={"secret": secret}))
    assert not list(scenario.hints())
    assert not any("Classic" in move.to_json() for move in moot.run(scenario).moves)


def test_a_mistyped_secret_draws_a_hint():
    (hint,) = moot.load(example(spokes={"secret": "Tourr"})).hints()
    assert 'did you mean "Tourer"?' in str(hint)


def test_an_advisers_tip_leads_to_goods_that_are_not_advertised():
    assert bought(moot.run(example(bea={"budget": 1550}))) == [("Sprint Classic", 1520)]
    assert bought(moot.run(example(bea={"budget": 1550}, ada={"knows": {}}))) == []


def test_a_wrong_tip_is_checked_with_the_seller_and_commits_nobody():
    tip = {
        "item": "Ghost",
        "price": 5,
        "features": example()["agents"]["volt"]["stock"][0]["features"],
    }
    verdict = moot.run(example(ada={"knows": {"volt": tip}}), strategies="list-price")
    assert bought(verdict) == [("Sprint", 1700)]
    assert {entry["item"] for entry in verdict.to_dict()["commitments"]} == {"Sprint"}


def test_a_tip_at_too_high_a_price_is_not_paid():
    data = example(bea={"budget": 1690})
    data["agents"]["ada"]["knows"]["volt"][0]["price"] = 1680
    assert bought(moot.run(data, strategies="list-price")) == [("Sprint Classic", 1600)]


@pytest.mark.parametrize("holder", ["bea", "spokes"])
def test_a_secret_is_kept_and_the_dialogue_goes_on_without_it(holder):
    verdict = moot.run(example(**{holder: {"secret": "Tourer"}}))
    assert [item for item, _ in bought(verdict)] == ["Sprint"]
    assert not any("Tourer" in move.to_json() for move in verdict.moves if move.by == holder)


def test_a_seller_that_answers_in_public_is_understood():
    class Crier(Trader):
        def choose(self, dialogue):
            move = super().choose(dialogue)
            if move and move.act == "willing-to-sell":
                self.role.owed.clear()
                return move.model_copy(update={"audience": ()})
            return move

    assert bought(moot.run(EXAMPLE, strategies={"spokes": Crier})) == [("Tourer", 1845)]


def test_a_seller_that_asks_for_its_rivals_prices_is_told_none():
    class Nosy(Trader):
        def choose(self, dialogue):
            asks = len(dialogue.moves) == 5
            return self.role.say("seek-info") if asks else super().choose(dialogue)

    verdict = moot.run(EXAMPLE, strategies={"spokes": Nosy})
    assert verdict.moves[5].act == "seek-info" and bought(verdict)
    assert {move.by for move in verdict.moves if "spokes" in move.audience} == {"bea"}


def test_a_seller_that_fails_withdraws_and_the_other_sells():
    class Broken(Trader):
        def choose(self, dialogue):
            raise RuntimeError("closed for lunch")

    verdict = moot.run(EXAMPLE, strategies={"spokes": Broken})
    assert [move.act for move in verdict.moves if move.by == "spokes"] == ["withdraw"]
    assert [sale["seller"] for sale in verdict.outcome] == ["volt"]


@pytest.mark.parametrize("strategy", ["ramping", "trust", "least-attackable"])
def test_strategies_that_choose_among_arguments_are_refused(strategy):
    with pytest.raises(moot.UsageError, match=f"(?s){strategy}.*offers-only"):
        moot.run(EXAMPLE, strategies=strategy)


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_no_sale_breaks_a_budget_a_floor_or_the_stock_and_none_is_missed(strategy):
    for seed in range(15):
        random = Random(seed)
        data = market(random, buyers=random.randint(1, 4), sellers=random.randint(1, 3), items=2)
        data["agents"] = dict(random.sample(list(data["agents"].items()), len(data["agents"])))
        scenario = moot.load(data)
        verdict, briefs = moot.run(scenario, strategies=strategy), scenario.briefs
        bought(verdict)
        sales = verdict.dialogue.sales
        stock = {line.item: line for brief in briefs.values() for line in brief.stock}
        for buyer, _, option in sales:
            assert stock[option.item].least <= option.price <= briefs[buyer].budget
            assert option.meets(briefs[buyer].needs)
        taken = Counter(name for sale in sales for name in (sale.buyer, sale.option.item))
        assert set(taken.values()) <= {1}
        unsold = [line for item, line in stock.items() if item not in taken]
        for brief in (briefs[name] for name in scenario.terms.buyers if name not in taken):
            assert not any(line.meets(brief.needs) and brief.affords(line) for line in unsold)


def test_the_study_measures_a_known_sale():
    from moot.studies.kit import Run
    from moot.studies.purchase import KIT

    scenario = moot.load(EXAMPLE)
    run = Run(scenario, moot.run(scenario, strategies="offers-only"), (), dict)
    # The Tourer at its floor is worth 720 + 270 + 150 - 1,750, and the Sprint 680 + 90 - 1,615.
    # The most surplus is the Sprint Classic's, at a floor of 1,500.
    assert {name: measure(run) for name, measure in KIT.measures.items()} == pytest.approx(
        {"sold": 1, "moves": len(run.verdict.moves), "discount": 85 / 1700, "margin": 35}
        | {"regret": 235, "cleared": 1, "efficiency": 320 / 400}
    )
