"""One declaration adds an act to any protocol. Nothing else has to know of it."""

import json
from dataclasses import replace

import pytest

import moot
from moot import registry
from moot_protocols import Act, FieldKind
from tests.conformance.test_every_protocol import EXAMPLES, SCENARIOS

HAIL = Act(
    "hail",
    "propagate",
    "I greet this.",
    fields=["say"],  # the only field that the moves of all protocols have
    phrase="hails {say}",
    kinds={"say": FieldKind("name")},
    force="Greeting",
)


@pytest.mark.parametrize("name", registry.protocol_names())
def test_a_new_act_plays_reads_and_exports(name):
    old = registry.protocol(name)
    protocol = replace(old, acts=[*old.acts, HAIL])
    played = moot.run(EXAMPLES / SCENARIOS[name][0]).dialogue
    for before in (1, len(played.moves) // 2):
        dialogue = protocol.open(played.terms)
        for move in played.moves[:before]:
            dialogue.play(move)
        speaker = dialogue.speaker
        dialogue.play(protocol.move(by=speaker, act="hail", say="new_day"))
        while not dialogue.finished:
            dialogue.play(dialogue.decline())
        verdict, said = moot.Verdict(dialogue), f"{speaker} hails new day."
        assert verdict.view().sentence(before + 1) == said
        assert dialogue.view.sentence(before + 1) == f"{speaker} hails new_day."
        assert said in verdict.export("html") and verdict.explain()
        assert f"(propagate :sender (agent-identifier :name {speaker})" in verdict.export("fipa")
        if name == "deliberation":
            nodes = json.loads(verdict.export("aif"))["AIF"]["nodes"]
            assert [node["type"] for node in nodes if node["text"] == "Greeting"] == ["YA"]
