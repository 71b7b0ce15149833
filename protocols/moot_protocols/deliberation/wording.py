"""An argument in words: as a person would give it, and step by step."""

from moot_protocols.deliberation import phrases
from moot_protocols.deliberation.dialogue import Dialogue
from moot_protocols.deliberation.moves import REMARKS, Move, do
from moot_protocols.deliberation.phrases import is_vouching
from moot_protocols.deliberation.tree import Node
from moot_protocols.logic import Literal, Rule, defeats
from moot_protocols.logic.formulas import as_stated
from moot_protocols.prose import listing
from moot_protocols.view import clause_of, speaker_of
from moot_protocols.words import PlainWords, Words

_ATTACKS = {
    "undermines": "denies move {}'s fact",
    "rebuts": "reaches the opposite of move {} on",
    "undercuts": "says that the rule does not apply by which move {} reaches",
}


def clause(dialogue: Dialogue, move_id: int, words: Words, names_target: bool = False) -> str:
    """A move as a clause that starts with its speaker's name."""
    move = dialogue.moves[move_id - 1]
    to = f" (to {move.to})" if names_target and move.to else ""
    if move.act != "argue" or is_vouching(move) or not words.is_plain:
        return words.say(clause_of(dialogue, move_id)) + ("" if move.act in REMARKS else to)
    node, by = dialogue.nodes[move_id], speaker_of(move)
    if move.literal.removeprefix("~") != do(node.option):
        return f"{by} answers move {move.to}: {_reasoning(node, words)}"
    return f"{by} argues {stance(move.literal, node.option, words)}{to}: {_reasoning(node, words)}"


def _reasoning(node: Node, words: Words) -> str:
    """An argument as a person would give it: the facts, and then what follows."""
    assert node.argument and isinstance(words, PlainWords)
    text, facts = "", []
    for literal, source in node.argument.steps.items():
        if not isinstance(source, Rule):
            facts += [words.clause(literal)] if literal != node.option else []
        elif literal.removeprefix("~") != do(node.option):
            is_sure = literal not in source.exceptions  # or some comparison has no answer
            facts += (words.clause(test) for test in source.comparisons if is_sure)
            grounds = listing(facts or [f"we would choose {words.name(node.option)}"])
            if text:
                text += f"; and {grounds}" if facts else ""
            text, facts = f"{text or grounds}, so {words.clause(literal)}", []
    return text or listing(facts)


def case(move: Move, option: Literal, words: Words) -> str:
    """An argument's claim and reasons, worded to follow "argues"."""
    return words.say(phrases.case(move, option))


def stance(claim: Literal, option: Literal, words: Words) -> str:
    """A claim, worded to follow "argues"."""
    return words.say(phrases.stance(claim, option))


def structure(dialogue: Dialogue, node: Node, words: Words) -> list[str]:
    """An argument, a step to a line, and how it attacks its target."""
    if node.argument is None or node.parent is None:
        return []
    lines = []
    for literal, source in node.argument.steps.items():
        if literal == node.option:
            ground = "the option in question" if words.is_plain else "assumed in this tree"
        elif literal == source:
            ground = "agreed" if literal in node.argument.axioms else "premise"
        elif literal.removeprefix("~") == do(node.option):
            ground = "by its effect on the goal" if words.is_plain else "by the practical syllogism"
        else:
            ground = f"by {words.quoted(as_stated(source) if words.is_plain else source)}"
        lines.append(f"{words.clause(literal)}: {ground}")
    if target := node.parent.argument:
        for attack in defeats(node.argument, target, dialogue.ordering):
            how = _ATTACKS[attack.kind] if words.is_plain else f"{attack.kind} move {{}} on"
            lines.append(f"It {how.format(node.parent.id)} {words.quoted(attack.on)}.")
    return lines
