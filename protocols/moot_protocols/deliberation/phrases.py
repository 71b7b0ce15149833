"""The phrases of those acts that a template cannot give. Each follows the speaker's name."""

from collections.abc import Callable, Sequence

from moot_protocols import Sentence
from moot_protocols.deliberation.dialogue import Dialogue
from moot_protocols.deliberation.moves import UNVALUED, Move, do, option_in
from moot_protocols.deliberation.patterns import OPTION
from moot_protocols.logic import Literal
from moot_protocols.logic.parser import rule_in
from moot_protocols.logic.trees import split
from moot_protocols.prose import counted

Phrase = Callable[[Dialogue, int], str]

MAX_LISTED = 50
"""Past this many rows or options a sentence counts the rest, which the transcript has."""

_CAUSES = {
    "missing": 'there is no value for "{}"',
    "conflict": 'the parties give different values for "{}"',
    "unfit": 'the value for "{}" cannot be used',
    "secret": '"{}" is kept secret',
    "unheld": 'nobody has "{}"',
}
_WANTED = {
    "result": 'asks, of each option, whether "{}" holds',
    "value": 'asks for the value of "{}"',
    "top": 'asks for the value of "{}", and for the options where it is highest',
    "order": 'asks for the options in order of "{}", the highest first',
}
_RESULTS = {
    "yes": 'finds "{0}" true of {1}',
    "no": 'finds "{0}" false of {1}',
    "unknown": 'cannot check "{0}" for {1}',
}


def _some(items: Sequence[str], way: str = "name") -> list[str]:
    if (rest := len(items) - MAX_LISTED) <= 1:
        return [Sentence(f"{{:{way}}}", item) for item in items]
    return [*_some(items[:MAX_LISTED], way), f"{rest:,} more"]


def of_options(template: str) -> Phrase:
    """For an act that is about any number of options."""
    return lambda dialogue, id: Sentence(template, _some(dialogue.moves[id - 1].literals))


def of_tree(template: str) -> Phrase:
    """For a reply that is worded by its tree's option."""
    return lambda dialogue, id: Sentence(template, dialogue.target(dialogue.moves[id - 1]).option)


def of_pair(template: str) -> Phrase:
    return lambda dialogue, id: Sentence(template, *dialogue.moves[id - 1].pair)


def why(dialogue: Dialogue, id: int) -> str:
    move = dialogue.moves[id - 1]
    if dialogue.questions_answer(move):
        return Sentence("asks why that is so of {:name}", move.literal)
    return Sentence("asks why {:quoted}", move.literal)


def concede(dialogue: Dialogue, id: int) -> str:
    return Sentence("concedes {:quoted}", dialogue.moves[id - 1].literal)


def retract(dialogue: Dialogue, id: int) -> str:
    return Sentence("retracts {:quoted}", dialogue.target(dialogue.moves[id - 1]).move.literal)


def is_vouching(move: Move) -> bool:
    return move.because == (move.about,)


def argue(dialogue: Dialogue, id: int) -> str:
    if is_vouching(move := dialogue.moves[id - 1]):
        return Sentence("vouches for {:quoted}", move.literal)
    return Sentence("argues {}", case(move, dialogue.nodes[id].option))


def case(move: Move, option: Literal) -> Sentence:
    return Sentence("{}, because {:clause ;}", stance(move.literal, option), move.because)


def stance(claim: Literal, option: Literal) -> Sentence:
    if claim.removeprefix("~") == do(option):
        return Sentence("against {:name}" if claim[0] == "~" else "for {:name}", option)
    return Sentence("that {:clause}", claim)


def question(dialogue: Dialogue, id: int) -> str:
    if (move := dialogue.moves[id - 1]).about:
        return Sentence('asks about {:name}: "{}"', move.literal, move.text)
    return f'asks: "{move.text}"'


def reply(dialogue: Dialogue, id: int) -> str:
    move = dialogue.moves[id - 1]
    return f'replies to {dialogue.moves[(move.to or 0) - 1].by} (to {move.to}): "{move.text}"'


def ask(dialogue: Dialogue, id: int) -> str:
    questions = dialogue.moves[id - 1].literals
    parts: list[str] = ["asks what options there are"] if do(OPTION) in questions else []
    if options := [option for option in map(option_in, questions) if option]:
        parts.append(Sentence("asks what is known of {}", _some(options)))
    if topics := [q for q in questions if q != do(OPTION) and not option_in(q)]:
        parts.append(Sentence("asks what anyone knows about {}", _topics(topics)))
    return Sentence("{}", parts)


def survey(dialogue: Dialogue, id: int) -> str:
    if topics := [q for q in dialogue.moves[id - 1].literals if q != do(OPTION)]:
        return Sentence("asks what others know, for every candidate, about {}", _topics(topics))
    return "has more options, and asks which the others would prefer"


def _topics(questions: Sequence[Literal]) -> list[str]:
    return _some([rule_in(q) if q[0] == "(" else q for q in questions], "quoted")


def tell(dialogue: Dialogue, id: int) -> str:
    told = dialogue.moves[id - 1].because
    is_news = any(dialogue.inquiry.spoken[formula] == id for formula in told)
    return Sentence("{}: {: ;}", "tells" if is_news else "confirms", _some(told, "clause"))


def recant(dialogue: Dialogue, id: int) -> str:
    return Sentence("takes back: {: ;}", _some(dialogue.moves[id - 1].because, "clause"))


def suggest(dialogue: Dialogue, id: int) -> str:
    count = counted(len(dialogue.moves[id - 1].digests), "option")
    return f"suggests {count}, to be named if on a list"


def poll(dialogue: Dialogue, id: int) -> str:
    move, parts = dialogue.moves[id - 1], []
    unwanted = set(move.unwanted)
    if places := {option: place for option, place in move.scores if option not in unwanted}:
        best, count = max(places, key=places.__getitem__), counted(len(places), "option")
        parts.append(Sentence("would place {:name} highest of {}", best, count))
    if unwanted:
        parts.append(Sentence("would object to {}", _some(move.unwanted)))
    return Sentence("{}", parts) if parts else "has no option to place"


def scores(dialogue: Dialogue, id: int) -> str:
    move = dialogue.moves[id - 1]
    given = [Sentence("{:name} {}", option, score_in_words(score)) for option, score in move.scores]
    return Sentence("{}s {}", move.act, given)


def score_in_words(score: float) -> str:
    return "as beyond valuing" if score <= UNVALUED / 2 else f"at {score:g}"


def seek(dialogue: Dialogue, id: int) -> str:
    return Sentence("asks who can speak for {:name}", _columns(dialogue.moves[id - 1]))


def hold(dialogue: Dialogue, id: int) -> str:
    move = dialogue.moves[id - 1]
    reserve = ", but tells no value" if move.cause == "secret" else ""
    return Sentence("can speak for {:name}{}", _columns(move), reserve)


def _columns(move: Move) -> list[str]:
    return [split(literal)[0] for literal in move.literals]


def test(dialogue: Dialogue, id: int) -> str:
    move = dialogue.moves[id - 1]
    return _WANTED[move.wants].format(move.text)


def answer(dialogue: Dialogue, id: int) -> str:
    move = dialogue.moves[id - 1]
    check = dialogue.requirements.checks[move.to or 0].move
    if move.result:
        cause = f", since {cause_in_words(move.cause, move.column)}" if move.cause else ""
        if move.cause == "secret" and check.act == "test" and check.wants in ("result", "order"):
            cause = ", since it answers no more tests of a secret"
        if not check.text:
            return f"cannot say why{cause}"
        options = _some(move.literals) or "any option"
        if not move.about and move.result == "yes":
            options = "every option"
        return Sentence(_RESULTS[move.result] + "{2}", check.text, options, cause)
    topic = f'"{check.text}"' if check.text else "the values"
    if values := [Sentence("{:name} for {:name}", value, key) for key, value in move.values]:
        lead = f"the places by {topic}" if check.wants == "order" else topic
        return Sentence("gives {} as {}", lead, _some(values, ""))
    if (move.rest or 0) <= UNVALUED / 2:
        return f"knows of no other option with a value for {topic}"
    return f"has no other option above {move.rest:g} by {topic}"


def cause_in_words(cause: str | None, column: str | None) -> str:
    """Why a result is unknown."""
    if not column:
        return "a value is kept secret" if cause == "secret" else "a value is not known"
    return _CAUSES.get(cause or "", '"{}" is not known').format(column)


def skip(dialogue: Dialogue, id: int) -> str:
    move = dialogue.moves[id - 1]
    if move.waiting:
        return "waits for the others"
    return "forfeits the turn" if move.forfeit else "ends the turn"
