"""The engine and a brute-force judge agree, move by move, on generated dialogues."""

from collections import Counter
from itertools import pairwise, permutations
from random import Random

from moot_protocols.deliberation import Move
from tests.deliberation.literal_judge import ATTACKS, SURRENDERS, Judge, neg, schulze
from tests.deliberation.playing import opened

DIALOGUES = 60
ATTEMPTS = 100
OPTIONS = ["x", "y", "z"]
LITERALS = ["p", "q", "r", "p", "q", "~p", "~q"]
AGREED = ["r", "r -> q", "q -> g"]
RULES = [f"{a} => {b}" for a in ("p", "q", "r", "x") for b in ("g", "~g", "p", "~p", "q", "~q")]
REPLIES = sorted({*ATTACKS, *SURRENDERS.values()} - {"propose"})
PAPER_ACTS = {"propose", *REPLIES, "prefer", "prefer-equal", "skip"}
REFUSALS = {
    "finished", "turn", "own-move", "reply", "argument", "defeat", "relevance", "repetition",
    "circular", "surrendered", "one-proposal", "unique-proposal", "preference", "limit",
}  # fmt: skip


def random_settings(random):
    settings = {
        "relevance": random.choice(["weak", "weak", "strong", "none"]),
        "outcome": random.choice(["status", "vote", "unanimous", "authority"]),
        "max_turn_moves": random.choice([3, 200]),
        "max_moves": random.choice([30, 1000, 1000, 1000, 1000]),
        "inquiry": False,
        "quorum": 0,
        "edition": random.choice([1, 2, 2]),
        "reply_to_self": random.random() < 0.25,
    }
    for switch in ("vouching", "one_proposal", "unique_proposal"):
        settings[switch] = random.random() < 0.7
    if settings["outcome"] == "authority":
        settings["authority"] = "ben"
    if random.random() < 0.5:
        settings["strength"] = random.choice(["last-link", "weakest-link"])
        settings["comparison"] = random.choice(["elitist", "democratic"])
        settings["order"] = [random.sample(RULES, 16), random.sample(["p", "q", "~p", "~q"], 3)]
    return settings


def random_reasons(random, claim, option, depth=0):
    """Mostly an argument for the claim, with every kind of flaw now and then."""
    if claim == option:
        return [option] if random.random() < 0.05 else []
    practical = "do(" in claim[:4] and random.random() < 0.95
    if not practical and random.random() < 0.3 + 0.4 * depth:
        return [claim]
    conditions = random.sample(LITERALS, random.choice([0, 1, 1] if practical else [1, 1, 1, 2]))
    if not conditions or random.random() < (0.9 if practical else 0.1):
        conditions.append(option)
    conditions = sorted(set(conditions))
    conclusion = ("~g" if claim[0] == "~" else "g") if practical else claim
    rule = f"{' & '.join(conditions)} => {conclusion}"
    if random.random() < 0.03 or rule.replace("=>", "->") in AGREED:
        rule = rule.replace("=>", "->", 1)
    because = [f for c in conditions for f in random_reasons(random, c, option, depth + 1)]
    if conclusion == "g" and random.random() < 0.15:
        return [f"{option} => q", "q -> g"]
    spare = [random.choice(LITERALS)] if random.random() < 0.05 else []
    return list(dict.fromkeys([*because, rule, *spare]))


def random_move(random, judge):
    by = judge.speaker() if random.random() < 0.98 else random.choice(judge.agents)
    nodes = judge.in_trees()
    if random.random() < 0.97:
        nodes = [move for move in nodes if move["by"] != by or judge.settings["reply_to_self"]]
    roll = random.random()
    if roll < (0.25 if judge.turn_so_far() or (judge.moves and not nodes) else 0.03):
        return {"by": by, "act": "skip"}
    roll = random.random()
    if roll < 0.03 or not nodes:
        return {"by": by, "act": "propose", "about": random.choice(OPTIONS)}
    if roll < 0.07:
        act = random.choice(["prefer", "prefer", "prefer-equal"])
        return {"by": by, "act": act, "about": random.choices(OPTIONS, k=2)}
    if roll < 0.08:
        act = random.choice(["reject", "retract"])
        return {"by": by, "act": act, "to": random.randint(0, len(judge.moves) + 1)}
    if roll < 0.13 and (repeats := [move for move in judge.moves if move["act"] == "argue"]):
        again = {key: value for key, value in random.choice(repeats).items() if key != "id"}
        return again | {"by": by, "to": random.choice(nodes[-4:])["id"]}
    nodes.sort(key=lambda move: (judge.is_in(move), len(judge.path(move))))
    target = random.choice(nodes[-random.choice([2, 5, 100]) :])
    acts = [*sorted(ATTACKS[target["act"]]) * 3, SURRENDERS.get(target["act"])]
    act = random.choice(acts) or random.choice(REPLIES)
    move, option = {"by": by, "act": act, "to": target["id"]}, judge.option(target)
    stray = random.random() < 0.1
    if act in ("why", "concede"):
        offered = [target.get("about"), *(f for f in target.get("because", ()) if " " not in f)]
        move["about"] = random.choice(LITERALS if stray or not offered[0] else offered)
    elif act == "argue":
        claims = {"why-propose": [f"do({option})"], "why": [target.get("about")]}
        claims = claims.get(target["act"], [f"~do({option})"])
        if target["act"] == "argue":
            claims = [claim for claim, _ in judge.weak_points(target)] or [neg(target["about"])]
        move["about"] = random.choice([*LITERALS, f"~{option}", "do(y)"] if stray else claims)
        move["because"] = random_reasons(random, move["about"], option)
    return move


def assert_same_state(dialogue, judge):
    statuses = [dialogue.annotations(move["id"])["status"] for move in judge.moves]
    assert statuses == [judge.status(move) for move in judge.moves]
    assert list(dialogue.options.items()) == list(judge.options().items())
    assert dialogue.winners() == judge.winners()
    assert dialogue.finished == judge.finished()


def assert_lists_every_legal_move(dialogue, judge):
    by, moves = judge.speaker(), [{"act": "skip"}]
    for act in ("prefer", "prefer-equal"):
        moves += ({"act": act, "about": list(pair)} for pair in permutations(OPTIONS, 2))
    for to, target in enumerate(judge.moves, 1):
        moves += ({"act": a, "to": to} for a in REPLIES if a not in ("argue", "why", "concede"))
        if target["act"] == "argue":
            literals = {target["about"], *LITERALS}
            moves += (
                {"act": a, "to": to, "about": x} for a in ("why", "concede") for x in literals
            )
    legal = [Move(by=by, **move) for move in moves if not judge.broken_rules({"by": by, **move})]
    assert set(dialogue.legal_moves()) == set(legal)


def test_generated_dialogues():
    refused, accepted = Counter(), Counter()
    for seed in range(DIALOGUES):
        random = Random(seed)
        agents = ["ann", "ben", "cleo"][: random.choice([2, 2, 3])]
        settings, agreed = random_settings(random), random.choice([[], AGREED])
        dialogue, judge = opened(agents, agreed, **settings), Judge(agents, "g", agreed, settings)
        for attempt in range(ATTEMPTS):
            written = random_move(random, judge)
            if attempt > ATTEMPTS - 6:
                written = {"by": judge.speaker(), "act": "skip"}
            elif attempt == ATTEMPTS - 6:
                assert_lists_every_legal_move(dialogue, judge)
            move = Move(**written)
            refusal, broken = dialogue.refusal(move), judge.broken_rules(written)
            if refusal:
                assert refusal.rule in broken, (seed, written, refusal)
                refused[refusal.rule] += 1
                if dialogue.turn is None:
                    break
                continue
            assert not broken, (seed, written)
            if move.act == "argue":
                assert move.to in [opening.fields.get("to") for opening in dialogue.openings()]
            dialogue.play(move)
            judge.play(written)
            accepted[move.act] += 1
            if attempt % 4 == 0:
                assert_same_state(dialogue, judge)
        assert_same_state(dialogue, judge)
    assert set(refused) == REFUSALS
    assert set(accepted) == PAPER_ACTS


def test_schulze_on_many_partial_orders():
    random, without_condorcet_winner = Random(0), 0
    for _ in range(150):
        agents, options = [f"a{i}" for i in range(random.randint(2, 9))], list("vwxyz")
        dialogue, judge = opened(agents, one_proposal=False), Judge(agents, "g", [], {})
        for option in options:
            dialogue.play(Move(by="a0", act="propose", about=option))
        for agent in agents:
            ranking = random.sample(options, random.randint(2, 5))
            for pair in pairwise(ranking):
                act = random.choice(["prefer"] * 5 + ["prefer-equal"])
                dialogue.play(Move(by=agent, act=act, about=pair))
                judge.play({"by": agent, "act": act, "about": pair})
            dialogue.play(dialogue.decline())
        assert dialogue.winners() == schulze(options, [judge.order(agent) for agent in agents])
        beaten = (any(dialogue.margin(b, a) > 0 for b in options) for a in options)
        without_condorcet_winner += all(beaten)
    assert without_condorcet_winner
