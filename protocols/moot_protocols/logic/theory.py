"""A changing set of premises and rules, and what it justifies under grounded semantics."""

from collections.abc import Callable, Collection, Container, Iterable, Iterator
from functools import partial

from moot_protocols.logic.arguments import Argument
from moot_protocols.logic.by_option import GroundingByOption
from moot_protocols.logic.formulas import Formula, Literal, Rule, as_stated, is_general
from moot_protocols.logic.framework import Framework, Status
from moot_protocols.logic.grounding import GroundingError, refuse
from moot_protocols.logic.knowledge import Inputs, KnowledgeBase, Query
from moot_protocols.logic.ordering import Ordering
from moot_protocols.logic.parser import FormulaError
from moot_protocols.logic.scopes import GeneralScope, Scope
from moot_protocols.logic.search import MAX_DEAD_ENDS, Chains, derivations
from moot_protocols.tables.table import Table

_MANY_CHANGES = 20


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
        self._new_framework = partial(Framework, ordering=ordering, specificity=specificity)
        self._specificity, self._on_error, self._on_query = specificity, on_error, on_query
        self._inputs = inputs
        formulas = list(formulas)
        self._stated = self._new_framework(formulas, self.axioms)
        self._scope = Scope(self._stated)
        if _any_general(formulas) or tables or on_query:
            self.generalise(tables)

    def __contains__(self, formula: Formula) -> bool:
        return formula in self._stated or formula in self.axioms or self._scope.has_row(formula)

    def __iter__(self) -> Iterator[Formula]:
        """The premises and rules, without the rows of tables."""
        return iter(self._stated)

    @property
    def knowledge(self) -> KnowledgeBase | None:
        """All that the theory holds, by predicate; None as long as it is ground."""
        return self._scope.base

    @property
    def grounded_version(self) -> int:
        """Goes up only when the status of a claim or the justified arguments may have changed."""
        return self._stated.version

    def version_under(self, assumption: Literal) -> int:
        """As `grounded_version`, for what has been asked under one assumption."""
        return self._scope.version(assumption)

    def add(self, formula: Formula) -> None:
        if formula not in self:
            if _any_general([formula]):
                self.generalise()
            self.version += 1
            self._scope.add(formula)

    def remove(self, formula: Formula) -> None:
        if formula in self.axioms or formula not in self:
            raise KeyError(formula)
        self.version += 1
        self._scope.remove(formula)

    def hold(self, formula: Formula, held: bool) -> bool:
        """Add or remove a formula as needed; whether that was a change."""
        if formula in self.axioms or held == (formula in self):
            return False
        (self.add if held else self.remove)(formula)
        return True

    def generalise(self, tables: Collection[Table] = ()) -> GeneralScope:
        """Ground on demand from now on, as the first general rule makes a theory do."""
        if not isinstance(self._scope, GeneralScope):
            base = KnowledgeBase((*sorted(self.axioms), *self), tables, self._inputs)
            base.folds = self._specificity
            groundings = GroundingByOption(base, self._on_error, self._on_query)
            self._scope = GeneralScope(self._stated, groundings, self._new_framework)
        return self._scope

    def expect_values(self, column: str) -> None:
        """Take a missing value in a column as a gap, though no table here has the column."""
        self.generalise().groundings.expect(column)

    def expect_changes(self, count: int) -> bool:
        """Prepare for so many changes. If they are many, it is quicker to label the theory afresh
        when it is next asked than to follow each one. Returns whether they are."""
        if is_many := count >= _MANY_CHANGES:
            self._stated.drop_labels()
        return is_many

    def expect(self, assumption: Literal, surely: bool = False) -> None:
        """Prepare for questions `assuming` this. It saves time to name several before asking.
        Of a long list only the first are prepared for, unless they will `surely` be asked."""
        self._stated.expect(assumption, surely)

    def sources(self, claim: Literal) -> Collection[Formula]:
        """The rules that conclude a claim, and the claim itself if it is an ordinary premise."""
        return self._stated.sources(claim)

    def last_steps(self, claim: Literal) -> list[Formula]:
        """The `sources` whose conditions are tenable, with a general rule for its instances."""
        sources = list(self._scope.about([claim], None).sources(claim))
        met = (s for s in sources if not isinstance(s, Rule) or all(map(self.status, s.conditions)))
        return list(dict.fromkeys(map(as_stated, met)))

    def rules_from(self, condition: Literal) -> Collection[Rule]:
        return self._stated.rules_from(condition)

    def status(self, claim: Literal, assuming: Literal | None = None) -> Status:
        """The status of the best argument for a claim; overruled if it has none."""
        return self._scope.status(claim, assuming)

    def justifies(self, claim: Literal, assuming: Literal | None = None) -> bool:
        return self._scope.status(claim, assuming) is Status.JUSTIFIED

    def conclusions(self, assuming: Literal | None = None) -> frozenset[Literal]:
        """The conclusions of the grounded extension."""
        return self._scope.whole(assuming).claims(Status.JUSTIFIED, assuming)

    def tenable_claims(self, assuming: Literal | None = None) -> frozenset[Literal]:
        """The claims that have an argument which is not overruled."""
        return self._scope.whole(assuming).claims(Status.DEFENSIBLE, assuming)

    def claims(self, at_least: Status, assuming: Literal | None = None) -> Container[Literal]:
        """The claims of at least that status, for `in` tests only, so that not all are grounded."""
        return self._scope.claims(at_least, assuming)

    def instances(self, claim: Literal, assuming: Literal | None = None) -> list[Literal]:
        """The justified instances of a claim that has variables."""
        claims = self.generalise().instances([claim], assuming)
        return self._scope.about(claims, assuming).among(claims, Status.JUSTIFIED, assuming)

    def status_of(self, argument: Argument, assuming: Literal | None = None) -> Status:
        """How an argument, this theory's or another's, fares against this theory's arguments."""
        return self._scope.about(argument.weak_points, assuming).status_of(argument, assuming)

    def objections(self, argument: Argument, assuming: Literal | None = None) -> Iterator[Literal]:
        """The claims of the arguments that defeat this one and are not overruled."""
        framework = self._scope.about(argument.weak_points, assuming)
        return (claim for claim, _ in framework.attackers(argument, assuming))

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
        framework = self._scope.about([claim], assuming)
        if not framework.may_hold(claim, assuming):
            return
        if at_least and framework.status(claim, assuming) < at_least:
            return
        axioms = framework.axioms | {assuming} if assuming else framework.axioms
        materials = framework.materials(assuming, at_least, allowed)
        may_be_too_weak, rejected = self.ordering and at_least, 0
        chains = None
        if assuming and using_assumption:
            chains = Chains(assuming) if allowed else framework.chains_from(assuming, at_least)
        for steps in derivations(claim, materials, chains):
            argument = Argument(claim, steps, axioms)
            if not may_be_too_weak or framework.status_of(argument, assuming) >= at_least:
                yield argument
            elif (rejected := rejected + 1) > MAX_DEAD_ENDS:
                return

    def is_derived(self, claim: Literal) -> bool:
        """Whether some rule concludes a claim from tenable conditions, and is not undercut."""
        return self._scope.about([claim], None).is_derived(claim)

    def has_argument(self, claim: Literal, assuming: Literal | None = None) -> bool:
        """Whether there is a consistent argument for a claim, even an overruled one."""
        return any(self.arguments(claim, assuming))

    def consequences(
        self, assumption: Literal, among: Collection[Literal], at_least: Status = Status.JUSTIFIED
    ) -> list[Literal]:
        """Those of `among` that have an argument of that status which uses the assumption. For a
        claim with variables, each such instance."""
        among = self._scope.instances(among, assumption)
        framework = self._scope.about(among, assumption)
        if not (held := framework.among(among, at_least, assumption)):
            return []
        chains = framework.chains_from(assumption, at_least)
        materials, chain = framework.materials(assumption, at_least), chains.last_links
        for claim in held:
            chains.extend(materials, until=claim)
        found = [literal for literal in held if literal in chain]
        # A chain of one-condition rules is itself the argument. Side conditions might be
        # derivable only in a circle, and doubtful steps may conflict, so then one has to be found.
        is_sure = at_least is Status.JUSTIFIED and not self.ordering
        if found and (not is_sure or any(_is_compound(rule) for rule, _ in chain.values())):
            find = partial(self.arguments, at_least=at_least, using_assumption=True)
            return [claim for claim in found if any(find(claim, assumption))]
        return found


def _any_general(formulas: Iterable[Formula]) -> bool:
    """Raises `FormulaError` at a premise that has a variable."""
    general = list(filter(is_general, formulas))
    for formula in general:
        if not isinstance(formula, Rule):
            raise FormulaError(f"{formula} has a variable, which only a rule can bind")
    return bool(general)


def _is_compound(source: Formula) -> bool:
    return isinstance(source, Rule) and (source.strict or len(source.conditions) > 1)
