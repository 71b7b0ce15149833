"""Stand-ins for a model, which read only what a model is given."""

import re

import moot
from tests.runtime.support import ROOT

EXAMPLES = ROOT / "examples"
HIRING = EXAMPLES / "hiring.yaml"


def example(name, **settings):
    scenario = moot.load(EXAMPLES / f"{name}.yaml").written()
    return scenario | {"settings": scenario.get("settings", {}) | settings}


def number_of(pattern, request):
    """The first choice whose line matches."""
    found = re.search(rf"^(\d+): .*{pattern}", request["messages"][-1]["content"], re.M)
    return found and int(found[1])


def turn(*moves, say="", keep_turn=False):
    return {"moves": list(moves), "say": say, "keep_turn": keep_turn}


def choice(number, say="", **blanks):
    """One move, after which the model is asked again."""
    return turn({"choice": number, **blanks}, say=say, keep_turn=True)


def follow_the_advice(request):
    return choice(number_of(r"\[suggested first\]", request) or 0)
