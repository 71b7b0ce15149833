"""The dry-land algorithm: the nearest beliefs under which the partner would do what it did."""

import heapq
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from math import ceil

import numpy as np

from moot_agents.planning.nest import Level, Nest
from moot_agents.planning.worlds import TIE, Mask, chances


def nearest_level(level: Level, would: Mask) -> tuple[float, Level] | None:
    """The nearest level that allows only types that `would` marks, and its squared distance.

    To rule a type out, a probability must reach 0 or 1. So each is either kept, or set to true,
    or set to false; ties go to the first of those, from the first fact on.
    """
    return _nearest_level(level, would.tobytes())


@lru_cache(maxsize=1 << 14)
def _nearest_level(level: Level, would: bytes) -> tuple[float, Level] | None:
    distances = np.where(np.frombuffer(would, dtype=bool), 0.0, np.inf)
    for p in level:
        false, true = distances.reshape(2, -1)
        kept = true if p == 1 else false if p == 0 else np.maximum(false, true)
        distances = np.stack([kept, true + (1 - p) ** 2, false + p**2], axis=1).ravel()
    least = float(distances.min())
    if least == np.inf:
        return None
    ways = np.unravel_index((distances <= least + TIE).argmax(), (3,) * len(level))
    return least, tuple((p, 1.0, 0.0)[way] for p, way in zip(level, ways, strict=True))


def unsurprised(level: Level, would: Mask) -> Level | None:
    """The level after an act that was likelier than not; None if the act was a surprise.

    Such an act settles just the facts on which all the types that would make it agree. To look
    for one reason behind it would be to guess, where nothing needs explaining.
    """
    weights = chances(level) * would
    if weights.sum() <= 0.5 + TIE:
        return None
    types = np.argwhere(weights.reshape((2,) * len(level)))
    agreed = (set(values) for values in types.T.tolist())
    return tuple(p if len(v) > 1 else float(v.pop()) for p, v in zip(level, agreed, strict=True))


def dry_land(
    nest: Nest, would: Callable[[Nest], Mask], free: Sequence[bool], grid: float, budget: int
) -> Nest | None:
    """The hearer's nearest beliefs that explain an act, if any do.

    `would` takes the speaker's nested beliefs and marks the types that would then make the act.
    The estimates on levels 3 and 4 that are `free` move over the grid, nearest first and for at
    most `budget` points. At each point the best level 2 is worked out exactly.
    """
    levels = [nest.level(number) for number in range(2, max(len(nest.levels), 3) + 4)]
    estimates = zip(levels[1] + levels[2], free, strict=True)
    axes = [_axis(p, grid) if may_move else [p] for p, may_move in estimates]
    least, best, split = np.inf, None, len(levels[1])
    for distance, point in islice(_outwards(axes), budget):
        if distance >= least - TIE:
            break
        deeper = [point[:split], point[split:], *levels[3:]]
        found = nearest_level(levels[0], would(Nest.of(1 - nest.seat, deeper)))
        if found and distance + found[0] < least - TIE:
            least, best = distance + found[0], Nest.of(nest.seat, [found[1], *deeper])
    return best


def _axis(start: float, grid: float) -> list[float]:
    """A probability and then the grid's, by distance from it; of two, the lower comes first."""
    points = {min(round(n * grid, 9), 1.0) for n in range(ceil(1 / grid) + 1)} - {start}
    return [start, *sorted(points, key=lambda p: (round(abs(p - start), 9), p))]


def _outwards(axes: Sequence[Sequence[float]]) -> Iterator[tuple[float, Level]]:
    """Every point with its squared distance from the first, nearest first."""
    frontier = [(0.0, (0,) * len(axes), 0)]
    while frontier:
        distance, indices, last = heapq.heappop(frontier)
        yield distance, tuple(axis[index] for axis, index in zip(axes, indices, strict=True))
        # Moving only along the last axis moved or a later one reaches each point once.
        for moved in range(last, len(axes)):
            if indices[moved] + 1 < len(axes[moved]):
                step = (*indices[:moved], indices[moved] + 1, *indices[moved + 1 :])
                far = sum((axis[i] - axis[0]) ** 2 for axis, i in zip(axes, step, strict=True))
                heapq.heappush(frontier, (round(far, 9), step, moved))
