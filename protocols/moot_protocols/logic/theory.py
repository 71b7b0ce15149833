"""A changing set of premises and rules, and what it justifies under grounded semantics."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from enum import IntEnum
from typing import cast

from moot_protocols.logic.arguments import Argument
from moot_protocols.logic.formulas import Formula, Literal, Rule, conclusion_of, negate
from moot_protocols.logic.grounded import EVERYWHERE, Grounded, Support
from moot_protocols.logic.ordering import Ordering
from moot_protocols.logic.ranked import Defeater, RankedGraph
from moot_protocols.logic.search import PATIENCE, derivations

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
        self._sources: dict[Literal, dict[Formula, Support]] = {}
        self._uses: dict[Literal, dict[Rule, None]] = defaultdict(dict)
        self._worlds: dict[Literal | None, int] = {None: _NOTHING_ASSUMED}
        self._certain = dict.fromkeys(sorted(self.axioms), EVERYWHERE)
        self._cached: Grounded | None = None
        for formula in formulas:
            self.add(formula)

    def __contains__(self, formula: Formula) -> bool:
        return formula in self._sources.get(conclusion_of(formula), ()) or formula in self.axioms

    def __iter__(self) -> Iterator[Formula]:
        return (formula for formulas in self._sources.values() for formula in formulas)

    def add(self, formula: Formula) -> None:
        if formula in self:
            return
        literal = conclusion_of(formula)
        if isinstance(formula, Rule):
            defeaters = () if formula.strict else (negate(literal), "~" + formula.atom)
            support = Support(formula.conditions, defeaters)
            for condition in formula.conditions:
                self._uses[condition][formula] = None
        else:
            support = Support((), (negate(literal),))
        self._sources.setdefault(literal, {})[formula] = support
        self.version += 1
        self._relabel(literal)

    def remove(self, formula: Formula) -> None:
        literal = conclusion_of(formula)
        del self._sources[literal][formula]
        if isinstance(formula, Rule):
            for condition in formula.conditions:
                del self._uses[condition][formula]
        self.version += 1
        self._relabel(literal)

    def status(self, claim: Literal, assuming: Literal | None = None) -> Status:
        """The status of the best argument for a claim; overruled if it has none."""
        world = self._world(assuming)
        if not self._sources.get(claim) and claim not in self._certain:
            return Status.OVERRULED
        if self._labels.justified(claim) & world:
            return Status.JUSTIFIED
        return Status.DEFENSIBLE if self._labels.tenable(claim) & world else Status.OVERRULED

    def justifies(self, claim: Literal, assuming: Literal | None = None) -> bool:
        return self.status(claim, assuming) is Status.JUSTIFIED

    def conclusions(self, assuming: Literal | None = None) -> set[Literal]:
        """The conclusions of the grounded extension."""
        self._world(assuming)
        return {c for c in (*self._sources, *self._certain) if self.justifies(c, assuming)}

    def status_of(self, argument: Argument, assuming: Literal | None = None) -> Status:
        """How an argument, this theory's or another's, fares against this theory's arguments."""
        world, labels = self._world(assuming), self._labels
        strengths = self.ordering.strengths(argument) if self.ordering else None
        status = Status.JUSTIFIED
        for claim, attacks in argument.weak_points.items():
            for attack in attacks:
                node: Hashable = claim
                if strengths and attack.kind != "undercuts":
                    node = Defeater(claim, strengths[attack.on])
                if labels.justified(node) & world:
                    return Status.OVERRULED
                if labels.tenable(node) & world:
                    status = Status.DEFENSIBLE
        return status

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
        world = self._world(assuming)
        if self.status(claim, assuming) < at_least if at_least else not self._may_hold(claim):
            return
        axioms = self.axioms | {assuming} if assuming else self.axioms
        denied = assuming and negate(assuming)

        def sources_of(literal: Literal) -> Iterable[Formula]:
            if literal == assuming:
                return (literal,)
            found = [literal] if literal in axioms else []
            if literal != denied:
                for formula, support in self._sources.get(literal, {}).items():
                    if self._may_stand(support, world, at_least):
                        found.append(formula)
            return filter(allowed, found)

        rejected = 0
        for steps in derivations(claim, sources_of, assuming if using_assumption else None):
            argument = Argument(claim, steps, axioms)
            if not (self.ordering and at_least) or self.status_of(argument, assuming) >= at_least:
                yield argument
            elif (rejected := rejected + 1) > PATIENCE:
                return

    def consequences(self, assumption: Literal, among: Collection[Literal]) -> list[Literal]:
        """Those of `among` that have a justified argument which uses the assumption."""
        world = self._world(assumption)
        reached, queue, exact = {assumption}, [assumption], self.ordering is None
        for literal in queue:
            for rule in self._uses.get(literal, ()):
                conclusion = rule.conclusion
                support = self._sources[conclusion][rule]
                if conclusion not in reached and self._may_stand(support, world, Status.JUSTIFIED):
                    reached.add(conclusion)
                    queue.append(conclusion)
                    # A chain of one-condition rules is itself the argument. Side conditions
                    # might be derivable only in a circle, so then one has to be found.
                    exact = exact and len(rule.conditions) == 1 and not rule.strict
        found = [literal for literal in among if literal in reached]
        return found if exact else [c for c in found if self._follows_from(c, assumption)]

    def _follows_from(self, claim: Literal, assumption: Literal) -> bool:
        return any(
            self.arguments(claim, assumption, at_least=Status.JUSTIFIED, using_assumption=True)
        )

    def _may_hold(self, claim: Literal) -> bool:
        return claim in self._certain or bool(self._sources.get(claim))

    def _may_stand(self, support: Support, world: int, at_least: Status) -> bool:
        """Whether a step can be part of an argument of that status. Exact with no ordering."""
        if not at_least:
            return True
        labels = self._labels
        held, opposed = labels.tenable, labels.justified
        if at_least is Status.JUSTIFIED:
            held, opposed = opposed, held
        for condition in support.conditions:
            if not held(condition) & world:
                return False
        # The first defeater is the contrary, which under an ordering may be too weak to count.
        for defeater in support.defeaters[1:] if self.ordering else support.defeaters:
            if defeater in self._sources or defeater in self._certain:  # noqa: SIM102
                if opposed(defeater) & world:
                    return False
        return True

    def _world(self, assumption: Literal | None) -> int:
        if assumption not in self._worlds:
            assert assumption is not None
            world = self._worlds[assumption] = 1 << len(self._worlds)
            self._certain[assumption] = self._certain.get(assumption, 0) | world
            self._relabel(assumption)
        return self._worlds[assumption]

    def _relabel(self, literal: Literal) -> None:
        if self.ordering:
            self._cached = None
        elif self._cached:
            self._cached.forget(literal)

    @property
    def _labels(self) -> Grounded:
        if self._cached is None:
            if self.ordering:
                graph = RankedGraph(self._sources, self._certain, self.ordering)
                self._cached = Grounded(graph.supports)
            else:
                self._cached = Grounded(self._supports)
        return self._cached

    def _supports(self, node: Hashable) -> Sequence[Support]:
        literal = cast(Literal, node)
        sources = self._sources.get(literal)
        supports = list(sources.values()) if sources else []
        if literal in self._certain:
            supports.append(Support(worlds=self._certain[literal]))
        return supports
