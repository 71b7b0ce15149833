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


def choice(number, say="", **blanks):
    return {"move": {"choice": number, **blanks}, "say": say}


def follow_the_advice(request):
    return choice(number_of(r"\[suggested first\]", request) or 0)
