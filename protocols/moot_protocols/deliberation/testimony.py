"""The part of an explanation that says who told what, and how much hangs on it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from moot_protocols.deliberation.dialogue import Dialogue
from moot_protocols.deliberation.evidence import Evidence, SoleWord
from moot_protocols.deliberation.tables import Tables
from moot_protocols.logic import Formula, Literal, Rule, negate
from moot_protocols.logic.quantities import line_of, quantity_of
from moot_protocols.phrasing import capped
from moot_protocols.prose import listing
from moot_protocols.words import Words

# Past these an explanation counts the rest, which the moves show in full.
MAX_LINES = 12
MAX_CONSEQUENCES = 6
MAX_FORMULAS = 10
MAX_UNANSWERED = 5


class Testimony:
    """Words the `Evidence` of one dialogue."""

    def __init__(self, dialogue: Dialogue, words: Words) -> None:
        self._words, self._name = words, words.name
        self._dialogue, self._inquiry = dialogue, dialogue.inquiry

    @cached_property
    def _evidence(self) -> Evidence:
        return Evidence(self._dialogue)

    def consequences(self, option: Literal) -> Iterator[str]:
        """Where an option leads, and on whose word. A tree shows its own arguments already."""
        lines = []
        for claim in self._evidence.consequences[option]:
            grounds = self._evidence.grounds(claim, option)
            moves = (self._inquiry.spoken.get(formula) for formula in grounds)
            if any(id not in self._dialogue.nodes for id in moves):
                lines.append(
                    f"It leads to {self._words.quoted(claim)}: {self._by_witness(grounds)}."
                )
        return _indented(lines, MAX_CONSEQUENCES)

    def against(self, option: Literal) -> Iterator[str]:
        """What was told against an option, for one whose tree has no argument that stands."""
        fails = self._dialogue.terms.goal not in self._evidence.consequences[option]
        if fails and (argument := self._evidence.objection(option)):
            yield f"  This was told against it: {self._by_witness(argument.listed(option))}."

    def unproposed(self) -> Iterator[str]:
        """What was told against the options that were only asked about."""
        dialogue, lines = self._dialogue, []
        for option, consequences in self._evidence.consequences.items():
            fails = option not in dialogue.proposals and dialogue.terms.goal not in consequences
            if fails and (argument := self._evidence.objection(option)):
                grounds = self._by_witness(argument.listed(option))
                lines.append(f"Against {self._name(option)}: {grounds}.")
        if lines:
            yield "Considered, but not proposed:"
            yield from _indented(lines)

    def _by_witness(self, grounds: Iterable[Formula]) -> str:
        by_witness: dict[str, list[Formula]] = defaultdict(list)
        for formula in grounds:
            by_witness[self._witnesses(formula)].append(formula)
        return "; ".join(f"{self._some(formulas)} ({who})" for who, formulas in by_witness.items())

    def sole_words(self) -> Iterator[str]:
        """What rests on one agent's word, where it supports the leader or holds a rival back."""
        dialogue, goal = self._dialogue, self._dialogue.terms.goal
        leader, consequences = dialogue.leader(), self._evidence.consequences

        def matters(word: SoleWord) -> bool:
            if word.option == leader or goal in word.gained:
                return True
            return goal in consequences[word.option] and goal not in word.lost

        def urgency(word: SoleWord) -> tuple[bool, ...]:
            is_opposed = goal in word.gained or dialogue.consent.objections.get(word.option)
            return word.option != leader, not is_opposed

        if words := sorted(filter(matters, self._evidence.sole_words()), key=urgency):
            yield "What rests on the word of one agent:"
            yield from _indented(list(map(self._sole_word, words)))

    def _sole_word(self, word: SoleWord) -> str:
        lost, gained = map(self._words.quoted, word.lost), map(self._words.quoted, word.gained)
        changes = [f"not be shown to lead to {listing(lost, 'or')}"] if word.lost else []
        changes += [f"be shown to lead to {listing(gained)}"] if word.gained else []
        effect = f"{self._name(word.option)} would {', and would '.join(changes)}"
        return f"Only {word.agent} said: {self._some(word.formulas)}. Without that, {effect}."

    def _some(self, formulas: Sequence[Formula]) -> str:
        if (rest := len(formulas) - MAX_FORMULAS) <= 1:
            return "; ".join(map(self._words.clause, formulas))
        return f"{self._some(formulas[:MAX_FORMULAS])}; and {rest:,} more"

    def contradictions(self) -> Iterator[str]:
        witnesses, lines = self._inquiry.witnesses, []
        for premise in witnesses:
            if not isinstance(premise, Rule) and premise[0] != "~":
                sides = sorted((premise, negate(premise)), key=self._inquiry.stands, reverse=True)
                if all(map(witnesses.get, sides)):
                    lines.append(f"{self._against(sides)}: {self._settlement(*sides)}.")
        for rivals in self._rival_values():
            lines.append(f"{self._against(rivals)}: as a cost, it is unknown.")
        if lines:
            yield "Witnesses disagree:"
            yield from _indented(lines)

    def _against(self, sides: Iterable[Literal]) -> str:
        return " against ".join(f"{self._words.quoted(s)} ({self._witnesses(s)})" for s in sides)

    def _rival_values(self) -> Iterator[list[Literal]]:
        """The premises that give one quantity different values."""
        given: dict[tuple[str, ...], list[Literal]] = defaultdict(list)
        for premise, witnesses in self._inquiry.witnesses.items():
            if witnesses and not isinstance(premise, Rule) and not line_of(premise):
                given[quantity_of(premise) or ()].append(premise)
        return (rivals for about, rivals in given.items() if about[1:] and rivals[1:])

    def _settlement(self, premise: Literal, contrary: Literal) -> str:
        if not self._inquiry.stands(contrary):
            return "the greater number stands"
        held = [side for side in (premise, contrary) if self._inquiry.theory.justifies(side)]
        return (
            f"the order or a further reason settles it for {self._words.quoted(held[0])}"
            if held
            else "neither stands"
        )

    @cached_property
    def _unanswered(self) -> list[Literal]:
        is_due = self._dialogue.finished and self._inquiry.asked
        return Tables(self._dialogue, self._words).unanswered() if is_due else []

    def unanswered(self) -> Iterator[str]:
        if questions := list(map(self._words.quoted, self._unanswered)):
            yield f"Asked, but left unanswered: {listing(capped(questions, MAX_UNANSWERED))}."

    def bearing(self) -> str:
        """A rule that was told, by which an unanswered question bears on the outcome."""
        if not (silent := set(self._unanswered)):
            return ""
        leader = self._dialogue.leader()
        for rule, witnesses in self._inquiry.witnesses.items():
            conditions = rule.conditions if isinstance(rule, Rule) and witnesses else ()
            if leader in conditions and not silent.isdisjoint(conditions):
                return f"That may matter, for {names(witnesses)} said: {self._words.clause(rule)}."
        return ""

    def told(self) -> Iterator[str]:
        moves = enumerate(self._dialogue.moves, 1)
        if tells := [
            f"{id}. {m.by}: {self._some(m.because)}." for id, m in moves if m.act == "tell"
        ]:
            yield "What was told, and by whom:"
            yield from _indented(tells)

    def _witnesses(self, formula: Formula) -> str:
        witnesses = self._inquiry.witnesses.get(formula)
        return f"from {names(witnesses)}" if witnesses else "agreed"


def names(agents: Iterable[str]) -> str:
    """Agents in a sentence; of a crowd, the first few."""
    agents = list(agents)
    rest = len(agents) - MAX_FORMULAS
    return listing([*agents[:MAX_FORMULAS], f"{rest} others"] if rest > 1 else agents)


def _indented(lines: Sequence[str], most: int = MAX_LINES) -> Iterator[str]:
    yield from (f"  {line}" for line in lines[:most])
    if (rest := len(lines) - most) > 0:
        yield f"  And {rest:,} more."
