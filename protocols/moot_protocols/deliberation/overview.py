"""The verdict at a glance: the answer, and a row for each option with its reason and its source."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from moot_protocols.deliberation.causes import Causes, Reason
from moot_protocols.deliberation.dialogue import Dialogue
from moot_protocols.deliberation.phrases import cause_in_words
from moot_protocols.deliberation.requirements import ANY_OPTION
from moot_protocols.deliberation.rulings import Ruling, owing, premises_for
from moot_protocols.deliberation.sayings import SAYING_COLUMNS, sayings, speaker
from moot_protocols.deliberation.syllogism import doubts_goal, serves_goal
from moot_protocols.deliberation.tally import Tally
from moot_protocols.deliberation.testimony import Testimony, names
from moot_protocols.logic import Formula, Literal
from moot_protocols.logic.knowledge import signature_of
from moot_protocols.phrasing import stand_ins
from moot_protocols.prose import listing
from moot_protocols.view import Answer, Block, Table, speaker_of
from moot_protocols.words import Words

MAX_ROWS = 30
_COUNTS = ("both", "all three", "all four", "all five", "all six", "all seven", "all eight")


class Row(NamedTuple):
    """What became of one option."""

    option: str
    result: str
    why: str
    says: str = ""


HEADINGS = Row("Option", "Result", "Why", "Says")


class Overview:
    """Words one dialogue's outcome, or its state so far, for a reader who has seen no move."""

    def __init__(self, dialogue: Dialogue, words: Words) -> None:
        self._dialogue, self._words, self._name = dialogue, words, words.name
        self._leader, self._is_running = dialogue.leader(), dialogue.turn is not None
        self._causes, self._tally = Causes(dialogue, words), Tally(dialogue, words)
        named = (*dialogue.winners(), *self._tally.contenders, *dialogue.inquiry.options)
        self._contenders = set(self._tally.contenders)
        self._tied = self._contenders.intersection(dialogue.tied())
        self._results = {option: self._result(option) for option in dict.fromkeys(named)}

    def __iter__(self) -> Iterator[Block]:
        options = list(self._results)
        rows = {option: self._row(option) for option in options[:MAX_ROWS]}
        yield self._answer()
        yield from self._no_decision()
        yield from stand_ins(self._dialogue.moves)
        if rows:
            yield Table("", HEADINGS, list(rows.values()))
        if rest := Counter(map(self._results.__getitem__, options[MAX_ROWS:])):
            yield f"And {listing(f'{count:,} more {result}' for result, count in rest.items())}."
        if self._leader:
            yield from self._caveats(self._leader)
        testimony = Testimony(self._dialogue, self._words)
        if bearing := testimony.bearing():
            yield from (*testimony.unanswered(), bearing)
        for option in (*options, None):
            reason = rows[option][2:] if option in rows else ()
            if said := sayings(self._dialogue, option, *reason):
                title = f"On {self._name(option)}" if option else "Also said"
                yield Table(title, SAYING_COLUMNS, said)

    def _answer(self) -> str:
        """A seat shows this on every turn, under the question, so it does not repeat that."""
        terms, outcome = self._dialogue.terms, self._dialogue.outcome()
        if not self._is_running:
            question = " ".join(terms.question.split())
            question = question or f"Which option leads to {self._words.quoted(terms.goal)}?"
            return Answer(f"{question}  {self._name(outcome) if outcome else 'No decision.'}")
        if tied := self._dialogue.tied():
            return f"So far a tie between {names(map(self._name, tied))}."
        return Answer(f"So far {self._name(outcome)} leads." if outcome else "Nothing leads yet.")

    # Rows

    def _result(self, option: Literal) -> str:
        dialogue, is_running = self._dialogue, self._is_running
        if is_running and option in self._tied:
            return "tied"
        if option == self._leader:
            return "leading" if is_running else "chosen" if dialogue.outcome() else "not confirmed"
        if option not in self._contenders:
            if dialogue.rulings(option):
                return "ruled out"
            if owing(option, dialogue.requirements) or dialogue.requirements.unheld():
                return "not judged"
            theory, goal = dialogue.inquiry.theory, dialogue.terms.goal
            if option in dialogue.proposals or doubts_goal(theory, option, goal):
                return "blocked" if is_running else "ruled out"
        if is_running:
            return "behind" if self._leader else "open"
        return "passed over"

    def _row(self, option: Literal) -> Row:
        dialogue, result = self._dialogue, self._results[option]
        if option == self._leader:
            reason = self._merits(option)
        elif result in ("ruled out", "blocked"):
            reason = self._fault(option)
        elif result != "not judged":
            reason = self._passed_over(option)
        elif silent := owing(option, dialogue.requirements):
            reason = Reason(f"no answer from {names(silent)}")
        else:
            unheld = (f'"{column}"' for column in dialogue.requirements.unheld())
            reason = Reason(f"nobody holds {listing(unheld)}")
        return Row(self._name(option), result, *reason)

    def _merits(self, leader: Literal) -> Reason:
        dialogue, results = self._dialogue, self._results
        others = [option for option in results if option != leader]
        rivals = [option for option in others if results[option] not in ("ruled out", "blocked")]
        among, opening = " of those left" if len(rivals) < len(others) else "", ""
        if count := len(dialogue.requirements.declared):
            each = dict(enumerate(_COUNTS, 2)).get(count, f"all {count}")
            opening = "meets the requirement" if count == 1 else f"meets {each} requirements"
            among = " of those that do"
        vote = self._tally.win(leader, among, is_last_left=bool(others) and not rivals)
        vote = f"{opening}, and {vote}" if opening else vote
        if reason := self._causes.difference(leader, rivals[:MAX_ROWS]) if rivals else None:
            parts = [vote, reason.text]
        elif reason := self._causes.case_for(leader):
            parts = [reason.text, vote]
        else:
            parts = [vote]
        if objectors := dialogue.consent.objections.get(leader):
            parts.append(f"{self._objection(leader, objectors)}, with no right to block it")
        return Reason("; ".join(parts), reason.says if reason else "")

    def _passed_over(self, option: Literal) -> Reason:
        dialogue, tally, leader = self._dialogue, self._tally, self._leader
        if option in self._contenders:
            text = tally.loss(option)
        elif serves_goal(dialogue.inquiry.theory, option, dialogue.terms.goal):
            text = tally.unvalued(option) or tally.unproposed(option)
        else:
            goal = self._words.quoted(dialogue.terms.goal)
            text = f"nobody proposed it, or showed that it leads to {goal}"
            return self._causes.shortfall(option) or Reason(text)
        effects = self._causes.difference(option, [leader] if leader else [])
        return Reason(f"{text}; {effects.text}", effects.says) if effects else Reason(text)

    def _fault(self, option: Literal) -> Reason:
        """Of all that stands against an option, what says most."""
        dialogue, causes = self._dialogue, self._causes
        rulings = dialogue.rulings(option)
        if unmet := [ruling for ruling in rulings if ruling.requirement]:
            return self._unmet(min(unmet, key=lambda ruling: ruling.result != "no"))
        if rulings:
            return self._objected(option, [ruling.of for ruling in rulings])
        reason = causes.case_against(option)
        if option not in dialogue.proposals:
            return reason or causes.shortfall(option) or Reason("the case for it does not hold")
        if not reason and (objectors := dialogue.poll.objectors(option)):
            reason = self._objected(option, objectors)
        if dialogue.status(option) != "invalid":
            return reason or causes.challenge(option)
        proposer = dialogue.proposals[option][0].move.by
        text, says = reason or causes.secret_sought([proposer]) or causes.challenge(option)
        drops = (m for m in dialogue.moves if m.act == "drop-propose" and m.by == proposer)
        drop = next(move for move in drops if dialogue.option_of(move) == option)
        return Reason(f"{text}; {speaker_of(drop)} withdrew it", says)

    def _objected(self, option: Literal, objectors: list[str]) -> Reason:
        text, says = self._causes.objection(option, objectors)
        return Reason(self._objection(option, objectors) + text, says)

    def _objection(self, option: Literal, objectors: Iterable[str]) -> str:
        moves = self._dialogue.consent.objections.get(option, {})
        named = [speaker(self._dialogue, moves[by]) if by in moves else by for by in objectors]
        return self._tally.who(named, "objects", "object")

    def _unmet(self, ruling: Ruling) -> Reason:
        says = names(ruling.says) + ("" if ruling.of in ruling.says else f", asked by {ruling.of}")
        if ruling.result == "no":
            return Reason(f'not "{ruling.requirement}"', says)
        cause = self._cause(ruling.of, ruling.cause, ruling.column)
        return Reason(f'"{ruling.requirement}" is not shown: {cause}', says)

    def _cause(self, asker: str, cause: str | None, column: str | None) -> str:
        """A holder answers yes or no of a secret column, so it refuses that only at its limit."""
        for test in self._dialogue.requirements.checks.values() if cause == "secret" else ():
            if test.move.by == asker and test.move.wants == "result" and column in test.names:
                for holder in test.answers:
                    if (answer := test.answer(holder, ANY_OPTION)) and answer.move.cause == cause:
                        return f"{holder} answers no more of {asker}'s tests of the {column}"
        return cause_in_words(cause, column)

    # Paragraphs

    def _no_decision(self) -> Iterator[str]:
        """Tells a dialogue in which all was refused from one in which an agent failed."""
        dialogue, state = self._dialogue, self._dialogue.requirements
        if not (reason := dialogue.no_decision()):
            return
        if reason["cause"] == "failure":
            yield f"{names(reason['agents'])} failed to have a full say, so nothing is decided."
        elif reason["cause"] == "all-ruled-out":
            yield self._all_ruled_out()
        elif reason["cause"] == "no-options":
            yield "Nobody named an option."
        elif reason["cause"] == "no-votes":
            yield f"Nothing is decided, since {self._tally.no_votes}."
        elif dialogue.terms.settings.outcome == "unanimous" and reason["cause"] == "disagreement":
            yield "The choice had to be unanimous, and no option is everyone's first."
        for name, agents in state.unheld().items():
            yield f'Nobody holds "{name}", which {names(agents)} cannot do without.'
        for check, answer in state.uncheckable():
            cause = self._cause(check.move.by, answer.move.cause, answer.move.column)
            yield f'Nobody can check {check.move.by}\'s "{check.move.text}": {cause}.'

    def _all_ruled_out(self) -> str:
        dialogue = self._dialogue
        objectors = {by for found in dialogue.consent.objections.values() for by in found}
        objectors.update(
            by for by, found in dialogue.poll.objections.items() if any(found.values())
        )
        if secret := self._causes.secret_sought(objectors):
            return f"No option is left, perhaps only because {secret.text}."
        return "Everyone had their say, and no option that was named is acceptable."

    def _caveats(self, leader: Literal) -> Iterator[str]:
        dialogue, tally, name = self._dialogue, self._tally, self._name(leader)
        if unvalued := tally.unvalued(leader):
            yield f"{name} {unvalued}."
        if dialogue.status(leader) != "justifiable":
            text, says = self._causes.case_against(leader) or self._causes.challenge(leader)
            yield f"This still stands against {name}: {text}{f' ({says})' if says else ''}."
        if self._is_running:
            silent = [agent for agent in dialogue.terms.agents if agent not in tally.voters]
            if silent and tally.voters:
                yield f"{tally.who(silent, 'has', 'have')} not voted yet."
            return
        worded = set(map(signature_of, dialogue.terms.words))
        for agent, facts in self._sole_words(leader):
            told = f"for {listing(map(self._words.quoted, facts))}"
            if all(signature_of(fact) in worded for fact in facts):  # a bare name is no clause
                told = f"that {listing(map(self._words.clause, facts))}"
            yield f"Only {agent} vouches {told}. Without that, {name} would be ruled out."

    def _sole_words(self, leader: Literal) -> Iterator[tuple[str, list[Formula]]]:
        """The facts that only one agent gave, and without which the leader would fail."""
        state, inquiry = self._dialogue.requirements, self._dialogue.inquiry
        answers = filter(None, (check.answer(check.move.by, leader) for check in state.declared))
        claims = dict.fromkeys(claim for answer in answers for claim in answer.move.claims)
        for premise in (p for claim in claims for p in premises_for(claim, leader, inquiry)):
            if len(witnesses := inquiry.witnesses.get(premise, ())) == 1:
                yield names(witnesses), [premise]
        if self._dialogue.terms.goal:
            yield from self._causes.evidence.saving_facts(leader)
