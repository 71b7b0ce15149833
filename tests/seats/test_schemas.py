"""The schemas that models are given, against what clients and strict endpoints demand."""

import json
from dataclasses import replace

import pytest

import moot
from moot import registry
from moot.seats.briefing import Briefing
from moot.seats.llm.menu import ModelMenu
from moot.seats.mcp.server import tools_for
from moot.seats.turn import SeatTurn
from moot_agents import Brief
from moot_protocols import Act, FieldKind, Opening
from moot_protocols.deliberation import Dialogue
from tests.seats.support import example, turn
from tests.seats.test_llm import schema_in, validate


def nodes(schema, depth=0):
    depth += schema.get("type") in ("object", "array")
    yield schema, depth
    inner = [*schema.get("properties", {}).values(), *schema.get("anyOf", ())]
    for each in [*inner, *filter(None, [schema.get("items")])]:
        yield from nodes(each, depth)


def check_portable(schema):
    assert schema["type"] == "object" and "anyOf" not in schema
    keywords = {"type", "properties", "required", "items", "enum", "description"}
    for node, _ in nodes(schema):
        assert node.keys() == {"anyOf"} or node.keys() <= keywords | {"additionalProperties"}
        assert "anyOf" in node or (node["type"] == "array") == ("items" in node)


def check_strict(schema):
    """OpenAI's documented limits for structured outputs."""
    check_portable(schema)
    keys, values = [], []
    for node, depth in nodes(schema):
        assert depth <= 10 and 0 < len(node.get("enum", "-")) <= 250
        if node.get("type") == "object":
            assert node["required"] == list(node["properties"]) and not node["additionalProperties"]
        keys += node.get("properties", ())
        values += map(str, node.get("enum", ()))
    assert len(keys) <= 5000 and len(values) <= 1000 and len("".join(keys + values)) <= 120_000
    assert '"' not in "".join(values)
    return values


@pytest.mark.parametrize("protocol", registry.protocol_names())
def test_every_mcp_schema_is_one_that_clients_take(protocol):
    for tool in tools_for(registry.protocol(protocol)):
        check_portable(tool.input_schema)


@pytest.mark.parametrize("name", ["hiring", "home", "van", "purchase", "spanner"])
def test_every_schema_of_a_dialogue_is_strict(name, endpoint):
    moot.run(example(name, max_moves=12), strategies=moot.llm(endpoint.url, "mock"))
    assert endpoint.requests
    for request in endpoint.requests:
        check_strict(schema_in(request))


@pytest.mark.parametrize(("issues", "length"), [(10, 3), (30, 90)])
def test_a_large_domain_keeps_within_the_limits(issues, length):
    values = [f"{'v' * length}{number}" for number in range(20)]
    domain = {f"issue{number}": values for number in range(issues)}
    offers = [
        {"by": by, "act": "offer", "proposal": dict.fromkeys(domain, value)}
        for by, value in zip("ba", values, strict=False)
    ]
    terms = {"protocol": "bargaining", "agents": ["a", "b"], "issues": domain}
    dialogue = moot.judge(terms | {"moves": [{"by": "a", "act": "open"}, *offers]}).dialogue
    assert values[-1] in check_strict(menu_in(dialogue).schema())


def menu_in(dialogue):
    seat = moot.Strategy(dialogue.turn, dialogue.terms, Brief())
    return ModelMenu(Briefing(SeatTurn(seat, dialogue, formal=True)), None)


def test_a_new_act_is_offered_and_read_from_its_declaration_alone():
    class Cheering(Dialogue):
        def openings(self):
            yield Opening("cheer", {}, "a mood")

    mood = FieldKind("text", items=lambda dialogue: ["wild", "polite"])
    cheer = Act("cheer", "inform", "I am glad.", ("text",), kinds={"text": mood})
    known = registry.protocol("deliberation")
    protocol = replace(known, name="cheering", dialogue=Cheering, acts=(*known.acts, cheer))
    menu = menu_in(protocol.open(moot.load(example("dinner")).terms))
    reply = turn({"choice": 1, "text": "wild"})
    validate(reply, {"response_format": {"json_schema": {"schema": menu.schema()}}})
    assert "polite" in check_strict(menu.schema()) and "cheer" in menu.text()
    assert [move.text for move in menu.turn_in(json.dumps(reply))[0]] == ["wild"]
