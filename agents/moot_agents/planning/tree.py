"""Evaluates the game tree, for agents that take each act at its word.

An agent chooses the step with the best expected utility under its level 2. It predicts its partner
by making the partner's choice one level deeper, and scores that play with its own beliefs. Each
array here covers every world, so a chance node is the array's axes and is split only once.

What makes it quick: lines that reach the same position with the same beliefs are evaluated once,
facts that the rest of the plan does not mention are erased first, and an act is not explored where
even knowing everything would not repay its cost.
"""

from collections.abc import Callable
from functools import cache, partial

import numpy as np

from moot_agents.planning.intentions import Intentions
from moot_agents.planning.level import Level, Mask, Values
from moot_agents.planning.nest import Nest
from moot_agents.planning.worlds import TIE, Worlds, expected
from moot_protocols.planning import Game, Position, Step
from moot_protocols.planning.facts import NOTHING, Claims, variable_of
from moot_protocols.planning.game import MAX_DEFERRALS, TELLS
from moot_protocols.planning.steps import Choice

Policy = dict[Step, Mask]
"""Steps in one position, each with the types of the speaker that take it."""

Sayable = Callable[[Position, Step], bool]


class GameTree:
    """The tree under `revision: pruning`: a hearer adds preconditions and follows a proposal."""

    def __init__(self, game: Game, sayable: Sayable | None = None) -> None:
        """`sayable` limits the agent's own steps. Its partner does not know of that limit."""
        self.game = game
        self.worlds = Worlds(game.facts)
        self.sayable = sayable
        self.model = type(self)(game) if sayable else self
        """The tree as the partner is taken to see it."""
        self.literal: GameTree = self.model
        """The same, if every act were taken at its word."""
        self.intentions = Intentions(self)
        # Cached on the instance, so that the memory goes when the tree does.
        self.options = cache(self._options)
        self._finishable = cache(self._finishable_in)
        self._tells = cache(self._tells_in)
        self.assuming = cache(partial(Nest.assuming, facts=game.facts))
        self._keeping = cache(partial(Nest.keeping, facts=game.facts))
        self._least_cost = cache(self._least_cost_of)
        self._after = cache(game.after)
        self._essentials = cache(self._essentials_of)
        # What `_keeping` gives when no fact is left, ready made since it is the commonest case.
        self._blank = [
            Nest(seat, tuple(Level.of((0.5,) * len(game.facts.held[s])) for s in (1 - seat, seat)))
            for seat in (0, 1)
        ]
        self._policy = cache(self._decide)
        self._value = cache(self._evaluate)
        self._act = cache(self._evaluate_act)
        self._telling = cache(self._worth_telling)

    # Values

    def value(self, position: Position, nest: Nest) -> Values:
        """The utility still to come in each world, as the agent with these beliefs foresees it."""
        if position.speaker is None:
            return self.worlds.zeros
        if not position.talk:
            position, nest = self._reduced(position, nest)
        return self._value(position, nest)

    def worth(self, position: Position, step: Step, nest: Nest) -> Values:
        """The same, if this step is taken next."""
        return self.following(position, step, nest)

    def following(self, position: Position, step: Step, nest: Nest) -> Values:
        """The same, if nothing more is read into the step than its precondition."""
        if step.then:
            if not step.then.steps:
                return self.worlds.gain(step, position.made)
            told, estimated = self._bearing_on(step.then)
            assumed = self.assuming(nest, step.needs - position.made) if step.needs else nest
            kept = self._keeping(assumed, estimated) if estimated else self._blank[nest.seat]
            return self._act(step, position.told & told, position.made, kept)
        if step.needs:
            nest = self.assuming(nest, step.needs)
        return self.value(self._after(position, step), nest) - step.cost

    def revised(self, position: Position, step: Step, nest: Nest) -> Nest:
        """Beliefs after a step by either agent."""
        return self.assuming(nest, step.needs - position.made)

    def _evaluate_act(self, step: Step, told: Claims, made: Claims, nest: Nest) -> Values:
        assert step.then
        after = self.game.after(Position(step.then, step.by, 0, told, made), step)
        return self.worlds.gain(step, made) + self.value(after, nest)

    def _evaluate(self, position: Position, nest: Nest) -> Values:
        if position.speaker == nest.seat:
            policy = self._policy(position, nest)
        else:
            policy = self.model._policy(position, nest.partner())
        values = None
        for step, types in policy.items():
            worth = self.worth(position, step, nest)
            rows = types if step.by else types[:, None]
            values = worth if values is None else np.where(rows, worth, values)
        assert values is not None
        return values

    def _reduced(self, position: Position, nest: Nest) -> tuple[Position, Nest]:
        """Without what can no longer matter, so that more lines of play meet."""
        if position.talk:
            return position, nest
        position, estimated = self._essentials(position)
        return position, self._keeping(nest, estimated)

    def _essentials_of(self, position: Position) -> tuple[Position, Claims]:
        told, estimated = self._bearing_on(position.plan, position.duty)
        proposal = position.proposal
        stands = proposal and proposal.topic is None  # a question lapses with the talk
        return position._replace(
            told=position.told & told,
            made=position.made & position.plan.relevant,
            proposal=proposal if stands else None,
        ), estimated

    def _bearing_on(self, plan: Choice, duty: Step | None = None) -> tuple[Claims, Claims]:
        """The variables for which the record matters from here on, and those whose estimates do."""
        return plan.preconditions, plan.estimated

    # Choices

    def policy(self, position: Position, nest: Nest) -> Policy:
        """What each type of a speaker with these beliefs does."""
        return self._policy(*self._reduced(position, nest))

    def _decide(self, position: Position, nest: Nest) -> Policy:
        return self.best_reply(position, nest, lambda step: self.worth(position, step, nest))

    def best_reply(self, position: Position, nest: Nest, worth: Callable[[Step], Values]) -> Policy:
        """Each type's best step, if the steps are worth this much."""
        seat, chances, options = nest.seat, nest.levels[0].chances, self.options(position)
        if len(options) == 1 and not position.talk:
            return options
        possible = self.worlds.types(seat, position.told)
        best = np.where(possible, -np.inf, np.inf)
        choices, steps = np.full(len(best), -1), list[Step]()

        def consider(step: Step, types: Mask) -> None:
            scores = expected(worth(step), seat, chances)
            better = types & (scores > best + TIE)
            if np.count_nonzero(better):
                choices[better], best[better] = len(steps), scores[better]
                steps.append(step)

        # A step is explored only if knowing everything would gain some type more than it costs.
        ceiling = expected(self.worlds.ceiling(position.plan, position.made), seat, chances) - TIE
        room = np.inf
        for step, able in options.items():
            if step.then:
                consider(step, able)
            elif (price := self._least_cost(step, position.talk > 1)) < room:
                regret = ceiling - best
                room, types = regret[regret.argmax()], able & (regret > price)
                if step.intended and np.count_nonzero(types):
                    types &= self.intentions.sincere(position, step, nest)
                if np.count_nonzero(types):
                    consider(step, types)
        for step, types in self._tellings(position, nest, ceiling - best).items():
            consider(step, types)
        return {steps[index]: choices == index for index in sorted({*choices.tolist()} - {-1})}

    def _least_cost_of(self, step: Step, talk_goes_on: bool) -> float:
        """The price of a step, and of the cheapest reply if the partner cannot avoid one."""
        game, partner = self.game, 1 - step.by
        if step.act == "ask-forced":  # the model of the partner has no secrets, so never refuses
            return step.cost + min(answer.cost for answer in step.content)
        if talk_goes_on and all(opening.by != partner for opening in game.start.plan.steps):
            return step.cost + min(reply.cost for reply in game.repertoire[partner])
        return step.cost

    def _options(self, position: Position) -> Policy:
        """The steps that the speaker considers, each with the types that are able to take it."""
        seat = position.speaker
        assert seat is not None
        possible, options = self.worlds.types(seat, position.told), {}
        for step in self.game.steps(position):
            if not self.sayable or self.sayable(position, step):
                options[step] = possible & self.worlds.types(seat, step.needs - position.made)
        defer, way_out = self.game.defer[seat], self.game.decline(position)
        may_defer = options.pop(defer, None) is not None
        unable = ~np.logical_or.reduce([~possible, *options.values()])
        if way_out.act != "pass":
            options[way_out] = unable & (not may_defer)
        if way_out.act == "stop":
            options[way_out] |= possible if position.plan.complete else self._hopeless(position)
        if may_defer:
            options[defer] = unable if position.deferrals == MAX_DEFERRALS - 1 else possible
        if position.proposal:
            self._prune(position.proposal, options)
        return {step: types for step, types in options.items() if types.any()}

    def _hopeless(self, position: Position) -> Mask:
        """The types of the speaker that know, with the record, that the plan cannot be finished."""
        seat, types = position.speaker or 0, self.worlds.types
        finishable = self._finishable(position) & self.worlds.where(position.told, NOTHING)
        hopeless: Mask = types(seat, position.told) & ~finishable.any(axis=1 - seat)
        return hopeless

    def _finishable_in(self, position: Position) -> Mask:
        """The worlds in which some sequence of domain acts completes the plan."""
        worlds = np.full(self.worlds.shape, position.plan.assured)
        for step in () if position.plan.assured else filter(position.allows, position.plan.steps):
            able = self.worlds.where(step.needs, position.made)
            worlds |= able & self._finishable(self._after(position, step))
        return worlds

    def _prune(self, proposal: Step, options: Policy) -> None:
        """Cut the alternatives to what was proposed, for the types that can do it."""
        if wanted := [options[step] for step in proposal.content if step in options]:
            unable = ~np.logical_or.reduce(wanted)
            for step in options:
                is_rival = step.then or step.act == "defer" or proposal.topic is not None
                if is_rival and step not in proposal.content:
                    options[step] = options[step] & unable

    # Telling several beliefs at once

    def _tells_in(self, position: Position) -> list[Step]:
        """The single tells that are open and bear on the plan."""
        if position.duty or not position.talk:
            return []
        relevant = position.plan.relevant
        return [s for s in self.options(position) if s.act in TELLS and s.needs <= relevant]

    def _tellings(self, position: Position, nest: Nest, regret: Values) -> Policy:
        """Each type's `telling`, where it costs less than the most that the type could gain."""
        tellings: Policy = {}
        if len(prices := sorted(step.cost for step in self._tells(position))) > 1:
            for kind in (regret > prices[0] + prices[1]).nonzero()[0].tolist():
                if (step := self.telling(position, nest, kind)) and step.cost < regret[kind]:
                    tellings.setdefault(step, np.zeros(len(regret), dtype=bool))[kind] = True
        return tellings

    def telling(self, position: Position, nest: Nest, kind: int) -> Step | None:
        """The one `tell` of several beliefs that a type of the speaker considers, if any."""
        open_claims = NOTHING.union(*(step.needs for step in self._tells(position)))
        claims = self.worlds.beliefs(nest.seat, kind) & open_claims
        if len(claims) < 2:
            return None
        return self._telling(position.told, nest.literal(), kind, claims)

    def _worth_telling(self, told: Claims, nest: Nest, kind: int, claims: Claims) -> Step | None:
        """There are too many sets to try, so start from all and drop each that does not pay."""
        game, seat = self.game, nest.seat
        last_word = game.start._replace(speaker=seat, talk=1, told=told)

        def utility(claims: Claims) -> float:
            values = self.literal.following(last_word, game.telling(seat, claims), nest)
            return float(expected(values, seat, nest.levels[0].chances)[kind])

        most = utility(claims)
        for claim in sorted(claims, key=variable_of):
            if (without := utility(claims - {claim})) >= most - TIE:
                claims, most = claims - {claim}, without
                if len(claims) == 1:
                    return None
        return game.telling(seat, claims)
