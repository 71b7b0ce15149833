"""An agent that proposes and states preferences, and the base of the one that also argues."""

from collections.abc import Iterator
from itertools import pairwise

from moot_agents.deliberation.beliefs import Beliefs
from moot_agents.deliberation.brief import Brief
from moot_agents.deliberation.stated import Stated
from moot_agents.knowledge.beliefs import Revision
from moot_agents.knowledge.believer import Believer
from moot_agents.knowledge.spellings import Changes, Spellings
from moot_protocols import Sentence
from moot_protocols.deliberation import Dialogue, Move, Terms
from moot_protocols.deliberation.moves import PREFERENCES, option_in
from moot_protocols.logic import Formula, Literal


class Voter(Believer[Dialogue, Brief]):
    """Proposes what is worth something and states its preferences, but never replies."""

    def __init__(self, name: str, terms: Terms, brief: Brief, seed: int = 0) -> None:
        self._spellings = Spellings(brief.options, (terms.goal, *brief.goals, *terms.agreed))
        self._spellings.hear(list(terms.options), ())
        held, replaced = self._spellings.learn(stated := (*brief.beliefs, *terms.agreed))
        if replaced or not set(stated).issuperset(held):
            own = (f for f in held if f not in terms.agreed_formulas or f in brief.beliefs)
            brief = brief.with_beliefs(own)
        self._stated: Stated | None = None
        super().__init__(name, terms, brief, seed)
        for option in terms.options:
            self.mind.theory.expect(option)

    def keep_to(self, move: Move, dialogue: Dialogue) -> None:
        self._stated = self._stated or Stated()
        self._stated.hear(move, dialogue)

    def setup(self) -> None:
        super().setup()
        if (self.brief.requires or self.brief.worth) and not self.checks_requirements:
            raise ValueError("only the default strategy plays a brief with `requires` or `worth`")
        self.mind = self.starting_beliefs()
        self.mind.begin()

    @property
    def checks_requirements(self) -> bool:
        return False

    def starting_beliefs(self) -> Beliefs:
        return Beliefs(self.brief, self.terms, self.hearsay, **self.grounding_options())

    def beliefs(self) -> Iterator[str]:
        return iter(self.mind.theory)

    def hear(self, move: Move, dialogue: Dialogue) -> None:
        self.recall(dialogue, len(dialogue.moves))
        options: list[Literal] = []
        if move.because or move.act in ("retract", "concede"):
            self._note(self.mind.hear_party(move, dialogue))
        if move.because or move.act == "retract":
            self._note(self.mind.hear(move, dialogue, move.by == self.name))
        elif move.act == "propose":
            options = [move.literal]
        elif move.act == "ask":
            options = list(filter(None, map(option_in, move.literals)))
        for option in options:
            self.mind.theory.expect(option)
        said = (*move.literals, *move.because) if self._spellings.has_terms or self.feed else ()
        if (options or said) and (changes := self._spellings.hear(options, said)) and any(changes):
            self.revise(*changes, dialogue)

    def take_stock(self, dialogue: Dialogue) -> None:
        words = self.mind.take_stock(dialogue.inquiry)
        self.hearsay.taken = dict.fromkeys(word for word in words if word.by != self.name)

    def account(self, dialogue: Dialogue) -> Iterator[str]:
        taken = self.hearsay.by_party()
        winner = dialogue.outcome() if self.mind.goals and taken else None
        cases = list(self.mind.cases_for(winner)) if winner else []
        for party, formulas in taken.items():
            yield from self.hearsay.took_formulas(party, formulas)
            given = set(formulas)
            if effects := [case.claim for case in cases if not given.isdisjoint(case.listed())]:
                template = "{} relies on that word to expect that {:name} leads to {:quoted}."
                yield Sentence(template, self.name, winner, effects)
        yield from self.hearsay.distrust()

    def spelt(self, formulas: list[Formula], withdrawn: list[Formula]) -> Changes:
        return self._spellings.learn(formulas, withdrawn)

    def learn(self, formulas: list[Formula], withdrawn: list[Formula], dialogue: Dialogue) -> None:
        self._note(self.mind.learn(formulas, withdrawn, dialogue))

    def _note(self, revision: Revision) -> None:
        self.gained(revision.gained)
        self.lost(revision.lost)
        for premise in revision.disputed:
            self.think(
                Sentence("no longer believes {:quoted} for certain: it is in dispute", premise)
            )

    def suggest(self, dialogue: Dialogue) -> Iterator[Move]:
        if dialogue.turn == self.name and dialogue.turn_moves < self.terms.settings.max_turn_moves:
            for intended in self.intentions(dialogue):
                move = self._stated.kept_to(intended, dialogue) if self._stated else intended
                if move and self._would_play(move, dialogue):
                    if not dialogue.is_legal(move):
                        yield dialogue.forfeit()  # so that its silence does not count as consent
                        return
                    yield move
        for cause in self.mind.unvalued:
            self.fault(f"cannot value a goal: {cause}")

    def _would_play(self, move: Move, dialogue: Dialogue) -> bool:
        """Whether a move can be played, or could if the agent had not spent its share."""
        if (refusal := dialogue.refusal(move)) and (
            refusal.rule != "limit" or dialogue.consent.moves_left(self.name) > 0
        ):
            return False
        return self.may_say(move, dialogue)

    def intentions(self, dialogue: Dialogue) -> Iterator[Move]:
        """What the agent would like to say, the most pressing first, legal or not."""
        yield from self.proposals(dialogue)
        yield from self.preferences(dialogue)

    def proposals(self, dialogue: Dialogue) -> Iterator[Move]:
        if dialogue.may_propose:
            fresh = [option for option in self.brief.options if option not in dialogue.proposals]
            for option in sorted(fresh, key=self.mind.worth, reverse=True):
                if self.is_worth_proposing(option):
                    yield Move(by=self.name, act="propose", about=option)

    def is_worth_proposing(self, option: Literal) -> bool:
        return self.mind.worth(option) > 0

    def preferences(self, dialogue: Dialogue) -> Iterator[Move]:
        """A preference cannot be taken back, so it waits for a turn with nothing else to say."""
        if dialogue.turn_moves and dialogue.moves[-1].act not in PREFERENCES:
            return
        worth, order = self.mind.ranking(dialogue.proposals), dialogue.preferences[self.name]
        can_win_opposed = self.terms.settings.outcome == "vote"
        ranked = [
            option
            for option in worth
            if (status := dialogue.status(option)) == "justifiable"
            or (status == "defensible" and (can_win_opposed or worth[option]))
            if self.brief.is_public(option)
        ]
        for a, b in pairwise(ranked):
            if not order.at_least(a, b) and not order.at_least(b, a):
                act = "prefer" if worth[a] > worth[b] else "prefer-equal"
                yield Move(by=self.name, act=act, about=(a, b))
