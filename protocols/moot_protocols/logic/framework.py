"""Ground premises and rules, and the status that each claim has among them."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from enum import IntEnum
from itertools import combinations

from moot_protocols.logic.arguments import Argument
from moot_protocols.logic.formulas import Formula, Literal, Rule, conclusion_of, negate
from moot_protocols.logic.labelling import EVERYWHERE, Labelling, Labels, Support
from moot_protocols.logic.ordering import Ordering
from moot_protocols.logic.ranked import Defeater, RankedGraph
from moot_protocols.logic.search import Chains, Materials
from moot_protocols.logic.specificity import Override, overrides

_NOTHING_ASSUMED = 1
_MOST_EXPECTED = 1_000
"""Each assumption widens every label by a bit, so the rest of a long list waits until asked."""
_FEW = 8
"""Up to this many opposite rules, a scan for exceptions is quicker than an index."""


class Status(IntEnum):
    """How an argument or a claim fares, from worst to best."""

    OVERRULED = 0
    DEFENSIBLE = 1
    JUSTIFIED = 2


class _ByWorld(dict[int, frozenset[Literal]]):
    """For each world, those of the claims that have a label there. Most worlds differ little."""

    def __init__(self, claims: Collection[Literal], labels: Labels) -> None:
        common, self._others = [], dict[Literal, int]()
        for claim in claims:
            if (worlds := labels[claim]) == EVERYWHERE:
                common.append(claim)
            elif worlds:
                self._others[claim] = worlds
        self._common = frozenset(common)

    def __missing__(self, world: int) -> frozenset[Literal]:
        others = [claim for claim, worlds in self._others.items() if worlds & world]
        self[world] = self._common.union(others) if others else self._common
        return self[world]


class Framework:
    """Keeps a `Labelling` in step with changing formulas. It reads a variable as any other text."""

    def __init__(
        self,
        formulas: Iterable[Formula],
        axioms: frozenset[Literal],
        ordering: Ordering | None,
        specificity: bool,
    ) -> None:
        self.ordering, self._specificity, self.axioms = ordering, specificity, axioms
        self.version = 0
        """Goes up only when the status of a claim or the justified arguments may have changed."""
        self._steps: dict[Formula, Support] = {}
        self._certain = dict.fromkeys(sorted(axioms), EVERYWHERE)
        self._sources: dict[Literal, dict[Formula, Support]] = {a: {} for a in self._certain}
        self._worlds: dict[Literal | None, int] = {None: _NOTHING_ASSUMED}
        """Each assumption's bit."""
        self._overrides: dict[Rule, list[Override]] = {}
        """For each rule, the overrides that are removed with it."""
        self._rules_for: dict[Literal, dict[Rule, None]] = defaultdict(dict)
        self._rules_from: dict[Literal, dict[Rule, None]] = defaultdict(dict)
        self._rules_with: dict[tuple[Literal, ...], dict[Rule, None]] = defaultdict(dict)
        self._unindexed: list[Rule] = []
        """The rules that are not yet in those three, since a status needs none."""
        self._labelling: Labelling | None = None
        self._ranked: RankedGraph | None = None
        self._claims: dict[Status, _ByWorld] = {}
        self._chains: dict[tuple[Literal, Status], Chains] = {}
        self.extend(formulas)

    def __contains__(self, formula: Formula) -> bool:
        return formula in self._steps

    def __iter__(self) -> Iterator[Formula]:
        return (formula for formula in self._steps if not isinstance(formula, Override))

    def extend(self, formulas: Iterable[Formula]) -> None:
        steps, sources = self._steps, self._sources
        for formula in formulas:
            if formula in steps or formula in self.axioms:
                continue
            if self._labelling:
                self._labelling.link()
            if isinstance(formula, Rule):
                claim = formula.conclusion
                contrary = negate(claim)
                defeaters = () if formula.strict else (contrary, *formula.undercutters)
                support: Support = formula.conditions, defeaters
            else:
                claim, support = formula, ((), (negate(formula),))
            steps[formula] = sources.setdefault(claim, {})[formula] = support
            if self._labelling:
                self._follow(formula, claim, support)
            else:
                self.version += 1
            if isinstance(formula, Rule) and type(formula) is not Override:
                self._unindexed.append(formula)
                if self._specificity and contrary in sources and not formula.is_general:
                    self._find_exceptions(formula, sources[contrary])

    def _find_exceptions(self, rule: Rule, opposite: Collection[Formula]) -> None:
        if len(opposite) > max(_FEW, 2 ** len(rule.conditions)):
            opposite = self._opposite_and_nested(rule)
        for other, override in list(overrides(rule, opposite, self.ordering)):
            self.extend([override])
            for reason in (rule, other):
                self._overrides.setdefault(reason, []).append(override)

    def _opposite_and_nested(self, rule: Rule) -> Collection[Formula]:
        """The opposite rules that may have all of this one's conditions, or only some of them."""
        self._index()
        conditions, contrary = rule.conditions, negate(rule.conclusion)
        groups = [min([self._rules_from[condition] for condition in conditions], key=len)]
        if len(groups[0]) > len(self._sources[contrary]):
            return self._sources[contrary]
        for size in range(1, len(conditions)):
            groups += filter(None, map(self._rules_with.get, combinations(conditions, size)))
        return [other for group in groups for other in group if other.conclusion == contrary]

    def _follow(self, formula: Formula, claim: Literal, support: Support) -> None:
        """Bring the labels in line with an addition."""
        if ranked := self._ranked:
            self.drop_labels()  # so that nothing stale is left if this raises
            if ranked.extend(formula):
                self._labelling, self._ranked = ranked.labels, ranked
        else:
            possible = EVERYWHERE
            for condition in formula.conditions if isinstance(formula, Rule) else ():
                if not self._sources.get(condition):
                    possible &= self._certain.get(condition, 0)
            if not self._labels().add(claim, support, possible):
                return
        self._changed()

    def remove(self, formula: Formula) -> None:
        self._changed()
        if formula not in self._steps:
            return
        self._relabel(claim := conclusion_of(formula))
        del self._steps[formula], self._sources[claim][formula]
        if isinstance(formula, Rule):
            self._index()
            self._rules_for[claim].pop(formula, None)
            self._rules_with[formula.conditions].pop(formula, None)
            for condition in formula.conditions:
                self._rules_from[condition].pop(formula, None)
            for override in self._overrides.pop(formula, ()):
                self.remove(override)

    def drop_labels(self) -> None:
        """Label afresh when next asked, instead of following each change."""
        self._labelling = self._ranked = None
        self._claims.clear()
        self._chains.clear()

    def expect(self, assumption: Literal, surely: bool) -> None:
        if surely or len(self._worlds) < _MOST_EXPECTED:
            self._world(assumption)

    def sources(self, claim: Literal) -> Collection[Formula]:
        return self._sources.get(claim, ())

    def rules_from(self, condition: Literal) -> Collection[Rule]:
        self._index()
        return self._rules_from.get(condition, ())

    def may_hold(self, claim: Literal, assuming: Literal | None) -> bool:
        """Whether anything at all speaks for a claim."""
        world = self._world(assuming)  # in any case, so that `version` covers this assumption
        return bool(self._sources.get(claim) or self._certain.get(claim, 0) & world)

    def status(self, claim: Literal, assuming: Literal | None) -> Status:
        world = self._worlds.get(assuming) or self._world(assuming)
        return self._status(claim, world) if claim in self._sources else Status.OVERRULED

    def _status(self, node: Hashable, world: int) -> Status:
        labels = self._labelling or self._labels()
        if node not in labels.justified:
            labels.solve((node,))
        if labels.justified[node] & world:
            return Status.JUSTIFIED
        return Status.DEFENSIBLE if labels.tenable[node] & world else Status.OVERRULED

    def among(
        self, claims: Iterable[Literal], at_least: Status, assuming: Literal | None
    ) -> list[Literal]:
        """Those of the claims that have at least that status, and in any case are tenable."""
        world, labels, sources = self._world(assuming), self._labels(), self._sources
        worlds = labels.justified if at_least is Status.JUSTIFIED else labels.tenable
        found = []
        for claim in claims:
            if claim in sources:
                if claim not in worlds:
                    labels.solve((claim,))
                if worlds[claim] & world:
                    found.append(claim)
        return found

    def claims(self, at_least: Status, assuming: Literal | None) -> frozenset[Literal]:
        world = self._world(assuming)
        if at_least not in self._claims:
            (labels := self._labels()).solve(self._sources)
            worlds = labels.justified if at_least is Status.JUSTIFIED else labels.tenable
            self._claims[at_least] = _ByWorld(self._sources, worlds)
        return self._claims[at_least][world]

    def attackers(
        self, argument: Argument, assuming: Literal | None
    ) -> Iterator[tuple[Literal, Status]]:
        """The claim and status of each argument that defeats this one and is not overruled."""
        world = self._world(assuming)
        strengths = self.ordering.strengths(argument) if self.ordering else None
        for claim, attacks in argument.weak_points.items():
            for attack in attacks if claim in self._sources else ():
                node: Hashable = claim
                if strengths and attack.kind != "undercuts":
                    node = Defeater(claim, strengths[attack.on])
                if status := self._status(node, world):
                    yield claim, status

    def status_of(self, argument: Argument, assuming: Literal | None) -> Status:
        attackers = self.attackers(argument, assuming)
        return Status(Status.JUSTIFIED - max((status for _, status in attackers), default=0))

    def is_derived(self, claim: Literal) -> bool:
        self._index()
        return any(
            all(self.status(condition, None) for condition in rule.conditions)
            and all(self.status(c, None) < Status.JUSTIFIED for c in _undercutters(rule))
            for rule in self._rules_for.get(claim, ())
        )

    def materials(
        self,
        assuming: Literal | None,
        at_least: Status,
        allowed: Callable[[Formula], bool] | None = None,
    ) -> Materials:
        """The steps that can be part of an argument of that status. Exact with no ordering."""
        self._index()
        world, steps, certain = self._world(assuming), self._steps, self._certain
        labels, sources = self._labels(), self._sources
        held, opposed = labels.tenable, labels.justified
        if at_least is Status.JUSTIFIED:
            held, opposed = opposed, held
        # The first defeater is the contrary, which under an ordering may be too weak to count.
        ranked = self.ordering is not None
        settled: Collection[Formula] = ()
        if assuming and (sources.get(assuming) or sources.get(negate(assuming))):
            settled = {*self.sources(assuming), *self.sources(negate(assuming))}

        def usable(formula: Formula) -> bool:
            if (support := steps.get(formula)) is None or formula in settled:
                if not certain.get(formula, 0) & world:
                    return False
            elif at_least:
                conditions, defeaters = support
                for defeater in defeaters[1:] if ranked else defeaters:
                    if defeater in sources:
                        if defeater not in opposed:
                            labels.solve((defeater,))
                        if opposed[defeater] & world:
                            return False
                for condition in conditions:
                    if condition not in held:
                        labels.solve((condition,))
                    if not held[condition] & world:
                        return False
            return not allowed or formula == assuming or allowed(formula)

        return Materials(self._rules_for, self._rules_from, usable)

    def chains_from(self, assumption: Literal, at_least: Status) -> Chains:
        if (assumption, at_least) not in self._chains:
            self._chains[assumption, at_least] = Chains(assumption)
        return self._chains[assumption, at_least]

    def _labels(self) -> Labelling:
        if self._labelling is None:
            if self.ordering:
                self._ranked = RankedGraph(self._steps, self._certain, self.ordering)
                self._labelling = self._ranked.labels
            else:
                self._labelling = Labelling(self._sources.get, self._certain)
        return self._labelling

    def _index(self) -> None:
        for rule in self._unindexed:
            self._rules_for[rule.conclusion][rule] = self._rules_with[rule.conditions][rule] = None
            for condition in rule.conditions:
                self._rules_from[condition][rule] = None
        self._unindexed.clear()

    def _world(self, assumption: Literal | None) -> int:
        if assumption is not None and assumption not in self._worlds:
            self._relabel(assumption)
            world = self._worlds[assumption] = 1 << len(self._worlds)
            self._certain[assumption] = self._certain.get(assumption, 0) | world
            self._sources.setdefault(assumption, {})
            self._claims.clear()
        return self._worlds[assumption]

    def _relabel(self, literal: Literal) -> None:
        if self._ranked:
            self.drop_labels()
        elif self._labelling:
            self._labelling.forget(literal)

    def _changed(self) -> None:
        self.version += 1
        self._claims.clear()
        self._chains.clear()


def _undercutters(rule: Rule) -> tuple[Literal, ...]:
    return () if rule.strict else rule.undercutters
