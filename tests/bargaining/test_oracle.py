from random import Random

import pytest

from moot_protocols.bargaining import PROTOCOL, Move
from tests.bargaining import oracle
from tests.bargaining.haggling import NAMES, random_move, terms


def check_stores(dialogue):
    moves, held = dialogue.moves, dialogue.commitments.of
    agents = dialogue.terms.agents
    for by in agents:
        assert set(held(by, "claim")) == oracle.claims(moves, by)
        assert set(held(by, "threat")) == oracle.threats(moves, by, agents)
        assert set(held(by, "promise")) == oracle.promises(moves, by)
        assert len(held(by, "preference")) == len(oracle.preferences(moves, by))
        assert bool(held(by, "offer")) == any(m.by == by for m in oracle.unanswered(moves, agents))
    if outcome := dialogue.outcome():
        for key in ("rewards", "promises"):
            outcome[key] = {(deed["by"], deed["will"]) for deed in outcome[key]}
    assert outcome == oracle.outcome(moves, agents)


@pytest.mark.parametrize(("parties", "games"), [(2, 70), (3, 25), (4, 15)])
def test_random_play_agrees_with_the_literal_rules(parties, games):
    random, acts, steps, agents = Random(parties), set(), set(), NAMES[:parties]
    fates = set()
    for _ in range(games):
        rounds = random.choice([2, 8])
        dialogue = PROTOCOL.open(terms(parties, rounds=rounds, max_moves=50))
        while dialogue.turn:
            move, moves = random_move(random, dialogue.turn, agents), dialogue.moves
            if (parties > 2 or dialogue.deal) and random.random() < 0.1:  # or all never accept
                move = Move(by=move.by, act="accept")
            refusal = dialogue.refusal(move)
            is_legal = oracle.is_legal(moves, move, agents, rounds)
            assert (refusal is None) == is_legal, (moves, move, refusal)
            if not refusal and random.random() < {"withdraw": 0.05, "close": 0.2}.get(move.act, 1):
                assert move.by == oracle.speaker(moves, agents, rounds)
                before = dialogue.stage
                dialogue.play(move)
                check_stores(dialogue)
                acts.add(move.act)
                steps.add((before, dialogue.stage))
        fates.update(offer.fate for offer in dialogue.offers)
    assert "replaced" in fates
    assert acts == PROTOCOL.act_named.keys()
    declared = {(a, b) for a, following in PROTOCOL.stages.items() for b in following}
    assert {(a, b) for a, b in steps if a != b} <= declared


@pytest.mark.parametrize("parties", [2, 3])
def test_listed_moves_run_out_even_if_nobody_leaves(parties):
    random = Random(0)
    for _ in range(15):
        dialogue = PROTOCOL.open(terms(parties, rounds=3))
        for _ in range(40):
            move = random_move(random, dialogue.speaker, NAMES[:parties])
            if move.act not in ("withdraw", "accept") and dialogue.is_legal(move):
                dialogue.play(move)
        while dialogue.turn:
            assert dialogue.is_legal(dialogue.decline())
            staying = [move for move in dialogue.legal_moves() if move.act != "withdraw"]
            dialogue.play(random.choice(staying or [dialogue.decline()]))
        assert dialogue.finished and len(dialogue.moves) < 100 * parties
