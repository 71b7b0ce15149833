import json
import re
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from xaif import AIF

import moot
from tests.page.dialogues import DINNER, SCENARIOS, deliberation, long_deliberation

SVG = "{http://www.w3.org/2000/svg}"
AWKWARD = ['1 "a" (b) \\', "</text>é\uffff&"]


def awkward():
    first, second = AWKWARD
    return deliberation((first, "propose", None, "zoo"), (second, "reject", 1), agents=AWKWARD)


# SVG


def boxes(svg):
    """For each tree, its boxes as (left, top, rectangle, lines of text)."""
    for tree in ElementTree.fromstring(svg).findall(f"{SVG}g"):
        yield [
            (*map(int, re.findall(r"\d+", box.get("transform"))), box[0], [t.text for t in box[1:]])
            for box in tree.findall(f"{SVG}g")
        ]


def test_svg_tells_in_from_out_by_word_and_line():
    drawn = [box for tree in boxes(moot.judge(DINNER).export("svg")) for box in tree]
    solid = {lines[0] for *_, rect, lines in drawn if rect.get("stroke-dasharray") is None}
    assert solid == {f"{id}  in" for id in (3, 4, 10, 13, 15, 21, 28)}
    assert len(drawn) == 13


def test_svg_boxes_never_overlap():
    for tree in boxes(long_deliberation(seed=2, length=150, options=2).export("svg")):
        spans = [(x, y, int(r.get("width")), int(r.get("height"))) for x, y, r, _ in tree]
        for index, (x, y, width, height) in enumerate(spans):
            for u, v, _, other in spans[:index]:
                assert abs(x - u) >= width or y + height <= v or v + other <= y


def test_svg_keeps_markup_as_text():
    ((_, (*_, lines)),) = boxes(awkward().export("svg"))
    assert lines[1] == "</text>é\ufffd& rejects zoo"


# AIF


def test_xaif_reads_back_speakers_inferences_and_conflicts():
    verdict = moot.judge(DINNER)
    aif = AIF(json.loads(verdict.export("aif")))
    assert aif.is_valid_json_aif()
    assert aif.is_json_aif_dialog()
    locutions = [node["nodeID"] for node in aif.nodes if node["type"] == "L"]
    assert [aif.get_speaker(id)[0].strip() for id in locutions] == [m.by for m in verdict.moves]
    table = aif.get_csv("argument-relation")
    relations = set(table[["proposition1_text", "relation", "proposition2_text"]].itertuples(False))
    assert relations >= {
        ("great_seafood", "Default Inference", "enjoy_food"),
        ("enjoy_food", "Default Inference", "do(bistro)"),
        ("~best_steaks", "Default Conflict", "best_steaks"),
        ("~do(pub)", "Default Conflict", "do(pub)"),
    }


def test_an_undercutter_conflicts_with_an_inference():
    verdict = deliberation(
        ("ann", "propose", None, "zoo"),
        ("ben", "why-propose", 1),
        ("ann", "argue", 2, "do(zoo)", "zoo => fun"),
        ("ben", "argue", 3, "~(zoo => fun)", "rain", "rain => ~(zoo => fun)"),
    )
    graph = json.loads(verdict.export("aif"))["AIF"]
    nodes = {node["nodeID"]: node for node in graph["nodes"]}
    edges = [(nodes[edge["fromID"]], nodes[edge["toID"]]) for edge in graph["edges"]]
    (victim,) = [end for start, end in edges if start["type"] == "CA"]
    assert victim["type"] == "RA"
    assert [end["text"] for start, end in edges if start is victim] == ["fun"]


def test_ova_finds_a_place_for_every_node_and_a_speaker_for_every_locution():
    export = json.loads(moot.judge(DINNER).export("aif"))
    graph, layout = export["AIF"], export["OVA"]
    places = {node["nodeID"]: (node["x"], node["y"]) for node in layout["nodes"] if node["visible"]}
    assert list(places) == [node["nodeID"] for node in graph["nodes"]]
    assert len(set(places.values())) == len(places)
    drawn, edges = ([(e["fromID"], e["toID"]) for e in part["edges"]] for part in (layout, graph))
    assert drawn == edges
    said = [node["text"] for node in graph["nodes"] if node["type"] == "L"]
    speakers = {tuple(text.partition(":")[0].split(" ")) for text in said}
    assert speakers == {(each["firstname"], each["surname"]) for each in graph["participants"]}


def test_aif_text_is_escaped():
    assert "</text>" not in json.loads(awkward().export("aif"))["text"]


# FIPA ACL

TOKEN = re.compile(
    r'\s*(?:(?P<bracket>[()])|#(?P<length>\d+)"|"(?P<literal>(?:\\"|[^"])*)"'
    r"|(?P<word>[^\x00-\x20()#0-9@-][^\x00-\x20()]*))"
)


def expressions(text):
    """Reads by the lexical rules of SC00070."""
    stack, position, text = [[]], 0, text.rstrip()
    while position < len(text):
        token = TOKEN.match(text, position)
        position = token.end() + int(token["length"] or 0)
        if token["bracket"] == "(":
            stack.append([])
        elif token["bracket"]:
            stack[-2].append(stack.pop())
        elif token["length"]:
            stack[-1].append(text[token.end() : position])
        else:
            stack[-1].append(token["word"] or token["literal"].replace('\\"', '"'))
    (top,) = stack
    return top


def check_acl(verdict):
    text, dialogue = verdict.export("fipa", private=True), verdict.dialogue
    assert text.isascii()
    messages = []
    for move, (performative, *rest) in zip(verdict.moves, expressions(text), strict=True):
        fields = dict(zip(rest[::2], rest[1::2], strict=True))
        assert performative == dialogue.protocol.act_named[move.act].performative
        assert dialogue.protocol.move.model_validate_json(fields[":content"]) == move
        assert fields[":sender"][:2] == ["agent-identifier", ":name"]
        assert unquote(fields[":sender"][2]) == move.by
        hearers = {unquote(name) for *_, name in fields[":receiver"][1:]}
        assert hearers == set(dialogue.audience(move) or dialogue.terms.agents) - {move.by}
        messages.append(fields)
    return messages


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda path: path.stem)
def test_acl_strings_read_back(scenario):
    assert len({fields[":conversation-id"] for fields in check_acl(moot.run(scenario))}) == 1


def test_a_retraction_does_not_assert_the_opposite():
    verdict = deliberation(
        ("ann", "propose", None, "zoo"),
        ("ben", "why-propose", 1),
        ("ann", "argue", 2, "do(zoo)", "sunny", "zoo & sunny => fun"),
        ("ben", "why", 3, "sunny"),
        ("ann", "retract", 4),
    )
    performative, *fields = expressions(verdict.export("fipa"))[-1]
    assert json.loads(fields[fields.index(":content") + 1])["act"] == "retract"
    assert performative == "inform"


def test_acl_with_awkward_names_and_a_reply():
    first, _, reply = check_acl(awkward())
    assert reply[":in-reply-to"] == first[":reply-with"]


@pytest.mark.parametrize(
    ("format", "options", "message"),
    [
        ("svg", {}, "no trees"),
        ("aif", {}, "no AIF form"),
        ("htm", {}, 'did you mean "html"'),
        ("html", {"seen_by": "anne"}, 'did you mean "ann"'),
    ],
)
def test_what_cannot_be_exported(format, options, message):
    with pytest.raises(moot.UsageError, match=message):
        moot.run(SCENARIOS[1]).export(format, **options)
