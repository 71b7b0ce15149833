"""The forms of a deliberation: to propose, argue, ask, tell, answer and rank."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, islice
from typing import Any, ClassVar

from moot.seats.forms.questions import (
    MAX_ITEMS,
    Answers,
    Part,
    Question,
    each_of,
    items_of,
    many_of,
    one_of,
)
from moot.seats.forms.reasons import ArguingForms
from moot.seats.turn import Blank, Choice, Turn
from moot_protocols.deliberation import Dialogue
from moot_protocols.deliberation.syllogism import basis_of
from moot_protocols.logic import Formula, Literal, Rule, Table, atom_of
from moot_protocols.logic.formulas import is_rule_atom


class DeliberationForms(ArguingForms):
    """The forms of a deliberation."""

    LABELS: ClassVar[Mapping[str, str]] = {
        "propose": "Propose an option",
        "why-propose": "Ask why",
        "why-reject": "Ask why not",
        "why": "Ask for the reason",
        "argue": "Argue",
        "concede": "Accept a point",
        "retract": "Take it back",
        "drop-propose": "Give up the proposal",
        "drop-reject": "Give up the rejection",
        "prefer": "Prefer one to another",
        "prefer-equal": "Call two equal",
        "ask": "Ask the others",
        "tell": "Tell what you know",
        "survey": "Ask about every candidate",
        "poll": "Place the candidates",
        "suggest": "Suggest options",
        "require": "State a requirement",
        "seek": "Ask who holds a column",
        "hold": "Say that you hold a column",
        "test": "Put a test",
        "answer": "Answer",
        "grade": "Grade the tie",
        "object": "Object to an option",
        "withdraw": "Withdraw an objection",
        "rank": "Rank the options",
        "score": "Score the options",
        "skip": "End my turn",
    }
    dialogue: Dialogue

    def __init__(self, turn: Turn) -> None:
        super().__init__(turn)
        # So that a belief about an option not yet proposed also reads "if we choose ...".
        self.words = self.words.with_options(set(self._candidates()))

    def variants(self, choice: Choice) -> Iterator[Choice]:
        """An argument's reasons depend on its claim, so each claim is a choice of its own."""
        if choice.fields["act"] == "answer":  # its text says what is asked
            yield choice
            return
        if choice.fields["act"] != "argue" or not choice.blanks or not choice.target:
            yield from super().variants(choice)
            return
        claims = self.dialogue.claims_against(self.dialogue.nodes[choice.target])
        for claim in sorted(claims, key=lambda claim: is_rule_atom(atom_of(claim))):
            fields, text = {**choice.fields, "about": claim}, self.words.clause(claim)
            blanks = self.turn.blanks(fields)
            yield replace(choice, text=f"Show that {text}", fields=fields, blanks=blanks)

    def part(self, blank: Blank, fields: Mapping[str, Any]) -> Part:
        match fields["act"], blank.name:
            case "propose", _:
                fresh = (o for o in self._own_options() if o not in self.dialogue.proposals)
                return self.picked_or_typed("about", "The option", items_of(fresh, self.words.name))
            case "argue", _:
                claim, option = fields["about"], self.dialogue.nodes[fields["to"]].option
                basis = basis_of(claim, option, self.terms.goal)
                return self.reasons(basis, option, uses_option=basis != claim)
            case "tell", _:
                items = items_of(self._untold(), self.words.clause)
                return self.picked_or_typed("because", "What you tell", items, several=True)
            case "ask" | "survey", _:
                items = items_of(self._unasked(), self.words.clause)
                return self.picked_or_typed("about", "What you ask about", items, several=True)
            case "require", _:
                hint = "Such as: within budget. You then say of each option whether it is met."
                question = Question("text", "The name of your requirement", "text", hint=hint)
                return Part([question], question.one)
            case "answer", _:
                return self._answer(blank)
            case "grade", _:
                return self._scores(blank.items, "Grade, from 0 to 10, of")
            case "rank", _:
                return self._ranking()
            case "score", _:
                return self._scores(self.dialogue.proposals, "Score of")
            case "poll", "scores":
                return self._scores(self._candidates(), "Place of")
            case "poll", _:
                items = items_of(self._candidates(), self.words.name)
                return many_of("about", "Those that you would object to (optional)", items)
        return super().part(blank, fields)

    def vocabulary(self) -> Iterable[Formula]:
        return (*super().vocabulary(), *self.dialogue.inquiry.spoken, *self._candidates())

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

    def _answer(self, blank: Blank) -> Part:
        items = items_of(blank.items, self.words.name)
        if blank.name == "result":
            return one_of("result", "Your answer", items)
        if blank.name == "about":  # a lone option is ticked already
            question = Question("about", "For", "many", items, "" if items[1:] else items[0][0])
            return Part([question], question.all)
        if blank.name == "rest":
            question = Question("rest", "Any other (optional)", "number", hint=blank.description)
            return Part([question], question.number)
        part = each_of({key: Question(f"value {key}", name, "text") for key, name in items})

        def read(answers: Answers) -> dict[str, str]:
            """Each value is read as a table's cell is."""
            cells = part.read(answers)
            rows = ({"row": row, "value": cell} for row, cell in enumerate(cells.values()))
            terms = Table.from_rows(rows, "your answer").columns.get("value", ())
            return {key: term for key, term in zip(cells, terms, strict=True) if term}

        return Part(part.questions, read)

    def _scores(self, options: Iterable[Literal], lead: str) -> Part:
        questions = {
            option: Question(f"score {option}", f"{lead} {name}", "number")
            for option, name in items_of(options, self.words.name)
        }
        return each_of(questions, numbers=True)

    def _ranking(self) -> Part:
        options = items_of(self.dialogue.proposals, self.words.name)
        places = [("1", "1, the best"), *items_of(map(str, range(2, len(options) + 1)))]
        hint = "Options may share a place. One with none comes last."
        questions = {
            option: Question(
                f"place {option}", f"Place of {name}", "one", places, hint=hint * (not index)
            )
            for index, (option, name) in enumerate(options)
        }
        part = each_of(questions, numbers=True)

        def read(answers: Answers) -> list[list[Literal]]:
            tiers = defaultdict(list)
            for option, place in part.read(answers).items():
                tiers[place].append(option)
            return [tiers[place] for place in sorted(tiers)]

        return Part(part.questions, read)
