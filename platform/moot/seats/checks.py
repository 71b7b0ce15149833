"""The requirements and tests of a deliberation, as one seat is asked about them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from moot.seats.turn import Blank, Choice, SeatTurn
from moot_protocols.deliberation import Dialogue
from moot_protocols.deliberation.requirements import Check, Requirements
from moot_protocols.logic import Literal
from moot_protocols.prose import listing

MAX_OPTIONS = 50
"""The most options that one answer is asked for. The rest are asked for next."""

_VALUES = "A number, a date or text for each, as in {acme: 120}."


def owed(turn: SeatTurn) -> Iterator[str]:
    """A line for each requirement to state, column to supply and answer to give."""
    state = _state(turn)
    stated = {check.move.text for check in state.declared if check.move.by == turn.name}
    for text in getattr(turn.brief, "requires", ()):
        if text not in stated:
            yield f'Your requirement "{text}" binds nobody until you state it.'
    for name, seekers in state.unheld().items():
        if turn.name not in seekers and turn.dialogue.terms.may_vouch(turn.name, name):
            yield f"Nobody holds {name} yet. If you can answer for it, say that you hold it."
    for check in state.checks.values():
        if turn.name in state.respondents(check) and (options := _unanswered(check, turn)):
            topic, names = _topic(check), listing(map(turn.view.words.name, options))
            yield f"You owe an answer to move {check.id}, {topic}, for {names}."


def answers(check: Check, turn: SeatTurn) -> Iterator[Choice]:
    """The ways to answer, each with only the blanks that it needs. If no option is still to be
    answered for, they change an earlier answer."""
    fields, topic = {"act": "answer", "to": check.id}, _topic(check)
    options = _unanswered(check, turn) or _answered(check, turn)
    names = listing(map(turn.view.words.name, options))
    lead, unknown = f"answer move {check.id}, {topic}", {**fields, "result": "unknown"}
    declared = {blank.name: blank for blank in turn.blanks(fields)}

    def blank(name: str, description: str, items: Sequence[str] = ()) -> Blank:
        return replace(
            declared[name], description=description, is_optional=name == "rest", items=items
        )

    about = blank("about", "The options that this answer is for.", options)
    if not options:
        return
    if check.move.act == "why":
        test = _state(turn).checks[turn.dialogue.moves[(check.move.to or 0) - 1].to]
        values = blank("values", _VALUES, sorted(test.names) or ["reason"])
        yield Choice(f"{lead}, with the {listing(values.items)}", fields, check.id, [values])
        yield Choice(f"{lead}: unknown", unknown, check.id)
    elif check.move.wants == "result":
        result = blank("result", "yes, no or unknown.", ("yes", "no", "unknown"))
        yield Choice(f"{lead}: yes, no or unknown for {names}", fields, check.id, [result, about])
    else:
        blanks = [blank("values", _VALUES, options)]
        if check.move.wants != "value":
            blanks.append(blank("rest", "The highest value of any option that has not been named."))
        yield Choice(f"{lead}, for {names}", fields, check.id, blanks)
        yield Choice(f"{lead}: unknown for {names}", unknown, check.id, [about])


def _state(turn: SeatTurn) -> Requirements:
    assert isinstance(turn.dialogue, Dialogue)
    return turn.dialogue.requirements


def _unanswered(check: Check, turn: SeatTurn) -> list[Literal]:
    if check.move.act == "why":
        return [] if check.answers else [check.move.literal]
    options = (o for o in _state(turn).in_play if not check.answer(turn.name, o))
    return list(islice(filter(turn.brief.is_public, options), MAX_OPTIONS))


def _answered(check: Check, turn: SeatTurn) -> list[Literal]:
    said = () if check.move.act == "why" else check.answers.get(turn.name, ())
    return list(filter(None, said))[-MAX_OPTIONS:]


def _topic(check: Check) -> str:
    move = check.move
    if move.act == "why":
        return f"on why you said what you did in move {move.to}"
    if move.act == "require":
        return f'on your requirement "{move.text}"'
    return f"on {'whether' if move.wants == 'result' else 'the value of'} {move.text}"
