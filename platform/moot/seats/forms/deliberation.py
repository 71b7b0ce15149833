"""What a seat's brief and its vote add to the forms of a deliberation."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from moot.seats.forms.questions import MAX_ITEMS, Answers, Part, Unfinished, together
from moot.seats.forms.reasons import ArguingForms
from moot.seats.turn import Blank, Choice, SeatTurn
from moot.seats.typed import parses
from moot_protocols import FieldKind, View
from moot_protocols.deliberation import Dialogue
from moot_protocols.deliberation.moves import PREFERENCES, REPLIES
from moot_protocols.deliberation.syllogism import basis_of
from moot_protocols.logic import Formula, Literal, Rule, Table, atom_of, parse
from moot_protocols.logic.formulas import is_rule_atom
from moot_protocols.prose import listing
from moot_protocols.values import unquoted

_USAGE = {
    "propose": "propose OPTION",
    "support": "support OPTION: your reason for it",
    "oppose": "oppose OPTION: your reason against it",
    "question": "Any line that ends with ? asks the others",
    "reply": "reply and your answer; or just yes or no",
    "rank": "rank OPTION, OPTION  (your vote, with the best first)",
    "object": "object OPTION  (you would rather do nothing)",
    "withdraw": "withdraw OPTION  (you no longer object)",
    "skip": "pass  (end your turn)",
}


class DeliberationForms(ArguingForms):
    """The forms of a deliberation."""

    dialogue: Dialogue

    def __init__(self, turn: SeatTurn) -> None:
        super().__init__(turn)
        # So that a belief about an option not yet proposed also reads "if we choose ...".
        self.words = self.words.with_options(set(self._candidates()))
        self._vote = "score" if self.terms.settings.outcome == "utility" else "rank"

    def usage(self, act: str) -> str:
        return _USAGE.get(act) or super().usage(act)

    def label(self, act: str) -> str:
        is_veto = act == "object" and self.terms.has_veto(self.turn.name)
        return "Rule an option out" if is_veto else super().label(act)

    def leading_acts(self) -> Iterator[str]:
        yield from ("reply", "answer", "hold", "propose", "support", "oppose", "question")
        yield self._vote
        if self._is_tied(self.dialogue):
            yield "grade"
        yield from ("object", "withdraw")
        if self.terms.goal or not self.terms.settings.inquiry:
            yield from (act for act in self.dialogue.protocol.act_named if act in REPLIES)
        if not self.terms.settings.inquiry:
            yield from PREFERENCES
        if self.beliefs:
            yield "tell"
        if self.brief.requires:
            yield "require"

    def unlisted_acts(self) -> Collection[str]:
        return PREFERENCES if self.terms.settings.inquiry else ()  # a ranking says as much

    def variants(self, choice: Choice) -> Iterator[Choice]:
        """An argument's reasons depend on its claim, so each claim is a choice of its own."""
        if choice.fields["act"] == "answer":  # its text says what is asked
            yield replace(choice, target=None)
        elif choice.fields["act"] != "argue" or not choice.blanks or not choice.target:
            yield from super().variants(choice)
        else:
            claims = self.dialogue.claims_against(self.dialogue.nodes[choice.target])
            for claim in sorted(claims, key=lambda claim: is_rule_atom(atom_of(claim))):
                fields, text = {**choice.fields, "about": claim}, self.words.clause(claim)
                blanks = self.turn.blanks(fields)
                yield replace(choice, text=f"Show that {text}", fields=fields, blanks=blanks)

    def is_awaited(self, choice: Choice) -> bool:
        is_reply = choice.fields["act"] == "reply" and bool(choice.blanks)
        return is_reply and choice.fields["to"] in self._open_questions()

    def part(self, blank: Blank, fields: Mapping[str, Any]) -> Part:
        if fields["act"] == "argue" and blank.name == "because":
            claim, option = fields["about"], self.dialogue.nodes[fields["to"]].option
            basis = basis_of(claim, option, self.terms.goal)
            return self.reasons(basis, option, uses_option=basis != claim)
        return self._cells(blank.items) if blank.name == "values" else super().part(blank, fields)

    def own_items(self, act: str, field: str) -> Iterable[str] | None:
        if act == "propose":
            return (o for o in self._own_options() if o not in self.dialogue.proposals)
        if act in ("ask", "survey"):
            return self._unasked()
        return self._untold() if act == "tell" else None

    def vocabulary(self) -> Iterable[Formula]:
        return (*super().vocabulary(), *self.dialogue.inquiry.spoken, *self._candidates())

    def as_meant(self, fields: dict[str, Any]) -> dict[str, Any]:
        act, said = fields["act"], fields.get("because") or fields.get("about")
        if isinstance(said, list) and len(said) == 1:
            said = said[0]
        if not isinstance(said, str):
            return fields
        is_unique = act == "propose" and self.terms.settings.unique_proposal
        if is_unique and (known := self.dialogue.option_named(said)):
            name = self.words.name(known)
            raise Unfinished(f"{name} is an option already. Give a reason for it, or rank it.")
        text, asked = unquoted(said), self._open_questions()
        if act == "ask" and text.endswith("?"):
            return {"act": "question", "text": text}
        is_answer = len(asked) == 1 and not isinstance(said, Rule) and said not in self.beliefs
        if act == "tell" and is_answer and not self._can_tell(said):
            return {"act": "reply", "to": min(asked), "text": text}
        return fields

    def spelled_out(self, line: str) -> str:
        act, _, rest = line.strip().partition(" ")
        act, rest, is_asked = act.lower(), rest.strip(), bool(self._open_questions())
        if line.endswith("?") and (act == "why" or act not in self.dialogue.protocol.act_named):
            return f"question {line}"
        if act in ("pass", "done") and not rest:
            return "skip"
        if act == "vote":
            return f"{self._vote} {rest.removeprefix('for ')}"
        if is_asked and re.match(r"(yes|no)\b", act):
            return f"reply {line}"
        if is_asked and act == "answer" and re.match(r"(yes|no)\b", rest, re.I):
            return f"reply {rest}"
        if act in ("support", "oppose"):
            names = sorted(map(self.words.name, self._candidates()), key=len, reverse=True)
            options = "|".join(map(re.escape, names))
            if found := re.fullmatch(rf"({options})(?:$|[:,\s]+(?:text:)?(.*))", rest, re.I):
                return f"{act} about: {found[1]}" + (f" text: {found[2]}" if found[2] else "")
        return line

    def after_passing(self, view: View[Any]) -> Iterator[str]:
        dialogue, name = view.dialogue, self.turn.name
        rivals, ranked = dialogue.eligible("justifiable"), dialogue.preferences[name]
        voted = dialogue.voted.get(name, len(dialogue.moves))
        is_scored = self._vote == "score"
        has_voted = dialogue.scores[name] if is_scored else not ranked.is_empty
        if not has_voted:
            if rivals[1:] or (rivals and (is_scored or not dialogue.winners())):
                yield f"You have not voted: {self._vote} the options to do so."
        elif rivals[1:] and ranked.tiers and set(rivals).isdisjoint(chain(*ranked.tiers)):
            yield "Your ranking has none of the options that are left."
        elif late := [o for o in rivals if dialogue.proposals[o][0].id > voted]:
            yield f"Your vote was made before {listing(map(self.words.name, late))} came up."
        elif self._is_tied(dialogue) and not dialogue.grades[name]:
            tied = listing(map(self.words.name, dialogue.winners()))
            yield f"{tied} tie: grade them to settle it."
        yield from self._second_thoughts(dialogue)
        yield from super().after_passing(view)

    def _second_thoughts(self, dialogue: Dialogue) -> Iterator[str]:
        """Says so if the seat's sentences since its vote may go against that vote."""
        name, discussion = self.turn.name, dialogue.discussion
        if name not in dialogue.voted:
            return
        scores = dialogue.scores[name]
        highest = [option for option in scores if scores[option] == max(scores.values())]
        first = highest or sorted(dialogue.preferences[name].tiers[0])
        for remark in discussion.remarks:
            in_line = "for" if discussion.option_of[remark.id] in first else "against"
            is_later = remark.by == name and remark.id > dialogue.voted[name]
            if is_later and remark.kind not in (in_line, "question"):
                yield (
                    f"Your vote still puts {listing(map(self.words.name, first))} first. "
                    f"If you have changed your mind, {self._vote} again: a sentence is no vote."
                )
                return

    def stays_passed(self, view: View[Any]) -> bool:
        return self.turn.name in view.dialogue.voted

    def news(self, view: View[Any]) -> object:
        """A vote that is no news still matters if it changes who leads, or leaves a tie."""
        return super().news(view), view.dialogue.winners(), self._is_tied(view.dialogue)

    def _can_tell(self, text: str) -> bool:
        return parses(text) and not self.dialogue.inquiry.irrelevant([parse(text)])

    def _is_tied(self, dialogue: Dialogue) -> bool:
        """Whether options tie although this seat has voted, and the others have had the chance."""
        turns, name = dialogue.consent.last_turn, self.turn.name
        has_gone_round = all(id or agent == name for agent, id in turns.items())
        return has_gone_round and name in dialogue.voted and len(dialogue.winners()) > 1

    def _open_questions(self) -> set[int]:
        return {q.id for q in self.dialogue.discussion.unanswered() if q.by != self.turn.name}

    def _own_options(self) -> Iterator[Literal]:
        return filter(self.brief.is_public, self.brief.options)

    def _candidates(self) -> list[Literal]:
        known = chain(self.dialogue.inquiry.options, self._own_options())
        return list(dict.fromkeys(islice(known, MAX_ITEMS)))

    def _untold(self) -> list[Formula]:
        """The beliefs that the seat has not told, with those on an open question first."""
        inquiry, name = self.dialogue.inquiry, self.turn.name
        fresh = (f for f in self.beliefs if name not in inquiry.witnesses.get(f, ()))
        untold = list(islice((f for f in fresh if f not in self.terms.agreed_formulas), MAX_ITEMS))
        return sorted(untold, key=lambda formula: bool(inquiry.irrelevant([formula])))

    def _unasked(self) -> Iterator[Literal]:
        parts = (f.conditions if isinstance(f, Rule) else [f] for f in self.beliefs)
        for atom in map(atom_of, chain(self.brief.goals, chain.from_iterable(parts))):
            is_fresh = atom not in self.dialogue.inquiry.questions and atom[0] != "?"
            if is_fresh and atom not in self.brief.options and self.brief.is_public(atom):
                yield atom

    def _cells(self, keys: Iterable[str]) -> Part:
        """A value for each key, read as a table's cell is."""
        kinds = {key: FieldKind("text", label=self.words.name(key)) for key in keys}
        part = together({key: self.asker.part(f"values {key}", kinds[key]) for key in kinds})

        def read(answers: Answers) -> dict[str, str]:
            cells = part.read(answers)
            rows = ({"row": row, "value": cell} for row, cell in enumerate(cells.values()))
            terms = Table.from_rows(rows, "your answer").columns.get("value", ())
            return {key: term for key, term in zip(cells, terms, strict=True) if term}

        return Part(part.questions, read)
