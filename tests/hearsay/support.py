"""A buyer with a measurement of its own, and parties that say what they are told to."""

import json
from pathlib import Path

import moot

EXAMPLES = Path(__file__).parents[2] / "examples"
RULE = "defect_rate(acme, ?d) & ?d > 5 => poor_quality"
FIGURE = "defect_rate(acme, 9)"


def haggle(buyer=None, seller=None, sources=None):
    """There is a deal exactly if the buyer does not believe that the quality is poor."""
    cautious = {
        "utility": {"price": {60: 50, 130: -20}},
        "concession": 1,  # so that it takes any offer in the end which beats no deal
        "beliefs": [FIGURE, RULE],
        "when": {"poor_quality": {"utility": {"price": {60: -20, 130: -20}}}},
    }
    return {
        "protocol": "bargaining",
        "settings": {"rounds": 4, "sources": sources or {}},
        "issues": {"price": {"from": 60, "to": 130, "step": 1}},
        "agents": {
            "buyer": cautious | (buyer or {}),
            "seller": {"utility": {"price": {60: -35, 130: 35}}} | (seller or {}),
        },
    }


def claims(about, *because):
    return {"act": "assert", "about": about, "because": because}


def retracts(about):
    return {"act": "retract", "about": about}


def scripted(*moves):
    """A seller that makes these moves, and then holds out for a price of 100."""

    offer = {"act": "offer", "proposal": {"price": 100}}

    class Scripted(moot.Strategy):
        def choose(self, dialogue):
            if demand := dialogue.demand:
                vouch = {"act": "assert", "about": demand.about, "because": [demand.about]}
                fields = vouch if demand.act == "challenge" and demand.about else None
            elif dialogue.deal:
                fields = {"act": "close"}
            elif not (fields := next(self.script, None)):
                bid = dialogue.offer_to(self.name)
                if bid and int(bid.proposal["price"]) >= 100:
                    fields = {"act": "accept"}
                elif dialogue.rounds_left(self.name):
                    fields = offer
            return fields and dialogue.protocol.move(by=self.name, **fields)

        def setup(self):
            self.script = iter(moves)

    return {"seller": Scripted}


def run(scenario, *moves, **options):
    options.setdefault("strategies", scripted(*moves) if moves else None)
    verdict = moot.run(scenario, **options)
    assert verdict.ok and verdict.finished, verdict.faults
    return verdict


def account(verdict, name="buyer"):
    return "\n".join(verdict.accounts(seen_by=name, formal=True).get(name, ()))


def remembering(file, agent, trust=None, **beliefs):
    """Writes a memory in which each party named has said these things."""
    said = {party: {"says": formulas} for party, formulas in beliefs.items()}
    content = {"moot_memory": 1, "agent": agent, "trust": trust or {}, "beliefs": said}
    file.write_text(json.dumps(content | {"dialogues": []}))
    return file


def kept(file):
    return json.loads(file.read_text())
