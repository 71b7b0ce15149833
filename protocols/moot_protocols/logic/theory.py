"""A changing set of premises and rules, and what it justifies under grounded semantics."""

from collections import defaultdict
from collections.abc import Callable, Collection, Container, Hashable, Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import partial
from typing import cast

from moot_protocols.logic.alternation import justified_and_tenable
from moot_protocols.logic.arguments import Argument
from moot_protocols.logic.bulk import collector_slowed
from moot_protocols.logic.formulas import Formula, Literal, Rule, conclusion_of, is_general, negate
from moot_protocols.logic.grounded import EVERYWHERE, ByWorld, Grounded, Support, reached
from moot_protocols.logic.grounding import GroundingError, refuse
from moot_protocols.logic.groundings import Groundings
from moot_protocols.logic.knowledge import Inputs, KnowledgeBase, Query
from moot_protocols.logic.ordering import Ordering
from moot_protocols.logic.parser import FormulaError
from moot_protocols.logic.ranked import Defeater, RankedGraph
from moot_protocols.logic.scopes import Scopes
from moot_protocols.logic.search import MAX_DEAD_ENDS, Chains, Materials, derivations
from moot_protocols.logic.specificity import Override, overrides
from moot_protocols.logic.tables import Table

_NOTHING_ASSUMED = 1
_MANY_CHANGES = 20
_MOST_EXPECTED = 1_000
"""Each assumption widens every label by a bit, so the rest of a long list waits until asked."""


class Status(IntEnum):
    """How an argument or a claim fares, from worst to best."""

    OVERRULED = 0
    DEFENSIBLE = 1
    JUSTIFIED = 2


class Theory:
    """Ordinary premises and rules, over `axioms` that cannot be attacked.

    A question may be asked `assuming` one more axiom, such as an option under discussion.
    With no `ordering` every attack defeats. The rows of `tables` are ordinary premises. Under
    `specificity` a rule gives way to an opposite one that has all its conditions and more.
    `on_error` is given each rule that cannot be applied, and `on_query` each query that is put;
    a rule waits to put one until it has the `inputs` of its predicate.
    """

    def __init__(
        self,
        formulas: Iterable[Formula] = (),
        axioms: Iterable[Literal] = (),
        ordering: Ordering | None = None,
        *,
        tables: Collection[Table] = (),
        specificity: bool = False,
        on_error: Callable[[GroundingError], None] = refuse,
        on_query: Callable[[Query], None] | None = None,
        inputs: Inputs = (),
    ) -> None:
        self.ordering = ordering
        self.axioms = frozenset(axioms)
        self.version = 0
        """Goes up with every change, for those who cache what follows from the theory."""
        self.grounded_version = 0
        """Goes up only when the status of a claim or the justified arguments may have changed."""
        with collector_slowed():
            self._unindexed = {f: None for f in formulas if f not in self.axioms}
        self._steps: dict[Formula, Support] = {}
        self._sources: dict[Literal, dict[Formula, Support]] = {}
        self._rules_for: dict[Literal, dict[Rule, None]] = defaultdict(dict)
        self._rules_from: dict[Literal, dict[Rule, None]] = defaultdict(dict)
        self._worlds: dict[Literal | None, int] = {}
        """Each assumption's bit. Empty until the formulas are indexed, which is done on demand."""
        self._is_unasked = not (ordering or specificity)
        self._certain = dict.fromkeys(sorted(self.axioms), EVERYWHERE)
        self._grounded: Grounded | None = None
        self._ranked: RankedGraph | None = None
        self._claims: dict[Status, ByWorld] = {}
        self._chains: dict[tuple[Literal, Status], Chains] = {}
        self._specificity, self._on_error, self._on_query = specificity, on_error, on_query
        self._inputs = inputs
        self._overrides: dict[Rule, list[Override]] = {}
        """For each rule, the overrides that are removed with it."""
        self._scopes: Scopes[Theory] | None = None
        """Answers all questions, once there is a general rule or a table."""
        if tables or on_query or any(map(is_general, self._unindexed)):
            self.generalise(tables)

    def __contains__(self, formula: Formula) -> bool:
        if formula in self._steps or formula in self.axioms or formula in self._unindexed:
            return True
        return self._scopes is not None and self._scopes.groundings.base.has_row(formula)

    def __iter__(self) -> Iterator[Formula]:
        """The premises and rules, without the rows of tables."""
        return (f for f in self._unindexed or self._steps if not isinstance(f, Override))

    def _index(self) -> None:
        if not self._worlds:
            self._worlds[None] = _NOTHING_ASSUMED
            formulas, self._unindexed = self._unindexed, {}
            versions = self.version, self.grounded_version
            with collector_slowed():
                for formula in formulas:
                    self._enter(formula)
            self.version, self.grounded_version = versions

    @property
    def knowledge(self) -> KnowledgeBase | None:
        """All that the theory holds, by predicate; None as long as it is ground."""
        return self._scopes.groundings.base if self._scopes else None

    def version_under(self, assumption: Literal) -> int:
        """As `grounded_version`, for what has been asked under one assumption."""
        if self._scopes:
            return -1 - self._scopes.groundings.version(assumption)
        return self.grounded_version

    def add(self, formula: Formula) -> None:
        if formula not in self:
            self._index()
            if is_general(formula):
                self.generalise()
            self._enter(formula)

    def _enter(self, formula: Formula) -> None:
        if self._scopes:
            if is_general(formula) and not isinstance(formula, Rule):
                raise FormulaError(f"{formula} has a variable, which only a rule can bind")
            self._scopes.groundings.add(formula)
        if isinstance(formula, Rule):
            self._rules_for[formula.conclusion][formula] = None
            for condition in formula.conditions:
                self._rules_from[condition][formula] = None
            if self._specificity and not self._scopes:
                self._find_exceptions(formula)
        self._add_step(formula)

    def _find_exceptions(self, rule: Rule) -> None:
        if opposite := self._rules_for.get(negate(rule.conclusion)):
            for other, override in overrides(rule, opposite, self._rules_from, self.ordering):
                self._add_step(override)
                for reason in (rule, other):
                    self._overrides.setdefault(reason, []).append(override)

    def generalise(self, tables: Collection[Table] = ()) -> None:
        """Ground on demand from now on, as the first general rule makes a theory do."""
        if not self._scopes:
            base = KnowledgeBase(
                (*sorted(self.axioms), *(self if self._worlds else ())), tables, self._inputs
            )
            base.folds = self._specificity
            ground = partial(Theory, ordering=self.ordering, specificity=self._specificity)
            groundings = Groundings(base, self._on_error, self._on_query)
            self._scopes = Scopes(groundings, self.axioms, ground)
            self._grounded = self._ranked = None
            self._index()

    def _add_step(self, formula: Formula) -> None:
        literal, support = conclusion_of(formula), _support(formula)
        self._steps[formula] = self._sources.setdefault(literal, {})[formula] = support
        self.version += 1
        if ranked := self._ranked:
            self._grounded = self._ranked = None  # so that nothing stale is left if this raises
            if ranked.extend(formula):
                self._grounded, self._ranked = ranked.labels, ranked
        elif self._grounded:
            possible = EVERYWHERE
            for condition in formula.conditions if isinstance(formula, Rule) else ():
                if not self._sources.get(condition):
                    possible &= self._certain.get(condition, 0)
            if not self._grounded.add(literal, support, possible):
                return
        self._changed()

    def remove(self, formula: Formula) -> None:
        if formula in self.axioms or formula not in self:
            raise KeyError(formula)
        self._index()
        if self._scopes:
            self._scopes.groundings.remove(formula)
        if isinstance(formula, Rule):
            del self._rules_for[formula.conclusion][formula]
            for condition in formula.conditions:
                del self._rules_from[condition][formula]
            for override in self._overrides.pop(formula, ()):
                self._remove_step(override)
        self._remove_step(formula)

    def _remove_step(self, formula: Formula) -> None:
        literal = conclusion_of(formula)
        if self._steps.pop(formula, None):
            del self._sources[literal][formula]
        self.version += 1
        self._relabel(literal)
        self._changed()

    def hold(self, formula: Formula, held: bool) -> bool:
        """Add or remove a formula as needed; whether that was a change."""
        if formula in self.axioms or held == (formula in self):
            return False
        (self.add if held else self.remove)(formula)
        return True

    def expect_values(self, column: str) -> None:
        """Take a missing value in a column as a gap, though no table here has the column."""
        self.generalise()
        assert self._scopes
        self._scopes.groundings.expect(column)

    def expect_changes(self, count: int) -> bool:
        """Prepare for so many changes. If they are many, it is quicker to label the theory afresh
        when it is next asked than to follow each one. Returns whether they are."""
        if is_many := count >= _MANY_CHANGES:
            self._grounded = self._ranked = None
        return is_many

    def expect(self, assumption: Literal) -> None:
        """Prepare for questions `assuming` this. It saves time to name several before asking."""
        if not self._scopes and len(self._worlds) < _MOST_EXPECTED:
            self._world(assumption)

    def sources(self, claim: Literal) -> Collection[Formula]:
        """The rules that conclude a claim, and the claim itself if it is an ordinary premise."""
        self._index()
        return self._sources.get(claim, ())

    def rules_from(self, condition: Literal) -> Collection[Rule]:
        self._index()
        return self._rules_from.get(condition, ())

    def status(self, claim: Literal, assuming: Literal | None = None) -> Status:
        """The status of the best argument for a claim; overruled if it has none."""
        if self._scopes:
            claims = self._scopes.instances(claim, assuming)
            theory = self._scopes.about(claims, assuming)
            return max((theory.status(c, assuming) for c in claims), default=Status.OVERRULED)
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

    def claims(self, at_least: Status, assuming: Literal | None = None) -> Container[Literal]:
        """The claims of at least that status, for `in` tests only, so that not all are grounded."""
        if self._scopes:
            return _Claims(self, at_least, assuming)
        return self._claims_that_are(at_least, assuming)

    def instances(self, claim: Literal, assuming: Literal | None = None) -> list[Literal]:
        """The justified instances of a claim that has variables."""
        self.generalise()
        assert self._scopes
        claims = self._scopes.instances(claim, assuming)
        theory = self._scopes.about(claims, assuming)
        return [instance for instance in claims if theory.justifies(instance, assuming)]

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
        if self._scopes:
            yield from self._scopes.about([claim], assuming).arguments(
                claim,
                assuming,
                at_least=at_least,
                using_assumption=using_assumption,
                allowed=allowed,
            )
            return
        if at_least and self.status(claim, assuming) < at_least:
            return
        axioms = self.axioms | {assuming} if assuming else self.axioms
        materials = self._materials(assuming, at_least, allowed)
        rejected = 0
        chains = None
        if assuming and using_assumption:
            chains = Chains(assuming) if allowed else self._chains_from(assuming, at_least)
        for steps in derivations(claim, materials, chains):
            argument = Argument(claim, steps, axioms)
            if not (self.ordering and at_least) or self.status_of(argument, assuming) >= at_least:
                yield argument
            elif (rejected := rejected + 1) > MAX_DEAD_ENDS:
                return

    def is_derived(self, claim: Literal) -> bool:
        """Whether some rule concludes a claim from tenable conditions, and is not undercut."""
        if self._scopes:
            return self._scopes.about([claim], None).is_derived(claim)
        self._index()
        labels = self._labels()
        for rule in self._rules_for.get(claim, ()):
            step = Support(rule.conditions, self._steps[rule].defeaters[1:])
            if reached((step,), labels.tenable, labels.justified) & _NOTHING_ASSUMED:
                return True
        return False

    def has_argument(self, claim: Literal, assuming: Literal | None = None) -> bool:
        """Whether there is a consistent argument for a claim, even an overruled one."""
        if not self._scopes:
            self._world(assuming)
        return bool(self._scopes or self._may_hold(claim)) and any(self.arguments(claim, assuming))

    def consequences(
        self, assumption: Literal, among: Collection[Literal], at_least: Status = Status.JUSTIFIED
    ) -> list[Literal]:
        """Those of `among` that have an argument of that status which uses the assumption. For a
        claim with variables, each such instance."""
        if scopes := self._scopes:
            among = [found for claim in among for found in scopes.instances(claim, assumption)]
            return scopes.about(among, assumption).consequences(assumption, among, at_least)
        world, labels = self._world(assumption), self._labels()
        worlds = labels.justified if at_least is Status.JUSTIFIED else labels.tenable
        held = [claim for claim in among if self._may_hold(claim) and worlds[claim] & world]
        if not held:
            return []
        chains = self._chains_from(assumption, at_least)
        chains.extend(self._materials(assumption, at_least))
        chain = chains.last_links
        found = [literal for literal in held if literal in chain]
        # A chain of one-condition rules is itself the argument. Side conditions might be
        # derivable only in a circle, and doubtful steps may conflict, so then one has to be found.
        is_sure = at_least is Status.JUSTIFIED and not self.ordering
        if found and (not is_sure or any(_is_compound(rule) for rule, _ in chain.values())):
            find = partial(self.arguments, at_least=at_least, using_assumption=True)
            return [claim for claim in found if any(find(claim, assumption))]
        return found

    def _chains_from(self, assumption: Literal, at_least: Status) -> Chains:
        if (assumption, at_least) not in self._chains:
            self._chains[assumption, at_least] = Chains(assumption)
        return self._chains[assumption, at_least]

    def _may_hold(self, claim: Literal) -> bool:
        return bool(self._sources.get(claim)) or claim in self._certain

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
        if self._scopes:
            theory = self._scopes.about(argument.weak_points, assuming)
            yield from theory._attackers(argument, assuming)
            return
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
        if self._scopes:
            with collector_slowed():
                return self._scopes.whole(assuming)._claims_that_are(status, assuming)
        if self._is_unasked and not self._worlds:
            self._is_unasked = False  # for repeated questions, labels are quicker
            with collector_slowed():
                axioms = (*self.axioms, assuming) if assuming else self.axioms
                if found := justified_and_tenable(self._unindexed, axioms):
                    return frozenset(found[status is not Status.JUSTIFIED])
        world = self._world(assuming)
        if status not in self._claims:
            labels = self._labels()
            worlds = labels.justified if status is Status.JUSTIFIED else labels.tenable
            with collector_slowed():
                self._claims[status] = ByWorld((*self._sources, *self._certain), worlds)
        return self._claims[status][world]

    def _world(self, assumption: Literal | None) -> int:
        if assumption not in self._worlds:
            self._index()
            if assumption is None:
                return _NOTHING_ASSUMED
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
        self._chains.clear()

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


@dataclass
class _Claims:
    theory: Theory
    at_least: Status
    assuming: Literal | None

    def __contains__(self, claim: object) -> bool:
        return self.theory.status(str(claim), self.assuming) >= self.at_least


def _support(formula: Formula) -> Support:
    if not isinstance(formula, Rule):
        return Support((), (negate(formula),))
    defeaters = () if formula.strict else (negate(formula.conclusion), *formula.undercutters)
    return Support(formula.conditions, defeaters)


def _is_compound(source: Formula) -> bool:
    return isinstance(source, Rule) and (source.strict or len(source.conditions) > 1)
