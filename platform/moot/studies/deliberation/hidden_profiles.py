"""Generates hidden profiles, after Stasser and Titus.

`_Plot` draws what each option leads to and who can tell, until that makes a hidden profile.
`_Writer` then turns it into premises and rules, and deals them to the agents.
"""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any, NamedTuple

from moot.studies.deliberation.scattering import MUTUAL_GOAL
from moot_protocols.logic import Formula, Literal, Rule, atom_of, negate
from moot_protocols.model import unknown

KINDS = ("tally", "flaw", "answer", "case")
MERITS = tuple(f"merit{number}" for number in range(1, 7))
HARMS = tuple(f"harm{number}" for number in range(1, 7))
DISASTER = "disaster"

Knowers = frozenset[str]
"""The agents that each hold the whole of an argument."""

SCATTERED: Knowers = frozenset()
"""No agent holds the whole argument, but together they do."""


def hidden(
    random: Random,
    *,
    kind: str = "any",
    agents: int = 4,
    options: int = 4,
    depth: int = 2,
    idle: int = 4,
) -> dict[str, Any]:
    """What all know favours a decoy, and only what they know between them favours the answer.

    All want the same things, and each alone values the decoy above the answer. The `kind` is a
    `tally` of small merits and flaws, a fatal `flaw` in the decoy, a scattered `answer` to a known
    objection, a best option whose whole `case` is scattered, or `any` of these. A scattered
    argument is a chain of `depth` rules. Each agent also has `idle` beliefs that bear on no goal.
    """
    if kind not in ("any", *KINDS):
        raise ValueError(unknown("kind", kind, ("any", *KINDS)))
    _check("agents", agents, 2, 200)
    _check("options", options, 2, 200)
    _check("depth", depth, 1, 20)
    _check("idle", idle, 0, 200)
    names = [f"agent{number}" for number in range(1, agents + 1)]
    plot = _Plot(random, names)
    profiles = plot.profiles(random.choice(KINDS) if kind == "any" else kind, options)
    random.shuffle(profiles)
    writer = _Writer(random, names, depth)
    for number, profile in enumerate(profiles, 1):
        writer.add_option(f"option{number}", profile)
    writer.add_idle(idle)  # last, so that a seed gives the same problem whatever `idle` is
    used = {effect.goal for profile in profiles for effect in profile}
    return writer.scenario({goal: worth for goal, worth in plot.goals.items() if goal in used})


def _check(name: str, value: int, least: int, most: int) -> None:
    if not isinstance(value, int) or not least <= value <= most:
        raise ValueError(f'"{name}" should be a whole number from {least} to {most}, not {value!r}')


class _Effect(NamedTuple):
    """That an option leads to a goal."""

    goal: Literal
    debate: Sequence[Knowers]
    """Who knows the case for it, then any objection to the case, then any answer to that."""

    def holds(self, knows: Callable[[Knowers], bool]) -> bool:
        """Each argument defeats the one before it, so an odd number leaves the case standing."""
        unknown_at = (place for place, knowers in enumerate(self.debate) if not knows(knowers))
        return next(unknown_at, len(self.debate)) % 2 == 1


_Profile = list[_Effect]
"""All the effects of one option. No goal appears twice."""


class _Plot:
    """Draws what each option leads to, and which agents know it."""

    def __init__(self, random: Random, agents: Sequence[str]) -> None:
        self.random, self.agents, self.everyone = random, agents, frozenset(agents)
        self.goals: dict[Literal, int] = {}

    def profiles(self, kind: str, count: int) -> list[_Profile]:
        """The decoy, the answer, and then rivals that lead neither at first nor in the end."""
        while True:
            self.goals = self._goals()
            decoy, answer = self._decoy_and_answer(kind)
            if self._misleads(decoy, answer):
                break
        profiles = [decoy, answer]
        apparent, best = self._common(decoy), self._pooled(answer)
        while len(profiles) < count:
            rival = self._rival()
            if self._common(rival) < apparent and self._pooled(rival) < best:
                profiles.append(rival)
        return profiles

    def _goals(self) -> dict[Literal, int]:
        between = self.random.randint
        goals = {MUTUAL_GOAL: between(5, 10), DISASTER: -between(12, 20)}
        goals |= {merit: between(1, 4) for merit in MERITS}
        return goals | {harm: -between(1, 4) for harm in HARMS}

    def _decoy_and_answer(self, kind: str) -> tuple[_Profile, _Profile]:
        random, known = self.random, self.everyone
        decoy, answer = self._plain(known), self._plain(SCATTERED if kind == "case" else known)
        if kind == "tally":
            for _ in range(random.randint(3, 6)):
                profile, goals = random.choice(((answer, MERITS), (decoy, HARMS)))
                self._add(profile, goals, [self._one_or_scattered()])
            if random.random() < 0.5:  # not all the news points to the answer
                profile, goals = random.choice(((answer, HARMS), (decoy, MERITS)))
                self._add(profile, goals, [self._one_or_scattered()])
        elif kind == "flaw":
            if random.random() < 0.5:
                decoy.append(_Effect(DISASTER, [SCATTERED]))
            else:
                decoy[0] = _Effect(MUTUAL_GOAL, [known, SCATTERED])
        elif kind == "answer":
            if random.random() < 0.5:
                answer.append(_Effect(DISASTER, [known, SCATTERED]))
            else:
                answer[0] = _Effect(MUTUAL_GOAL, [known, known, SCATTERED])
        return decoy, answer

    def _plain(self, knowers: Knowers) -> _Profile:
        """An option that serves the mutual goal, its first effect, and has a few small ones."""
        profile = [_Effect(MUTUAL_GOAL, [knowers])]
        for _ in range(self.random.randint(1, 3)):
            self._add(profile, self.random.choice((MERITS, MERITS, HARMS)), [knowers])
        return profile

    def _rival(self) -> _Profile:
        """A further option. It has every sort of hidden effect, so no sort marks the answer."""
        random, known = self.random, self.everyone
        profile = self._plain(SCATTERED if random.random() < 0.25 else known)
        if random.random() < 0.4:
            goal, debate = profile[0]
            replies = [random.choice((known, SCATTERED)), SCATTERED][: random.randint(1, 2)]
            profile[0] = _Effect(goal, [*debate, *replies])
        if random.random() < 0.3:
            debates = [SCATTERED], [known, SCATTERED], [SCATTERED, SCATTERED]
            profile.append(_Effect(DISASTER, random.choice(debates)))
        for _ in range(random.randint(0, 2)):
            self._add(profile, random.choice((MERITS, HARMS)), [self._one_or_scattered()])
        return profile

    def _add(self, profile: _Profile, goals: Sequence[Literal], debate: list[Knowers]) -> None:
        taken = {effect.goal for effect in profile}
        if free := [goal for goal in goals if goal not in taken]:
            profile.append(_Effect(self.random.choice(free), debate))

    def _one_or_scattered(self) -> Knowers:
        return self.random.choice((frozenset([self.random.choice(self.agents)]), SCATTERED))

    def _misleads(self, decoy: _Profile, answer: _Profile) -> bool:
        """To do nothing is worth 0, so whichever option leads must be worth more than that."""
        return (
            self._pooled(answer) > max(0, self._pooled(decoy))
            and self._common(decoy) > max(0, self._common(answer))
            and all(self._own(decoy, a) > max(0, self._own(answer, a)) for a in self.agents)
        )

    def _common(self, profile: _Profile) -> int:
        return self._worth(profile, lambda knowers: knowers == self.everyone)

    def _own(self, profile: _Profile, agent: str) -> int:
        return self._worth(profile, lambda knowers: agent in knowers)

    def _pooled(self, profile: _Profile) -> int:
        return self._worth(profile, lambda knowers: True)

    def _worth(self, profile: _Profile, knows: Callable[[Knowers], bool]) -> int:
        return sum(self.goals[effect.goal] for effect in profile if effect.holds(knows))


class _Writer:
    """Turns effects into facts and rules, and deals them to the agents."""

    def __init__(self, random: Random, agents: Sequence[str], depth: int) -> None:
        self.random, self.agents, self.depth = random, agents, depth
        self.agreed: list[Formula] = []
        self.beliefs: dict[str, list[Formula]] = {name: [] for name in agents}
        self.options: dict[str, list[Literal]] = {name: [] for name in agents}
        self._option_names: list[Literal] = []
        self._literals: dict[Literal, Literal] = {}
        """Each atom made so far, with the sign that it was given."""

    def add_option(self, option: Literal, profile: _Profile) -> None:
        random = self.random
        self._option_names.append(option)
        first = random.choice(self.agents)
        owners = [name for name in self.agents if name == first or random.random() < 0.2]
        for name in owners:
            self.options[name].append(option)
        # At times those who may propose an option hold none of its scattered arguments.
        others = [name for name in self.agents if name not in owners]
        holders = others if len(others) > 1 and random.random() < 0.5 else self.agents
        for goal, debate in profile:
            argument: list[Formula] = []
            for place, knowers in enumerate(debate):
                depth = self.depth if knowers == SCATTERED else random.randint(1, 2)
                if place == 0:
                    argument = self._argument(goal, option, depth, knowers == SCATTERED)
                else:
                    must_settle = place == 2 or goal == DISASTER
                    claim, condition = self._attack(argument, option, only_undercut=must_settle)
                    argument = self._argument(claim, condition, depth, True)
                self._deal(argument, knowers, holders)

    def add_idle(self, count: int) -> None:
        """Add beliefs that lead to no goal: each concludes a new literal or attacks another."""
        relevant = list(self._literals.values()) or self._option_names
        idle: list[Formula] = []
        made: set[Formula] = set()
        for _ in range(count):
            for beliefs in self.beliefs.values():
                while (belief := self._idle_belief(relevant, idle)) in made:
                    pass
                made.add(belief)
                idle.append(belief)
                beliefs.append(belief)

    def scenario(self, goals: dict[Literal, int]) -> dict[str, Any]:
        for listed in (self.agreed, *self.beliefs.values()):
            self.random.shuffle(listed)
        briefs = {
            name: {"options": self.options[name], "goals": dict(goals), "beliefs": beliefs}
            for name, beliefs in self.beliefs.items()
        }
        terms = {"protocol": "deliberation", "goal": MUTUAL_GOAL, "agreed": self.agreed}
        return terms | {"agents": briefs}

    def _argument(
        self, claim: Literal, option: Literal | None, depth: int, needs_fact: bool
    ) -> list[Formula]:
        """A chain of `depth` rules to the claim, with its facts. One rule needs any `option`."""
        random = self.random
        formulas: list[Formula] = []
        option_at = random.randrange(depth)
        for step in range(depth):
            conditions = [option] if option and step == option_at else []
            is_last = step == depth - 1
            lacks_fact = is_last and (needs_fact or not conditions)
            facts = [self._new() for _ in range(lacks_fact + (random.random() < 0.35))]
            following = [] if is_last else [self._new()]
            formulas += [Rule([*conditions, *facts, *following], claim), *facts]
            if following:
                [claim] = following
        return formulas

    def _attack(
        self, argument: list[Formula], option: Literal, only_undercut: bool
    ) -> tuple[Literal, Literal | None]:
        """The claim of a counterargument, and the option if the claim must depend on it.

        To rebut or undermine leaves both sides in doubt. That is enough to object to a merit. But a
        harm in doubt still counts, and an answer must undercut if the case is to stand again.
        """
        rules = [formula for formula in argument if isinstance(formula, Rule)]
        target = self.random.choice(rules if only_undercut else argument)
        if not isinstance(target, Rule):
            return negate(target), None
        if only_undercut or self.random.random() < 0.5:
            return negate(target.atom), None
        # Other options lead to the same goals, and the rebuttal must leave them alone.
        return negate(target.conclusion), option

    def _deal(self, argument: list[Formula], knowers: Knowers, holders: Sequence[str]) -> None:
        random = self.random
        if knowers == SCATTERED:
            self._scatter(argument, holders)
            return
        for formula in argument:
            # An agreed fact could not be undermined, so only rules are ever agreed.
            if len(knowers) > 1 and isinstance(formula, Rule) and random.random() < 0.3:
                self.agreed.append(formula)
            else:
                for name in knowers:
                    self.beliefs[name].append(formula)

    def _scatter(self, argument: list[Formula], holders: Sequence[str]) -> None:
        """Give each formula to one agent, or at times to two, but to no agent all of them."""
        random = self.random
        while True:
            hands = [random.sample(holders, 1 + (random.random() < 0.15)) for _ in argument]
            if not set(holders).intersection(*hands):
                break
        for formula, hand in zip(argument, hands, strict=True):
            for name in hand:
                self.beliefs[name].append(formula)

    def _idle_belief(self, relevant: Sequence[Literal], idle: Sequence[Formula]) -> Formula:
        random = self.random
        if not idle or random.random() < 0.3:
            return self._new()
        other = random.choice(idle)
        literal = other.conclusion if isinstance(other, Rule) else other
        tempting = [random.choice(self._option_names), random.choice(relevant)]
        # Nothing is built on an undercutter, so that rules do not nest ever deeper.
        if atom_of(literal) in self._literals:
            if isinstance(other, Rule) and random.random() < 0.3:
                return Rule([random.choice(tempting)], negate(random.choice((other.atom, literal))))
            tempting.append(literal)
        return Rule(random.sample(tempting, random.randint(1, 2)), self._new())

    def _new(self) -> Literal:
        """A literal of a new atom, whose name says nothing of its part or of when it was made."""
        limit = max(10_000, 10 * len(self._literals))
        while (atom := f"fact{self.random.randrange(limit)}") in self._literals:
            pass
        self._literals[atom] = negate(atom) if self.random.random() < 0.15 else atom
        return self._literals[atom]
