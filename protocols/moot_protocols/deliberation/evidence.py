"""What the things said show of each option, and which of that rests on one agent's word."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from moot_protocols.deliberation.dialogue import Dialogue
from moot_protocols.logic import Argument, Formula, Literal, Rule, Status, Theory, atom_of, negate
from moot_protocols.logic.formulas import variables_in
from moot_protocols.logic.knowledge import Signature, signature_of

MAX_UNPROPOSED = 25
"""Of the options that were asked about and never proposed, the first so many are examined."""

_MOST_REPLIES = 6
"""How far a line of attack and defence is followed, to find the part that one agent supplied."""


class SoleWord(NamedTuple):
    """Without these formulas of one agent's, an option would gain or lose a consequence."""

    agent: str
    formulas: list[Formula]
    option: Literal
    lost: list[Literal]
    gained: list[Literal]


class Evidence:
    """What the public statements show each option to lead to.

    Goals are private, so the consequences that count are those that somebody asked about.
    """

    def __init__(self, dialogue: Dialogue) -> None:
        self._dialogue, self._inquiry = dialogue, dialogue.inquiry
        self._theory, self._goal = dialogue.inquiry.theory, dialogue.terms.goal
        concluded: dict[Signature, list[Literal]] = defaultdict(list)
        for formula in self._theory:
            if isinstance(formula, Rule):
                concluded[signature_of(formula)].append(atom_of(formula.conclusion))
        asked: dict[Literal, None] = {}
        for atom in self._inquiry.asked:
            if found := concluded.get(signature_of(atom)):
                # A ground theory does not match a question that has variables.
                is_matched = self._theory.knowledge or not variables_in(atom)
                asked |= dict.fromkeys([atom] if is_matched else found)
        atoms = [a for a in (atom_of(self._goal), *asked) if a and a not in self._inquiry.options]
        self._options = list({**dict.fromkeys(dialogue.proposals), **dialogue.requirements.in_play})
        del self._options[len(dialogue.proposals) + MAX_UNPROPOSED :]
        self._topics = [literal for atom in atoms for literal in (atom, negate(atom))]

    @cached_property
    def consequences(self) -> dict[Literal, list[Literal]]:
        return self._consequences_in(self._theory)

    def effects(self, option: Literal, at_least: Status) -> list[Literal]:
        """What an option leads to, apart from the mutual goal."""
        topics = [topic for topic in self._topics if atom_of(topic) != atom_of(self._goal)]
        return list(dict.fromkeys(self._theory.consequences(option, topics, at_least)))

    def averted(self, option: Literal) -> list[Literal]:
        """What would happen if nothing were done, and is not even in doubt under an option."""
        status = self._theory.status
        atoms = (t for t in self._topics if t[0] != "~" and t != self._goal and not variables_in(t))
        return [atom for atom in atoms if status(atom) and not status(atom, option)]

    def case(self, claim: Literal, option: Literal) -> Argument | None:
        """The shortest justified argument from an option to a claim."""
        return _case(self._theory, claim, option)

    def grounds(self, claim: Literal, option: Literal) -> list[Formula]:
        argument = self.case(claim, option)
        return list(argument.listed(option)) if argument else []

    def objection(self, option: Literal) -> Argument | None:
        """The shortest argument that stands against the first case for an option."""
        theory, goal = self._theory, self._goal
        case = next(theory.arguments(goal, option, using_assumption=True), None)
        for claim in (negate(goal), *(theory.objections(case, option) if case else ())):
            for argument in theory.arguments(claim, option, at_least=Status.DEFENSIBLE):
                return argument
        return None

    def saving_facts(self, option: Literal) -> Iterator[tuple[str, list[Formula]]]:
        """The facts that one agent alone gave, which are not in the case for an option but without
        which that case would fall."""
        case, terms = self.case(self._goal, option), self._dialogue.terms

        def without(facts: Collection[Formula]) -> Theory:
            return terms.theory(f for f in self._theory if f not in facts)

        if case is None:
            return
        for agent, formulas in self._alone().items():
            facts = {f for f in formulas if not isinstance(f, Rule) and f not in case.steps}
            if facts and not _case(rest := without(facts), self._goal, option):
                part = _part(facts, self._goal, option, self._theory, rest)
                if not part or _case(without(set(part)), self._goal, option):
                    part = sorted(facts, key=lambda fact: (self._inquiry.spoken[fact], fact))
                yield agent, part

    def _alone(self) -> dict[str, set[Formula]]:
        alone: dict[str, set[Formula]] = defaultdict(set)
        for formula, witnesses in self._inquiry.witnesses.items():
            if len(witnesses) == 1 and formula in self._theory:
                alone[next(iter(witnesses))].add(formula)
        return alone

    def sole_words(self) -> Iterator[SoleWord]:
        """What rests on one agent's word, found by leaving out all that has no other witness."""
        for agent, formulas in self._alone().items():
            rest = self._dialogue.terms.theory(f for f in self._theory if f not in formulas)
            for option, then in self._consequences_in(rest).items():
                now = self.consequences[option]
                kept = set(now).intersection(then)
                lost, gained = [c for c in now if c not in kept], [c for c in then if c not in kept]
                found: set[Formula] = set()
                for claim in lost:
                    found.update(_part(formulas, claim, option, self._theory, rest))
                for claim in gained:
                    found.update(_part(formulas, claim, option, rest, self._theory))
                if lost or gained:
                    ordered = sorted(found or formulas, key=lambda f: (self._inquiry.spoken[f], f))
                    yield SoleWord(agent, ordered, option, lost, gained)

    def _consequences_in(self, theory: Theory) -> dict[Literal, list[Literal]]:
        # Each new assumption relabels all that rests on it, so all are made first.
        for option in self._options:
            theory.expect(option, surely=True)
        return {o: list(dict.fromkeys(theory.consequences(o, self._topics))) for o in self._options}


def _case(theory: Theory, claim: Literal, option: Literal) -> Argument | None:
    found = theory.arguments(claim, option, at_least=Status.JUSTIFIED, using_assumption=True)
    return next(found, None)


def _part(
    formulas: Collection[Formula], claim: Literal, option: Literal, better: Theory, worse: Theory
) -> list[Formula]:
    """Those of the formulas for which a claim holds in one theory and not in the other.

    They are in its argument, or else in an attack on that, or in the answer to the attack.
    """
    arguments = list(filter(None, [_case(better, claim, option)]))
    for _ in range(_MOST_REPLIES):
        steps = (step for argument in arguments for step in argument.listed())
        if used := [step for step in steps if step in formulas]:
            return used
        claims = {c: None for argument in arguments for c in worse.objections(argument, option)}
        attacks = (worse.arguments(c, option, at_least=Status.DEFENSIBLE) for c in claims)
        arguments = [argument for found in attacks for argument in islice(found, 1)]
        better, worse = worse, better
    return []
