"""A verdict on a question: the answer, and a row for each option with its reason and its source."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from moot_protocols.deliberation.dialogue import Dialogue
from moot_protocols.deliberation.moves import UNVALUED
from moot_protocols.deliberation.phrases import cause_in_words
from moot_protocols.deliberation.rulings import Ruling, owing, premises_for
from moot_protocols.deliberation.syllogism import serves_goal
from moot_protocols.deliberation.testimony import names
from moot_protocols.logic import Literal
from moot_protocols.view import Block, Table, counted, listing
from moot_protocols.words import Words

MAX_ROWS = 30
RANKINGS = ("top", "order")
_COUNTS = ("both", "all three", "all four", "all five", "all six", "all seven", "all eight")


class Row(NamedTuple):
    """What became of one option."""

    option: str
    result: str
    why: str
    says: str = ""


HEADINGS = Row("Option", "Result", "Why", "Says")


class Overview:
    """Words one dialogue's outcome for a reader who has seen none of its moves."""

    def __init__(self, dialogue: Dialogue, words: Words) -> None:
        self._dialogue, self._words, self._name = dialogue, words, words.name
        self._leader = dialogue.leader()

    def __iter__(self) -> Iterator[Block]:
        dialogue, outcome = self._dialogue, self._dialogue.outcome()
        if question := " ".join(dialogue.terms.question.split()):
            yield f"{question}  {self._name(outcome) if outcome else 'No decision.'}"
        yield from no_decision(dialogue)
        options = dict.fromkeys((*filter(None, [self._leader]), *dialogue.inquiry.options))
        if options:
            yield Table("", HEADINGS, list(map(self._row, islice(options, MAX_ROWS))))
        if rest := Counter(self._row(option).result for option in islice(options, MAX_ROWS, None)):
            yield f"And {listing(f'{count:,} more {result}' for result, count in rest.items())}."
        notes = list(self._sole_words())
        if self._leader and (unvalued := self._unvalued(self._leader)):
            notes.append(f"{self._name(self._leader)} {unvalued}.")
        yield from notes

    def _row(self, option: Literal) -> Row:
        dialogue, name = self._dialogue, self._name(option)
        if option == self._leader:
            result = "chosen" if dialogue.outcome() and not dialogue.turn else "leading"
            return Row(name, result, ", and ".join(self._merits(option)) or "nobody rules it out")
        if rulings := dialogue.rulings(option):
            return self._ruled_out(name, rulings)
        if silent := owing(option, dialogue.requirements):
            return Row(name, "not judged", f"no answer from {names(silent)}")
        goal, said = dialogue.terms.goal, dialogue.inquiry
        if option in dialogue.proposals:
            if dialogue.status(option) != "justifiable":
                return Row(name, "ruled out", f"not shown to achieve {self._words.quoted(goal)}")
            return Row(name, "passed over", self._against(option))
        if goal and not serves_goal(said.theory, option, goal):
            return Row(name, "passed over", f"not shown to achieve {self._words.quoted(goal)}")
        return Row(
            name, "passed over", self._unvalued(option) or "is acceptable, but not preferred"
        )

    def _ruled_out(self, name: str, rulings: list[Ruling]) -> Row:
        first = min(rulings, key=lambda ruling: ruling.result != "no")
        if first.result == "objection":
            objectors = [ruling.of for ruling in rulings]
            return Row(name, "ruled out", "objected to", names(objectors))
        says = names(first.says) + ("" if first.of in first.says else f", asked by {first.of}")
        if first.result == "no":
            return Row(name, "ruled out", f'not "{first.requirement}"', says)
        cause = cause_in_words(first.cause, first.column)
        return Row(name, "ruled out", f'"{first.requirement}" is not shown: {cause}', says)

    def _merits(self, option: Literal) -> Iterator[str]:
        dialogue, count = self._dialogue, len(self._dialogue.requirements.declared)
        if count:
            each = dict(enumerate(_COUNTS, 2)).get(count, f"all {count}")
            yield "meets the requirement" if count == 1 else f"meets {each} requirements"
        among = " of those that do" if count else ""
        if len(dialogue.winners()) > 1:
            others = names(map(self._name, (dialogue.tied() or dialogue.winners())[1:]))
            yield f"ties with {others}, but {tie_settled(dialogue)}"
        elif dialogue.terms.settings.outcome == "utility":
            yield f"has the highest sum of scores{among}{self._sum(option)}"
        elif voters := [by for by, order in dialogue.preferences.items() if order.tiers]:
            rivals = dialogue.eligible("justifiable")
            orders = (dialogue.preferences[by] for by in voters)
            if all(order.at_least(option, rival) for order in orders for rival in rivals):
                yield f"{names(voters)} {'rank' if voters[1:] else 'ranks'} it first{among}"
            else:
                yield f"wins the vote{among.replace(' of ', ' among ')}"

    def _unvalued(self, option: Literal) -> str:
        """Says so if the record shows that some agent could not work out an option's worth."""
        dialogue = self._dialogue
        for test in dialogue.requirements.checks.values():
            found = [test.answer(by, option) for by in test.answers if test.move.wants in RANKINGS]
            if found and found[0] and not any(answer and answer.value for answer in found):
                cause = cause_in_words(found[0].move.cause, found[0].move.column)
                return f"cannot be valued by {test.move.by}: {cause}"
        unable = [by for by, s in dialogue.scores.items() if s.get(option, 0) <= UNVALUED / 2]
        return f"cannot be valued by {names(unable)}" if unable else ""

    def _sum(self, option: Literal) -> str:
        total = self._dialogue.total_score(option)
        return "" if total <= UNVALUED / 2 else f" ({total:,.12g})"

    def _against(self, option: Literal) -> str:
        dialogue, leader = self._dialogue, self._leader
        if option in dialogue.winners():
            return f"ties, but {self._name(leader or '')} {tie_settled(dialogue, option)}"
        if unvalued := self._unvalued(option):
            return unvalued
        if dialogue.terms.settings.outcome == "utility":
            return f"has a lower sum of scores{self._sum(option)}"
        orders = dialogue.preferences.items()
        if leader and (above := [by for by, order in orders if order.compare(leader, option) > 0]):
            return f"{names(above)} {'prefer' if above[1:] else 'prefers'} {self._name(leader)}"
        return "not everyone's first choice"

    def _sole_words(self) -> Iterator[str]:
        """The facts that only one agent gave, and without which the leader fails a requirement."""
        if (leader := self._leader) is None:
            return
        state, inquiry = self._dialogue.requirements, self._dialogue.inquiry
        answers = filter(None, (check.answer(check.move.by, leader) for check in state.declared))
        claims = dict.fromkeys(claim for answer in answers for claim in answer.move.claims)
        for premise in (p for claim in claims for p in premises_for(claim, leader, inquiry)):
            if len(witnesses := inquiry.witnesses.get(premise, ())) == 1:
                yield (
                    f"Only {names(witnesses)} vouches that {self._words.clause(premise)}. "
                    f"Without that, {self._name(leader)} would be ruled out."
                )


def tie_settled(dialogue: Dialogue, rival: Literal | None = None) -> str:
    """Why the first of the options that tie is chosen, as the rest of a sentence about it."""
    first, second, *_ = keys = list(map(dialogue.tie_break, dialogue.winners()))
    second = dialogue.tie_break(rival) if rival else second
    if first[0] < second[0]:
        return "has the fewest objections"
    reason = "was proposed first" if dialogue.terms.settings.edition == 1 else "comes first by name"
    if first[1] < second[1]:
        reason = "has the better grades" if rival else "has the best grades"
    return reason + (" of those with the fewest objections" if first[0] < keys[-1][0] else "")


def no_decision(dialogue: Dialogue) -> Iterator[str]:
    """Tells a dialogue in which all was refused from one in which an agent failed."""
    reason, state = dialogue.no_decision() or {}, dialogue.requirements
    if reason.get("cause") == "failure":
        yield f"{names(reason['agents'])} failed to have a full say, so nothing is decided."
    elif reason.get("cause") == "all-ruled-out":
        count = counted(len(dialogue.inquiry.options), "option")
        yield f"Everyone had their say, and of {count} named none is acceptable."
    elif reason.get("cause") == "no-options":
        yield "Nobody named an option."
    for name, agents in state.unheld().items() if reason else ():
        yield f'Nobody holds "{name}", which {names(agents)} cannot do without.'
    for check, answer in state.uncheckable() if reason else ():
        cause = cause_in_words(answer.move.cause, answer.move.column)
        yield f'Nobody can check {check.move.by}\'s "{check.move.text}": {cause}.'
