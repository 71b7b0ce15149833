"""Turns a dialogue into the events that the page plays, as it happens or afterwards."""

from collections.abc import Callable, Mapping
from time import monotonic, thread_time
from typing import Any

from moot.display.page.markup import paragraph
from moot.display.page.visibility import Visibility
from moot.display.page.wording import Fields, Wording
from moot.files.scenario import Seating
from moot.findings import Findings
from moot_agents import Note
from moot_agents.running.observer import Observer
from moot_agents.running.runners import having_heard
from moot_protocols import HIDDEN, Dialogue
from moot_protocols.prose import counted

Event = dict[str, Any]

# An overview reads the whole dialogue, so one after every move would cost the square of its length.
# A live page gets one while they have taken less than these seconds and this share of the run.
FIRST_SECONDS = 0.25
SHARE = 0.02


class Recorder(Observer):
    """Emits a page's events from its own copy of the dialogue, which has only the visible moves."""

    def __init__(
        self,
        emit: Callable[[Event], None],
        visibility: Visibility,
        seating: Seating | None,
        is_awaited: Callable[[str], bool] | None = None,
    ) -> None:
        """`is_awaited` is for a hosted page, and says whether a person makes an agent's moves."""
        self._emit = emit
        self._visibility = visibility
        self._seating = seating
        self._is_awaited = is_awaited
        self._length = 0  # a notice may come before `begin`
        self._withholds = False
        self._is_live = True
        self._overview_due = monotonic() - FIRST_SECONDS / SHARE

    def replay(self, verdict: Findings) -> None:
        self._is_live = False
        self.begin(verdict.dialogue, {})
        self.move(verdict.dialogue)
        for note in verdict.notes:
            self.note(note)
        self.end(verdict)

    def begin(self, dialogue: Dialogue[Any, Any], processes: Mapping[str, int]) -> None:
        protocol, terms = dialogue.protocol, dialogue.terms
        self._known = protocol.open(terms)
        self._withholds = protocol.has_audiences and not self._visibility.is_total
        seating, minds = self._seating, filter(self._visibility.reads_mind_of, terms.agents)
        beliefs = {agent: _starting_beliefs(seating, agent) for agent in minds} if seating else {}
        briefs = [seating.scenario.briefs[agent] for agent in beliefs] if seating else []
        options = {option for brief in briefs for option in getattr(brief, "options", ())}
        self._wordings = Wording(self._known, False, options), Wording(self._known, formal=True)
        self._send(
            "begin",
            protocol=protocol.name,
            agents=terms.agents,
            stages=list(protocol.stages),
            stage=self._known.stage,
            private=self._visibility.private,
            seenBy=self._visibility.agent,
            **self._with_standing(lambda wording: wording.begin(beliefs)),
        )

    def move(self, dialogue: Dialogue[Any, Any]) -> None:
        for move in dialogue.moves[self._length :]:
            self._visibility.follow(self._known, move)
            self._length += 1
            words, say = self._with_standing(Wording.move), self._known.moves[-1].say
            self._send("move", by=move.by, say=say, stage=self._known.stage, **words)

    def _with_standing(self, worded: Callable[[Wording], Fields]) -> Fields:
        """Adds the overview if it can be afforded, and always before a wait for a person."""
        fields, turn = self._in_both_forms(worded), self._known.turn
        if not (self._is_live and turn):
            return fields
        if monotonic() < self._overview_due and not (self._is_awaited and self._is_awaited(turn)):
            return fields
        start = thread_time()
        standing = self._in_both_forms(Wording.standing)
        self._overview_due += (thread_time() - start) / SHARE
        return fields | standing | {"formal": fields["formal"] | standing["formal"]}

    def _in_both_forms(self, worded: Callable[[Wording], Fields]) -> Fields:
        """The fields in plain words, and under `formal` those that differ as formulas."""
        plain, formal = map(worded, self._wordings)
        return plain | {"formal": {key: text for key, text in formal.items() if text != plain[key]}}

    def note(self, note: Note) -> None:
        if note.kind != "account" and self._visibility.reads_mind_of(note.agent):
            words = self._in_both_forms(lambda wording: wording.note(note))
            fields = {"agent": note.agent, "after": note.after, "kind": note.kind}
            self._emit({"type": "note", **fields, **words})

    def notice(self, text: str) -> None:
        # A refusal quotes its move, which may have been meant for a few.
        if self._withholds:
            text = "Something happened outside the moves. The terminal says what."
        self._emit({"type": "notice", "after": self._length, "text": text})

    def end(self, verdict: Findings) -> None:
        known = Findings(self._known, forfeits=verdict.forfeits)
        unheard = sum(move.act == HIDDEN for move in known.moves)
        caveat, refusal = self._caveat(unheard) if unheard else "", self._refusal(verdict)
        warnings = paragraph(caveat, "caveat") if caveat else ""
        for fault in filter(None, (refusal, *map(str, verdict.forfeits))):
            warnings += paragraph(fault, "alert")
        accounts: dict[str, list[str]] = {}
        for note in verdict.notes:
            if note.kind == "account" and self._visibility.reads_mind_of(note.agent):
                accounts.setdefault(note.agent, []).append(note.text)
        words = self._in_both_forms(lambda each: each.end(known, unheard > 0, warnings, accounts))
        self._send("end", finished=self._known.finished, caveat=caveat, refusal=refusal, **words)

    def _caveat(self, unheard: int) -> str:
        left_out = f"{counted(unheard, 'move')} meant for others"
        if self._visibility.is_total:
            return f"The file is one agent's record: it leaves out {left_out}."
        agent = self._visibility.agent
        caveat = (
            f"This is what {agent or 'an onlooker'} heard: it leaves out {left_out}, "
            "so more may have happened than it says."
        )
        if self._is_awaited:  # a hosted page's readers cannot make it again
            return caveat
        options = "--private and without --as" if agent else "--private"
        own = "" if agent else "; for what one agent heard, with --as and its name"
        return f"{caveat} To see every move, make the page with {options}{own}."

    def break_off(self, reason: str) -> None:
        """Tell the page that the run ended with no verdict."""
        self._send("end", brokenOff=reason)

    def _refusal(self, verdict: Findings) -> str | None:
        refused, move = verdict.refused, verdict.refused_move
        if refused is None:
            return None
        broken = f'breaks the rule "{refused.rule}"'
        if move is None:
            return f"Move {refused.move} {broken}: {refused.reason}"
        if not self._visibility.hears(self._known, move):
            return f"Move {refused.move}, which {move.by} meant for others, {broken}."
        # The referee's reason may draw on moves that the viewer did not hear.
        own = self._known.refusal(move)
        reason = f": {own.reason}" if own and own.rule == refused.rule else "."
        return f"Move {refused.move} ({move}) {broken}{reason}"

    def _send(self, type: str, **fields: Any) -> None:
        self._emit({"type": type, **{key: value for key, value in fields.items() if value}})


def _starting_beliefs(seating: Seating, name: str) -> list[str]:
    """Read from a new strategy, since the one that played may have been in another process."""
    strategy = having_heard(seating.seat(name)).strategy
    return list(strategy.beliefs()) if strategy else []
