"""The facts on the record that speak for or against an option, in a few words."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property, partial
from itertools import islice
from math import inf
from textwrap import shorten
from typing import NamedTuple

from moot_protocols.deliberation.dialogue import Dialogue
from moot_protocols.deliberation.evidence import Evidence
from moot_protocols.deliberation.hindsight import standing
from moot_protocols.deliberation.moves import do
from moot_protocols.deliberation.sayings import speaker
from moot_protocols.deliberation.syllogism import serves_goal
from moot_protocols.deliberation.testimony import names
from moot_protocols.deliberation.tree import Node
from moot_protocols.logic import Argument, Formula, Literal, Rule, Status, atom_of, negate
from moot_protocols.logic.formulas import as_stated, conclusion_of, is_rule_atom, variables_in
from moot_protocols.logic.knowledge import signature_of
from moot_protocols.logic.parser import parse_comparison
from moot_protocols.logic.quantities import is_gap, line_of, quantity_of, without_line
from moot_protocols.logic.trees import written
from moot_protocols.phrasing import capped
from moot_protocols.prose import listing
from moot_protocols.values import split
from moot_protocols.view import speaker_of
from moot_protocols.words import Words

MAX_FACTS = 4
"""Past this many facts or effects a reason counts the rest, which the explanation has."""
_MAX_DERIVATIONS = 50
_MAX_QUOTE = 200


class Reason(NamedTuple):
    """A few words on an option, and on whose word they rest."""

    text: str
    says: str = ""


class Causes:
    """Reads one dialogue's public statements. Goals are private, so it can tell what an option
    leads to, but not whether that is good or bad."""

    def __init__(self, dialogue: Dialogue, words: Words) -> None:
        self._dialogue, self._inquiry, self._words = dialogue, dialogue.inquiry, words
        self._goal, self._theory = dialogue.terms.goal, dialogue.inquiry.theory
        self.evidence = Evidence(dialogue)

    # The mutual goal

    def case_for(self, option: Literal) -> Reason | None:
        """The facts by which an option serves the mutual goal, if it takes any."""
        nodes = self._standing(option, "justifiable")
        node = next((node for node in nodes if node.move.about == do(option)), None)
        case = node.argument if node else self._goal and self.evidence.case(self._goal, option)
        if case and (facts := self._facts(case, option)):
            says = self._witnesses(facts) or (speaker_of(node.move) if node else "")
            return Reason(self._reasoning(case, option), says)
        return None

    def case_against(self, option: Literal) -> Reason | None:
        """The argument that stands against an option: in its tree, or else in what was told."""
        nodes = self._standing(option, "defensible", "invalid")
        for node in sorted(nodes, key=lambda node: node.depth):
            if node.argument:
                text, says = self._reason(node.argument, option)
                return Reason(text + self._reception(node), says or speaker_of(node.move))
        if serves_goal(self._theory, option, self._goal):
            return None
        argument = self.evidence.objection(option)
        return self._reason(argument, option) if argument else None

    def challenge(self, option: Literal) -> Reason:
        """The question or rejection that holds back an option against which no argument stands."""
        nodes = self._standing(option, "defensible", "invalid")
        node = next((node for node in nodes if not node.attackers), nodes[0])
        by, act = speaker_of(node.move), node.move.act
        if act == "why":
            ending = ", and taken back" if node.surrendered else self._reception(node)
            return Reason(f"{self._words.quoted(node.move.literal)} was questioned{ending}", by)
        if said := self.said_against(option, [node.move.by]):
            return said
        if act == "reject":
            return Reason(f"{by} rejects it, without saying why", by)
        if lack := self.shortfall(option):
            return Reason(lack.text, lack.says or by)
        ending = (
            ", and got none" if node.surrendered and not node.attackers else self._reception(node)
        )
        return Reason(f"{by} asked for a reason to choose it{ending}", by)

    def shortfall(self, option: Literal) -> Reason | None:
        """What an option lacks, under the first rule by which it could serve the mutual goal."""
        if serves_goal(self._theory, option, self._goal):
            return None
        theory, words = self._theory, self._words
        for rule in self._rules_for_goal:
            subject = next((c for c in rule.conditions if c[0] == "?" or c == option), None)
            if subject is None:
                continue
            known, place = list[Literal](), re.compile(re.escape(subject) + r"\b")
            for condition in filter(subject.__ne__, rule.conditions):
                if subject != option:
                    condition = place.sub(lambda _: option, condition)
                if variables_in(condition):
                    if not (found := theory.instances(condition, option)):
                        return Reason(f"nobody gave {words.quoted(condition)}")
                    known += found
                elif not theory.justifies(condition, option):
                    denials = theory.arguments(
                        negate(condition), option, at_least=Status.DEFENSIBLE
                    )
                    if denial := next(denials, None):
                        return self._reason(denial, option)
                    return Reason(f"nobody showed {words.quoted(condition)}")
            if known and rule.comparisons and not theory.has_argument(self._goal, option):
                text = f"{_some(map(words.clause, known))}, which does not qualify"
                return Reason(text, self._witnesses(known))
        return None

    @cached_property
    def _rules_for_goal(self) -> list[Rule]:
        return [f for f in self._theory if isinstance(f, Rule) and f.conclusion == self._goal]

    def _standing(self, option: Literal, *statuses: str) -> list[Node]:
        dialogue = self._dialogue
        if option in dialogue.proposals and dialogue.status(option) in statuses:
            return standing(dialogue, option)
        return []

    def _reception(self, node: Node) -> str:
        if node.surrendered and node.argument:
            return ", and all accept that"
        remarks = self._dialogue.discussion.about(node.option)
        if node.attackers or any(r.id > node.id and r.by != node.move.by for r in remarks):
            return ", and no answer has settled it"
        return f", and nobody {'has ' if self._dialogue.turn else ''}answered"

    # Objections and preferences

    def said_against(self, option: Literal, agents: Collection[str]) -> Reason | None:
        """The latest sentence against an option by one of these agents."""
        for remark in reversed(self._dialogue.discussion.about(option)):
            is_attack = self._dialogue.moves[remark.id - 1].act in ("object", "reject")
            if remark.by in agents and (remark.kind == "against" or is_attack):
                text = shorten(remark.text, _MAX_QUOTE, placeholder=" ...")
                return Reason(f'"{text}"', speaker(self._dialogue, remark.id))
        return None

    def objection(self, option: Literal, objectors: Collection[str]) -> Reason:
        """What the record has behind an objection, to follow "objects". The objection gives no
        reason itself, so all the option's effects are listed, the likeliest cause first."""
        found = self.said_against(option, objectors) or self.case_against(option)
        if found := found or self._unknown(option):
            return Reason(f": {found.text}", found.says)
        least = Status.DEFENSIBLE
        effects = [
            argument
            for claim in self.evidence.effects(option, least)
            for argument in islice(self._derivations(claim, option, least), 1)
        ]
        # An agent objects once it knows the harm, so the last news before that comes first.
        objected = min(self._dialogue.consent.objections.get(option, {}).values(), default=inf)
        known = {effect: self._known_since(effect, option) for effect in effects}
        harms = {effect for effect in effects if self._may_be_harm(effect, option, objectors)}
        effects.sort(key=lambda e: (e not in harms, known[e] > objected, -known[e]))
        claims = [effect.claim for effect in effects]
        if not harms and (secret := self.secret_sought(objectors)):
            return Reason(f": {secret.text}", secret.says)
        if not harms:
            text = self._effects_in_words(claims, option, least)
            return Reason("; ".join(filter(None, [", without saying why", text])), names(objectors))
        text, facts = self._effects_in_words(claims, option, least), ""
        if not any(map(_is_amount, claims)):
            facts = self._facts_in_words(effects[0], option)
        if facts:
            text = f"it leads to {self._words.quoted(claims[0])}, since {facts}"
            text += (
                f", and also to {_some(map(self._words.quoted, claims[1:]))}" if claims[1:] else ""
            )
        return Reason(f"; {text}", self._witnesses(effects[0].listed(option)))

    def _may_be_harm(self, effect: Argument, option: Literal, objectors: Collection[str]) -> bool:
        """What only the option's sponsor told is a benefit. An objector must have told of it; or
        have asked about it, and about nothing else that it may know of in secret."""
        inquiry, formulas = self._inquiry, effect.listed(option)
        firsts = {self._mover(inquiry.spoken.get(formula, 0)) for formula in formulas}
        if firsts - {""} == {self._mover(inquiry.questions.get(option, 0))}:
            return False
        if any(by in objectors for f in formulas for by in inquiry.witnesses.get(f, ())):
            return True
        asker = self._askers.get(_topic(effect.claim))
        return asker in objectors and asker not in self._left_unanswered

    @cached_property
    def _left_unanswered(self) -> set[str]:
        """The agents that asked about something of which nothing was told."""
        told = {"do", *(_topic(conclusion_of(formula)) for formula in self._theory)}
        return {by for topic, by in self._askers.items() if topic not in told}

    def _known_since(self, effect: Argument, option: Literal) -> int:
        return max(self._inquiry.spoken.get(formula, 0) for formula in effect.listed(option))

    def secret_sought(self, objectors: Collection[str]) -> Reason | None:
        """A column that an objector asked for, and whose holder tells none of its values. A rule
        that the objector keeps secret too cannot then be applied, and no option escapes it."""
        state = self._dialogue.requirements
        for column in state.secret:
            holders = state.columns.get(column, [])
            seekers = [by for by in state.sought.get(column, ()) if by not in holders]
            if seekers := [by for by in seekers if by in objectors]:
                what = f"{names(seekers)} asked for the {self._words.name(column)}"
                keeps = "keep" if holders[1:] else "keeps"
                return Reason(f"{what}, which {names(holders)} {keeps} secret", names(holders))
        return None

    def difference(self, option: Literal, rivals: Collection[Literal]) -> Reason | None:
        """An option's amounts; and what else it leads to or averts, unless all its rivals do."""
        effects, averted = (
            partial(self.evidence.effects, at_least=Status.JUSTIFIED),
            self.evidence.averted,
        )
        shared = _common(map(effects, rivals)) | _common(map(averted, rivals))
        claims = [claim for claim in effects(option) if _is_amount(claim) or claim not in shared]
        parts = [self._effects_in_words(claims, option, Status.JUSTIFIED)] if claims else []
        if spared := [a for a in averted(option) if a not in shared and negate(a) not in claims]:
            parts.append(f"it averts {_some(map(self._words.quoted, spared))}")
        cases = filter(
            None, (self.evidence.case(claim, option) for claim in claims[: MAX_FACTS + 1])
        )
        says = self._witnesses(formula for case in cases for formula in case.listed(option))
        return Reason("; ".join(parts), says) if parts else None

    def _unknown(self, option: Literal) -> Reason | None:
        """A value of the option's that is missing, or that two agents give differently."""
        given: dict[tuple[str, ...], list[Literal]] = defaultdict(list)
        for fact in self._cells[option]:
            if is_gap(fact):
                return Reason(self._words.clause(fact), self._witnesses([fact]))
            if not line_of(fact) and (quantity := quantity_of(fact)):
                given[quantity].append(fact)
        for (column, *_), rivals in given.items():
            if len({frozenset(self._inquiry.witnesses[fact]) for fact in rivals}) > 1:
                values = listing((self._words.name(split(fact)[1][-1]) for fact in rivals), "or")
                text = f"the {self._words.name(column)} is disputed ({values})"
                return Reason(text, self._witnesses(rivals))
        return None

    @cached_property
    def _cells(self) -> dict[Literal, list[Literal]]:
        """The values that have a witness, by the thing that each is of."""
        cells = defaultdict(list)
        for formula, witnesses in self._inquiry.witnesses.items():
            if witnesses and not isinstance(formula, Rule) and signature_of(formula)[1] > 1:
                cells[split(formula)[1][0]].append(formula)
        return cells

    @cached_property
    def _askers(self) -> dict[Literal, str]:
        asks = [move for move in self._dialogue.moves if move.act == "ask"]
        return {_topic(literal): move.by for move in reversed(asks) for literal in move.literals}

    def _mover(self, id: int) -> str:
        return self._dialogue.moves[id - 1].by if id else ""

    def _derivations(self, claim: Literal, option: Literal, least: Status) -> Iterator[Argument]:
        found = self._theory.arguments(claim, option, at_least=least, using_assumption=True)
        return islice(found, _MAX_DERIVATIONS)

    # Wording

    def _effects_in_words(self, claims: list[Literal], option: Literal, least: Status) -> str:
        """An amount is given as the cells that it comes from, as in "fit 8"."""
        amounts, name = list(filter(_is_amount, claims)), self._words.name
        figures: dict[str, dict[Literal, str]] = defaultdict(dict)
        for claim in amounts:
            premises = (p for a in self._derivations(claim, option, least) for p in a.premises)
            cells = [p for p in premises if split(p)[1][:-1] == (option,) and quantity_of(p)]
            for fact in cells or [claim]:
                column, arguments = split(without_line(fact))
                figures[column][fact] = name(arguments[-1])
        parts = [f"{name(column)} {_some(values.values())}" for column, values in figures.items()]
        if (rest := len(parts) - MAX_FACTS) > 1:
            parts[MAX_FACTS:] = [f"{rest:,} more figures"]
        if others := [claim for claim in claims if not _is_amount(claim)]:
            parts.append(f"it leads to {_some(map(self._words.quoted, others))}")
        return ", ".join(parts)

    def _reason(self, argument: Argument, option: Literal) -> Reason:
        facts = self._facts(argument, option)
        rules = [as_stated(step) for step in argument.steps.values() if isinstance(step, Rule)]
        return Reason(self._reasoning(argument, option), self._witnesses(facts or rules))

    def _reasoning(self, argument: Argument, option: Literal) -> str:
        """The facts, and the last thing that follows from them short of the mutual goal."""
        words, steps = self._words, argument.steps
        ends = atom_of(self._goal), do(option)
        drawn = [
            c for c, step in steps.items() if isinstance(step, Rule) and atom_of(c) not in ends
        ]
        if facts := self._facts_in_words(argument, option):
            if not drawn:
                return facts
            if is_rule_atom(drawn[-1]):
                return f"{facts}, so the case for it does not apply"
            return f"{facts}, so {words.clause(drawn[-1])}"
        rules = [step for step in steps.values() if isinstance(step, Rule)]
        text = f"it leads to {words.quoted(drawn[-1] if drawn else rules[0].conclusion)}"
        if exceptions := [exception for rule in rules for exception in rule.exceptions]:
            text += f" unless {listing(map(words.quoted, exceptions), 'or')}"
        return text

    def _facts_in_words(self, argument: Argument, option: Literal) -> str:
        rules = [step for step in argument.steps.values() if isinstance(step, Rule)]
        tests = [test for rule in rules for test in rule.comparisons]
        words, clauses = self._words, []
        for fact in self._facts(argument, option):
            clause, values = words.clause(fact), split(without_line(fact))[1][-1:]
            if is_gap(fact):
                return clause
            for test in tests:  # "us is not eu" adds ", not eu"
                sign, left, _ = parse_comparison(test)
                if words.is_plain and sign != "=" and (written(left),) == values:
                    clause += f", {words.clause(test).removeprefix(f'{words.name(values[0])} is ')}"
            if self._theory.status(fact, option) is Status.DEFENSIBLE:
                clause += " (disputed)"
            clauses.append(clause)
        return _some(clauses) if clauses else ""

    def _facts(self, argument: Argument, option: Literal) -> list[Literal]:
        steps = argument.steps.values()
        return [step for step in steps if not isinstance(step, Rule) and step != option]

    def _witnesses(self, formulas: Iterable[Formula]) -> str:
        told = self._inquiry.witnesses
        relayed = self._from_stand_ins
        agents = {relayed.get((by, f), by): None for f in formulas for by in told.get(f, ())}
        return names(agents) if agents else ""

    @cached_property
    def _from_stand_ins(self) -> dict[tuple[str, Formula], str]:
        """What a strategy said for a person is not put in that person's mouth."""
        moves = (move for move in self._dialogue.moves if move.stand_in)
        return {(move.by, formula): speaker_of(move) for move in moves for formula in move.because}


def _common(lists: Iterable[list[Literal]]) -> set[Literal]:
    first, *rest = list(lists) or [[]]
    return set(first).intersection(*rest)


def _is_amount(claim: Literal) -> bool:
    return bool(quantity_of(claim)) and signature_of(claim)[1] == 1


def _topic(claim: Literal) -> Literal:
    """What a question and its answers have in common."""
    return split(atom_of(claim))[0]


def _some(parts: Iterable[str]) -> str:
    return listing(capped(list(parts), MAX_FACTS))
