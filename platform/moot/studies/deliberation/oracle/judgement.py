"""What each option is worth, who objects to it, and which should win."""

from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from math import fsum

from moot.files.scenario import Scenario
from moot.studies.deliberation.oracle import votes
from moot.studies.deliberation.oracle.pool import Pool
from moot.studies.deliberation.oracle.steps import Program
from moot.studies.deliberation.oracle.worlds import World, world_under
from moot.studies.deliberation.oracle.worths import UNVALUED, Effects
from moot_agents.deliberation import Brief
from moot_protocols.deliberation.terms import EVERYONE
from moot_protocols.logic import Literal
from moot_protocols.logic.evaluation import Given, Result, Unknown, as_truth, evaluate, ordinal
from moot_protocols.logic.expressions import Expression, Name, nodes_in
from moot_protocols.values import split, value_of


class Judgement:
    """A scenario as its parties would judge it with everything pooled. Options that nobody lists
    can be valued too, as `others`."""

    def __init__(self, scenario: Scenario, others: Iterable[Literal] = ()) -> None:
        self._pool = pool = Pool(scenario)
        self._program = Program(pool)
        self._worlds: dict[Literal | None, World] = {}
        self.options = list(dict.fromkeys((*pool.options, *others)))

    @cached_property
    def worths(self) -> dict[Literal, dict[str, float]]:
        """Each option's worth to each agent, or `UNVALUED`."""
        worths: dict[Literal, dict[str, float]] = {option: {} for option in self.options}
        goal = self._pool.terms.goal
        for name, brief in self._pool.briefs.items():
            if brief.amount:
                amounts = list(map(_as_worth, self._results(brief.amount, brief)))
            elif brief.goals:
                amounts = [self._effects(o).worth(brief.goals, goal) for o in self.options]
            else:
                amounts = [0.0] * len(self.options)
            for option, amount in zip(self.options, amounts, strict=True):
                worths[option][name] = amount
        return worths

    @cached_property
    def qualified(self) -> list[Literal]:
        """The options that meet every requirement."""
        failing: set[Literal] = set()
        for brief in self._pool.briefs.values():
            for condition in brief.conditions.values():
                results = zip(self.options, self._results(condition, brief), strict=True)
                failing.update(o for o, result in results if as_truth(result, "") is not True)
        return [option for option in self.options if option not in failing]

    @cached_property
    def serving(self) -> list[Literal]:
        """Those of the qualified options that serve the mutual goal, if they have to."""
        goal = self._pool.terms.goal
        if not goal or self._pool.settings.outcome == "vote":
            return self.qualified
        return [option for option in self.qualified if self._effects(option).achieves(goal)]

    def objectors(self, option: Literal) -> set[str]:
        settings, objectors = self._pool.settings, set()
        for name, worth in self.worths[option].items():
            only_adds = settings.outcome == "utility" and name not in settings.named_vetoers
            is_against = worth == UNVALUED or (worth < 0 and not only_adds)
            if is_against and not self._pool.briefs[name].amount:
                objectors.add(name)
        return objectors

    @cached_property
    def eligible(self) -> list[Literal]:
        """The options that are listed, serve, and are not ruled out by objections."""
        listed = set(self._pool.options)
        return [o for o in self.serving if o in listed and not self._is_ruled_out(o)]

    @cached_property
    def winner(self) -> Literal | None:
        tied = votes.best(self._leaders(), lambda option: -len(self.objectors(option)))
        if self._pool.settings.outcome != "utility":
            tied = votes.best(tied, votes.grades(self._worths_of(tied)).__getitem__)
        return min(tied, default=None)

    @cached_property
    def acceptable(self) -> list[Literal | None]:
        """The winner, or where majorities go round in a circle, any option of the top cycle."""
        is_by_majorities = self._pool.settings.outcome in ("status", "vote")
        cycle = votes.top_cycle(self._worths_of(self.eligible)) if is_by_majorities else []
        return [*cycle] or [self.winner]

    def _is_ruled_out(self, option: Literal) -> bool:
        settings, objectors = self._pool.settings, self.objectors(option)
        if settings.veto == EVERYONE or settings.outcome == "unanimous":
            return bool(objectors)
        is_vetoed = not objectors.isdisjoint((*settings.veto, settings.authority))
        return is_vetoed or 2 * len(objectors) > len(self._pool.briefs)

    def _leaders(self) -> list[Literal]:
        settings, options, worths = self._pool.settings, self.eligible, self.worths

        def favourites(agent: str) -> list[Literal]:
            return votes.best(options, lambda option: worths[option][agent])

        match settings.outcome:
            case "status" | "vote":
                return votes.schulze(self._worths_of(options))
            case "utility":
                sums = {option: round(fsum(worths[option].values()), 9) for option in options}
                return votes.best([o for o in options if sums[o] >= 0], sums.__getitem__)
            case "authority":
                return favourites(settings.authority or "")
            case "unanimous":
                return list(set(options).intersection(*map(favourites, self._pool.briefs)))
        raise ValueError(f'the outcome rule "{settings.outcome}" is not one of Moot\'s own')

    def _worths_of(self, options: Sequence[Literal]) -> votes.Worths:
        return {option: self.worths[option] for option in options}

    def _world(self, option: Literal | None) -> World:
        if option not in self._worlds:
            self._worlds[option] = world_under(self._program, option)
        return self._worlds[option]

    def _effects(self, option: Literal) -> Effects:
        return Effects(self._world(option), self._world(None))

    def _results(self, expression: Expression, brief: Brief) -> list[Result]:
        """A name is the agent's own column, or else anyone's, or else a matter of belief."""
        own = {name for table in brief.tables for name in table.columns}
        titles = {table.title for table in brief.tables} & expression.names
        others = (t for t in self._pool.tables if t not in brief.tables and t.title not in titles)
        tables = [*brief.tables, *(table.without(own) for table in others)]
        untabled = expression.names.difference(*(table.names for table in tables))
        given: Given = {
            node: partial(self._believed_of_each, node.name)
            for node in nodes_in(expression)
            if isinstance(node, Name) and node.name in untabled
        }
        return evaluate(expression, self.options, tables, given)

    def _believed_of_each(self, name: str, options: Sequence[Literal]) -> list[Result]:
        return [self._believed(name, option) for option in options]

    def _believed(self, name: str, option: Literal) -> Result:
        world, claim = self._world(option), f"{name}({option})"
        facts = [split(f)[1] for f in world.steps.literals(name, option) if f in world.justified]
        if values := [arguments[1] for arguments in facts if len(arguments) == 2]:
            return value_of(values[0]) if len(values) == 1 else Unknown(name, "conflict")
        if claim in world.justified:
            return True
        return Unknown(name, "conflict") if claim in world.tenable else False


def _as_worth(result: Result) -> float:
    return UNVALUED if isinstance(result, Unknown | str) else ordinal(result)
