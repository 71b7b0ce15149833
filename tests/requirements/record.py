"""What a dialogue's moves disclose, read from the transcript alone."""

import json
import re


def plain(option):
    return json.loads(option) if option and option.startswith('"') else option


def listed(value):
    return [value] if isinstance(value, str) else list(value or ())


def moves_in(verdict, *acts):
    moves = [{"id": id, **move.written()} for id, move in enumerate(verdict.moves, 1)]
    return [move for move in moves if not acts or move["act"] in acts]


def said(verdict):
    """All the moves as one text, without the numbers by which they refer to each other."""
    moves = moves_in(verdict)
    return json.dumps([{k: m[k] for k in m.keys() - {"id", "to", "given"}} for m in moves])


def named(verdict):
    """The options that some move names."""
    options = set()
    for move in moves_in(verdict):
        about = listed(move.get("about"))
        options.update(move.get("scores", ()), move.get("values", ()))
        if move["act"] in ("propose", "answer", "object", "poll"):
            options.update(about)
        elif move["act"] == "ask":
            options.update(q[3:-1] for q in about if q.startswith("do(") and "?" not in q)
    return set(map(plain, options))


def values_told(verdict):
    """A test's text, an option and its value, for each value that a holder gave."""
    moves = moves_in(verdict)
    return [
        (test.get("text"), plain(option), value)
        for move in moves_in(verdict, "answer")
        if (test := moves[move["to"] - 1]).get("wants") != "order"
        for option, value in move.get("values", {}).items()
    ]


def bounds_told(verdict):
    """A test's text, and the highest value that a holder has left, for an option it keeps back."""
    moves = moves_in(verdict)
    return [
        (moves[move["to"] - 1]["text"], move["rest"])
        for move in moves_in(verdict, "answer")
        if "rest" in move and moves[move["to"] - 1]["wants"] != "order"
    ]


def cells_told(verdict, columns):
    """The facts from these columns that were told or argued from."""
    formulas = {formula for move in moves_in(verdict) for formula in move.get("because", ())}
    fact = re.compile(rf"({'|'.join(columns)})\([^?]*\)")
    return {formula for formula in formulas if fact.fullmatch(formula) and "=>" not in formula}
