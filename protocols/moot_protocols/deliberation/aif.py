"""A deliberation in the Argument Interchange Format, as the JSON that AIFdb and OVA use (xAIF).

Statements are I-nodes, joined by inference (RA), conflict (CA) and preference (PA). Each move is
a locution (L), tied to its content by its force (YA) and to its target by a transition (TA).
"""

from collections.abc import Iterator, Sequence
from html import escape
from itertools import pairwise
from typing import Any

from moot_protocols.deliberation.dialogue import Dialogue
from moot_protocols.deliberation.moves import REMARKS, REPLIES, Move, do
from moot_protocols.deliberation.tree import Node
from moot_protocols.deliberation.wording import clause
from moot_protocols.logic import Literal, Rule, defeats
from moot_protocols.view import speaker_of
from moot_protocols.words import Words

_COLUMNS = {"RA": 150, "CA": 150, "PA": 150, "I": 450, "YA": 750, "L": 1050, "TA": 1350}
_GAP, _LINE, _LINE_LENGTH = 60, 20, 25


def to_aif(dialogue: Dialogue) -> dict[str, Any]:
    graph = _Graph(dialogue)
    for id, move in enumerate(dialogue.moves, 1):
        graph.add(id, move)
    people = {agent: number for number, agent in enumerate(dialogue.terms.agents, 1)}
    spoken = list(zip(dialogue.moves, graph.locutions, strict=True))
    spans = (
        f'<span class="highlighted" id="node{node["nodeID"]}">{escape(node["text"])}</span>'
        for node in graph.nodes
        if node["type"] == "L"
    )
    return {
        "AIF": {
            "nodes": graph.nodes,
            "edges": graph.edges,
            "locutions": [{"nodeID": node, "personID": people[move.by]} for move, node in spoken],
            "participants": [
                {"participantID": number, "firstname": agent, "surname": ""}
                for agent, number in people.items()
            ],
            "schemefulfillments": [],
            "descriptorfulfillments": [],
        },
        "text": "<br>".join(spans),
        "dialog": True,
        "OVA": {
            "firstname": "Moot",
            "surname": "",
            "url": "",
            "nodes": list(_placed(graph.nodes)),
            "edges": [
                {"fromID": edge["fromID"], "toID": edge["toID"], "visible": True}
                for edge in graph.edges
            ],
        },
    }


def _placed(nodes: Sequence[dict[str, str]]) -> Iterator[dict[str, Any]]:
    """Coordinates, without which OVA draws no node: a band for each move, a column by type."""
    free = dict.fromkeys(_COLUMNS.values(), _GAP)
    for node in nodes:
        if node["type"] == "L":
            free = dict.fromkeys(free, max(free.values()))
        x = _COLUMNS[node["type"]]
        height = _LINE * (1 + len(node["text"]) // _LINE_LENGTH)
        y = free[x] + height // 2
        free[x] += height + _GAP
        yield {"nodeID": node["nodeID"], "visible": True, "x": x, "y": y, "timestamp": ""}


class _Graph:
    """The nodes and edges for the moves added so far. Equal statements share a node."""

    def __init__(self, dialogue: Dialogue) -> None:
        self._dialogue = dialogue
        self.nodes: list[dict[str, str]] = []
        self.edges: list[dict[str, str]] = []
        self.locutions: list[str] = []
        self._proposed = dict.fromkeys(dialogue.terms.options)
        self._known: dict[tuple[object, ...], str] = {}

    def add(self, id: int, move: Move) -> None:
        dialogue = self._dialogue
        said = clause(dialogue, id, Words())[len(speaker_of(move)) + 1 :]
        # OVA finds the speaker by "firstname surname:", and the surname is empty.
        locution = self._node("L", f"{move.by} : {said}", key=id)
        self.locutions.append(locution)
        if move.act == "skip":
            return
        if move.act == "propose":
            self._proposed[move.literal] = None
        force = dialogue.protocol.act_named[move.act].force
        for content in self._contents(id, move):
            self._node("YA", force, [locution], content)
            if move.act in ("support", "oppose"):
                link = (
                    ("RA", "Default Inference")
                    if move.act == "support"
                    else ("CA", "Default Conflict")
                )
                self._node(*link, [content], self._statement(do(move.literal)))
        if move.to:
            target = self.locutions[move.to - 1]
            transition = self._node("TA", "Default Transition", [target], locution)
            if node := dialogue.nodes.get(id):
                for inference in self._inferences(node):
                    self._node("YA", "Arguing", [transition], inference)
                for conflict in self._conflicts(node):
                    self._node("YA", "Disagreeing", [transition], conflict)

    def _contents(self, id: int, move: Move) -> Iterator[str]:
        if move.act == "prefer-equal":
            yield self._preference("Equal", *move.pair)
        elif move.act == "prefer":
            yield self._preference("Default", *move.pair)
        elif move.act == "rank":
            unlisted = [o for o in self._proposed if o not in move.literals]
            for better, worse in pairwise((*move.order, unlisted)):
                yield from (self._preference("Equal", *pair) for pair in pairwise(better))
                yield from (self._preference("Default", better[0], o) for o in worse[:1])
        elif move.act == "score":
            yield from (self._statement(f"{o} is worth {x:g} to {move.by}") for o, x in move.scores)
        elif move.act in REMARKS:
            yield self._statement(move.text)
        elif move.act in ("object", "withdraw"):
            sign = "~" if move.act == "withdraw" else ""
            yield from (self._statement(sign + do(option)) for option in move.literals)
        elif move.act in ("ask", "survey", "tell", "recant"):
            yield from map(self._statement, (*move.literals, *move.because))
        elif move.act in (*REPLIES, "propose") and not self._dialogue.questions_answer(move):
            yield self._statement(self._subject(move))
        else:
            yield self._statement(clause(self._dialogue, id, Words()))

    def _preference(self, kind: str, better: Literal, worse: Literal) -> str:
        ends = [self._statement(do(better))], self._statement(do(worse))
        return self._node("PA", f"{kind} Preference", *ends)

    def _subject(self, move: Move) -> Literal:
        """The statement that a move asserts, questions or gives up."""
        if move.act == "propose":
            return do(move.literal)
        if move.about:
            return move.literal
        target = self._dialogue.target(move)
        if move.act == "reject":
            return "~" + do(target.option)
        return self._subject(target.move)

    def _inferences(self, node: Node) -> list[str]:
        steps = node.argument.steps.values() if node.argument else ()
        return [self._inference(step) for step in steps if isinstance(step, Rule)]

    def _conflicts(self, node: Node) -> list[str]:
        assert node.parent
        attacked, target = [], node.parent.argument
        if node.move.act == "reject":
            attacked.append(self._statement(do(node.option)))
        elif node.argument and target:
            for attack in defeats(node.argument, target, self._dialogue.ordering):
                step = target.steps[attack.on]
                if attack.kind == "undercuts" and isinstance(step, Rule):
                    attacked.append(self._inference(step))
                else:
                    attacked.append(self._statement(attack.on))
        claim = self._statement(self._subject(node.move))
        return [self._node("CA", "Default Conflict", [claim], victim) for victim in attacked]

    def _inference(self, rule: Rule) -> str:
        conditions = [self._statement(condition) for condition in rule.conditions]
        text = "Strict Inference" if rule.strict else "Default Inference"
        return self._node("RA", text, conditions, self._statement(rule.conclusion))

    def _statement(self, literal: Literal) -> str:
        return self._node("I", literal)

    def _node(
        self, type: str, text: str, sources: Sequence[str] = (), target: str = "", key: int = 0
    ) -> str:
        """The id of a node with its edges in and out, which is added unless it is there."""
        identity = (type, text, *sources, target, key)
        if identity not in self._known:
            id = self._known[identity] = str(len(self.nodes) + 1)
            self.nodes.append({"nodeID": id, "text": text, "type": type})
            ends = [(source, id) for source in sources] + [(id, target)] * bool(target)
            for start, end in ends:
                self.edges.append(
                    {"edgeID": str(len(self.edges) + 1), "fromID": start, "toID": end}
                )
        return self._known[identity]
