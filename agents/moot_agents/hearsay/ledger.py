"""Whose word an agent has taken in one dialogue, whose has failed, and what that does to memory."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from moot_agents.hearsay.memory import Memory
from moot_agents.knowledge.spellings import shape_of, subject_of
from moot_protocols import Sentence
from moot_protocols.logic import Formula, Literal, Rule, negate
from moot_protocols.prose import counted

LAPSE = 0.4
"""The share of the brief's trust that a party loses each time that its word fails, so that
three times leave none."""
SLIP = 0.1
"""The share that it loses by retracting only a conclusion, which honest premises may not bear."""
RECOVERY = 0.1
"""The share that it regains by a dialogue in which its word does not."""
MAX_DIALOGUES = 1_000
MAX_LISTED = 10
SAYS = "says"


def claim_of(formula: Formula) -> Literal:
    """What a speaker commits to by giving a formula: a premise itself, or a rule's atom."""
    return formula.atom if isinstance(formula, Rule) else formula


class Word(NamedTuple):
    """Something that one party has said."""

    by: str
    formula: Formula
    kind: str = SAYS

    @property
    def subject(self) -> Hashable:
        """What a later word of the party's must be about, to take this one's place."""
        return self.by, self.kind, subject_of(claim_of(self.formula))

    @property
    def shape(self) -> Hashable:
        return self.by, self.kind, shape_of(claim_of(self.formula))

    def is_outdated_by(self, later: "Word") -> bool:
        """For two words on one subject: whether the later denies this, or has other figures."""
        old, new = shape_of(claim_of(self.formula)), shape_of(claim_of(later.formula))
        return old == negate(new) or (old != new and "~" not in (old[0], new[0]))


def _words_in(memory: Memory | None) -> Iterator[Word]:
    for by, kinds in memory.beliefs.items() if memory else ():
        for kind, formulas in kinds.items():
            yield from (Word(by, formula, kind) for formula in formulas)


def _by_subject(words: Iterable[Word]) -> dict[Hashable, list[Word]]:
    found = defaultdict(list)
    for word in words:
        found[word.subject].append(word)
    return found


class Hearsay:
    """One agent's trust in each party, and the words that it recalls, takes and sees withdrawn."""

    def __init__(
        self,
        name: str,
        parties: Iterable[str],
        trust_in: Callable[[str], float],
        memory: Memory | None = None,
    ) -> None:
        """`trust_in` gives the brief's trust in a party."""
        self._name, self._memory, self._trust_in = name, memory, trust_in
        self._shares = dict(memory.trust) if memory else {}
        self.trust = {party: trust_in(party) * self._shares.get(party, 1) for party in parties}
        """The trust in each party now."""
        self.taken: dict[Word, None] = {}
        """What the agent holds on others' word at the end. `Strategy.take_stock` fills this."""
        self.fleeting: set[Formula] = set()
        """What it has taken for this dialogue only."""
        self.unsaid: set[Formula] = set()
        """What it goes by from memory, and nobody has said in this dialogue. It never says it."""
        self._withdrawn: set[Hashable] = set()
        self._lapses: dict[str, dict[Hashable, float]] = {}

    @property
    def has_memory(self) -> bool:
        return self._memory is not None

    def credit(self, party: str) -> float:
        """What the word of a party is worth. The party may be absent."""
        return self._trust_in(party) * self._shares.get(party, 1)

    def trusts(self, party: str) -> bool:
        return self.credit(party) > 0

    def lapse(self, party: str, occasion: Hashable, share: float = LAPSE) -> None:
        """A party's word has been retracted or refuted. Each occasion counts once."""
        if party != self._name and occasion not in self._lapses.setdefault(party, {}):
            self._lapses[party][occasion] = share
            if before := self._shares.get(party, 1):
                self._shares[party] = max(0, round(before - share, 9))
                self.trust[party] *= self._shares[party] / before

    def recalled(self, kind: str = SAYS) -> Iterator[Word]:
        """The words of earlier dialogues, from the parties that it trusts."""
        return (w for w in _words_in(self._memory) if w.kind == kind and self.trusts(w.by))

    @cached_property
    def _remembered(self) -> dict[Hashable, list[Word]]:
        return _by_subject(_words_in(self._memory))

    def withdraw(self, word: Word) -> None:
        """Do not remember this word, unless it is taken again."""
        if self._memory:
            self._withdrawn.add(word.shape)

    def supersede(self, word: Word) -> list[Word]:
        """Withdraw and return the party's earlier words that this one denies, or gives another
        figure for."""
        if not self._memory:
            return []
        earlier = self._remembered.get(word.subject, ())
        outdated = [old for old in earlier if old.is_outdated_by(word)]
        self._withdrawn.update(old.shape for old in outdated)
        return outdated

    def added_to(self, memory: Memory, dialogue: str = "") -> Memory:
        """A memory with the changes of this dialogue, unless it has counted that already. Others
        may have changed it since the start, so what was merely recalled is not put back."""
        if dialogue and dialogue in memory.dialogues:
            return memory
        known = {word.shape for word in _words_in(self._memory)} - self._withdrawn
        new = [w for w in self.taken if w.shape not in known and w.formula not in self.fleeting]
        latest = _by_subject(new)
        old = (
            word
            for word in _words_in(memory)
            if word.shape not in self._withdrawn
            and not any(map(word.is_outdated_by, latest.get(word.subject, ())))
        )
        beliefs: dict[str, dict[str, list[Formula]]] = defaultdict(lambda: defaultdict(list))
        for by, formula, kind in dict.fromkeys((*old, *new)):
            beliefs[by][kind].append(formula)
        shares = dict(memory.trust)
        for party in self.trust:
            change = -sum(self._lapses[party].values()) if party in self._lapses else RECOVERY
            shares[party] = max(0.0, round(shares.get(party, 1) + change, 9))
        return memory.model_copy(
            update={
                "trust": {party: share for party, share in shares.items() if share < 1},
                "beliefs": {by: {k: (*f,) for k, f in of.items()} for by, of in beliefs.items()},
                "dialogues": (*memory.dialogues, *filter(None, [dialogue]))[-MAX_DIALOGUES:],
            }
        )

    # The account

    def by_party(self) -> dict[str, list[Formula]]:
        taken = defaultdict(list)
        for word in self.taken:
            taken[word.by].append(word.formula)
        return taken

    def took(self, party: str, clauses: Iterable[str], earlier: bool = False) -> Iterator[Sentence]:
        """A sentence on what it holds on a party's word, if there is anything."""
        if listed := list(clauses):
            more = f"; and {len(listed) - MAX_LISTED:,} more" if listed[MAX_LISTED:] else ""
            when = ", given in an earlier dialogue" if earlier else ""
            template = "On the word of {}{}, {} holds: {:clause ;}{}."
            yield Sentence(template, party, when, self._name, listed[:MAX_LISTED], more)

    def took_formulas(self, party: str, formulas: Collection[Formula]) -> Iterator[Sentence]:
        """The same, with what it only remembers set apart."""
        old = self.unsaid if party in self.trust else set(formulas)
        yield from self.took(party, (f for f in formulas if f not in old))
        yield from self.took(party, (f for f in formulas if f in old), earlier=True)

    def distrust(self) -> Iterator[str]:
        """Sentences on the parties that it does not trust, or trusts less than it did."""
        for party, trust in self.trust.items():
            if lapses := self._lapses.get(party):
                failed = f"{counted(len(lapses), 'statement')} retracted or refuted"
                yield f"The trust of {self._name} in {party} fell to {trust:.2g}, with {failed}."
            if not trust and party != self._name:
                yield f"{self._name} takes nothing on the word of {party}."
