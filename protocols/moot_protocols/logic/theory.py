"""A changing set of premises and rules, and what it justifies under grounded semantics."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from enum import IntEnum
from functools import lru_cache
from typing import cast

from moot_protocols.logic.arguments import Argument
from moot_protocols.logic.formulas import Formula, Literal, Rule, conclusion_of, negate
from moot_protocols.logic.grounded import EVERYWHERE, ByWorld, Grounded, Support, reached
from moot_protocols.logic.ordering import Ordering
from moot_protocols.logic.ranked import Defeater, RankedGraph
from moot_protocols.logic.search import PATIENCE, Materials, chains_from, derivations

_NOTHING_ASSUMED = 1


class Status(IntEnum):
    OVERRULED = 0
    DEFENSIBLE = 1
    JUSTIFIED = 2


class Theory:
    """Ordinary premises and rules, over `axioms` that cannot be attacked.

    A question may be asked `assuming` one more axiom, such as an option under discussion.
    With no `ordering` every attack defeats.
    """

    def __init__(
        self,
        formulas: Iterable[Formula] = (),
        axioms: Iterable[Literal] = (),
        ordering: Ordering | None = None,
    ) -> None:
        self.ordering = ordering
        self.axioms = frozenset(axioms)
        self.version = 0
        """Goes up with every change, for those who cache what follows from the theory."""
        self.grounded_version = 0
        """Goes up only when the status of a claim or the justified arguments may have changed."""
        self._steps: dict[Formula, Support] = {}
        self._sources: dict[Literal, dict[Formula, Support]] = {}
        self._rules_for: dict[Literal, dict[Rule, None]] = defaultdict(dict)
        self._rules_from: dict[Literal, dict[Rule, None]] = defaultdict(dict)
        self._worlds: dict[Literal | None, int] = {None: _NOTHING_ASSUMED}
        self._certain = dict.fromkeys(sorted(self.axioms), EVERYWHERE)
        self._grounded: Grounded | None = None
        self._ranked: RankedGraph | None = None
        self._claims: dict[Status, ByWorld] = {}
        for formula in formulas:
            self.add(formula)

    def __contains__(self, formula: Formula) -> bool:
        return formula in self._steps or formula in self.axioms

    def __iter__(self) -> Iterator[Formula]:
        return iter(self._steps)

    def add(self, formula: Formula) -> None:
        if formula in self:
            return
        literal, support, possible = conclusion_of(formula), _support(formula), EVERYWHERE
        if isinstance(formula, Rule):
            self._rules_for[literal][formula] = None
            for condition in formula.conditions:
                self._rules_from[condition][formula] = None
                if not self._sources.get(condition):
                    possible &= self._certain.get(condition, 0)
        self._steps[formula] = self._sources.setdefault(literal, {})[formula] = support
        self.version += 1
        if ranked := self._ranked:
            self._grounded = self._ranked = None  # and so they stay, should `extend` raise
            if ranked.extend(formula):
                self._grounded, self._ranked = ranked.labels, ranked
        elif self._grounded and not self._grounded.add(literal, support, possible):
            return
        self._changed()

    def remove(self, formula: Formula) -> None:
        literal = conclusion_of(formula)
        del self._steps[formula], self._sources[literal][formula]
        if isinstance(formula, Rule):
            del self._rules_for[literal][formula]
            for condition in formula.conditions:
                del self._rules_from[condition][formula]
        self.version += 1
        self._relabel(literal)
        self._changed()

    def hold(self, formula: Formula, held: bool) -> bool:
        """Add or remove a formula as needed; whether that was a change."""
        if formula in self.axioms or held == (formula in self._steps):
            return False
        (self.add if held else self.remove)(formula)
        return True

    def expect(self, assumption: Literal) -> None:
        """Prepare for questions `assuming` this. It saves time to name several before asking."""
        self._world(assumption)

    def sources(self, claim: Literal) -> Collection[Formula]:
        """The rules that conclude a claim, and the claim itself if it is an ordinary premise."""
        return self._sources.get(claim, ())

    def rules_from(self, condition: Literal) -> Collection[Rule]:
        return self._rules_from.get(condition, ())

    def status(self, claim: Literal, assuming: Literal | None = None) -> Status:
        """The status of the best argument for a claim; overruled if it has none."""
        world = self._world(assuming)
        if not self._may_hold(claim):
            return Status.OVERRULED
        labels = self._labels()
        if labels.justified[claim] & world:
            return Status.JUSTIFIED
        return Status.DEFENSIBLE if labels.tenable[claim] & world else Status.OVERRULED

    def justifies(self, claim: Literal, assuming: Literal | None = None) -> bool:
        return self.status(claim, assuming) is Status.JUSTIFIED

    def conclusions(self, assuming: Literal | None = None) -> frozenset[Literal]:
        """The conclusions of the grounded extension."""
        return self._claims_that_are(Status.JUSTIFIED, assuming)

    def tenable_claims(self, assuming: Literal | None = None) -> frozenset[Literal]:
        """The claims that have an argument which is not overruled."""
        return self._claims_that_are(Status.DEFENSIBLE, assuming)

    def status_of(self, argument: Argument, assuming: Literal | None = None) -> Status:
        """How an argument, this theory's or another's, fares against this theory's arguments."""
        attackers = self._attackers(argument, assuming)
        return Status(Status.JUSTIFIED - max((status for _, status in attackers), default=0))

    def objections(self, argument: Argument, assuming: Literal | None = None) -> Iterator[Literal]:
        """The claims of the arguments that defeat this one and are not overruled."""
        return (claim for claim, _ in self._attackers(argument, assuming))

    def arguments(
        self,
        claim: Literal,
        assuming: Literal | None = None,
        *,
        at_least: Status = Status.OVERRULED,
        using_assumption: bool = False,
        allowed: Callable[[Formula], bool] | None = None,
    ) -> Iterator[Argument]:
        """The consistent arguments for a claim, short ones first, built as they are asked for."""
        if at_least and self.status(claim, assuming) < at_least:
            return
        axioms = self.axioms | {assuming} if assuming else self.axioms
        materials = self._materials(assuming, at_least, allowed)
        rejected = 0
        for steps in derivations(claim, materials, assuming if using_assumption else None):
            argument = Argument(claim, steps, axioms)
            if not (self.ordering and at_least) or self.status_of(argument, assuming) >= at_least:
                yield argument
            elif (rejected := rejected + 1) > PATIENCE:
                return

    def is_derived(self, claim: Literal) -> bool:
        """Whether some rule concludes a claim from tenable conditions, and is not undercut."""
        labels = self._labels()
        for rule in self._rules_for.get(claim, ()):
            step = Support(rule.conditions, self._steps[rule].defeaters[1:])
            if reached((step,), labels.tenable, labels.justified) & _NOTHING_ASSUMED:
                return True
        return False

    def has_argument(self, claim: Literal, assuming: Literal | None = None) -> bool:
        """Whether there is a consistent argument for a claim, even an overruled one."""
        self._world(assuming)
        return self._may_hold(claim) and any(self.arguments(claim, assuming))

    def consequences(self, assumption: Literal, among: Collection[Literal]) -> list[Literal]:
        """Those of `among` that have a justified argument which uses the assumption."""
        world, justified = self._world(assumption), self._labels().justified
        held = [claim for claim in among if self._may_hold(claim) and justified[claim] & world]
        if not held:
            return []
        chain = chains_from(assumption, self._materials(assumption, Status.JUSTIFIED))
        found = [literal for literal in held if literal in chain]
        # A chain of one-condition rules is itself the argument. Side conditions might be
        # derivable only in a circle, so then one has to be found.
        if found and (self.ordering or any(_is_compound(rule) for rule, _ in chain.values())):
            return [claim for claim in found if self._follows_from(claim, assumption)]
        return found

    def _may_hold(self, claim: Literal) -> bool:
        return bool(self._sources.get(claim)) or claim in self._certain

    def _follows_from(self, claim: Literal, assumption: Literal) -> bool:
        return any(
            self.arguments(claim, assumption, at_least=Status.JUSTIFIED, using_assumption=True)
        )

    def _materials(
        self,
        assuming: Literal | None,
        at_least: Status,
        allowed: Callable[[Formula], bool] | None = None,
    ) -> Materials:
        """The steps that can be part of an argument of that status. Exact with no ordering."""
        world, steps, certain = self._world(assuming), self._steps, self._certain
        labels = self._labels()
        held, opposed = labels.tenable, labels.justified
        if at_least is Status.JUSTIFIED:
            held, opposed = opposed, held
        # The first defeater is the contrary, which under an ordering may be too weak to count.
        ranked = self.ordering is not None
        settled: Collection[Formula] = ()
        if assuming and (assuming in self._sources or negate(assuming) in self._sources):
            settled = {*self.sources(assuming), *self.sources(negate(assuming))}

        def usable(formula: Formula) -> bool:
            if (support := steps.get(formula)) is None or formula in settled:
                if not certain.get(formula, 0) & world:
                    return False
            elif at_least:
                conditions, defeaters, _ = support
                for defeater in defeaters[1:] if ranked else defeaters:
                    if opposed[defeater] & world:
                        return False
                for condition in conditions:
                    if not held[condition] & world:
                        return False
            return not allowed or formula == assuming or allowed(formula)

        return Materials(self._rules_for, self._rules_from, usable)

    def _attackers(
        self, argument: Argument, assuming: Literal | None
    ) -> Iterator[tuple[Literal, Status]]:
        world, labels = self._world(assuming), self._labels()
        strengths = self.ordering.strengths(argument) if self.ordering else None
        for claim, attacks in argument.weak_points.items():
            for attack in attacks if self._may_hold(claim) else ():
                node: Hashable = claim
                if strengths and attack.kind != "undercuts":
                    node = Defeater(claim, strengths[attack.on])
                if labels.tenable[node] & world:
                    justified = labels.justified[node] & world
                    yield claim, Status.JUSTIFIED if justified else Status.DEFENSIBLE

    def _claims_that_are(self, status: Status, assuming: Literal | None) -> frozenset[Literal]:
        world = self._world(assuming)
        if status not in self._claims:
            labels = self._labels()
            worlds = labels.justified if status is Status.JUSTIFIED else labels.tenable
            self._claims[status] = ByWorld((*self._sources, *self._certain), worlds)
        return self._claims[status][world]

    def _world(self, assumption: Literal | None) -> int:
        if assumption not in self._worlds:
            assert assumption is not None
            world = self._worlds[assumption] = 1 << len(self._worlds)
            self._certain[assumption] = self._certain.get(assumption, 0) | world
            self._relabel(assumption)
            self._claims.clear()
        return self._worlds[assumption]

    def _relabel(self, literal: Literal) -> None:
        if self._ranked:
            self._grounded = self._ranked = None
        elif self._grounded:
            self._grounded.forget(literal)

    def _changed(self) -> None:
        self.grounded_version += 1
        self._claims.clear()

    def _labels(self) -> Grounded:
        if self._grounded is None:
            if self.ordering:
                self._ranked = RankedGraph(self._steps, self._certain, self.ordering)
            self._grounded = self._ranked.labels if self._ranked else Grounded(self._supports)
        return self._grounded

    def _supports(self, node: Hashable) -> Collection[Support]:
        literal = cast(Literal, node)
        supports = self._sources[literal].values() if literal in self._sources else ()
        if literal in self._certain:
            return [Support(worlds=self._certain[literal]), *supports]
        return supports


@lru_cache(maxsize=1 << 14, typed=True)  # agents in one process come to share most formulas
def _support(formula: Formula) -> Support:
    if not isinstance(formula, Rule):
        return Support((), (negate(formula),))
    defeaters = () if formula.strict else (negate(formula.conclusion), "~" + formula.atom)
    return Support(formula.conditions, defeaters)


def _is_compound(source: Formula) -> bool:
    return isinstance(source, Rule) and (source.strict or len(source.conditions) > 1)
