"""The state of a planning dialogue: the position, the plan so far and what it has earned."""

from collections.abc import Iterable, Iterator
from itertools import product
from math import fsum
from typing import Any, NamedTuple

import moot_protocols
from moot_protocols.logic import atom_of, mentions
from moot_protocols.planning.facts import Claims, variable_of
from moot_protocols.planning.game import Position
from moot_protocols.planning.moves import Move
from moot_protocols.planning.steps import Step
from moot_protocols.planning.terms import Terms


class Reward(NamedTuple):
    """What the act of a move earns, if the agents started with the beliefs in `when`."""

    move: int
    when: Claims
    amount: float


def amount(number: float) -> float:
    """A utility rounded to nine places, to hide floating-point error; an int if it is whole."""
    rounded = round(number, 9)
    return int(rounded) if rounded == int(rounded) else rounded


def _selections(variables: Iterable[int]) -> Iterator[Claims]:
    """Every way to give values to some of the variables."""
    for claims in product(*((v, ~v, None) for v in variables)):
        yield frozenset(claim for claim in claims if claim is not None)


class Dialogue(moot_protocols.Dialogue[Terms, Move]):
    """A planning dialogue so far: its position in the game, and its account."""

    def setup(self) -> None:
        self.game = self.terms.game
        self.position = self.game.start
        self.history: list[tuple[Position, Step]] = []
        """Each move but the closing ones, with the position in which it was made."""
        self.rewards: list[Reward] = []
        self._closed: list[str] = []
        if self.position.speaker is not None:
            self.speaker = self.terms.agents[self.position.speaker]

    def checkpoint(self) -> None:
        self.trail.keep_length(self.history, self.rewards, self._closed)

    @property
    def seat(self) -> int:
        """The speaker's place among the agents."""
        return self.terms.agents.index(self.speaker)

    def step(self, move: Move) -> Step | None:
        """The step that one of the speaker's moves stands for, whether or not it is legal now."""
        if move.act == "do":
            seat, about = self.seat, move.about
            steps = self.position.plan.steps
            return next((s for s in steps if s.about == about and s.by == seat), None)
        if move.act == "defer":
            return self.game.defer[self.seat]
        if move.act == "tell":
            facts, atoms = self.game.facts, set(map(atom_of, move.facts))
            if 1 < len(atoms) == len(move.facts) and atoms.issubset(facts.held[self.seat]):
                claims = frozenset(facts.claim(self.seat, literal) for literal in move.facts)
                return self.game.telling(self.seat, claims)
            return None
        if move.act in ("refuse", "stop"):
            way_out = self.game.decline(self.position)
            return way_out if way_out.act == move.act else None
        return self.game.talk.get((self.seat, move.act, move.about))

    def move_for(self, step: Step) -> Move:
        """The move that takes a step."""
        by = self.terms.agents[step.by]
        if step.facts:
            return Move(by=by, act=step.act, facts=step.facts)
        return (
            Move(by=by, act=step.act, about=step.about) if step.about else Move(by=by, act=step.act)
        )

    def candidates(self, act: str) -> Iterator[Move]:
        position = self.position
        if act == "tell" and position.talk and not position.duty and act in self.game.settings.acts:
            untold = (v for v in self.game.facts.own(self.seat) if not {v, ~v} & position.told)
            for claims in _selections(untold):
                if len(claims) > 1:
                    yield self.move_for(self.game.telling(self.seat, claims))
        elif position.speaker is not None:
            steps = dict.fromkeys(
                (*self.game.steps(self.position), self.game.decline(self.position))
            )
            yield from (self.move_for(step) for step in steps if step.act == act)
        elif act == "disclose":
            yield from map(self.disclosure, _selections(self.owed(self.seat)))

    def disclosure(self, claims: Iterable[int]) -> Move:
        """The speaker's closing move with these beliefs."""
        return Move(by=self.speaker, act="disclose", facts=tuple(self.game.facts.literals(claims)))

    def decline(self) -> Move:
        if self.position.speaker is None:
            return self.disclosure(())
        return self.move_for(self.game.decline(self.position))

    def discloses(self, move: Move) -> Iterator[str]:
        if self.position.speaker is not None and (step := self.step(move)):
            yield from self.game.mentioned(self.position, step)
        for literal in move.facts:
            yield from mentions(literal)

    # The result

    def outcome(self) -> list[str] | None:
        return [step.about or "" for _, step in self.history if step.then] or None

    def open_conditions(self) -> list[int]:
        """The variables that the reward depends on and that the record gives no value."""
        told = self.position.told
        live = (when for _, when, _ in self.rewards if not any(~claim in told for claim in when))
        return sorted({variable_of(claim) for when in live for claim in when - told})

    def owed(self, seat: int) -> list[int]:
        """The variables that an agent's closing move should disclose."""
        return [
            variable for variable in self.open_conditions() if variable in self.game.facts.own(seat)
        ]

    def earnings(self) -> list[Reward]:
        """The rewards that count, with each undisclosed fact taken at its worst."""
        guesses = product(*((v, ~v) for v in self.open_conditions()))
        worlds = (self.position.told.union(guess) for guess in guesses)
        options = ([reward for reward in self.rewards if reward.when <= world] for world in worlds)
        return min(options, key=lambda rewards: fsum(reward.amount for reward in rewards))

    def summary(self) -> dict[str, Any]:
        reward = fsum(earned for _, _, earned in self.earnings())
        talk = fsum(step.cost for _, step in self.history if not step.then)
        acting = fsum(step.cost for _, step in self.history if step.then)
        return {
            "utility": amount(reward - talk - acting),
            "reward": amount(reward),
            "talk_cost": amount(talk),
            "plan_cost": amount(acting),
            "complete": self.position.plan.complete,
            "undisclosed": self.game.facts.literals(self.open_conditions()),
        }

    # Updates

    def take_step(self, move: Move) -> None:
        """Puts the act's precondition on the record, then its effects, and charges for it."""
        step, made = self.step(move), self.position.made
        assert step
        for when, reward in step.rewards:
            if not any(~claim in made for claim in when):
                self.rewards.append(Reward(len(self.moves), when - made, reward))
        self.history.append((self.position, step))
        self.position = self.game.after(self.position, step)

    def close(self, move: Move) -> None:
        """Puts the facts on the public record."""
        claims = (self.game.facts.claim(self.seat, literal) for literal in move.facts)
        self.position = self.position._replace(told=self.position.told.union(claims))
        self._closed.append(move.by)

    def advance(self, move: Move) -> None:
        agents, position = self.terms.agents, self.position
        if position.speaker is not None:
            self.speaker = agents[position.speaker]
            self.stage = "talking" if position.talk or position.duty else "acting"
            return
        owing = [a for seat, a in enumerate(agents) if a not in self._closed and self.owed(seat)]
        self.finished = not owing
        self.speaker = owing[0] if owing else self.speaker
        self.stage = "closed" if self.finished else "acting"
