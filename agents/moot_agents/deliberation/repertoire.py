"""The arguments that an agent can put into words, and which of them the others have not heard."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from itertools import filterfalse, islice
from typing import TypeAlias

from moot_protocols.deliberation import Terms
from moot_protocols.deliberation.syllogism import basis_of
from moot_protocols.limits import MAX_MOVE_BYTES
from moot_protocols.logic import Formula, Literal, Rule, Status, Theory
from moot_protocols.logic.formulas import as_stated, conclusion_of, is_general
from moot_protocols.logic.quantities import is_gap

Reasons: TypeAlias = tuple[Formula, ...]
"""The `because` of a move."""

RANKED_ARGUMENTS = 8
"""Under a public order a longer argument may be the stronger, so this many are tried."""

_MAX_TEXT_BYTES = MAX_MOVE_BYTES - 500  # the rest of a move is its speaker's name and a few keys


class Repertoire:
    """Builds arguments on demand, from what the agent may say."""

    def __init__(
        self,
        theory: Theory,
        name: str,
        terms: Terms,
        is_public: Callable[[Formula], bool],
        report: Callable[[str], None],
    ) -> None:
        self._theory = theory
        self._name = name
        self._report = report
        self._terms = terms
        self._is_public = is_public
        self._tries = RANKED_ARGUMENTS if terms.settings.order else 1
        self.untold: dict[Literal, dict[Formula, Formula]] = {}
        """For each claim, the own sources that nobody has voiced, by their spoken form."""
        self._told: set[Formula] = set()
        ground = filterfalse(is_general, theory)
        for formula in filter(self._may_use, (*sorted(theory.axioms), *ground)):
            self.untold.setdefault(conclusion_of(formula), {})[spoken_form(formula, terms)] = (
                formula
            )
        self._told_in_tree: dict[Literal, set[Formula]] = defaultdict(set)
        self._found: dict[Hashable, list[Reasons]] = {}
        self._found_in = theory.version

    def hear(self, because: Reasons, option: Literal | None) -> None:
        if option:
            self._told_in_tree[option].update(because)
        if self._terms.settings.sources or any(map(is_gap, because)):
            self._found.clear()  # what a source has said, anyone may use
        for formula in because:
            if formula not in self._told:
                self._told.add(formula)
                claim = conclusion_of(formula)
                if claim in self.untold:
                    self.untold[claim].pop(formula, None)
                    if not self.untold[claim]:
                        del self.untold[claim]

    def reasons(
        self, claim: Literal, option: Literal, first: bool, avoid: frozenset[Literal]
    ) -> Iterator[Reasons]:
        """Arguments for a claim that are worth making, the best first, with no premise to `avoid`.

        The protocol forbids only exact repeats, and known reasons can be recombined for ever. So
        a justified argument must be new to this tree, and any other must turn on something new
        to the dialogue, unless it is the `first` to make its point here.
        """
        basis = basis_of(claim, option, self._terms.goal)
        if self._theory.justifies(basis, option):
            for because in self.shortest(claim, option, Status.JUSTIFIED, avoid):
                if first or not self._told_in_tree[option].issuperset(because):
                    yield because
        if first:
            yield from self.shortest(claim, option, Status.DEFENSIBLE, avoid)
        tenable = self._theory.claims(Status.DEFENSIBLE, option)
        for source in self._untold_for(basis, option if basis != claim else None):
            # Most searches would fail, for one of these reasons that are quicker to see.
            if isinstance(source, Rule) and not all(map(tenable.__contains__, source.conditions)):
                continue
            if basis != claim and not self.has_case(claim, option):
                return
            for because in self.shortest(claim, option, Status.DEFENSIBLE, avoid, source):
                if not self._told.issuperset(because):
                    yield because

    def has_case(self, claim: Literal, option: Literal) -> bool:
        """Whether the agent can voice an argument for the claim that is not overruled."""
        return bool(self.shortest(claim, option, Status.DEFENSIBLE, frozenset()))

    def _untold_for(self, basis: Literal, option: Literal | None) -> Iterable[Formula]:
        """The untold last steps to a claim and, for an option's case, first steps from it."""
        sources = list(self.untold.get(basis, {}).values())
        if option:
            rules = self._theory.rules_from(option)
            sources += (r for r in rules if r in self.untold.get(r.conclusion, {}).values())
        return sources

    def shortest(
        self,
        claim: Literal,
        option: Literal,
        status: Status = Status.JUSTIFIED,
        avoid: frozenset[Literal] = frozenset(),
        source: Formula | None = None,
    ) -> list[Reasons]:
        """The shortest argument of at least that status; under an order, the few shortest."""
        if self._found_in != self._theory.version:
            self._found, self._found_in = {}, self._theory.version
        key = claim, option, status, avoid, source
        if key not in self._found:
            basis = basis_of(claim, option, self._terms.goal)
            barred = {*avoid, *self._rivals(source, basis, option)}
            arguments = self._theory.arguments(
                basis,
                option,
                at_least=status,
                using_assumption=basis != claim,
                allowed=lambda formula: formula not in barred and self._may_use(as_stated(formula)),
            )
            spoken = (
                tuple(spoken_form(step, self._terms) for step in argument.listed(option))
                for argument in islice(arguments, self._tries)
            )
            self._found[key] = [because for because in spoken if self._fits(claim, because)]
        return self._found[key]

    def _rivals(self, source: Formula | None, basis: Literal, option: Literal) -> set[Formula]:
        """What an argument has to do without, if it is to use this last or first step."""
        if source is None:
            return set()
        steps: Collection[Formula] = self._theory.rules_from(option)
        if conclusion_of(source) == basis:
            steps = (basis, *self._theory.sources(basis))
        return set(steps) - {source}

    def _may_use(self, formula: Formula) -> bool:
        if not self._is_public(formula) or (is_gap(formula) and formula not in self._told):
            return False  # another agent may yet have the value
        if not self._terms.settings.sources:
            return True
        spoken = spoken_form(formula, self._terms)
        return spoken in self._told or self._terms.may_vouch(self._name, spoken)

    def _fits(self, claim: Literal, because: Reasons) -> bool:
        """Whether there is a move to make: one with a reason, and not too large to send."""
        if (size := sum(_bytes(text) + 3 for text in (claim, *because))) <= _MAX_TEXT_BYTES:
            return bool(because)
        self._report(
            f"cannot give its argument for {claim:.100}: it takes {size:,} bytes, and a move "
            f"has at most {MAX_MOVE_BYTES:,}"
        )
        return False


def spoken_form(formula: Formula, terms: Terms) -> Formula:
    """A strict rule that is not agreed is spoken as a defeasible one."""
    if isinstance(formula, Rule) and formula.strict and formula not in terms.agreed_rules:
        return formula.defeasible()
    return formula


def fitting(texts: Iterable[Formula], each: int = 3, copies: int = 1) -> list[Formula]:
    """As many of the first texts as one move can hold, where each takes a few bytes more."""
    room, found = _MAX_TEXT_BYTES, []
    for text in texts:
        room -= each + copies * _bytes(text)
        if room < 0:
            break
        found.append(text)
    return found


def _bytes(text: str) -> int:
    """In JSON, which escapes quotes and backslashes."""
    return len(text.encode()) + text.count('"') + text.count("\\")
