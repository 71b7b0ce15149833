"""The check for secrets covers a strategy that pays no attention to them."""

import pytest

import moot
from moot_protocols.deliberation import Move

SCENARIO = {
    "protocol": "deliberation",
    "goal": "ok",
    "agents": {"finance": {"beliefs": ["budget(125)"]}, "product": {}},
}


class Careless(moot.Strategy):
    def choose(self, dialogue):
        return None if dialogue.moves else Move(by=self.name, **self.fields)


@pytest.mark.parametrize(
    "fields",
    [
        {"act": "ask", "about": ["budget(?b)"]},
        {"act": "tell", "because": ["?v & price(?v, ?p) & ?p > 125 => ~ok"]},
        {"act": "propose", "about": "acme", "say": "It is within the Budget."},
        {"act": "propose", "about": "acme", "say": "We have 125.00 to spend."},
    ],
    ids=["atom", "comparison", "name in text", "value in text"],
)
def test_a_move_is_held_back_just_if_it_would_show_a_secret(fields):
    def first_act(secret):
        finance = SCENARIO["agents"]["finance"] | {"secret": secret}
        scenario = SCENARIO | {"agents": SCENARIO["agents"] | {"finance": finance}}
        verdict = moot.run(scenario, strategies={"finance": Careless.given(fields=fields)})
        assert verdict.ok
        return verdict.moves[0].act

    assert (first_act([]), first_act(["budget"])) == (fields["act"], "skip")
