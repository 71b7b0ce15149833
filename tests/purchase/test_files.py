import pytest

import moot
from tests.purchase.market import EXAMPLE

MISTAKES = [
    ("sellers: [spokes, volt]", "sellers: [spokes, vlot]", 'did you mean "volt"'),
    ("buyers: bea", "buyers: [bea, ada]", "ada is given a role twice"),
    ("buyers: bea", "buyers: []", "a purchase needs a buyer"),
    ("  range_km: number", "  price: number", "every option has a price"),
    ("budget: 1900", "budget: -1", "greater than or equal to 0"),
    ("budget: 1900", "budget: lots", '"budget" should be a number'),
    ("needs: {range_km:", "needs: {range:", 'unknown feature "range"'),
    ("{min: 60}", "{min: 60, max: 50}", "min 60 is above max 50"),
    ("{min: 60}", "{mini: 60}", 'did you mean "min"'),
    ("{range_km: 8}", "{range_km: {60: 1}}", "one figure, per unit"),
    ("{range_km: 8}", "{range_km: high}", '"range_km" should be a number'),
    ("{disc: 150}", "{disk: 150}", 'did you mean "disc"'),
    ("patience: 2", "stock: {item: x, price: 1}", '"stock" is for sellers'),
    ("floor: 1750", "floor: 2750", "the floor is above the price of 2050"),
    ("range_km: 90,", "range_km: far,", 'range_km is a number, not "far"'),
    ("range_km: 90,", "range_km: [90],", '"range_km" should be text'),
    ("item: Cargo", "item: Tourer", "Tourer is listed twice"),
    ("      volt:", "      ada:", 'unknown seller "ada"'),
]


@pytest.mark.parametrize(("right", "wrong", "cause"), MISTAKES)
def test_a_mistake_is_named_with_its_line(tmp_path, right, wrong, cause):
    text = EXAMPLE.read_text()
    (tmp_path / "shop.yaml").write_text(text.replace(right, wrong, 1))
    with pytest.raises(moot.BadFile) as caught:
        moot.load(tmp_path / "shop.yaml")
    assert cause in caught.value.cause
    assert caught.value.line == text[: text.index(right)].count("\n") + 1


@pytest.mark.parametrize(
    ("left_out", "cause"),
    [
        ("    budget: 1900\n", 'the buyer bea needs a "budget"'),
        ("advisers: ada\n", "ada has no role"),
        (", brakes: disc", "Tourer has no value for brakes"),
    ],
)
def test_an_omission_is_named(tmp_path, left_out, cause):
    (tmp_path / "shop.yaml").write_text(EXAMPLE.read_text().replace(left_out, "", 1))
    with pytest.raises(moot.BadFile, match=cause):
        moot.load(tmp_path / "shop.yaml")


def test_a_stock_too_large_for_one_offer_is_refused_before_the_run():
    data = moot.load(EXAMPLE).written()
    line = data["agents"]["volt"]["stock"][0]
    data["agents"]["volt"]["stock"] = [line | {"item": f"model{n}"} for n in range(400)]
    with pytest.raises(moot.BadFile, match="one offer holds 30,000"):
        moot.load(data)


def test_a_tip_about_goods_that_are_not_stocked_draws_a_hint():
    data = moot.load(EXAMPLE).written()
    data["agents"]["ada"]["knows"]["volt"][0]["item"] = "Sprint Clasic"
    assert list(moot.load(data).hints()) == [
        ("ada", 'volt stocks no "Sprint Clasic"; did you mean "Sprint Classic"?')
    ]
