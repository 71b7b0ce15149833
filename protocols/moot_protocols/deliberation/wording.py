"""A move of a deliberation in words, and the structure of its argument."""

from collections.abc import Sequence

from moot_protocols.deliberation.dialogue import Dialogue
from moot_protocols.deliberation.moves import Move, do, option_in
from moot_protocols.deliberation.patterns import OPTION
from moot_protocols.deliberation.tree import Node
from moot_protocols.logic import Literal, defeats
from moot_protocols.view import counted, listing

MAX_LISTED = 50
"""Past this many rows or options a sentence counts the rest, which the transcript has."""

_PHRASES = {
    "propose": "proposes {about}",
    "why-propose": "asks why {option} should be chosen",
    "reject": "rejects {option}",
    "why-reject": "asks why {option} should be rejected",
    "drop-propose": "drops the proposal of {option}",
    "drop-reject": "drops the rejection of {option}",
    "why": "asks why {about}",
    "concede": "concedes {about}",
    "retract": "retracts {questioned}",
    "prefer": "prefers {about[0]} to {about[1]}",
    "prefer-equal": "finds {about[0]} and {about[1]} equally good",
    "skip": "ends the turn",
    "object": "objects to {listed}",
    "withdraw": "no longer objects to {listed}",
}


def clause(dialogue: Dialogue, move_id: int) -> str:
    """A move as a clause that starts with its speaker's name."""
    move = dialogue.moves[move_id - 1]
    if move.act == "argue":
        option = dialogue.target(move).option
        if is_vouching(move):
            return f"{move.by} vouches for {move.about}"
        return f"{move.by} argues {case(move, option)}"
    if move.act in ("ask", "tell", "survey", "poll", "rank", "score") or move.forfeit:
        return f"{move.by} {_statement(dialogue, move_id)}"
    target = dialogue.nodes.get(move.to or 0)
    phrase = _PHRASES[move.act].format(
        about=move.about,
        listed=listing(move.literals),
        option=target and target.option,
        questioned=target and target.move.about,
    )
    return f"{move.by} {phrase}"


def _statement(dialogue: Dialogue, move_id: int) -> str:
    move = dialogue.moves[move_id - 1]
    if move.act == "ask":
        return _questions(move.literals)
    if move.act == "survey":
        if topics := [_topic(q) for q in move.literals if q != do(OPTION)]:
            return f"asks what others know, for every candidate, about {listing(_some(topics))}"
        return "asks about the whole list of candidates"
    if move.act == "poll":
        return _poll(move)
    if move.act == "tell":
        is_news = any(dialogue.inquiry.spoken[formula] == move_id for formula in move.because)
        return f"{'tells' if is_news else 'confirms'}: {'; '.join(_some(move.because))}"
    if move.act == "rank":
        first, *rest = (listing(tier) for tier in move.order)
        return f"ranks {first} first{''.join(f', then {tier}' for tier in rest)}"
    if move.act == "score":
        return f"scores {listing(f'{option} at {score:g}' for option, score in move.scores)}"
    return "forfeits the turn"


def _questions(questions: Sequence[Literal]) -> str:
    options = [option for option in map(option_in, questions) if option]
    topics = [_topic(q) for q in questions if q != do(OPTION) and not option_in(q)]
    if options:
        noun = "the options" if options[1:] else "the option"
        topics.insert(0, f"{noun} {listing(_some(options))}")
    parts = ["what options there are"] if do(OPTION) in questions else []
    parts += [f"what anyone knows about {listing(_some(topics))}"] if topics else []
    return f"asks {', and '.join(parts)}"


def _topic(question: Literal) -> str:
    return f"the rule {question}" if question[0] == "(" else question


def _poll(move: Move) -> str:
    unwanted = set(move.unwanted)
    parts = []
    if places := {option: place for option, place in move.scores if option not in unwanted}:
        best = max(places, key=places.__getitem__)
        parts.append(f"would place {best} highest of {counted(len(places), 'candidate')}")
    if unwanted:
        parts.append(f"would object to {listing(_some(move.unwanted))}")
    return ", and ".join(parts)


def _some(items: Sequence[str]) -> Sequence[str]:
    rest = len(items) - MAX_LISTED
    return [*items[:MAX_LISTED], f"{rest:,} more"] if rest > 1 else items


def is_vouching(move: Move) -> bool:
    return move.because == (move.about,)


def case(move: Move, option: Literal) -> str:
    """An argument's claim and reasons, worded to follow "argues"."""
    return f"{stance(move.literal, option)}, because {'; '.join(move.because)}"


def stance(claim: Literal, option: Literal) -> str:
    """A claim, worded to follow "argues"."""
    if claim.startswith("~("):
        return f"that the rule {claim[1:]} does not apply"
    if claim.startswith("("):
        return f"that the rule {claim} applies"
    practical = {do(option): f"for {option}", "~" + do(option): f"against {option}"}
    return practical.get(claim, f"that {claim}")


def structure(dialogue: Dialogue, node: Node) -> list[str]:
    """An argument, a step to a line, and where it strikes its target."""
    if node.argument is None or node.parent is None:
        return []
    lines = []
    for literal, source in node.argument.steps.items():
        if literal == node.option:
            ground = "assumed in this tree"
        elif literal == source:
            ground = "agreed" if literal in node.argument.axioms else "premise"
        elif literal.removeprefix("~") == do(node.option):
            ground = "by the practical syllogism"
        else:
            ground = f"by {source}"
        lines.append(f"{literal}: {ground}")
    if target := node.parent.argument:
        for attack in defeats(node.argument, target, dialogue.ordering):
            lines.append(f"It {attack.kind} move {node.parent.id} on {attack.on}.")
    return lines
