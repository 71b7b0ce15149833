"""The sentences that agents gave, as rows for the verdict."""

from collections.abc import Iterable, Iterator

from moot_protocols.deliberation.dialogue import Dialogue
from moot_protocols.deliberation.discussion import Remark
from moot_protocols.logic import Literal
from moot_protocols.view import speaker_of

SAYING_COLUMNS = "Who", "Said"
_ROLES = {"for": "{}, for", "against": "{}, against", "question": "{} asks", "said": "{}"}


def sayings(
    dialogue: Dialogue, option: Literal | None, why: str = "", says: str = ""
) -> list[tuple[str, str]]:
    """Who said what about an option, or about none. A sentence that the option's row quotes in
    `why`, and credits in `says`, is given again only if somebody answered it."""
    remarks, rows = dialogue.discussion.about(option), []
    answered = {remark.to for remark in remarks if remark.kind == "answer"}
    for remark in _threaded(remarks):
        who, text = speaker(dialogue, remark.id), " ".join(remark.text.split())
        if who == says and f'"{text}"' in why and remark.id not in answered:
            continue
        if remark.kind == "answer":
            who = f"{who} answers {speaker(dialogue, remark.to or 0)}"
        else:
            who = _ROLES[remark.kind].format(who)
        if remark.kind == "question" and remark.id not in answered:
            who += " (no answer)"
        rows.append((who, text))
    return rows


def speaker(dialogue: Dialogue, move_id: int) -> str:
    """Who made a move. What a strategy did for a person is not put in that person's mouth."""
    return speaker_of(dialogue.moves[move_id - 1])


def _threaded(remarks: Iterable[Remark]) -> Iterator[Remark]:
    """In the order said, but with each answer in the thread of what it answers."""
    first_of: dict[int | None, int] = {}
    threads: dict[int, list[Remark]] = {}
    for remark in remarks:
        first = first_of.setdefault(remark.id, first_of.get(remark.to, remark.id))
        threads.setdefault(first, []).append(remark)
    return (remark for thread in threads.values() for remark in thread)
