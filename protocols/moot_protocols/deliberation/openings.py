"""The moves that are open to the speaker: those that can be listed, and families of the rest."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from moot_protocols import Opening, Sentence
from moot_protocols.deliberation.moves import ATTACKS, PREFERENCES, REPLIES, SURRENDERS, Move
from moot_protocols.deliberation.tree import MAX_DEPTH, Node

if TYPE_CHECKING:
    from moot_protocols.deliberation.dialogue import Dialogue


def candidates(dialogue: "Dialogue", act: str) -> Iterator[Move]:
    by = dialogue.speaker
    if act == "skip":
        yield dialogue.decline()
    elif act in PREFERENCES:
        for a in dialogue.proposals:
            yield from (Move(by=by, act=act, about=(a, b)) for b in dialogue.proposals if a != b)
    elif act in ("object", "withdraw"):
        yield from (Move(by=by, act=act, about=option) for option in dialogue.proposals)
    elif act in REPLIES and act != "argue":
        for node in _open_to(dialogue, act):
            if act in ("why", "concede"):
                for about in (
                    dialogue.questionable(node) if act == "why" else dialogue.concedable(node)
                ):
                    yield Move(by=by, act=act, to=node.id, about=about)
            else:
                yield Move(by=by, act=act, to=node.id)
    if act == "why" and dialogue.requirements.checks:
        for id, move in enumerate(dialogue.moves, 1):
            if move.result in ("yes", "no"):
                yield from (Move(by=by, act=act, to=id, about=o) for o in move.literals)
    elif act == "hold":
        yield from (Move(by=by, act=act, about=name) for name in dialogue.requirements.sought)


def openings(dialogue: "Dialogue") -> Iterator[Opening]:
    settings = dialogue.terms.settings
    if dialogue.turn is None or not _has_room(dialogue):
        return
    if dialogue.may_propose:
        yield Opening("propose", {}, "an option")
    if settings.inquiry:
        yield from _remarks_open(dialogue)
        if dialogue.terms.has_veto(dialogue.speaker):
            yield Opening("require", {}, "a name for what an option must meet")
        yield Opening("ask", {}, "what you want to know about")
        yield Opening("tell", {}, "premises or rules that bear on an open question")
        if dialogue.poll.callers:
            yield Opening("poll", {}, "where you would place the options")
        for check in dialogue.requirements.checks.values():
            if dialogue.speaker in dialogue.requirements.respondents(check):
                yield Opening("answer", {"to": check.id}, "your answer")
        if len(dialogue.proposals) > 1:
            yield Opening("rank", {}, "the options, the best first")
        if dialogue.proposals and settings.outcome == "utility":
            yield Opening("score", {}, "what each option is worth to you")
        elif len(dialogue.winners()) > 1 and settings.edition > 1:
            yield Opening("grade", {}, "a grade from 0 to 10 for each option that ties")
    for node in _open_to(dialogue, "argue"):
        claims = dialogue.claims_against(node)
        if claims and dialogue.speaker not in node.given_up_by and node.depth < MAX_DEPTH:
            fields = {"to": node.id} | ({"about": claims[0]} if len(claims) == 1 else {})
            yield Opening("argue", fields, Sentence("an argument that {:clause or}", claims))


def _remarks_open(dialogue: "Dialogue") -> Iterator[Opening]:
    """A reply may follow any move. Those listed are to the questions of others."""
    questions = {r.id: r.by for r in dialogue.discussion.remarks if r.kind == "question"}
    whys = (n for n in dialogue.nodes.values() if n.move.act.startswith("why") and n.is_in)
    questions |= {node.id: node.move.by for node in whys}
    replies = dialogue.discussion.replies()
    for id, asker in questions.items():
        if dialogue.speaker not in (asker, *(reply.by for reply in replies[id])):
            yield Opening("reply", {"to": id}, "your answer, in a sentence")
    if dialogue.inquiry.options:
        yield Opening("support", {}, "an option, and a sentence in its favour")
        yield Opening("oppose", {}, "an option, and a sentence against it")
    yield Opening("question", {}, "a question, in a sentence")


def _has_room(dialogue: "Dialogue") -> bool:
    in_turn = dialogue.turn_moves < dialogue.terms.settings.max_turn_moves
    return in_turn and dialogue.consent.moves_left(dialogue.speaker) > 0


def _open_to(dialogue: "Dialogue", act: str) -> Iterator[Node]:
    settings = dialogue.terms.settings
    for node in list(dialogue.nodes.values()):
        if (
            (act in ATTACKS[node.move.act] or act == SURRENDERS.get(node.move.act))
            and (settings.reply_to_self or node.move.by != dialogue.speaker)
            and node.attack_is_relevant(settings.relevance)
        ):
            yield node
