"""Short ways to write dialogues and scenarios."""

from pathlib import Path

import moot
from moot_protocols.deliberation import PROTOCOL, Move, Terms

EXAMPLES = Path(__file__).parents[2] / "examples"


def opened(agents=("ann", "ben"), agreed=(), **settings):
    terms = Terms(
        protocol="deliberation", agents=agents, goal="g", agreed=agreed, settings=settings
    )
    return PROTOCOL.open(terms)


def move_of(line):
    """A move from text such as `ben argue 2 ~p: q, q => ~p` or `ann rank x y=z`."""
    head, _, because = line.partition(":")
    by, act, *rest = head.split()
    fields = {"because": because.split(",")} if because else {}
    if act == "rank":
        return Move(by=by, act=act, order=[tier.split("=") for tier in rest])
    if act in ("score", "grade"):
        return Move(by=by, act=act, scores={o: float(x) for o, x in (p.split("=") for p in rest)})
    if act == "forfeit":
        return Move(by=by, act="skip", forfeit=True)
    if rest and rest[0].isdigit():
        fields["to"] = int(rest.pop(0))
    if rest:
        several = act.startswith("prefer") or act in ("ask", "object", "withdraw")
        fields["about"] = rest if several else " ".join(rest)
    return Move(by=by, act=act, **fields)


def played(script, **terms):
    """The dialogue after the moves of a script, which `;` separates."""
    dialogue = opened(**terms)
    for line in filter(str.strip, script.split(";")):
        dialogue.play(move_of(line))
    return dialogue


def scenario(agents, **public):
    return moot.load({"protocol": "deliberation", "goal": "g", "agents": agents, **public})
