"""Spends the last of a concession on a value between two marks of a range."""

from collections.abc import Iterator, Sequence
from decimal import ROUND_CEILING, ROUND_DOWN, ROUND_FLOOR, Decimal

from moot_agents.bargaining.options import Figures, Options
from moot_protocols.bargaining import Range


def slides(
    options: Options, chosen: Sequence[int], costs: Figures, spare: float, slack: float
) -> Iterator[tuple[int, int, float, str]]:
    """Each way to move a chosen option towards the next mark, at a cost of at most `spare`.

    Gives the two options, the share of the way between them, and the value. For the sake of a
    round value, the share `slack` of the move may be left unmade.
    """
    for held in chosen:
        issue = options.named[held][0]
        if not isinstance(span := options.domain[issue], Range):
            continue
        row, marks = options.of[issue], options.marks[issue]
        for given in (held - 1, held + 1):
            cost = float(costs[given] - costs[held]) if given in row else 0.0
            if cost > spare > cost * 1e-6:  # any less is an error of rounding
                start, end = marks[held - row.start], marks[given - row.start]
                place = _rounded(span, start, (end - start) * Decimal(spare / cost), slack)
                if place != start:
                    yield held, given, float((place - start) / (end - start)), span.text(place)


def _rounded(span: Range, start: Decimal, way: Decimal, slack: float) -> Decimal:
    """The roundest value that goes no further than `way` from `start`, and nearly as far."""
    furthest = start + (way / span.grain).to_integral_value(ROUND_DOWN) * span.grain
    if span.is_dates:
        return furthest
    rounding = ROUND_FLOOR if way > 0 else ROUND_CEILING
    for power in range(way.adjusted() + 1, span.grain.adjusted(), -1):
        place = furthest.quantize(Decimal(1).scaleb(power), rounding)
        if abs(furthest - place) <= abs(way) * Decimal(slack) and span.at_or_below(place) == place:
            return place
    return furthest
