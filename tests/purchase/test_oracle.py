"""The engine against the rules read literally, from the list of moves alone."""

from collections import Counter
from itertools import pairwise
from random import Random

from moot_protocols.purchase import PROTOCOL, Move, Terms
from tests.purchase.market import BIG, SMALL, TERMS, VAGUE, heard_by

ROLES = {"bea": "buyer", "bob": "buyer", "sam": "seller", "sue": "seller", "ada": "adviser"}
MAX_MOVES = 100
MARKET = Terms.model_validate(
    TERMS | {"agents": list(ROLES), "buyers": ["bea", "bob"], "settings": {"max_moves": MAX_MOVES}}
)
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
    if act == "visit":
        is_host = ROLES[move["host"]] != "buyer" and is_present(log, move["host"])
        return ROLES[by] == "buyer" and is_host and share_left(turns(log), by) >= 3
    if act in ("retract", "sold-out"):
        return act == "retract" or ROLES[by] == "seller"
    if act == "willing-to-sell":
        return (
            ROLES[by] != "buyer"
            and ROLES[move["seller"]] == "seller"
            and (ROLES[by] == "adviser" or move["seller"] == by)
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


def share_left(turns, buyer):
    """Its share, less a move for each round that has begun and each move of its visits."""
    places = [list(ROLES).index(owner) for owner, _ in turns]
    rounds = 1 + sum(later <= earlier for earlier, later in pairwise(places))
    visits = [moves for owner, moves in turns if owner == buyer and is_visit(moves)]
    return MAX_MOVES // len(ROLES) - rounds - sum(map(len, visits))


def is_visit(moves):
    return bool(moves) and moves[0]["act"] == "visit"


def turns(log):
    """Each turn's owner and moves. The last turn is still open, and may have none."""
    order, left = list(ROLES), set()
    found = [(order[0], [])]
    for move in log:
        owner, moves = found[-1]
        moves.append(move)
        if move["act"] == "withdraw":
            left.add(move["by"])
        if is_visit(moves):
            if move["by"] != owner:
                continue
            has_hearer = move["act"] in ("visit", "retract") or host(moves) not in left
            if (
                move["act"] not in ("pass", "withdraw")
                and has_hearer
                and share_left(found, owner) > 0
            ):
                continue
        start = order.index(owner) + 1
        stayers = [name for name in order[start:] + order if name not in left]
        found.append((stayers[0], []))
    return found


def host(moves):
    return [move["host"] for move in moves if move["act"] == "visit"][-1]


def next_speaker(log):
    remaining = [name for name in ROLES if not did(log, name, "withdraw")]
    *past, (owner, moves) = turns(log)
    last_round = [moves[0]["act"] for _, moves in past[-len(remaining) :]]
    all_passed = not moves and last_round == ["pass"] * len(remaining)
    if all_passed or {"buyer", "seller"} - {ROLES[name] for name in remaining}:
        return None
    is_hosts = moves and moves[-1]["by"] == owner and moves[-1]["act"] not in ("visit", "retract")
    return host(moves) if is_hosts else owner


def lifts(move, party, deal):
    """Whether a move frees a party from its unmet agreement to a deal."""
    buyer, seller, option = deal
    if move["act"] == "sold-out":
        is_told = party == buyer and hears(buyer, move)
        return move["by"] == seller and is_told and option["item"] in move["items"]
    return (move["act"], move["by"]) in [
        ("retract", party),
        ("withdraw", buyer),
        ("withdraw", seller),
    ] or deal in deals([move], "refuse-to-buy", "refuse-to-sell")


def sales_in(log):
    """The deals that one party agreed to while the other was still bound."""
    return {
        (*deal[:2], deal[2]["item"])
        for first, move in enumerate(log)
        for deal in deals([move], "agree-to-buy", "agree-to-sell")
        for second, answer in enumerate(log)
        if second > first and answer["by"] != move["by"]
        if deal in deals([answer], "agree-to-buy", "agree-to-sell")
        if not any(lifts(between, move["by"], deal) for between in log[first:second])
    }


def random_move(random, by):
    acts = ["open", "enter", "pass", "withdraw", "retract", "visit", "sold-out", "seek-info"]
    acts += ["willing-to-sell", *DEALING]
    act = random.choices(acts, [20, 20, 1, 0.1, 0.4, 1.5, 0.5, 1, 8, 2, 4, 12, 4, 12])[0]
    move = {"by": by, "act": act}
    if act in acts[:5]:
        return move
    if act == "visit":
        return move | {"host": random.choice(list(ROLES))}
    if random.random() < 0.7:
        move["audience"] = random.sample(list(ROLES), random.randint(1, 3))
    if act == "sold-out":
        return move | {"items": [random.choice(["big", "small"])]}
    if act == "seek-info":
        return move | {"constraint": {"litres": {"min": random.randint(1, 2)}}}
    party = "buyer" if act in ("refuse-to-sell", "agree-to-sell") else "seller"
    options = random.sample([BIG, SMALL, VAGUE], random.choice([1, 1, 2]))
    return move | {party: random.choice(list(ROLES)), "options": options}


def test_the_engine_agrees_with_the_literal_rules_and_so_does_every_copy():
    rules, sales = Counter(), 0
    for seed in range(25):
        random, log, dialogue = Random(seed), [], PROTOCOL.open(MARKET)
        while dialogue.turn and len(log) < 70:
            written = random_move(random, dialogue.turn)
            move = Move.model_validate(written)
            refusal = dialogue.refusal(move)
            assert (refusal is None) == is_legal(log, written), (log, written)
            rules[refusal and refusal.rule] += 1
            if refusal is None:
                dialogue.play(move)
                log.append(written)
                assert dialogue.turn == next_speaker(log)
        sold = [(s["buyer"], s["seller"], s["item"]) for s in dialogue.outcome() or ()]
        assert sorted(sold) == sorted(sales_in(log))
        sales += len(sold)
        for name in ROLES:
            assert heard_by(name, dialogue).turn == dialogue.turn
    assert sales > 10
    assert {"role", "party", "asked", "offered", "bid", "complete", "consistency"} <= set(rules)
    assert {"hearsay", "host"} <= set(rules)
