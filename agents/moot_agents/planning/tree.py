"""Evaluates the game tree, for agents that take each act at its word.

An agent chooses the step with the best expected utility under its level 2. It predicts its partner
by making the partner's choice one level deeper, and scores that play with its own beliefs. Each
array here covers every world, so a chance node is the array's axes and is split only once.

What makes it quick: lines that reach the same position with the same beliefs are evaluated once,
facts that the rest of the plan does not mention are erased first, and an act is not explored where
even knowing everything would not repay its cost.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from moot_agents.planning.caches import Caches
from moot_agents.planning.intentions import Intentions
from moot_agents.planning.level import Level, Mask, Values, some
from moot_agents.planning.nest import Nest
from moot_agents.planning.options import OptionFinder, Options, Policy, Sayable
from moot_agents.planning.worlds import TIE, Worlds, expected
from moot_protocols.planning import Game, Position, Step
from moot_protocols.planning.facts import NOTHING, Claims, variable_of
from moot_protocols.planning.steps import Choice


class GameTree:
    """The tree under `revision: pruning`: a hearer adds preconditions and follows a proposal."""

    def __init__(self, game: Game, caches: Caches, sayable: Sayable | None = None) -> None:
        """`sayable` limits the agent's own steps. Its partner does not know of that limit."""
        self.game = game
        self.worlds = Worlds(game.facts)
        self.sayable = sayable
        self.model = type(self)(game, caches) if sayable else self
        """The tree as the partner is taken to see it, with no secrets."""
        self.literal: GameTree = self.model
        """The tree with no secrets, in which every act is taken at its word."""
        self._finder = OptionFinder(game, self.worlds, caches, sayable)
        self.options = caches.add(self._options)
        self.assuming = caches.add(partial(Nest.assuming, facts=game.facts))
        self.intentions = Intentions(
            game, self.worlds, caches, self.value, self.following, self.assuming
        )
        self._keeping = caches.add(partial(Nest.keeping, facts=game.facts))
        self._after = caches.add(game.after)
        self._essentials = caches.add(self._essentials_of)
        self._bearing = caches.add(self._bearing_on)
        self._policy = caches.add(self._decide)
        self._value = caches.add(self._evaluate)
        self._act = caches.add(self._evaluate_act)
        self._telling = caches.add(self._worth_telling)
        # Beliefs with every fact erased, ready made since most domain acts leave just these.
        self._blank = [
            Nest(seat, tuple(Level.of((0.5,) * len(game.facts.held[s])) for s in (1 - seat, seat)))
            for seat in (0, 1)
        ]

    # Values

    def value(self, position: Position, nest: Nest) -> Values:
        """The utility still to come in each world, as the agent with these beliefs foresees it."""
        if position.speaker is None:
            return self.worlds.zeros
        return self._value(*self._reduced(position, nest))

    def worth(self, position: Position, step: Step, nest: Nest) -> Values:
        """The utility still to come in each world, if this step is taken next."""
        return self.following(position, step, nest)

    def following(self, position: Position, step: Step, nest: Nest) -> Values:
        """What a step is worth if the hearer infers only its precondition."""
        if not step.then:
            if step.needs:
                nest = self.assuming(nest, step.needs)
            return self.value(self._after(position, step), nest) - step.cost
        if not step.then.steps:
            return self.worlds.gain(step, position.made)
        recorded, estimated = self._bearing(step.then)
        if estimated:
            nest = self._keeping(self.assuming(nest, step.needs - position.made), estimated)
        else:
            nest = self._blank[nest.seat]
        return self._act(step, position.told & recorded, position.made, nest)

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

    # Sharing work between lines of play

    def _reduced(self, position: Position, nest: Nest) -> tuple[Position, Nest]:
        """The position and beliefs without what can no longer matter, as a key for the caches."""
        position, estimated = self._essentials(position)
        return position, nest if estimated is None else self._keeping(nest, estimated)

    def _essentials_of(self, position: Position) -> tuple[Position, Claims | None]:
        """The reduced position, and the variables whose estimates matter; None if all do."""
        plan, speaker, talk, told, made, duty, _, deferrals = position
        estimated, proposal = None, self._standing_proposal(position)
        if not talk:
            recorded, estimated = self._bearing(plan, duty)
            told, made = told & recorded, made & plan.relevant
        return Position(plan, speaker, talk, told, made, duty, proposal, deferrals), estimated

    def _standing_proposal(self, position: Position) -> Step | None:
        """The proposal if it can still be followed, in the same form whoever made it."""
        proposal = position.proposal
        if proposal is None:
            return None
        if proposal.topic is None:
            return self.game.talk[0, "propose", proposal.about]
        acts_until_answered = 2 if position.speaker == proposal.by else 1
        is_open = position.talk >= acts_until_answered and position.is_news(proposal)
        return proposal if is_open else None

    def _bearing_on(self, plan: Choice, duty: Step | None = None) -> tuple[Claims, Claims]:
        """The variables for which the record matters from here on, and those whose estimates do."""
        return plan.preconditions, plan.estimated

    # Choices

    def _options(self, position: Position) -> Options:
        return self._finder.options(position)

    def policy(self, position: Position, nest: Nest) -> Policy:
        """What each type of a speaker with these beliefs does."""
        return self._policy(*self._reduced(position, nest))

    def _decide(self, position: Position, nest: Nest) -> Policy:
        return self.best_reply(position, nest, lambda step: self.worth(position, step, nest))

    def best_reply(self, position: Position, nest: Nest, worth: Callable[[Step], Values]) -> Policy:
        """Each type's best step, given what each step is worth."""
        seat, chances, options = nest.seat, nest.levels[0].chances, self.options(position)
        if len(options.able) == 1 and not position.talk:
            return options.able
        # For each type, the utility that a step must exceed and the index of its best step so far.
        to_beat = np.where(self.worlds.types(seat, position.told), -np.inf, np.inf)
        choices, steps = np.full(len(to_beat), -1), list[Step]()

        def improves(step: Step, types: Mask) -> bool:
            """Make the step the choice of those types for which it is the best so far, if any."""
            scores = expected(worth(step), seat, chances)
            better = types & (scores > to_beat)
            if not some(better):
                return False
            choices[better] = len(steps)
            np.putmask(to_beat, better, scores + TIE)
            steps.append(step)
            return True

        for step, able in options.able.items():
            if step.then:
                improves(step, able)
        if options.prices:
            # A step is explored only if knowing everything would gain some type more than it costs.
            ceiling = expected(self.worlds.ceiling(position.plan, position.made), seat, chances)
            regret = ceiling - to_beat
            most = regret[regret.argmax()]
            for step, price in options.prices.items():
                if price >= most:
                    continue
                types = options.able[step] & (regret > price)
                if step.intended and some(types):
                    types &= self.intentions.sincere(position, step, nest)
                if some(types) and improves(step, types):
                    regret = ceiling - to_beat
                    most = regret[regret.argmax()]
            if options.telling_price < most:
                for step, types in self._tellings(position, nest, regret).items():
                    improves(step, types)
        return {steps[index]: choices == index for index in sorted({*choices.tolist()} - {-1})}

    # Telling several beliefs at once

    def _tellings(self, position: Position, nest: Nest, regret: Values) -> Policy:
        """Each type's `telling`, where it costs less than the most that the type could gain."""
        tellings: Policy = {}
        for kind in (regret > self.options(position).telling_price).nonzero()[0].tolist():
            if (step := self.telling(position, nest, kind)) and step.cost < regret[kind]:
                tellings.setdefault(step, np.zeros(len(regret), dtype=bool))[kind] = True
        return tellings

    def telling(self, position: Position, nest: Nest, kind: int) -> Step | None:
        """The one `tell` of several beliefs that a type of the speaker considers, if any."""
        open_claims = NOTHING.union(*(step.needs for step in self.options(position).tells))
        claims = self.worlds.beliefs(nest.seat, kind) & open_claims
        if len(claims) < 2:
            return None
        return self._telling(position.told, nest.literal(), kind, claims)

    def _worth_telling(self, told: Claims, nest: Nest, kind: int, claims: Claims) -> Step | None:
        """Start from all the claims and drop each that does not pay: there are too many subsets."""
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
