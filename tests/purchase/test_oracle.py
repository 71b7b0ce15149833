"""The engine against the rules read literally, from the list of moves alone."""

from collections import Counter
from random import Random

from moot_protocols.purchase import PROTOCOL, Move, Terms
from tests.purchase.market import BIG, SMALL, TERMS, VAGUE, heard_by

ROLES = {"bea": "buyer", "bob": "buyer", "sam": "seller", "sue": "seller", "ada": "adviser"}
MARKET = Terms.model_validate(TERMS | {"agents": list(ROLES), "buyers": ["bea", "bob"]})
DEALING = ["desire-to-buy", "refuse-to-buy", "agree-to-buy", "refuse-to-sell", "agree-to-sell"]


def hears(name, move):
    return name in (move["by"], *move.get("audience", ROLES))


def did(log, name, *acts):
    return any(move["by"] == name and move["act"] in acts for move in log)


def is_present(log, name):
    return did(log, name, "open", "enter") and not did(log, name, "withdraw")


def deals(log, *acts):
    return [
        (move.get("buyer", move["by"]), move.get("seller", move["by"]), option)
        for move in log
        if move["act"] in acts
        for option in move["options"]
    ]


def is_legal(log, move):
    by, act = move["by"], move["act"]
    heard = [earlier for earlier in log if hears(by, earlier)]
    is_open = any(earlier["act"] == "open" for earlier in log)
    if act in ("open", "enter", "pass", "withdraw"):
        return {"open": not is_open, "enter": is_open and not is_present(log, by)}.get(act, True)
    if not is_present(log, by):
        return False
    if act == "willing-to-sell":
        return (
            ROLES[by] != "buyer"
            and ROLES[move["seller"]] == "seller"
            and any(
                all(
                    o["features"]["litres"] >= asked["constraint"]["litres"]["min"]
                    for o in move["options"]
                )
                for asked in heard
                if asked["act"] == "seek-info" and asked["by"] != by
            )
        )
    return act == "seek-info" or all(may_deal(heard, move, deal) for deal in deals([move], act))


def may_deal(heard, move, deal):
    act, (buyer, seller, option) = move["act"], deal
    side = act.rpartition("-")[2]
    other = seller if side == "buy" else buyer
    if (ROLES[buyer], ROLES[seller]) != ("buyer", "seller"):
        return False
    if not (is_present(heard, other) and hears(other, move)):
        return False
    if act.startswith("agree") and option == VAGUE:
        return False
    if act.startswith("refuse"):
        if deal in deals(heard, f"agree-to-{side}"):
            return False
    elif deal in deals(heard, "refuse-to-buy", "refuse-to-sell"):
        return False
    if side == "sell":
        return deal in deals(heard, "desire-to-buy", "agree-to-buy")
    on_sale = [(s, o) for _, s, o in deals(heard, "willing-to-sell")]
    return (
        act == "desire-to-buy"
        or (seller, option) in on_sale
        or deal in deals(heard, "agree-to-sell")
    )


def next_speaker(log):
    remaining = [name for name in ROLES if not did(log, name, "withdraw")]
    last_round = [move["act"] for move in log[-len(remaining) :]]
    if {"buyer", "seller"} - {ROLES[n] for n in remaining} or last_round == ["pass"] * len(
        remaining
    ):
        return None
    order = list(ROLES)
    start = order.index(log[-1]["by"]) + 1 if log else 0
    return next(name for name in order[start:] + order if name in remaining)


def random_move(random, by):
    acts = ["open", "enter", "pass", "withdraw", "seek-info", "willing-to-sell", *DEALING]
    act = random.choices(acts, [20, 20, 1, 0.1, 1, 8, 2, 4, 12, 4, 12])[0]
    move = {"by": by, "act": act}
    if act in acts[:4]:
        return move
    if random.random() < 0.7:
        move["audience"] = random.sample(list(ROLES), random.randint(1, 3))
    if act == "seek-info":
        return move | {"constraint": {"litres": {"min": random.randint(1, 2)}}}
    party = "buyer" if act in ("refuse-to-sell", "agree-to-sell") else "seller"
    options = random.sample([BIG, SMALL, VAGUE], random.choice([1, 1, 2]))
    return move | {party: random.choice(list(ROLES)), "options": options}


def test_the_engine_agrees_with_the_literal_rules_and_so_does_every_copy():
    rules, sales = Counter(), 0
    for seed in range(25):
        random, log, dialogue = Random(seed), [], PROTOCOL.open(MARKET)
        while dialogue.turn and len(log) < 60:
            written = random_move(random, dialogue.turn)
            move = Move.model_validate(written)
            refusal = dialogue.refusal(move)
            assert (refusal is None) == is_legal(log, written), (log, written)
            rules[refusal and refusal.rule] += 1
            if refusal is None:
                dialogue.play(move)
                log.append(written)
                assert dialogue.turn == next_speaker(log)
        agreed = [d for d in deals(log, "agree-to-buy") if d in deals(log, "agree-to-sell")]
        sold = [(s["buyer"], s["seller"], s["item"]) for s in dialogue.outcome() or ()]
        assert sorted(sold) == sorted({(b, s, option["item"]) for b, s, option in agreed})
        sales += len(sold)
        for name in ROLES:
            assert heard_by(name, dialogue).turn == dialogue.turn
    assert sales > 10
    assert {"role", "party", "asked", "offered", "bid", "complete", "consistency"} <= set(rules)
