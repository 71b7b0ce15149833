"""What one planning agent believes, and believes that its partner believes."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field

from moot_agents.hearsay.brief import RememberingBrief
from moot_agents.knowledge.secrets import idle_secrets
from moot_agents.planning.beliefs import Beliefs
from moot_agents.planning.level import Level
from moot_agents.planning.nest import Nest
from moot_protocols.logic import AtomField, atom_of, mentions
from moot_protocols.model import Misplaced, unknown
from moot_protocols.planning import Dialogue, Position, Step, Terms
from moot_protocols.planning.terms import as_truth

MAX_LEVELS = 9
UNINFORMED = 0.5
REMEMBERED = 0.9
"""The chance that the partner still believes what it showed in an earlier dialogue."""


def _probability(value: float) -> float:
    if not 0 <= value <= 1:
        raise ValueError(f"a probability lies between 0 and 1, and {value:g} does not")
    return value


Probability = Annotated[
    float,
    AfterValidator(_probability),
    BeforeValidator(as_truth, json_schema_input_type=float | bool),
]


class Brief(RememberingBrief):
    """A planning agent's own beliefs, and its nested estimates of its partner's."""

    beliefs: dict[int, dict[AtomField, Probability]] = Field(
        default_factory=dict,
        description="By level and fact: 1 is the agent's own beliefs, 2 its probabilities for the "
        "partner's, 3 the partner's for the agent's, and so on.",
    )

    @property
    def depth(self) -> int:
        """The number of levels to build. Each deeper level repeats the one two above it."""
        return max([3, *self.beliefs])

    def check(self, name: str, terms: Terms) -> None:
        seat, held = terms.agents.index(name), terms.game.facts.held
        for number, level in self.beliefs.items():
            if not 1 <= number <= MAX_LEVELS:
                raise Misplaced(f"levels run from 1 to {MAX_LEVELS}", "beliefs", number)
            subject = seat if number % 2 else 1 - seat
            for fact, value in level.items():
                cause = None
                if fact not in terms.facts:
                    cause = unknown("fact", fact, terms.facts)
                elif isinstance(terms.facts[fact], bool):
                    cause = f'"facts" makes {fact} common knowledge, so it takes no belief'
                elif fact not in held[subject]:
                    cause = (
                        f"level {number} is about what {terms.agents[subject]} believes, but only "
                        f"{terms.agents[1 - subject]} knows {fact}; it belongs on level "
                        f"{number + 1}{f' or {number - 1}' if number > 1 else ''}"
                    )
                elif number == 1 and value not in (0, 1):
                    cause = f"level 1 is {name}'s own belief, so {fact} is true or false"
                if cause:
                    raise Misplaced(cause, "beliefs", number, fact)
        for fact in held[seat]:
            if fact not in self.beliefs.get(1, {}):
                cause = f"{name} knows {fact}, so level 1 must say whether it is true or false"
                raise Misplaced(cause, "beliefs", 1)

    def hints(self, name: str, terms: Terms, briefs: Mapping[str, "Brief"]) -> Iterator[str]:
        seat, game = terms.agents.index(name), terms.game
        for fact in game.facts.held[1 - seat]:
            if fact not in self.beliefs.get(2, {}):
                yield f"level 2 gives no probability for {fact}, so it is taken as {UNINFORMED}"
        for variable in game.facts.own(seat):
            fact = game.facts.literal(variable)
            if variable not in game.start.plan.relevant:
                yield f"no precondition or reward depends on {fact}"
            elif fact not in self.beliefs.get(3, {}):
                yield (
                    f"level 3 gives no probability for {fact}, so {name} assumes that "
                    f"{terms.other(name)} knows its value"
                )
        for rule in terms.unused_rules if name == next(iter(briefs)) else ():
            yield f'the rule "{rule}" is in no decomposition of {terms.plan}'
        known = {atom for term in (*terms.facts, *terms.rules) for atom in mentions(term)}
        # A rule with parameters stands for its act with any arguments.
        known |= {atom for atom in self.secret_atoms if atom.partition("(")[0] in known}
        yield from idle_secrets(name, self, known)

    def recalling(self, literals: Iterable[str]) -> Self:
        """The brief with what the partner once showed, as probabilities at level 2."""
        chances = {atom_of(f): 1 - REMEMBERED if f[0] == "~" else REMEMBERED for f in literals}
        beliefs = self.beliefs | {2: chances | self.beliefs.get(2, {})}
        return self.model_copy(update={"beliefs": beliefs}) if chances else self

    def mind(self, name: str, terms: Terms) -> Beliefs:
        """The agent's beliefs before the first move."""
        seat, facts = terms.agents.index(name), terms.game.facts
        levels: list[tuple[float, ...]] = []
        for number in range(1, self.depth + 1):
            held, given = facts.held[seat if number % 2 else 1 - seat], self.beliefs.get(number, {})
            above = levels[-2] if number > 2 else (UNINFORMED,) * len(held)
            levels.append(tuple(given.get(fact, p) for fact, p in zip(held, above, strict=True)))
        own = frozenset(v if p else ~v for v, p in zip(facts.own(seat), levels[0], strict=True))

        def sayable(position: Position, step: Step) -> bool:
            return self.may_mention(terms.game.mentioned(position, step))

        nest = Nest.of(seat, [Level.of(level) for level in levels[1:]])
        return Beliefs(terms.game, own, nest, sayable if self.secret else None)

    def learn(self, name: str, dialogue: Dialogue, rate: float = 0.1) -> Self:
        """The brief for the next dialogue: each estimate moves by `rate` to its revised value."""
        if not 0 <= rate <= 1:
            raise ValueError(f"the rate of learning lies between 0 and 1, and {rate} does not")
        mind = self.mind(name, dialogue.terms)
        old = mind.nest
        for position, step in dialogue.history:
            mind.hear(position, step)
        mind.assume(dialogue.position.told)
        beliefs = {1: self.beliefs.get(1, {})}
        for number in range(2, self.depth + 1):
            held = dialogue.game.facts.held[old.subject(number)]
            before, after = old.level(number).literal, mind.nest.level(number).probabilities
            estimates = zip(held, before, after, strict=True)
            beliefs[number] = {f: round((1 - rate) * p + rate * q, 12) for f, p, q in estimates}
        return self.model_copy(update={"beliefs": {n: b for n, b in beliefs.items() if b}})
