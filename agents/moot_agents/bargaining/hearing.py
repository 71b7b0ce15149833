"""What a bargainer makes of the others' claims, given that each has a stake in the deal."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from itertools import islice, product
from typing import Any, Self

from moot_agents.bargaining.brief import Brief
from moot_agents.hearsay.ledger import LAPSE, SLIP, Hearsay, Word
from moot_agents.knowledge.beliefs import BeliefBase, Revision
from moot_agents.knowledge.spellings import FirstSpellings
from moot_protocols.bargaining import Dialogue, Move, Terms
from moot_protocols.bargaining.domain import Proposal, open_issues
from moot_protocols.logic import Argument, Formula, Literal, Rule, Status, Theory, negate
from moot_protocols.logic.formulas import as_stated, is_rule_atom
from moot_protocols.logic.parser import rule_in
from moot_protocols.logic.quantities import quantity_of, without_line
from moot_protocols.vouching import named_for

ARGUMENTS_WEIGHED = 8


class Hearing(BeliefBase):
    """Beliefs in which the agent's own premises, and what it concludes from them, give way only to
    a source that the terms name, or to a party that speaks against its own interest. A subclass
    says what deals are worth."""

    def __init__(
        self, name: str, terms: Terms, brief: Brief, hearsay: Hearsay, **options: Any
    ) -> None:
        """The options are those of `Theory`."""
        self.name, self.terms, self.brief = name, terms, brief
        spelt = FirstSpellings((*brief.when, *brief.appeals, *brief.questions, *brief.beliefs))
        options.setdefault("tables", brief.tables)
        theory = Theory(map(spelt, brief.beliefs), specificity=True, **options)
        super().__init__(theory, hearsay, options["tables"])
        self.spelt = spelt
        self._prevailing: dict[Formula, str] = {}
        """The claims and rules that count above the agent's own premises, with who gave each."""
        self.overruled: dict[Literal, Literal] = {}
        """Each premise of its own that the agent has given up, with the claim that did that."""
        self.upheld: dict[Literal, str] = {}
        """Each claim of its own that it has kept against a party's word, with that party."""
        self._looked_up: set[Formula] = set()
        self._inferred: set[tuple[str, Literal]] = set()
        """Each claim that a party has argued for, with that party."""
        self.recall(self._may_vouch)
        for formula in sorted(self.unsaid):
            if any(self._credit_of(r) > self._credit_of(formula) for r in self.rivals(formula)):
                self.give_up(formula, Revision())
        self._defend(Revision())

    def reappraise(self) -> list[Literal]:
        raise NotImplementedError

    def gain(self, proposal: Proposal) -> float:
        raise NotImplementedError

    def _may_vouch(self, party: str, formula: Formula) -> bool:
        named = named_for(formula, self.terms.settings.sources)
        return self.hearsay.trusts(party) and (named is None or party in named)

    def _is_source(self, party: str, formula: Formula) -> bool:
        return party in (named_for(formula, self.terms.settings.sources) or ())

    def hear(self, move: Move, dialogue: Dialogue) -> Revision:
        """Revise on another party's move."""
        revision, id = Revision(), len(dialogue.moves)
        changes = [c for c in dialogue.commitments.changes.get(id, ()) if c.kind == "claim"]
        for change in changes:
            if change.lifted:
                claim = self.spelt(change.what)
                is_inference = claim[0] == "(" or (move.by, claim) in self._inferred
                self.hearsay.lapse(move.by, change.made, SLIP if is_inference else LAPSE)
                self._withdraw(claim, move.by, revision)
            else:
                self.hear_word(self.spelt(change.what), move.by, id, revision)
        # A ground given for a preference with no support is not offered as a fact to adopt.
        if move.act in ("assert", "appeal") and move.about and (move.because or not move.prefer):
            self._hear_argument(move, dialogue, revision)
            self._note_refuted((c for c in move.claims for c in (c, negate(c))), dialogue)
        for party in self.terms.agents if changes else ():
            if not self.hearsay.trusts(party):
                for claim in [*self._witnesses, *self._prevailing]:
                    self._drop(claim, party, revision)
        return revision

    def _hear_argument(self, move: Move, dialogue: Dialogue, revision: Revision) -> None:
        """Adopt each premise and rule that no justified belief denies, and drop any hearsay that
        the argument then refutes."""
        theory, by, spelt, argument = self.theory, move.by, self.spelt, move.argument
        steps = {spelt(claim): spelt(as_stated(step)) for claim, step in argument.steps.items()}
        self._inferred |= {(by, c) for c, rule in steps.items() if isinstance(rule, Rule)}
        given = [f for f in dict.fromkeys(steps.values()) if self._may_vouch(by, f)]
        claims = [claim for claim in steps if self._may_vouch(by, claim)]
        denied = {own: claim for claim in claims for own in self.contradicted_by(claim)}
        changes = dict.fromkeys(denied, False) | dict.fromkeys(given, True)
        is_admission = bool(denied) and self._is_admission(by, changes, dialogue)
        for formula in (*claims, *given):
            if is_admission or self._is_source(by, formula):
                self._prevailing[formula] = by
        self._give_way(claims, revision)
        self.upheld |= {own: by for own in denied if own in theory}
        outweighed = [steps[c] for c in claims if not self._outweighs(by, c, steps[c], revision)]
        given = [formula for formula in given if formula not in outweighed]
        fresh = [f for f in given if f not in theory and not (self.denies(f) or self._clashes(f))]
        self.take_in(fresh, given, by, revision)
        if (attacks := self._attacks()) and self._is_admission(by, {}, dialogue):
            self._prevailing |= dict.fromkeys(attacks.keys() & given, by)
        if attacks:
            self._defend(revision)
        contrary = negate(claim := spelt(argument.claim))
        is_believed = not argument.is_bare and all(step in theory for step in steps.values())
        if is_believed and contrary in theory and self.is_hearsay(contrary):
            with self.holding({contrary: False}):
                is_refuted = theory.justifies(claim)
            if is_refuted:
                self.give_up(contrary, revision)

    def _credit_of(self, word: Formula) -> float:
        return max(map(self.hearsay.credit, self.witnesses(word)), default=0)

    def _outweighs(self, by: str, claim: Literal, step: Formula, revision: Revision) -> bool:
        """Whether a party's claim stands against the hearsay that conflicts with it, which then
        goes. At equal trust the first word stays, unless an argument denies it."""
        for rival in self.rivals(claim):
            self.hearsay.withdraw(Word(by, rival))
            self._drop(rival, by, revision)
        rivals, credit = self.rivals(claim), self.hearsay.credit(by)
        if claim not in self._prevailing and any(
            rival in self._prevailing or self._credit_of(rival) >= credit for rival in rivals
        ):
            is_argued = isinstance(step, Rule) and rivals == [negate(claim)]
            return is_argued and self._credit_of(rivals[0]) <= credit
        for rival in rivals:
            for party in sorted(self.witnesses(rival)):
                self._drop(rival, party, revision)
        return True

    def _clashes(self, formula: Formula) -> bool:
        return formula not in self._prevailing and any(self.contradicted_by(formula))

    def _is_mere_word(self, step: Formula) -> bool:
        return self.is_hearsay(stated := as_stated(step)) and stated not in self._prevailing

    def _defend(self, revision: Revision) -> None:
        """Drop each word that overturns what the agent would believe without anyone's."""
        while attacks := self._attacks():
            for word, claim in attacks.items():
                self.upheld[claim] = min(self.witnesses(word))
                self.give_up(word, revision)
                if word in revision.gained:
                    revision.gained.remove(word)
                    revision.lost.remove(word)

    def _attacks(self) -> dict[Formula, Literal]:
        """The words that alone stand against an argument of the agent's own, each with the claim
        that it strikes."""
        attacks: dict[Formula, Literal] = {}
        for argument in self._own_arguments() if self._witnesses else ():
            if words := dict(self._words_against(argument)):
                with self.holding(dict.fromkeys(words, False)):
                    if self.theory.status_of(argument) is Status.JUSTIFIED:
                        attacks |= words
        return attacks

    def _own_arguments(self) -> Iterator[Argument]:
        """Those that rest on no mere word, for or against any step towards a claim under `when`."""
        find, claims = self.theory.arguments, dict[Literal, None]()
        for claim, status in product(self.brief.when, (Status.OVERRULED, Status.JUSTIFIED)):
            for argument in islice(find(self.spelt(claim), at_least=status), ARGUMENTS_WEIGHED):
                claims |= dict.fromkeys((*argument.steps, *map(negate, argument.steps)))
        for claim in claims:
            own = find(claim, allowed=lambda step: not self._is_mere_word(step))
            yield from list(islice(own, ARGUMENTS_WEIGHED))

    def _words_against(self, argument: Argument) -> Iterator[tuple[Formula, Literal]]:
        """A party may show that an exception which the agent has written applies. It may bring an
        exception of its own only against a rule that draws on none of the agent's data."""
        for claim, step in argument.steps.items():
            if isinstance(step, Rule):
                points = [negate(claim)]
                if any(map(self._is_datum, argument.part_for(claim).steps)):
                    points += filter(is_rule_atom, step.undercutters)
                steps = [last for point in points for last in self.theory.last_steps(point)]
            else:  # against a premise, not even its own rules may be used
                found = self.theory.arguments(negate(claim), at_least=Status.DEFENSIBLE)
                steps = [f for each in islice(found, ARGUMENTS_WEIGHED) for f in each.listed()]
            yield from ((word, without_line(claim)) for word in filter(self._is_mere_word, steps))

    def _is_datum(self, claim: Literal) -> bool:
        claim = without_line(claim)
        return bool(quantity_of(claim)) or self.brief.is_row(claim) or claim in self._looked_up

    def _is_admission(self, by: str, changes: Mapping[Formula, bool], dialogue: Dialogue) -> bool:
        """Whether to believe a party would make one of its offers worse for the agent, and no offer
        better. Utilities are private, so a party is otherwise taken to gain by what it says."""
        offers = [o for o in dialogue.offers if not open_issues(self.terms.issues, o.proposal)]
        before = [self.gain(offer.proposal) for offer in offers]
        with self.supposing(changes) as other:
            gains = [
                (o.by, was, other.gain(o.proposal)) for o, was in zip(offers, before, strict=True)
            ]
        is_no_better = all(now <= was for _, was, now in gains)
        return is_no_better and any(maker == by and now < was for maker, was, now in gains)

    def _give_way(self, claims: Iterable[Formula], revision: Revision) -> None:
        for claim in claims:
            if claim in self._prevailing and not isinstance(claim, Rule):
                for own in list(self.contradicted_by(claim)):
                    self.overruled[own] = claim
                    self.upheld.pop(own, None)
                    self.give_up(own, revision)

    def _note_refuted(self, claims: Iterable[Literal], dialogue: Dialogue) -> None:
        """A claim is refuted by the agent's own premises, or by an argument that it believes."""
        for spoken in claims:
            contrary = negate(claim := self.spelt(spoken))
            stores = (dialogue.commitments.of(party, "claim") for party in self.terms.agents)
            standing = [store[spoken] for store in stores if spoken in store and spoken[0] != "("]
            if standing and (
                any(self.contradicted_by(claim))
                or (self.theory.justifies(contrary) and self.theory.is_derived(contrary))
            ):
                for commitment in standing:
                    self.hearsay.lapse(commitment.by, commitment.made)

    def _withdraw(self, claim: Literal, by: str, revision: Revision) -> None:
        """With a claim go the party's rules for it, or the agent would conclude it again."""
        self._inferred.discard((by, claim))
        rules = [step for step in self.theory.last_steps(claim) if by in self.witnesses(step)]
        for formula in (claim, *rules, *([rule_in(claim)] if claim[0] == "(" else ())):
            self.hearsay.withdraw(Word(by, formula))
            self._drop(formula, by, revision)

    def _drop(self, formula: Formula, by: str, revision: Revision) -> None:
        self.drop_witness(formula, by, revision)
        if self._prevailing.get(formula) == by:
            del self._prevailing[formula]
            for own in [own for own, claim in self.overruled.items() if claim == formula]:
                del self.overruled[own]
                self.theory.add(own)
                revision.gained.append(own)
                self._drop_clashes(revision)

    def _drop_clashes(self, revision: Revision) -> None:
        self.drop_contradicted([f for f in self._witnesses if f not in self._prevailing], revision)
        self._defend(revision)

    def learn(
        self, formulas: Iterable[Formula], withdrawn: Iterable[Formula], dialogue: Dialogue
    ) -> Revision:
        """Take in lookups and late facts. What it heard before them fares as if it came after."""
        withdrawn = list(map(self.spelt, withdrawn))
        for formula in withdrawn:
            self.overruled.pop(formula, None)
        self._looked_up.update(formulas := list(map(self.spelt, formulas)))
        revision = self.replace_own(formulas, withdrawn)
        self._give_way(self._prevailing, revision)
        self._drop_clashes(revision)
        others = self.terms.others(self.name)
        self._note_refuted(
            (c for o in others for c in dialogue.commitments.of(o, "claim")), dialogue
        )
        return revision

    @contextmanager
    def holding(self, changes: Mapping[Formula, bool]) -> Iterator[None]:
        """For a while, hold some formulas and not others."""
        made = [formula for formula, held in changes.items() if self.theory.hold(formula, held)]
        try:
            yield
        finally:
            for formula in made:
                self.theory.hold(formula, not changes[formula])

    @contextmanager
    def supposing(self, changes: Mapping[Formula, bool]) -> Iterator[Self]:
        """These beliefs as they would be, if some formulas were held and others were not."""
        with self.holding(changes):
            other = copy(self)
            other.reappraise()
            yield other

    def without(self, party: str) -> dict[Formula, bool]:
        """The changes that would undo all that rests on one party's word alone."""
        heard = (f for f, witnesses in self._witnesses.items() if witnesses == {party})
        own = (own for own, claim in self.overruled.items() if self._prevailing[claim] == party)
        return dict.fromkeys(heard, False) | dict.fromkeys(own, True)
