"""Tentative play leaves no trace, and replays nothing in a built-in protocol."""

import copy
import json
import operator
import pickle
from contextlib import suppress
from dataclasses import replace
from random import Random

import pytest

import moot
from moot.studies.exchange import pilotti
from moot.studies.planning import kitchen
from moot.testing.playout import Playout
from moot.testing.undoing import check_undoing, state_difference
from moot_protocols import Act, IllegalMove, bargaining, deliberation, purchase
from tests.bargaining import haggling
from tests.deliberation.literal_requirements import RequirementsJudge
from tests.deliberation.playing import EXAMPLES, move_of, opened, played
from tests.deliberation.test_against_literal_judge import AGREED, OPTIONS, random_reasons
from tests.deliberation.test_inquiry import random_check, random_move
from tests.planning.domains import case
from tests.purchase import test_oracle as shopping

SEEDS = range(8)
RETRACTION = (
    "ann propose x; ann skip; ben why-propose 1; ben skip; ann argue 3 do(x): p, p & x => g;"
    "ann skip; ben why 5 p; ben skip; ann retract 7"
)


def random_play(dialogue, random, suggest, endings=(), length=70):
    """Those of the suggested and listed moves that are legal, with the end put off."""
    while dialogue.turn and len(dialogue.moves) < length:
        listed = [*dialogue.legal_moves(random.choice(dialogue.protocol.acts).name)]
        move = random.choice(listed) if listed and random.random() < 0.3 else suggest()
        if dialogue.is_legal(move) and (move.act not in endings or random.random() < 0.15):
            dialogue.play(move)
            if dialogue.finished and random.random() < 0.9:
                dialogue.restore(dialogue.moves, len(dialogue.moves) - 1)
    return dialogue


def deliberations(random):
    settings = {"outcome": "utility", "relevance": random.choice(["weak", "none"])}
    agents = ["ann", "ben", "cleo"][: random.randint(2, 3)]
    dialogue = opened(agents, [*AGREED, "t => s"], unique_proposal=False, **settings)

    def suggest():
        by, (a, b) = dialogue.speaker, random.sample(OPTIONS, 2)
        node = random.choice([*dialogue.nodes.values()] or [None])
        if node and (claims := dialogue.claims_against(node)) and random.random() < 0.7:
            claim = random.choice(claims)
            because = random_reasons(random, claim, node.option)
            return deliberation.Move(by=by, act="argue", to=node.id, about=claim, because=because)
        if random.random() < 0.3:
            acts = random.choice(
                [
                    ["retract", "why"],
                    ["withdraw", "concede"],
                    ["drop-reject", "why-propose", "drop-propose"],
                ]
            )
            if moves := [move for act in acts for move in dialogue.legal_moves(act)]:
                return random.choice(moves)
        said = random.choice(["p", "~p", "q", "~q", "p => g", "s => p", "s"])
        lines = ["skip", "skip", "forfeit", f"propose {a}", f"rank {a} {b}", f"tell: {said}"]
        lines += [f"ask {random.choice(['p', 's', 'do(w)'])}", f"score {a}={random.randrange(3)}"]
        lines += [f"survey {random.choice(['p', 'r(?x)'])}", "tell: r(1), ?v & r(?x) => g"]
        if random.random() < 0.1:
            act = random.choice(["support", "oppose", "question", "reply"])
            topic = {"to": len(dialogue.moves)} if act == "reply" else {"about": a}
            return deliberation.Move(by=by, act=act, text=said, say=random.choice(["", b]), **topic)
        if random.random() < 0.08:
            scores, unwanted = {a: random.randrange(2), b: 0}, random.choice([None, a])
            return deliberation.Move(by=by, act="poll", scores=scores, about=unwanted)
        return move_of(f"{by} {random.choice(lines)}")

    yield random_play(dialogue, random, suggest, length=80)
    yield inquiry_with_requirements(random)
    yield played(RETRACTION)  # which random play seldom reaches


def inquiry_with_requirements(random):
    dialogue, judge = opened(), RequirementsJudge(["ann", "ben"], "g", [], {})
    while dialogue.turn and len(dialogue.moves) < 50:
        written = (random_check if random.random() < 0.6 else random_move)(random, judge)
        if dialogue.is_legal(move := deliberation.Move(**written)):
            dialogue.play(move)
            judge.play(written)
    return dialogue


def negotiations(random):
    for _ in range(2):
        dialogue = bargaining.PROTOCOL.open(haggling.terms())

        def suggest(dialogue=dialogue):
            return haggling.random_move(random, dialogue.turn)

        yield random_play(dialogue, random, suggest, ["withdraw", "accept"])
    yield moot.judge(EXAMPLES / "supplier.dialogue.yaml").dialogue


def purchases(random):
    dialogue = purchase.PROTOCOL.open(shopping.MARKET)

    def suggest():
        return purchase.Move(**shopping.random_move(random, dialogue.turn))

    yield random_play(dialogue, random, suggest, ["withdraw"])
    playout = Playout(moot.load(EXAMPLES / "purchase.yaml"), random, 0.85, [])
    playout.play()
    yield from (playout.dialogue, playout.copies["volt"])


def exchanges(random):
    for scenario in (pilotti(random), moot.load(EXAMPLES / "home.yaml")):
        playout = Playout(scenario, random, 0.9, [])
        playout.play()
        yield playout.dialogue


def plans(random):
    sources = kitchen(random, facts=3, lookahead=3), EXAMPLES / "spanner.yaml"
    for source in (*sources, *sources, case("handover", lookahead=0), sources[0]):
        scenario = moot.load(source)
        dialogue = scenario.protocol.open(scenario.terms)
        while dialogue.turn:
            dialogue.play(random.choice([*dialogue.legal_moves()]))
        yield dialogue


DIALOGUES = {
    "bargaining": negotiations,
    "deliberation": deliberations,
    "exchange": exchanges,
    "planning": plans,
    "purchase": purchases,
}


@pytest.mark.parametrize("name", DIALOGUES)
def test_at_every_point_of_random_play_undoing_equals_a_replay(name):
    acts = set()
    for seed in SEEDS:
        random = Random(seed)
        for dialogue in DIALOGUES[name](random):
            check_undoing(dialogue, random, points=len(dialogue.moves))
            acts.update(move.act for move in dialogue.moves)
    assert acts >= set(dialogue.protocol.act_named)


@pytest.mark.parametrize("name", DIALOGUES)
def test_a_refusal_replays_nothing(name, monkeypatch):
    whole = next(d for d in DIALOGUES[name](Random(0)) if len(d.moves) > 1)
    dialogue, last = whole.copy(), whole.moves[-1]
    dialogue.restore(dialogue.moves, len(whole.moves) - 1)
    added, add = [], type(dialogue).add
    monkeypatch.setattr(type(dialogue), "add", lambda d, move: (added.append(move), add(d, move)))
    with pytest.raises(IllegalMove), dialogue.tentatively():
        dialogue.play(last)
        dialogue.play(last.model_copy(update={"by": "stranger"}))
    assert added == [last]
    assert dialogue.moves == whole.moves[:-1]
    assert dialogue.trail.steps is None


class Counting(deliberation.Dialogue):
    def setup(self):
        super().setup()
        self.acts = []

    def advance(self, move):
        self.acts.append(move.act)
        super().advance(move)


def note_skip(dialogue, move):
    dialogue.scores[move.by]["skipped"] = len(dialogue.moves)


STOCK = deliberation.PROTOCOL
VARIANTS = {
    "stock": STOCK,
    "subclass": replace(STOCK, dialogue=Counting),
    "own update": replace(
        STOCK, acts=[*STOCK.acts[:-1], Act("skip", "inform", "", informs=note_skip)]
    ),
}


@pytest.fixture(params=VARIANTS)
def dialogue(request):
    dialogue = VARIANTS[request.param].open(opened().terms)
    play(dialogue, "ann propose x; ann skip")
    return dialogue


def play(dialogue, script):
    for line in script.split(";"):
        dialogue.play(move_of(line))


def test_blocks_nest(dialogue):
    before = dialogue.copy()
    with suppress(KeyError), dialogue.tentatively():
        with dialogue.tentatively():
            play(dialogue, "ben why-propose 1")
        between = dialogue.copy()
        with suppress(IllegalMove), dialogue.tentatively():
            play(dialogue, "ben reject 1; ben skip; ben skip")
        assert state_difference(dialogue, between) is None
        raise KeyError
    assert state_difference(dialogue, before) is None


def test_a_restore_inside_a_block_is_taken_back_too(dialogue):
    before = dialogue.copy()
    with pytest.raises(KeyboardInterrupt), dialogue.tentatively():
        play(dialogue, "ben why-propose 1")
        dialogue.restore(dialogue.moves, 1)
        play(dialogue, "ann ask p; ann skip")
        raise KeyboardInterrupt
    assert state_difference(dialogue, before) is None


def test_a_move_that_fails_half_way_is_taken_back(dialogue):
    before = dialogue.copy()
    with pytest.raises(ValueError, match="does not follow"), dialogue.tentatively():
        dialogue.add(move_of("ben argue 1 p: q"))
    assert state_difference(dialogue, before) is None


def test_the_theory_forgets_testimony_that_is_taken_back():
    dialogue = played("ann ask p q; ann tell: p")
    with suppress(IllegalMove), dialogue.tentatively():
        play(dialogue, "ann tell: q")
        assert set(dialogue.inquiry.theory) == {"p", "q"}
        play(dialogue, "ben skip")
    assert set(dialogue.inquiry.theory) == {"p"}


def test_targets_and_margins_forget_moves_that_are_taken_back():
    dialogue = played("ann propose x; ann skip; ben propose y")
    root = dialogue.nodes[1]
    with suppress(IllegalMove), dialogue.tentatively():
        play(dialogue, "ben why-propose 1; ben prefer y x")
        assert (dialogue.targets(root), dialogue.margin("y", "x")) == ([dialogue.nodes[4]], 1)
        play(dialogue, "ann skip")
    assert (dialogue.targets(root), dialogue.margin("y", "x")) == ([root], 0)


def test_each_copy_has_its_own_arguments_on_its_own_axioms():
    script = (
        "ann propose x; ann skip; ben why-propose 1; ben skip; ann argue 3 do(x): p, p & x => g"
    )
    plain, agreed = played(script), played(script, agreed=["p"])
    assert plain.copy().nodes[5].argument is not plain.nodes[5].argument
    assert (plain.nodes[5].argument.premises, agreed.nodes[5].argument.premises) == (("p",), ())


@pytest.mark.parametrize(
    "change",
    [
        *(operator.methodcaller(name) for name in ("sort", "reverse", "clear", "pop")),
        *(operator.methodcaller(name, []) for name in ("append", "extend", "remove")),
        lambda moves: moves.insert(0, None),
        lambda moves: operator.setitem(moves, 0, None),
        lambda moves: operator.delitem(moves, slice(1)),
        lambda moves: operator.iadd(moves, [None]),
        lambda moves: operator.imul(moves, 2),
    ],
)
def test_the_log_cannot_be_changed(change):
    with pytest.raises(TypeError, match=r"dialogue\.play"):
        change(played("ann propose x; ann skip").moves)


def test_the_log_reads_as_a_list():
    moves, plain = played("ann propose x; ann skip").moves, ["ann propose x", "ann skip"]
    assert moves == [*map(move_of, plain)] and type(moves[:1]) is list
    assert pickle.loads(pickle.dumps(moves)) == copy.deepcopy(moves) == copy.copy(moves) == moves
    assert json.dumps(moves, default=str) == '["ann: propose x", "ann: skip"]'
