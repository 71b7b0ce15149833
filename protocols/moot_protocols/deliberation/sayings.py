"""The sentences that agents gave, as tables for the verdict."""

from collections.abc import Iterable, Iterator

from moot_protocols.deliberation.dialogue import Dialogue
from moot_protocols.deliberation.discussion import Remark
from moot_protocols.logic import Literal
from moot_protocols.view import Table
from moot_protocols.words import Words

SAYING_COLUMNS = "Who", "Said"
_ROLES = {"for": "{}, for", "against": "{}, against", "question": "{} asks", "said": "{}"}


def sayings(dialogue: Dialogue, options: Iterable[Literal], words: Words) -> Iterator[Table]:
    """A table for each option that was spoken of, and then one of what was about none."""
    unanswered = {remark.id for remark in dialogue.discussion.unanswered()}
    for option in (*options, None):
        rows = []
        for remark in _threaded(dialogue.discussion.about(option)):
            who = speaker(dialogue, remark.id)
            if remark.kind == "answer":
                who = f"{who} answers {dialogue.moves[(remark.to or 0) - 1].by}"
            else:
                who = _ROLES[remark.kind].format(who)
            if remark.kind == "question" and remark.id in unanswered:
                who += " (no answer)"
            rows.append((who, " ".join(remark.text.split())))
        if rows:
            yield Table(f"On {words.name(option)}" if option else "Also said", SAYING_COLUMNS, rows)


def speaker(dialogue: Dialogue, move_id: int) -> str:
    """Who made a move. What a strategy did for a person is not put in that person's mouth."""
    move = dialogue.moves[move_id - 1]
    return f"{move.by}'s stand-in" if move.stand_in else move.by


def _threaded(remarks: Iterable[Remark]) -> Iterator[Remark]:
    """In the order said, but with each answer in the thread of what it answers."""
    first_of: dict[int | None, int] = {}
    threads: dict[int, list[Remark]] = {}
    for remark in remarks:
        first = first_of.setdefault(remark.id, first_of.get(remark.to, remark.id))
        threads.setdefault(first, []).append(remark)
    return (remark for thread in threads.values() for remark in thread)
