from random import Random

import pytest

from moot_protocols.bargaining import PROTOCOL
from tests.bargaining import oracle
from tests.bargaining.haggling import random_move, terms


def check_stores(dialogue):
    moves, held = dialogue.moves, dialogue.commitments.of
    for by in dialogue.terms.agents:
        assert set(held(by, "claim")) == oracle.claims(moves, by)
        assert set(held(by, "threat")) == oracle.threats(moves, by)
        assert set(held(by, "promise")) == oracle.promises(moves, by)
        assert len(held(by, "preference")) == len(oracle.preferences(moves, by))
        assert bool(held(by, "offer")) == any(m.by == by for m in oracle.unanswered(moves))
    if outcome := dialogue.outcome():
        for key in ("rewards", "promises"):
            outcome[key] = {(deed["by"], deed["will"]) for deed in outcome[key]}
    assert outcome == oracle.outcome(moves)


@pytest.mark.parametrize("seed", range(2))
def test_random_play_agrees_with_the_literal_rules(seed):
    random, acts, steps = Random(seed), set(), set()
    for _ in range(150):
        rounds = random.choice([2, 8])
        dialogue = PROTOCOL.open(terms(rounds=rounds, max_moves=50))
        while dialogue.turn:
            move, moves = random_move(random, dialogue.turn), dialogue.moves
            refusal = dialogue.refusal(move)
            assert (refusal is None) == oracle.is_legal(moves, move, rounds), (moves, move, refusal)
            if not refusal and (move.act != "withdraw" or random.random() < 0.05):
                before = dialogue.stage
                dialogue.play(move)
                check_stores(dialogue)
                acts.add(move.act)
                steps.add((before, dialogue.stage))
    assert acts == PROTOCOL.act_named.keys()
    declared = {(a, b) for a, following in PROTOCOL.stages.items() for b in following}
    assert {(a, b) for a, b in steps if a != b} <= declared


def test_listed_moves_run_out_even_if_nobody_leaves():
    random = Random(0)
    for _ in range(30):
        dialogue = PROTOCOL.open(terms(rounds=3))
        for _ in range(40):
            move = random_move(random, dialogue.speaker)
            if move.act not in ("withdraw", "accept") and dialogue.is_legal(move):
                dialogue.play(move)
        while dialogue.turn:
            assert dialogue.is_legal(dialogue.decline())
            staying = [move for move in dialogue.legal_moves() if move.act != "withdraw"]
            dialogue.play(random.choice(staying or [dialogue.decline()]))
        assert dialogue.finished and len(dialogue.moves) < 200
