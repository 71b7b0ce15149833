"""The check that moves which are taken back leave no trace."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import suppress
from functools import cached_property
from inspect import isroutine
from itertools import islice
from random import Random
from typing import Any

from moot.testing.finding import Nonconformance
from moot.testing.playout import difference
from moot_agents.strategy import AnyDialogue
from moot_protocols import Move

_BATCH = 5
_LISTED_PER_ACT = 4


class _TakeBack(Exception):
    """Raised inside `Dialogue.tentatively`, to undo the moves that were tried."""


def check_undoing(played: AnyDialogue, random: Random, points: int = 6) -> None:
    """Play a dialogue again, and at some points try out further moves and take them back."""
    moves, dialogue = played.moves, played.protocol.open(played.terms)
    for point in sorted(random.sample(range(len(moves)), min(points, len(moves)))):
        with dialogue.tentatively():
            for move in moves[len(dialogue.moves) : point]:
                dialogue.add(move)
        _compare(dialogue, moves[:point], "after play went on")
        with suppress(_TakeBack), dialogue.tentatively():
            _try_out(dialogue, moves[point : point + random.randint(1, _BATCH)], random)
            tried = dialogue.moves[point:]
            raise _TakeBack
        _compare(dialogue, moves[:point], f"after taking back ({'; '.join(map(str, tried))})")
    for move in moves[len(dialogue.moves) :]:
        dialogue.add(move)
    _compare(dialogue, moves, "after play went on")


def _try_out(dialogue: AnyDialogue, accepted: Sequence[Move], random: Random) -> None:
    """The moves that really came next, and then others, so that a stale cache would differ."""
    for move in accepted:
        dialogue.add(move)
    for _ in range(random.randrange(_BATCH)):
        if listed := _listed(dialogue):
            dialogue.play(random.choice(listed))
    if random.random() < 0.5:
        _observed(dialogue)


def _listed(dialogue: AnyDialogue) -> list[Move]:
    acts = dialogue.protocol.act_named
    return [move for act in acts for move in islice(dialogue.legal_moves(act), _LISTED_PER_ACT)]


def _observed(dialogue: AnyDialogue) -> dict[str, Any]:
    return dialogue.summary() | {
        "outcome": dialogue.outcome(),
        "legal moves": _listed(dialogue),
        "openings": list(dialogue.openings()),
        "panels": list(dialogue.view.panels()),
    }


def _compare(dialogue: AnyDialogue, moves: Sequence[Move], when: str) -> None:
    fresh = dialogue.protocol.open(dialogue.terms)
    for move in moves:
        fresh.add(move)
    found = state_difference(dialogue, fresh)
    if not found and (one := _observed(dialogue)) != (other := _observed(fresh)):
        found = difference(one, other)
    if found:
        raise Nonconformance("undo", f"{when}, the dialogue and a replay differ on {found}", moves)


def state_difference(one: object, other: object) -> str | None:
    """Where two dialogues differ, at any depth. The order of a dict counts, and caches do not."""
    return _difference(one, other, {})


def _difference(one: object, other: object, met: dict[tuple[int, int], object]) -> str | None:
    # A queue and not recursion, since a tree of replies can be 1,000 deep.
    queue: deque[tuple[str, Any, Any]] = deque([("dialogue", one, other)])
    sets = []
    while queue:
        path, a, b = queue.popleft()
        if a is b or (id(a), id(b)) in met:
            continue
        met[id(a), id(b)] = a, b  # held, so that no other object gets their ids
        if type(a) is not type(b):
            is_same = False
        elif isinstance(a, Set):
            is_same = len(a) == len(b)
            sets.append((path, a - b, b - a))
        elif isinstance(a, Mapping):
            if is_same := len(a) == len(b):
                for (key, x), (its_key, y) in zip(a.items(), b.items(), strict=True):
                    queue += (f"the keys of {path}", key, its_key), (f"{path}[{key!r}]", x, y)
        elif isinstance(a, list | tuple | deque):
            if is_same := len(a) == len(b):
                queue += ((f"{path}[{i}]", x, b[i]) for i, x in enumerate(a))
        elif isinstance(a, str | int | float):
            is_same = repr(a) == repr(b)
        elif isroutine(a):
            is_same = True
        elif names := dict.fromkeys((*_attributes(a), *_attributes(b))):
            is_same = True
            queue += ((f"{path}.{n}", getattr(a, n, None), getattr(b, n, None)) for n in names)
        else:
            has_value = any("__eq__" in vars(base) for base in type(a).__mro__[:-1])
            is_same = not has_value or repr(a) == repr(b)
        if not is_same:
            return f"{path}: {a!r:.300} against {b!r:.300}"
    # Members that hash by identity are matched by their state, most of which is compared by now.
    for path, ours, theirs in sets:
        for member in ours:
            if all(_difference(member, each, dict(met)) for each in theirs):
                return f"{path}: only one has {member!r:.300}"
    return None


def _attributes(value: object) -> Iterator[str]:
    kind = type(value)
    slots = (name for base in kind.__mro__ for name in vars(base).get("__slots__", ()))
    caches = getattr(kind, "CACHES", ())
    for name in (*getattr(value, "__dict__", ()), *slots):
        is_cache = name in caches or isinstance(getattr(kind, name, None), cached_property)
        if not (is_cache or name.startswith("__") or name == "_cleared"):
            yield name
