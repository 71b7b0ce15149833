"""The text in a page's events, in one of its two forms: plain words, or formulas."""

from __future__ import annotations

from collections.abc import Container, Mapping, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from moot.display.page.changes import Changes
from moot_agents import Note
from moot_protocols import HIDDEN, Dialogue, Table
from moot_protocols.view import unheard, view_of

if TYPE_CHECKING:
    from moot.verdict import Verdict

Fields = dict[str, Any]


class Wording:
    """Words each event, from the dialogue as the page's reader knows it."""

    def __init__(
        self, known: Dialogue[Any, Any], formal: bool, options: Container[str] = ()
    ) -> None:
        """In a belief, a condition that is one of `options` reads "if we choose ..."."""
        self._known, self._formal = known, formal
        self._view = view_of(known, formal)
        self._changes, self._glossary = Changes(self._view), self._view.glossary()
        # The page identifies a belief by its text, so that must not change as options are proposed.
        self._prose = self._view.words.with_options(options).prose

    def begin(self, beliefs: Mapping[str, Sequence[str]]) -> Fields:
        return {
            "topic": self._view.topic(),
            "edits": list(self._changes.redraw()),
            "glossary": dict(self._glossary.unexplained),
            "beliefs": [(agent, list(map(self._prose, held))) for agent, held in beliefs.items()],
        }

    def move(self) -> Fields:
        id, move, gloss = len(self._known.moves), self._known.moves[-1], self._glossary.gloss
        if move.act == HIDDEN:
            words: Fields = {"text": unheard(move.by), "hidden": True}
        else:
            words = {
                "text": gloss(self._view.sentence(id)),
                "routine": self._view.is_routine(id) and not move.say,
                "remarks": list(map(gloss, self._view.remarks())),
            }
        edits = list(self._changes.after_move())
        return words | {"edits": edits, "stale": not self._changes.is_current}

    def note(self, note: Note) -> Fields:
        text = note.text if note.kind == "fault" else self._prose(note.text)
        return {"text": text, "beliefs": list(map(self._prose, note.beliefs))}

    def end(self, known: Verdict, has_gaps: bool) -> Fields:
        edits = {"edits": list(self._changes.redraw())}
        if has_gaps and known.outcome is None:  # an unheard move may have given an outcome
            return edits | {"outcome": "not made known", "headline": "No outcome was heard."}
        return edits | {
            "outcome": self._view.headline(),
            "decided": known.outcome is not None,
            "headline": known.headline(formal=self._formal),
            "explanation": [
                asdict(part) if isinstance(part, Table) else part
                for part in (
                    *known.overview(formal=self._formal),
                    *known.detail(formal=self._formal),
                )
                if isinstance(part, str | Table)
            ],
        }
