"""What the things said show of each option, and which of that rests on one agent's word."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import islice
from typing import NamedTuple

from moot_protocols.deliberation.dialogue import Dialogue
from moot_protocols.logic import Argument, Formula, Literal, Rule, Status, Theory, atom_of, negate
from moot_protocols.logic.knowledge import signature_of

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
        self._theory, goal = dialogue.inquiry.theory, dialogue.terms.goal
        concluded = {signature_of(formula) for formula in self._theory if isinstance(formula, Rule)}
        asked = (atom for atom in self._inquiry.asked if signature_of(atom) in concluded)
        atoms = [a for a in (atom_of(goal), *asked) if a not in self._inquiry.options]
        self._options = list({**dict.fromkeys(dialogue.proposals), **dialogue.requirements.in_play})
        del self._options[len(dialogue.proposals) + MAX_UNPROPOSED :]
        self._topics = [literal for atom in atoms for literal in (atom, negate(atom))]
        self.consequences = self._consequences_in(self._theory)

    def grounds(self, claim: Literal, option: Literal) -> list[Formula]:
        """The premises and rules of the shortest justified argument from an option to a claim."""
        argument = _case(self._theory, claim, option)
        return list(argument.listed(option)) if argument else []

    def objection(self, option: Literal) -> list[Formula]:
        """The shortest argument that stands against the first case for an option."""
        theory, goal = self._theory, self._dialogue.terms.goal
        case = next(theory.arguments(goal, option, using_assumption=True), None)
        for claim in (negate(goal), *(theory.objections(case, option) if case else ())):
            for argument in theory.arguments(claim, option, at_least=Status.DEFENSIBLE):
                return list(argument.listed(option))
        return []

    def sole_words(self) -> Iterator[SoleWord]:
        """What rests on one agent's word, found by leaving out all that has no other witness."""
        alone: dict[str, set[Formula]] = defaultdict(set)
        for formula, witnesses in self._inquiry.witnesses.items():
            if len(witnesses) == 1 and formula in self._theory:
                alone[next(iter(witnesses))].add(formula)
        for agent, formulas in alone.items():
            rest = self._dialogue.terms.theory(f for f in self._theory if f not in formulas)
            for option, then in self._consequences_in(rest).items():
                now = self.consequences[option]
                lost, gained = [c for c in now if c not in then], [c for c in then if c not in now]
                found: set[Formula] = set()
                for claim in lost:
                    found.update(_part(formulas, claim, option, self._theory, rest))
                for claim in gained:
                    found.update(_part(formulas, claim, option, rest, self._theory))
                if lost or gained:
                    ordered = sorted(found or formulas, key=lambda f: (self._inquiry.spoken[f], f))
                    yield SoleWord(agent, ordered, option, lost, gained)

    def _consequences_in(self, theory: Theory) -> dict[Literal, list[Literal]]:
        # Under an ordering each new assumption relabels the whole theory, so all are made first.
        for option in self._options:
            theory.expect(option)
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
