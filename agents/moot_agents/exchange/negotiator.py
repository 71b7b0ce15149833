"""What all trading strategies share: the mental state, Gen, Answer, and how to word a proposal."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, filterfalse
from typing import Any, ClassVar

from moot_agents.exchange.beliefs import Beliefs, by_goal
from moot_agents.exchange.brief import Brief
from moot_agents.exchange.search import Way, way_of
from moot_agents.hearsay.ledger import Word
from moot_agents.strategy import Strategy
from moot_protocols import Sentence
from moot_protocols.exchange import Critique, Dialogue, Goal, Move, Plan, Resource, Terms, reaches
from moot_protocols.exchange.moves import CRITICISED
from moot_protocols.exchange.phrases import worded
from moot_protocols.exchange.resources import as_name, as_resource, objects_in
from moot_protocols.limits import MAX_MOVE_BYTES
from moot_protocols.logic import FormulaError

Exchange = tuple[frozenset[Resource], frozenset[Resource]]
"""What to give, and what to get."""

_ROOM = MAX_MOVE_BYTES - 1_000
"""The bytes that a move's lists may take. Its keys and its speaker need the rest."""


class Negotiator(Strategy[Dialogue, Brief]):
    """Accepts any solution, and otherwise makes the first legal move of `proposals`."""

    terms: Terms

    critiques: ClassVar[Sequence[str]] = tuple(CRITICISED)
    """The kinds of critique that the agent makes, in order of priority."""
    first_critique_only: ClassVar[bool] = False

    def setup(self) -> None:
        self.other = self.terms.other(self.name)
        self.has = frozenset(self.brief.has)
        self.plans = by_goal(self.brief.has)
        self.believed = Beliefs(self.brief)
        self._trusts = self.hearsay.trusts(self.other)
        if self.hearsay.has_memory:
            self.believed.has.add(self._recalled("has"))
            self.believed.wants.add(
                () if self.brief.thinks_other_wants else self._recalled("wants")
            )
        self.secrets = self.brief.secret_atoms
        self.tried: set[Exchange] = set()

    def hear(self, move: Move, dialogue: Dialogue) -> None:
        if move.act != "propose":
            return
        if move.by == self.name:
            self.tried.add((frozenset(move.give), frozenset(move.get)))
        elif self._trusts:
            gained, lost = self.believed.interpret(move, self.wrong_guesses(move, dialogue))
            if any(lost):
                self.lost(self._worded(*lost))
            if any(gained):
                self.gained(self._worded(*gained))

    def _recalled(self, kind: str) -> Iterator[Resource]:
        for word in self.hearsay.recalled(kind):
            with suppress(FormulaError):  # a person may have written anything in the file
                if word.by == self.other:
                    yield (as_resource if kind == "has" else as_name)(word.formula)

    def take_stock(self, dialogue: Dialogue) -> None:
        """An object that the other has handed over is no longer its own."""
        other, said, deal = self.other, dialogue.said[self.other], dialogue.deal
        gone = objects_in(deal.given_by(other) if deal else ()).union(said.lacks)
        past = self._recalled("wants") if said.wants else said.does_not_want
        for kind, held, dropped in (("has", said.has, gone), ("wants", said.wants, past)):
            for formula in dropped:
                self.hearsay.withdraw(Word(other, formula, kind))
            taken = (f for f in held if self._trusts and f not in gone)
            self.hearsay.taken |= {Word(other, f, kind): None for f in taken}

    def account(self, dialogue: Dialogue) -> Iterator[str]:
        hearsay, name, other = self.hearsay, self.name, self.other
        has = (r for r in self._recalled("has") if r in self.believed.has)
        wants = (goal for goal in self._recalled("wants") if goal in self.believed.wants)
        yield from hearsay.took(other, self._worded(has, wants), earlier=True)
        if deal := dialogue.deal:
            get = deal.given_by(other)
            plans = self._plans_on_trust(get)
            held = (self.has - objects_in(deal.given_by(name))).union(get).difference(plans)
            if plans and (goals := [g for g in self.brief.goals if not reaches(held, [g])]):
                yield from hearsay.took(other, plans)
                template = "Without that word, the deal would not let {} achieve {:name}."
                yield Sentence(template, name, goals)
        yield from hearsay.distrust()

    def _plans_on_trust(self, get: Iterable[Resource]) -> list[Plan]:
        """The plans of which it has only the other's word that they work."""
        plans = (r for r in get if isinstance(r, Plan) and r not in self.has)
        return [plan for plan in plans if plan not in self.brief.thinks_other_has]

    def wrong_guesses(self, move: Move, dialogue: Dialogue) -> Iterable[Goal]:
        """Goals to stop believing in on hearing the other's move, beyond those that it disowns."""
        return ()

    def beliefs(self) -> list[str]:
        return self._worded(self.believed.has, self.believed.wants)

    def _worded(self, resources: Iterable[Resource], goals: Iterable[Goal]) -> list[str]:
        has: list[str] = [Sentence("{} has {}", self.other, worded(each)) for each in resources]
        return has + [Sentence("{} wants {:clause}", self.other, goal) for goal in goals]

    def suggest(self, dialogue: Dialogue) -> Iterator[Move]:
        """Answer (Algorithm 2), which with no proposal on the table is Init."""
        moves: Iterable[Move] = self.proposals(dialogue)
        if (last := dialogue.proposal) and self.is_solution(last.get, last.give):
            moves = chain(self.counters(last, dialogue), [Move(by=self.name, act="accept")], moves)
        return (move for move in moves if self.can_play(move, dialogue))

    def counters(self, last: Move, dialogue: Dialogue) -> Iterator[Move]:
        """The proposals to try before accepting a solution, best first."""
        return iter(())

    def proposals(self, dialogue: Dialogue) -> Iterator[Move]:
        """The proposals worth making, best first. With none, the agent withdraws."""
        return iter(())

    def is_solution(self, give: Collection[Resource], get: Collection[Resource]) -> bool:
        """Whether the agent can make this exchange, and then reach its goals (Definition 4.5)."""
        if not self._trusts:
            get = set(get).difference(self._plans_on_trust(get))
        return self.has.issuperset(give) and reaches(
            (self.has - objects_in(give)).union(get), self.brief.goals
        )

    def ways(self, goal: Goal) -> list[Way]:
        """Gen (Definition 5.5) for one goal of either agent: a kernel for each plan known.

        The part of a kernel that the agent holds is the support, and the rest is the demand.
        """
        return [*map(way_of, self.plans.get(goal, {}) | self.believed.has.plans.get(goal, {}))]

    def own_ways(self, goal: Goal) -> list[Way]:
        """The ways to one of the agent's own goals that it can ask for without naming a secret."""
        ways = self.ways(goal)
        return [way for way in ways if self.may_name(way - self.has)] if self.secrets else ways

    def may_name(self, *formulas: Iterable[str]) -> bool:
        return not self.secrets or all(map(self.brief.is_public, chain(*formulas)))

    def nameable(self, formulas: Sequence[str]) -> Sequence[str]:
        """Those of the formulas that mention no secret."""
        return list(filter(self.brief.is_public, formulas)) if self.secrets else formulas

    def critique(self, last: Move) -> Critique | None:
        """The critique of a proposal (Definition 4.3), if the agent has any."""
        said: dict[str, Any] = {}
        for kind in self.critiques:
            own = self.brief.goals if kind == "not_my_goals" else self.has
            wrong = [*filterfalse(own.__contains__, getattr(last, CRITICISED[kind]))]
            if wrong and (denied := self.nameable(wrong)):
                said[kind] = fitting(denied, _ROOM // 8)
                if self.first_critique_only:
                    break
        return Critique(**said) if said else None

    def proposal(
        self,
        dialogue: Dialogue,
        give: Collection[Resource],
        get: Collection[Resource],
        using: Collection[Resource] = (),
        goals: Collection[Goal] = (),
        you_use: Collection[Resource] = (),
        your_goals: Collection[Goal] = (),
    ) -> Move:
        """A proposal with its critique, less any reason that is empty or would name a secret."""
        parts: dict[str, Any] = {"give": in_order(give), "get": in_order(get)}
        if get and goals and self.may_name(using, goals):
            parts["using"], parts["goals"] = in_order(using), [*goals]
        if give and your_goals and self.may_name(you_use, your_goals):
            parts["you_use"], parts["your_goals"] = in_order(you_use), [*your_goals]
        if dialogue.proposal and (critique := self.critique(dialogue.proposal)):
            parts["critique"] = critique
        return Move(by=self.name, act="propose", **parts)


def in_order(resources: Collection[Resource]) -> list[Resource]:
    """Objects before plans, each in alphabetical order."""
    if len(resources) < 2:
        return [*resources]
    objects: list[Resource] = []
    plans: list[Resource] = []
    for resource in sorted(resources):
        (plans if isinstance(resource, Plan) else objects).append(resource)
    return objects + plans


def fitting(resources: Sequence[Resource], room: int = _ROOM // 2) -> Sequence[Resource]:
    """The longest prefix of the resources that fits in `room` bytes of JSON."""
    for count, resource in enumerate(resources):
        room -= len(resource.encode()) + 3
        if room < 0:
            return resources[:count]
    return resources
