"""Strategies that plan."""

from collections.abc import Iterator

from moot_agents.hearsay.ledger import Word
from moot_agents.planning.brief import Brief
from moot_agents.planning.nest import Nest
from moot_agents.strategy import Strategy
from moot_protocols import Sentence
from moot_protocols.logic import atom_of
from moot_protocols.phrasing import capped
from moot_protocols.planning import Dialogue, Move, Position, Step
from moot_protocols.planning.dialogue import amount
from moot_protocols.planning.facts import overwritten, variable_of
from moot_protocols.planning.game import ASKS
from moot_protocols.planning.phrases import doing, hindrance, worded

_MOST_BARRED = 2


class Planner(Strategy[Dialogue, Brief]):
    """Makes the act with the best expected utility, and explains to itself each act it hears."""

    def setup(self) -> None:
        partner = self.terms.other(self.name)
        theirs = set(self.terms.game.facts.held[self.terms.agents.index(partner)])
        unrated = theirs.difference(self.brief.beliefs.get(2, ()))
        shown = (word.formula for word in self.hearsay.recalled() if word.by == partner)
        self._recalled = [literal for literal in shown if atom_of(literal) in unrated]
        self.mind = self.brief.recalling(self._recalled).mind(self.name, self.terms)
        self._facts = self.mind.game.facts
        self._made = self.mind.game.start.made
        self._first_estimates = self.mind.nest.level(2).probabilities
        self._latest: tuple[int, dict[Step, float]] = (-1, {})
        """What `choose` last weighed, and after how many moves. It only saves `hear` that work."""
        self._weighed: dict[int, dict[Step, float]] = {}
        """For each of the agent's moves, what it expected of each act that it considered."""

    def hear(self, move: Move, dialogue: Dialogue) -> None:
        own, nest = self._own_beliefs(), self._nest()
        if move.act == "disclose":
            self.mind.assume(dialogue.position.told)
        else:
            position, step = dialogue.history[-1]
            if move.by == self.name:
                id, (after, utilities) = len(dialogue.history), self._latest
                self._weighed[id] = utilities if after == id - 1 else self.weigh(position)
            plain = self.mind.nest.assuming(step.needs - position.made, self._facts)
            self.mind.hear(position, step)
            self._made = dialogue.position.made
            if move.by != self.name and _differ(self.mind.nest, plain):
                self.think(
                    Sentence("moves to beliefs under which {} would {}", move.by, worded(step))
                )
        self._note_changes(own, nest)

    def take_stock(self, dialogue: Dialogue) -> None:
        """What the partner has told, or shown by its acts, as the effects have left it."""
        position, facts, partner = dialogue.position, self._facts, self.terms.other(self.name)
        claims = overwritten(position.told, position.made)
        theirs = sorted(claim for claim in claims if facts.holder(claim) == 1 - self.mind.nest.seat)
        self.hearsay.taken = {Word(partner, literal): None for literal in facts.literals(theirs)}

    def _note_changes(self, own_before: list[str], before: Nest) -> None:
        own, after = self._own_beliefs(), self._nest()
        lost = [belief for belief in own_before if belief not in own]
        gained = [belief for belief in own if belief not in own_before]
        changes: dict[tuple[int, str], tuple[float, float]] = {}
        for number in range(2, max(len(before.levels), len(after.levels)) + 2):
            held = self._facts.held[after.subject(number)]
            olds, news = before.level(number).probabilities, after.level(number).probabilities
            for fact, old, new in zip(held, olds, news, strict=True):
                changes[number, fact] = old, new
                # A level that changed just as the one two above did is not worth a note.
                if old != new and changes.get((number - 2, fact)) != (old, new):
                    lost.append(_estimate(fact, old, number))
                    gained.append(_estimate(fact, new, number))
        self.lost(lost)
        self.gained(gained)

    def choose(self, dialogue: Dialogue) -> Move | None:
        if dialogue.position.speaker is None:
            return next(self.suggest(dialogue))
        utilities = self.weigh(dialogue.position)
        self._latest = len(dialogue.moves), utilities
        worth = [Sentence("{} = {}", worded(s), amount(round(u, 2))) for s, u in utilities.items()]
        self.think(Sentence("expects, from here on: {: ;}", worth))
        return dialogue.move_for(next(iter(utilities)))

    def suggest(self, dialogue: Dialogue) -> Iterator[Move]:
        if dialogue.position.speaker is not None:
            yield from map(dialogue.move_for, self.weigh(dialogue.position))
            return
        owed = (v if v in self.mind.own else ~v for v in dialogue.owed(dialogue.seat))
        yield dialogue.disclosure(
            c for c in owed if self.may_say(dialogue.disclosure([c]), dialogue)
        )

    def weigh(self, position: Position) -> dict[Step, float]:
        """The acts that the agent considers, best first, each with its expected utility."""
        return self.mind.weigh(position)

    def account(self, dialogue: Dialogue) -> Iterator[str]:
        yield from self.hearsay.took(self.terms.other(self.name), self._recalled, earlier=True)
        choices = [*self._choices(dialogue)]
        theirs = self._facts.held[self.mind.nest.subject(2)]
        chances = zip(theirs, self._first_estimates, strict=True)
        if choices and (odds := [Sentence("of {:quoted} at {:.0%}", *pair) for pair in chances]):
            yield Sentence("At the start, {} put the chance {}.", self.name, odds)
        yield from choices

    def _choices(self, dialogue: Dialogue) -> Iterator[Sentence]:
        """Each move against the best other one, the best act of the plan and the best question;
        and the acts that could not be weighed against it."""
        for id, utilities in self._weighed.items():
            position, step = dialogue.history[id - 1]
            rest = [s for s in utilities if s is not step and s.act != "stop"]
            acts, asks = ([s for s in rest if s.then], [s for s in rest if s.act in ASKS])
            if rest and step in utilities:
                rivals = {rest[0], *acts[:1], *([] if step.act in ASKS else asks[:1])}
                shown = step, *filter(rivals.__contains__, rest)
                made, *others = (
                    Sentence("{:,} from {}", amount(round(utilities[s], 2)), doing(s, self._facts))
                    for s in shown
                )
                template = "From move {} on, {} expected {}, against {}."
                yield Sentence(template, id, self.name, made, others)
            own = (act for act in position.plan.steps if act.by == step.by and act is not step)
            if barred := [self._bar(position, act) for act in own if act not in utilities]:
                template = "In move {}, {} did not weigh {: ;}."
                yield Sentence(template, id, self.name, capped(barred, _MOST_BARRED))

    def _bar(self, position: Position, act: Step) -> Sentence:
        """An act of the plan, and why the agent did not consider it."""
        known = position._replace(told=overwritten(self.mind.own, position.told))
        reason = "that would give away a secret"
        if not known.allows(act):
            reason = hindrance(known, act, self._facts)
        elif position.duty:
            reason = "it had to answer its partner"
        elif position.proposal and self.terms.settings.revision == "pruning":
            reason = "it goes along with what its partner asks"
        return Sentence("{:quoted}, as {}", act.about, reason)

    def beliefs(self) -> Iterator[str]:
        yield from self._own_beliefs()
        nest = self._nest()
        for number, level in enumerate(nest.levels, 2):
            for fact, probability in zip(
                self._facts.held[nest.subject(number)], level.probabilities, strict=True
            ):
                yield _estimate(fact, probability, number)

    def _own_beliefs(self) -> list[str]:
        """Level 1 as it is now, after the effects of the acts so far."""
        claims, partner = overwritten(self.mind.own, self._made), 1 - self.mind.nest.seat
        return self._facts.literals(c for c in claims if self._facts.holder(c) != partner)

    def _nest(self) -> Nest:
        """The deeper levels as they are now, after the effects of the acts so far."""
        made, facts = self._made, self._facts
        unchanged = frozenset((*facts.own(0), *facts.own(1))) - {*map(variable_of, made)}
        return self.mind.nest.keeping(unchanged, facts).assuming(made, facts)


def _differ(one: Nest, other: Nest) -> bool:
    """Whether any fact has another probability at level 2 or 3."""
    return any(one.level(n).probabilities != other.level(n).probabilities for n in (2, 3))


def _estimate(fact: str, probability: float, level: int) -> str:
    return Sentence("{:clause} at {:.3g} (level {})", fact, probability, level)


class Taciturn(Planner):
    """Plans the domain acts and answers when obliged, but says nothing of its own accord."""

    def weigh(self, position: Position) -> dict[Step, float]:
        utilities = super().weigh(position)
        if position.duty or not position.talk:
            return utilities
        acts = {step: utility for step, utility in utilities.items() if step.then}
        silence = {step: utility for step, utility in utilities.items() if step.act == "pass"}
        return acts or silence or utilities
