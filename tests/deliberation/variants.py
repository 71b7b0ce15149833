"""Changes to a scenario that should not change its result, and what a dialogue said."""

import json
import re

import moot
from moot import registry

IDLE_RULE = "cat(?x) => purrs(?x)"


def reordered(data, order):
    return data | {"agents": {name: data["agents"][name] for name in order}}


def believing(data, belief, names):
    """The data of a scenario, with one more belief for each of these agents."""
    agents = dict(data["agents"])
    for name in names:
        agents[name] = agents[name] | {"beliefs": [*agents[name].get("beliefs", ()), belief]}
    return data | {"agents": agents}


def outcome(scenario):
    verdict = moot.run(scenario)
    assert verdict.finished and verdict.ok, verdict.faults
    return verdict.outcome


def outcome_after_crash(scenario, name, moves):
    """The outcome if an agent fails whenever it is to move, once there are so many moves."""

    class Crashes(registry.strategy("deliberation", "default")):
        def choose(self, dialogue):
            if len(dialogue.moves) >= moves:
                raise RuntimeError("crashed")
            return super().choose(dialogue)

    return moot.run(scenario, strategies={name: Crashes}).outcome


def said(moves):
    """The moves as lower-case text, less the numbers of the moves that they reply to."""
    written = [{k: v for k, v in move.written().items() if k != "to"} for move in moves]
    return json.dumps(written, ensure_ascii=False).lower()


def words_said(moves):
    return set(re.findall(r"\w+", said(moves)))
