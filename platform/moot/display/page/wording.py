"""The text in a page's events, in one of its two forms: plain words, or formulas."""

from collections.abc import Container, Mapping, Sequence
from typing import Any

from moot.display.page.changes import Changes
from moot.display.page.markup import text
from moot.display.page.overview import overview, own_views
from moot.findings import Findings
from moot_agents import Note
from moot_protocols import HIDDEN, Dialogue
from moot_protocols.dialogue import view_of
from moot_protocols.sentences import Sentence
from moot_protocols.view import Answer, unheard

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
        self._words = self._view.words.with_options(options)

    def begin(self, beliefs: Mapping[str, Sequence[str]]) -> Fields:
        return {
            "topic": self._view.topic(),
            "edits": list(self._changes.redraw()),
            "glossary": dict(self._glossary.unexplained),
            "beliefs": [(agent, self._beliefs(held)) for agent, held in beliefs.items()],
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

    def standing(self) -> Fields:
        return {"standing": overview(self._view.overview())}

    def note(self, note: Note) -> Fields:
        return {"text": self._words.say(note.text), "beliefs": self._beliefs(note.beliefs)}

    def _beliefs(self, beliefs: Sequence[str]) -> list[str]:
        return [self._words.say(Sentence("{:clause}", belief)) for belief in beliefs]

    def end(
        self, known: Findings, has_gaps: bool, warnings: str, accounts: Mapping[str, Sequence[str]]
    ) -> Fields:
        """`warnings` is HTML, and `accounts` has the sentences of agents' own views."""
        overall = known.overview(formal=self._formal)
        blocks = [block for block in overall if not isinstance(block, Answer)]
        headline = "No outcome was heard."
        fields: Fields = {"outcome": "not made known"}
        if not has_gaps or known.outcome is not None:  # an unheard move may have given an outcome
            headline = known.headline(formal=self._formal)
            fields = {
                "outcome": self._view.headline(),
                "decided": known.outcome is not None,
                "explanation": list(filter(None, known.detail(formal=self._formal))),
                "hasNoOverview": not blocks,
            }
        own = own_views({by: list(map(self._words.say, said)) for by, said in accounts.items()})
        html = f'<h2 class="headline">{text(headline)}</h2>{warnings}{overview(blocks)}{own}'
        return fields | {"overview": html, "edits": list(self._changes.redraw())}
