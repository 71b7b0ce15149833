"""The rules for reasons, questions and answers that are plain sentences."""

from moot_protocols import Sentence, rule
from moot_protocols.deliberation.dialogue import Dialogue
from moot_protocols.deliberation.moves import Move
from moot_protocols.limits import MAX_SAY_LENGTH


@rule("sentence", "locution")
def is_a_sentence(dialogue: Dialogue, move: Move) -> str | None:
    """A sentence is not blank, and has at most 4,000 characters. If it is about an option, that
    is one option, which has been named."""
    if not move.text.strip() or len(move.text) > MAX_SAY_LENGTH:
        return f"a sentence has 1 to {MAX_SAY_LENGTH:,} characters."
    if move.about and move.about not in dialogue.inquiry.options:
        return Sentence("{:name} has not been proposed.", move.literal)
    return None


@rule("reply", "locution")
def follows_a_move(dialogue: Dialogue, move: Move) -> str | None:
    """A `reply` is to any earlier move that said something."""
    if not 0 < (move.to or 0) <= len(dialogue.moves):
        return f"there is no move {move.to} to reply to."
    target = dialogue.moves[(move.to or 0) - 1]
    return f"move {move.to} only ends a turn." if target.act == "skip" and not target.say else None


@rule("repetition")
def new_sentence(dialogue: Dialogue, move: Move) -> str | None:
    """An agent does not repeat a sentence about the same option, or in reply to the same move."""
    for remark in dialogue.discussion.about(dialogue.option_of(move)):
        if (remark.by, remark.text, remark.to) == (move.by, move.text, move.to):
            return f"{move.by} said this in move {remark.id}."
    return None
