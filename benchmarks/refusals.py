"""The cost of refusing a batch of one legal and one illegal move, in a short and a long dialogue.

Both moves are checked, and the first is played and taken back. A planning dialogue is bounded by
its terms, so there the two lengths are the start and the end of the longest talk and plan. The peer
is one replay of the long dialogue, which is what a protocol with no `checkpoint` pays.
"""

from collections.abc import Iterator
from functools import partial
from itertools import count, islice

from benchmarks.deliberation import branch
from benchmarks.harness import Options, Row, best_of, duration
from moot_protocols import IllegalMove, bargaining, deliberation, exchange, planning, purchase
from moot_protocols.planning.plan_rules import MAX_PLAN_LENGTH
from moot_protocols.planning.settings import MAX_LOOKAHEAD

SHORT, LONG = 100, 5_000
REPEATS = 100


def measure(options: Options) -> Iterator[Row]:
    for protocol, script, short, long in (
        (bargaining, _bargaining, SHORT, LONG),
        (deliberation, _deliberation, SHORT, LONG),
        (exchange, _exchange, SHORT, LONG),
        (planning, _planning, MAX_LOOKAHEAD, MAX_LOOKAHEAD + MAX_PLAN_LENGTH - 2),
        (purchase, _purchase, SHORT, LONG),
    ):
        name = protocol.PROTOCOL.name
        terms, *moves = islice(script(), long + 2)
        dialogue = protocol.PROTOCOL.open(protocol.Terms(protocol=name, **terms))
        early, late = (_refusal(dialogue, moves, length) for length in (short, long))
        yield Row(
            f"Refusing a batch, {name}",
            "Python",
            f"after {short:,} and {long:,} moves",
            f"{duration(early)}, {duration(late)}",
            f"a replay: {duration(best_of(3, dialogue.copy))}",
            "under twice the first",
            late < 2 * early,
        )


def _refusal(dialogue, moves, length):
    for move in moves[len(dialogue.moves) : length]:
        dialogue.play(move)
    legal = moves[length]
    batch = legal, legal.model_copy(update={"by": "stranger"})
    return best_of(7, partial(_refuse, dialogue, batch, length)) / REPEATS


def _refuse(dialogue, batch, length):
    for _ in range(REPEATS):
        try:
            with dialogue.tentatively():
                for move in batch:
                    dialogue.play(move.model_copy())  # a referee reads each move anew
        except IllegalMove as error:
            assert error.refusal.move == length + 2
    assert len(dialogue.moves) == length


# Each script yields the terms and then legal moves, all of which add to the state.


def _bargaining():
    yield {"agents": ["ann", "ben"], "issues": {"price": [1, 2]}}
    yield bargaining.Move(by="ann", act="open")
    for i in count():
        yield bargaining.Move(by="ben", act="promise", will=f"p{i}", wants=f"q{i}")
        yield bargaining.Move(by="ann", act="accept")


def _deliberation():
    settings = {"max_moves": 4 * LONG, "max_turn_moves": 2 * LONG}
    yield {"agents": ["ann", "ben"], "goal": "g", "settings": settings}
    yield from (moves := list(branch(9)))
    yield deliberation.Move(by="ben", act="skip")
    to, claim = len(moves), moves[-1].about
    for i in count():
        because = [f"r{i}", f"r{i} => {claim}"]
        yield deliberation.Move(by="ann", act="argue", to=to, about=claim, because=because)


def _exchange():
    yield {"agents": ["ann", "ben"], "settings": {"max_moves": 2 * LONG}}
    for i in count():
        yield exchange.Move(by=("ann", "ben")[i % 2], act="propose", give=f"a{i}", get=f"b{i}")


def _planning():
    acts = {f"act{i}": {"by": ("ann", "ben")[i % 2], "reward": 1} for i in range(MAX_PLAN_LENGTH)}
    rules = {"all": {"decomposition": [list(acts)]}, **acts}
    settings = {"lookahead": MAX_LOOKAHEAD, "acts": []}
    yield {"agents": ["ann", "ben"], "plan": "all", "rules": rules, "settings": settings}
    yield from (planning.Move(by=("ann", "ben")[i % 2], act="pass") for i in range(MAX_LOOKAHEAD))
    yield from (planning.Move(by=act["by"], act="do", about=name) for name, act in acts.items())


def _purchase():
    yield {"agents": ["ann", "ben"], "product": "a hat", "buyers": "ann", "sellers": "ben"}
    yield purchase.Move(by="ann", act="open")
    yield purchase.Move(by="ben", act="enter")
    for price in count(1):
        options = [{"item": "hat", "price": price}]
        yield purchase.Move(by="ann", act="desire-to-buy", seller="ben", options=options)
        yield purchase.Move(by="ben", act="agree-to-sell", buyer="ann", options=options)
