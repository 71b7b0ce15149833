"""A library call leaves no trace in its caller's process."""

import gc
import sys
from dataclasses import fields, is_dataclass
from datetime import date, time
from fractions import Fraction
from importlib import import_module
from itertools import combinations, takewhile
from pathlib import Path
from types import UnionType
from typing import Literal, Union, get_args, get_origin, get_type_hints

import pytest

import moot
from moot import registry
from moot_agents import Brief
from moot_agents.deliberation import STRATEGIES
from moot_protocols import Model, Protocol
from moot_protocols.deliberation import PROTOCOL
from moot_protocols.logic import Rule, Theory, parse, read_csv
from moot_protocols.logic.formulas import Instance
from tests.conformance.test_every_protocol import SCENARIOS
from tests.conformance.test_imports import FILES

EXAMPLES = Path(__file__).parents[2] / "examples"

HARMLESS = {
    "frozen, though the annotation does not show it": """
        parser.parse_expression knowledge.pattern_of values.value_of dialogue._content
        record._public_key""",
    "read-only arrays": """
        level.truth_table level._given nest._assuming nest._keeping dry_land._grid""",
    "what is installed, like the modules that it comes from": """
        plugins._entry_points registry.protocol registry.strategies catalogue.kit_of""",
    "tools that are handed to no strategy and no caller": """
        document._adapter brief._adapter goods.adapter replay._move_form resources._cached
        endpoint._tls_context joins.join_of""",
    "of one run of a study, or of one of its workers": """
        bargaining._minds bargaining._space measures._judged playing._plan_of""",
}
"""The other caches of the whole process, by the reason why no call can affect a later one."""


def is_frozen(kind, seen=()):
    origin = get_origin(kind)
    if origin in (tuple, frozenset, Union, UnionType):
        return all(part is ... or is_frozen(part, seen) for part in get_args(kind))
    if origin in (Literal, type) or kind in (*seen, type):
        return True
    if origin or not isinstance(kind, type):
        return False
    if (is_dataclass(kind) and kind.__dataclass_params__.frozen) or hasattr(kind, "_fields"):
        names = getattr(kind, "_fields", None) or [field.name for field in fields(kind)]
        return all(is_frozen(get_type_hints(kind)[name], (*seen, kind)) for name in names)
    return issubclass(kind, str | int | float | Fraction | date | time | Model | None)


def test_no_cache_of_the_process_holds_what_can_be_changed():
    loose = set()
    for module in (name for name, path in FILES.items() if "cache" in path.read_text()):
        for name, value in vars(import_module(module)).items():
            if hasattr(value, "cache_info") and value.__module__ == module:
                if not is_frozen(get_type_hints(value.__wrapped__).get("return")):
                    loose.add(f"{module}.{name}")
            elif hasattr(value, "cache_info") and not hasattr(
                getattr(sys.modules[value.__module__], value.__name__), "cache_info"
            ):
                loose.add(f"{module}.{name}")  # a cache round another module's function
    assert {".".join(name.split(".")[-2:]) for name in loose} == set(
        " ".join(HARMLESS.values()).split()
    )


def test_a_strategy_that_damages_its_arguments_harms_only_itself():
    class Vandal(moot.Strategy):
        def hear(self, move, dialogue):
            if move.act == "argue":
                dialogue.nodes[len(dialogue.moves)].argument.weak_points.clear()

    before = moot.judge(EXAMPLES / "dinner.dialogue.yaml")
    vandal, copy = (
        Vandal("cleo", before.dialogue.terms, Brief()),
        PROTOCOL.open(before.dialogue.terms),
    )
    for move in takewhile(copy.is_legal, before.moves):
        copy.play(move)
        vandal.hear(move, copy)
    assert len(copy.moves) < len(before.moves)  # its own copy refuses a legal move
    after = moot.judge(EXAMPLES / "dinner.dialogue.yaml")
    assert after.ok and after.outcome == before.outcome


def changeable(*values):
    """The ids of the dicts, lists and sets that can be reached from these values."""
    found, queue = {}, list(values)
    for value in queue:
        if id(value) in found or callable(value) or isinstance(value, str | Protocol):
            continue
        found[id(value)] = value
        if isinstance(value, dict):
            queue += value.values()
        elif isinstance(value, list | tuple | set):
            queue += value
        else:
            queue += getattr(value, "__dict__", {}).values()
    return {key for key, value in found.items() if isinstance(value, dict | list | set)}


@pytest.mark.parametrize("name", registry.protocol_names())
def test_a_strategy_shares_nothing_changeable_with_the_referee_or_the_scenario(name):
    class Own(registry.strategy(name, "default")):
        def hear(self, move, dialogue):
            given[self.name] = dialogue, self.terms, self.brief
            return super().hear(move, dialogue)

    given, scenario = {}, moot.load(EXAMPLES / SCENARIOS[name][0])
    verdict = moot.run(scenario, strategies=Own)
    assert verdict.ok and verdict.moves == moot.run(scenario).moves
    holdings = [changeable(verdict.dialogue, scenario.briefs), *map(changeable, given.values())]
    assert len(holdings) > 2 and all(a.isdisjoint(b) for a, b in combinations(holdings, 2))


def test_a_rule_cannot_be_changed():
    with pytest.raises(AttributeError):
        parse("a => b").conclusion = "c"
    with pytest.raises(AttributeError):
        del parse("a => b").conditions


def test_instances_of_two_rules_are_unequal_both_ways():
    one, other = (Instance(["p(a)"], "q").of(parse(f"p({v}) => q")) for v in ("?x", "?y"))
    assert one != other and one != Rule(["p(a)"], "q")
    assert [one == other, one != Instance(["p(a)"], "q").of(one.general)] == [False, False]


def test_the_callers_collector_is_never_touched(monkeypatch):
    calls = []
    for name in ("set_threshold", "disable", "enable", "freeze"):
        monkeypatch.setattr(gc, name, lambda *_, name=name: calls.append(name))
    table = read_csv("vendor,price\nacme,1\n")
    assert Theory([parse("?v & sum(price) < 2 => ok")], tables=[table]).justifies("ok", "acme")
    assert moot.run(EXAMPLES / "dinner.yaml").ok and moot.run(EXAMPLES / "fruit.yaml").ok
    assert moot.judge(EXAMPLES / "dinner.dialogue.yaml").ok
    assert calls == []


def test_a_strategy_gains_no_trust_from_the_name_of_its_module():
    def hear(self, move, dialogue):
        copies[self.name] = dialogue

    copies, voter = {}, STRATEGIES["vote-only"]
    lookalike = type(
        voter.__name__, (moot.Strategy,), {"hear": hear, "__module__": voter.__module__}
    )
    moot.run(EXAMPLES / "dinner.yaml", strategies=lookalike)
    assert len(set(map(id, copies.values()))) == len(copies) == 3
