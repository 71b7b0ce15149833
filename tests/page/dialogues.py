"""Seeded dialogues to draw."""

from itertools import count
from pathlib import Path
from random import Random

import moot
from moot_protocols.deliberation import PROTOCOL, Move, Terms, do

EXAMPLES = Path(__file__).parents[2] / "examples"
DINNER = EXAMPLES / "dinner.dialogue.yaml"
SCENARIOS = [
    EXAMPLES / f"{name}.yaml" for name in ("dinner", "home", "supplier", "purchase", "fruit")
]

_LITERALS = ["p", "q", "r", "s", "t", "~p", "~q"]


def deliberation(*moves, agents=("ann", "ben"), **terms):
    """Judge moves given as (speaker, act, target, about, *because), with turns passed as needed.

    A target is the move's place in this list, from 1.
    """
    written, ids, floor = [], [None], 0
    for by, act, *content in moves:
        while agents[floor % len(agents)] != by:
            written.append({"by": agents[floor % len(agents)], "act": "skip"})
            floor += 1
        to, about, *because = [*content, None, None][: max(len(content), 2)]
        fields = {"by": by, "act": act, "to": ids[to or 0], "about": about, "because": because}
        written.append({key: value for key, value in fields.items() if value})
        ids.append(len(written))
    data = {"protocol": "deliberation", "goal": "fun", "agents": list(agents), **terms}
    return moot.judge(data | {"moves": written})


def tangled(seed):
    """Random legal play over a few atoms, so that arguments recur and every act is met."""
    random = Random(seed)
    length = random.randint(10, 60)
    settings = {
        "relevance": random.choice(["weak", "weak", "strong", "none"]),
        "reply_to_self": random.random() < 0.2,
        "unique_proposal": random.random() < 0.8,
        "vouching": random.random() < 0.8,
    }
    agents = ["ann", "ben", "cleo"][: random.randint(2, 3)]
    dialogue = PROTOCOL.open(
        Terms(protocol="deliberation", agents=agents, goal="g", settings=settings)
    )
    acts = [*PROTOCOL.act_named, *["argue", "argue", "why-propose", "skip"] * 4]
    while dialogue.turn and len(dialogue.moves) < length:
        act = random.choice(acts)
        if act == "propose":
            moves = [Move(by=dialogue.turn, act=act, about=random.choice("xyz"))]
        elif act == "argue":
            moves = [_argument(dialogue, node, random) for node in dialogue.nodes.values()]
        else:
            moves = list(dialogue.legal_moves(act))
        if legal := [move for move in moves if move and dialogue.is_legal(move)]:
            dialogue.play(random.choice(legal))
    return dialogue


def _argument(dialogue, node, random):
    if claims := dialogue.claims_against(node):
        claim, reason = random.choice(claims), random.choice(_LITERALS)
        because = random.choice([[claim], _reasons(claim, reason, node.option)])
        return Move(by=dialogue.turn, act="argue", to=node.id, about=claim, because=because)
    return None


def _reasons(claim, premise, option):
    if claim.endswith(do(option)):
        return [premise, f"{option} & {premise} => {claim.removesuffix(do(option))}g"]
    return [premise, f"{premise} => {claim}"]


def long_deliberation(seed, length, options=16):
    """Seven agents turn the trees of a few options over and over, with ever new premises."""
    random, fresh = Random(seed), count()
    agents = [f"agent{number}" for number in range(7)]
    dialogue = PROTOCOL.open(Terms(protocol="deliberation", agents=agents, goal="g"))
    while len(dialogue.moves) < length:
        dialogue.play(restless_move(dialogue, random, fresh, options))
    return moot.Verdict(dialogue)


def restless_move(dialogue, random, fresh, options=16):
    """A proposal while there are few, and then an attack. `fresh` numbers the premises."""
    by = dialogue.turn
    while True:
        if dialogue.turn_moves > 5 or dialogue.proposed_this_turn:
            return dialogue.decline()
        if len(dialogue.proposals) < options:
            move = Move(by=by, act="propose", about=f"option{len(dialogue.proposals)}")
        else:
            (root,) = random.choice(list(dialogue.proposals.values()))
            node = random.choice(dialogue.targets(root)[:3])
            if node is root:
                move = Move(by=by, act="why-propose", to=node.id)
            else:
                claim = dialogue.claims_against(node)[0]
                because = _reasons(claim, f"p{next(fresh)}", node.option)
                move = Move(by=by, act="argue", to=node.id, about=claim, because=because)
        if dialogue.is_legal(move):
            return move
        if dialogue.turn_moves:
            return dialogue.decline()
