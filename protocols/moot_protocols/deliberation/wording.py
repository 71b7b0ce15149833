"""A move of a deliberation in words, and the structure of its argument."""

from collections.abc import Callable, Sequence

from moot_protocols.deliberation.dialogue import Dialogue
from moot_protocols.deliberation.moves import CHECKS, UNVALUED, Move, do, option_in
from moot_protocols.deliberation.patterns import OPTION
from moot_protocols.deliberation.tree import Node
from moot_protocols.logic import Literal, Rule, atom_of, defeats
from moot_protocols.logic.formulas import as_stated, is_rule_atom
from moot_protocols.logic.parser import rule_in
from moot_protocols.logic.trees import split
from moot_protocols.view import counted, listing
from moot_protocols.words import PlainWords, Words

MAX_LISTED = 50
"""Past this many rows or options a sentence counts the rest, which the transcript has."""

_PHRASES = {
    "propose": "proposes {listed}",
    "why-propose": "asks why {option} should be chosen",
    "reject": "rejects {option}",
    "why-reject": "asks why {option} should be rejected",
    "drop-propose": "drops the proposal of {option}",
    "drop-reject": "drops the rejection of {option}",
    "why": "asks why {claim}",
    "concede": "concedes {claim}",
    "retract": "retracts {claim}",
    "prefer": "prefers {names[0]} to {names[1]}",
    "prefer-equal": "finds {names[0]} and {names[1]} equally good",
    "skip": "ends the turn",
    "object": "objects to {listed}",
    "withdraw": "no longer objects to {listed}",
}
_CAUSES = {
    "missing": "no {column} is given",
    "conflict": "the {column} is disputed",
    "unfit": "the {column} gives no usable value",
    "secret": "the {column} is secret",
    "unheld": "nobody holds the {column}",
}
_WANTED = {
    "result": "whether {}",
    "value": "for the value of {}",
    "top": "for the value of {}, and for the options where it is highest",
    "order": "for the options in order of {}, the highest first",
}
_ATTACKS = {
    "undermines": "denies move {}'s fact",
    "rebuts": "reaches the opposite of move {} on",
    "undercuts": "says that the rule does not apply by which move {} reaches",
}


def clause(dialogue: Dialogue, move_id: int, words: Words, names_target: bool = False) -> str:
    """A move as a clause that starts with its speaker's name."""
    move = dialogue.moves[move_id - 1]
    to = f" (to {move.to})" if names_target and move.to else ""
    if move.act == "argue":
        node = dialogue.nodes[move_id]
        if is_vouching(move):
            return f"{move.by} vouches for {words.quoted(move.literal)}{to}"
        if not words.is_plain:
            return f"{move.by} argues {case(move, node.option, words)}{to}"
        if move.literal.removeprefix("~") != do(node.option):
            return f"{move.by} answers move {move.to}: {_reasoning(node, words)}"
        side = stance(move.literal, node.option, words)
        return f"{move.by} argues {side}{to}: {_reasoning(node, words)}"
    if move.act in CHECKS or dialogue.questions_answer(move):
        return f"{move.by} {_check(dialogue, move, words)}{to}"
    if move.act not in _PHRASES or move.forfeit or move.waiting:
        return f"{move.by} {_statement(dialogue, move_id, words)}"
    target = dialogue.nodes.get(move.to or 0)
    about = target.move.literals if target and move.act == "retract" else move.literals
    names = [words.name(option) for option in about if not target]
    phrase = _PHRASES[move.act].format(
        claim=target and about and words.quoted(about[0]),
        names=names,
        listed=listing(_some(names)),
        option=target and words.name(target.option),
    )
    return f"{move.by} {phrase}{to}"


def _reasoning(node: Node, words: Words) -> str:
    """An argument as a person would give it: the facts, and then what follows."""
    assert node.argument and isinstance(words, PlainWords)
    text, facts = "", []
    for literal, source in node.argument.steps.items():
        if not isinstance(source, Rule):
            facts += [words.clause(literal)] if literal != node.option else []
        elif literal.removeprefix("~") != do(node.option):
            is_sure = literal not in source.exceptions  # or some comparison has no answer
            facts += (words.comparison(test, {}) for test in source.comparisons if is_sure)
            grounds = listing(facts or [f"we would choose {words.name(node.option)}"])
            if text:
                text += f"; and {grounds}" if facts else ""
            text, facts = f"{text or grounds}, so {words.clause(literal)}", []
    return text or listing(facts)


def _statement(dialogue: Dialogue, move_id: int, words: Words) -> str:
    move = dialogue.moves[move_id - 1]
    if move.act == "ask":
        return _questions(move.literals, words)
    if move.act == "survey":
        if topics := [_topic(q, words) for q in move.literals if q != do(OPTION)]:
            return f"asks what others know, for every candidate, about {listing(_some(topics))}"
        return "has more options, and asks which the others would prefer"
    if move.act == "suggest":
        return f"suggests {counted(len(move.digests), 'option')}, to be named if on a list"
    if move.act == "poll":
        return _poll(move, words)
    if move.act == "tell":
        is_news = any(dialogue.inquiry.spoken[formula] == move_id for formula in move.because)
        told = "; ".join(_some(move.because, words.clause))
        return f"{'tells' if is_news else 'confirms'}: {told}"
    if move.act == "recant":
        return f"takes back: {'; '.join(_some(move.because, words.clause))}"
    if move.act == "rank":
        first, *rest = (listing(map(words.name, tier)) for tier in move.order)
        return f"ranks {first} first{''.join(f', then {tier}' for tier in rest)}"
    if move.scores:
        scores = (f"{words.name(o)} {score_in_words(score)}" for o, score in move.scores)
        return f"{move.act}s {listing(scores)}"
    return "waits for the others" if move.waiting else "forfeits the turn"


def score_in_words(score: float) -> str:
    return "as beyond valuing" if score <= UNVALUED / 2 else f"at {score:g}"


def _check(dialogue: Dialogue, move: Move, words: Words) -> str:
    names = listing(words.name(split(literal)[0]) for literal in move.literals)
    match move.act:
        case "require":
            return f'requires "{move.text}"'
        case "seek":
            return f"asks who can speak for {names}"
        case "hold":
            return (
                f"can speak for {names}{', but tells no value' if move.cause == 'secret' else ''}"
            )
        case "test":
            return f"asks {_WANTED[move.wants].format(move.text)}"
        case "why":
            return f"asks why that is so of {words.name(move.literal)}"
    check = dialogue.requirements.checks[move.to or 0].move
    topic = f'on "{check.text}" ' if check.text else ""
    if move.result:
        cause = f", since {cause_in_words(move.cause, move.column)}" if move.cause else ""
        options = listing(_some(move.literals, words.name)) if move.about else "every option"
        return f"answers {topic}{move.result}{f' for {options}' if check.text else ''}{cause}"
    if values := [f"{words.name(value)} for {words.name(key)}" for key, value in move.values]:
        kind = "with the places " if check.wants == "order" else ""
        return f"answers {topic}{kind}{listing(_some(values))}"
    if (move.rest or 0) <= UNVALUED / 2:
        return f"answers {topic}that it knows of no other option"
    return f"answers {topic}that no other option comes above {move.rest:g}"


def cause_in_words(cause: str | None, column: str | None) -> str:
    """Why a result is unknown."""
    return _CAUSES.get(cause or "", "it is not known").format(column=column or "value")


def _questions(questions: Sequence[Literal], words: Words) -> str:
    options = [option for option in map(option_in, questions) if option]
    topics = [_topic(q, words) for q in questions if q != do(OPTION) and not option_in(q)]
    if options:
        noun = "the options" if options[1:] else "the option"
        topics.insert(0, f"{noun} {listing(_some(options, words.name))}")
    parts = ["what options there are"] if do(OPTION) in questions else []
    parts += [f"what anyone knows about {listing(_some(topics))}"] if topics else []
    return f"asks {', and '.join(parts)}"


def _topic(question: Literal, words: Words) -> str:
    if question[0] == "(":
        return f"the rule {words.quoted(rule_in(question)) if words.is_plain else question}"
    return words.quoted(question)


def _poll(move: Move, words: Words) -> str:
    unwanted = set(move.unwanted)
    parts = []
    if places := {option: place for option, place in move.scores if option not in unwanted}:
        best = max(places, key=places.__getitem__)
        parts.append(f"would place {words.name(best)} highest of {counted(len(places), 'option')}")
    if unwanted:
        parts.append(f"would object to {listing(_some(move.unwanted, words.name))}")
    return ", and ".join(parts) or "has no option to place"


def _some(items: Sequence[str], worded: Callable[[str], str] = str) -> list[str]:
    if (rest := len(items) - MAX_LISTED) <= 1:
        return list(map(worded, items))
    return [*map(worded, items[:MAX_LISTED]), f"{rest:,} more"]


def is_vouching(move: Move) -> bool:
    return move.because == (move.about,)


def case(move: Move, option: Literal, words: Words) -> str:
    """An argument's claim and reasons, worded to follow "argues"."""
    reasons = "; ".join(map(words.clause, move.because))
    return f"{stance(move.literal, option, words)}, because {reasons}"


def stance(claim: Literal, option: Literal, words: Words) -> str:
    """A claim, worded to follow "argues"."""
    if claim.removeprefix("~") == do(option):
        return f"{'against' if claim[0] == '~' else 'for'} {words.name(option)}"
    if is_rule_atom(claim) and not words.is_plain:
        return (
            f"that the rule {atom_of(claim)} {'does not apply' if claim[0] == '~' else 'applies'}"
        )
    return f"that {words.clause(claim)}"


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
