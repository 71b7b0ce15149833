"""An agent's beliefs, how it revises them on what it hears, and what they make options worth."""

from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Set
from functools import partial
from itertools import islice
from typing import Any

from moot_agents.deliberation.brief import Brief
from moot_agents.deliberation.effects import Effects
from moot_agents.deliberation.goals import Utility
from moot_agents.hearsay.ledger import Hearsay, Word
from moot_agents.knowledge.beliefs import BeliefBase, Revision
from moot_agents.knowledge.spellings import FirstSpellings
from moot_protocols.deliberation import Dialogue, Move, Node, Terms
from moot_protocols.deliberation.inquiry import Inquiry
from moot_protocols.logic import Argument, Formula, Literal, Rule, Status, defeats, negate
from moot_protocols.logic.formulas import is_general
from moot_protocols.logic.quantities import is_gap

FINDING = "{}'s own figures for {} meet the conditions"
"""What a party says of an option in place of a secret cell. The cell may change unseen."""

_FINDING_ENDS = FINDING.rpartition("}")[2]


class Beliefs(BeliefBase):
    """One agent's theory and goals. It judges what it hears by what it believed before."""

    def __init__(self, brief: Brief, terms: Terms, hearsay: Hearsay, **options: Any) -> None:
        """The options are those of `Theory`."""
        self.attitude = brief.attitude
        self.goals, self._goal = brief.goals, terms.goal
        options.setdefault("tables", brief.tables)
        super().__init__(terms.theory(brief.beliefs, **options), hearsay, options["tables"])
        self._brief, self._terms = brief, terms
        if any(map(is_general, self.goals)):
            self.theory.generalise()
        for option in brief.singled_out:
            self.theory.expect(option)
        self._denied = {negate(f) for f in self.theory if not isinstance(f, Rule)}
        """The negation of each ordinary premise held."""
        self._pending: list[Node] = []
        """Arguments that a sceptic has heard, with a premise still to be shown."""
        self._worth: dict[Literal, tuple[int, float]] = {}
        self.unvalued: dict[str, None] = {}
        """Why an instance of a goal could not be given a worth, for each such case."""
        self._ranking: dict[Literal, float] = {}
        self._ranked: Hashable = None

    def begin(self) -> None:
        """Start from what the agent remembers."""
        if any(self.hearsay.recalled()):
            brief, terms = self._brief, self._terms
            stated = (*brief.goals, *terms.agreed, *brief.beliefs)
            self.spelt = FirstSpellings(stated, (*terms.options, *brief.options))
            self.recall(self._admits)
            self._denied.update(negate(f) for f in self.unsaid if not isinstance(f, Rule))

    def _admits(self, party: str, formula: Formula) -> bool:
        return not self._terms.settings.sources or party in self._terms.sources_of(formula)

    def worth(self, option: Literal) -> float:
        """What the option does for the agent's goals, against doing nothing."""
        version, known = self.theory.version_under(option), self._worth.get(option)
        if not known or known[0] != version:
            known = self._worth[option] = version, self.value(option, self.goals)
        return known[1]

    def value(self, option: Literal, goals: Mapping[Literal, Utility]) -> float:
        if not goals:
            return 0
        effects = Effects(self.theory, option, self.tellers, self.unvalued.setdefault)
        return effects.worth(goals, self._goal)

    def tellers(self, premise: Literal) -> Set[str]:
        """Who has given a premise. These beliefs do not keep that apart."""
        return {""}

    def learn(
        self, formulas: Iterable[Formula], withdrawn: Iterable[Formula], dialogue: Dialogue
    ) -> Revision:
        revision = self.replace_own(formulas, withdrawn)
        self._denied.update(negate(f) for f in revision.gained if not isinstance(f, Rule))
        return revision

    def ranking(self, options: Collection[Literal]) -> dict[Literal, float]:
        """The options with their worth, the best first."""
        key = self.theory.grounded_version, tuple(options)
        if key != self._ranked:
            best_first = sorted(options, key=self.worth, reverse=True)
            self._ranking, self._ranked = {o: self.worth(o) for o in best_first}, key
        return self._ranking

    def doubts(self, premise: Literal, option: Literal) -> bool:
        """Whether the agent would question a premise that stands in its way."""
        if self.attitude == "sceptical":
            return not self.theory.justifies(premise, option)
        return self.attitude == "cautious" and self.theory.has_argument(negate(premise), option)

    def hear_party(self, move: Move, dialogue: Dialogue) -> Revision:
        """Note what a party takes back, of this dialogue or an earlier one."""
        revision, by, id = Revision(), move.by, len(dialogue.moves)
        for formula in _taken_back(move, dialogue):
            self.hearsay.lapse(by, dialogue.inquiry.spoken.get(formula, id))
            self.hearsay.withdraw(Word(by, formula))
            self.drop_witness(formula, by, revision)
        if self.hearsay.has_memory and move.act in ("argue", "tell", "concede"):
            for formula in (*move.literals, *move.because):
                self.hear_word(formula, by, id, revision)
            if said := self.unsaid.intersection(move.because):
                self.unsaid -= said
                self.theory.version += 1  # arguments that use these can now be made
        return revision

    def take_stock(self, inquiry: Inquiry) -> Iterator[Word]:
        """What it holds on others' word. A premise that it has reason to deny counts as refuted."""
        hearsay, theory = self.hearsay, self.theory
        for formula, witnesses in inquiry.witnesses.items():
            contrary = None if isinstance(formula, Rule) else negate(formula)
            if (
                contrary
                and (theory.sources(contrary) or contrary in theory)
                and self.denies(formula)
            ):
                for by, id in witnesses.items():
                    hearsay.lapse(by, id)
                    hearsay.withdraw(Word(by, formula))
            elif self.is_hearsay(formula) and formula in theory and not is_gap(formula):
                yield from (Word(by, formula) for by in witnesses if hearsay.trusts(by))
                if _FINDING_ENDS in formula:
                    hearsay.fleeting.add(formula)
        yield from (word for word in self.words() if word.formula in self.unsaid)

    def cases_for(self, option: Literal) -> Iterator[Argument]:
        """The shortest justified argument for each goal, or harm, that an option leads to."""
        find = partial(self.theory.arguments, at_least=Status.JUSTIFIED, using_assumption=True)
        for effect in self.theory.consequences(option, self.goals):
            yield from islice(find(effect, option), 1)

    def hear(self, move: Move, dialogue: Dialogue, is_own: bool) -> Revision:
        """Revise on an `argue`, `tell`, `retract` or `recant`, after `hear_party`."""
        if is_own or move.act in ("recant", "retract") or not self.hearsay.trusts(move.by):
            return Revision()
        if move.act == "tell":
            return self.hear_testimony(move)
        return self.hear_argument(dialogue.nodes[len(dialogue.moves)])

    def hear_testimony(self, move: Move) -> Revision:
        """Adopt what is told and not resisted. To tell is to vouch, which satisfies a sceptic."""
        revision = Revision()
        fresh = [f for f in move.because if f not in self.theory and not self._resists(f, None)]
        self.take_in(fresh, move.because, move.by, revision)
        return revision

    def hear_argument(self, node: Node) -> Revision:
        """Adopt what the attitude allows of another's argument, and give up what that refutes."""
        revision = Revision()
        if self.attitude == "sceptical":
            self._hear_sceptically(node, revision)
        else:
            self._adopt(node, node.move.because, revision)
        return revision

    def _hear_sceptically(self, node: Node, revision: Revision) -> None:
        assert node.parent and node.argument
        self._pending.append(node)
        if node.parent.move.act == "why" and node.option not in node.argument.steps:
            self._adopt(node, [node.move.literal], revision)
        waiting = self._pending if revision.gained else [node]
        while shown := [heard for heard in waiting if self._premises_shown(heard)]:
            known = len(revision.gained)
            for heard in shown:
                self._pending.remove(heard)
                self._adopt(heard, [f for f in heard.move.because if isinstance(f, Rule)], revision)
            waiting = self._pending if len(revision.gained) > known else []

    def _premises_shown(self, node: Node) -> bool:
        assert node.argument
        theory, option = self.theory, node.option
        return all(p in theory or theory.justifies(p, option) for p in node.argument.premises)

    def _adopt(self, node: Node, formulas: Iterable[Formula], revision: Revision) -> None:
        assert node.argument
        theory, option = self.theory, node.option
        steps = node.argument.steps
        # Everything is judged before anything changes: the beliefs held before are what count.
        fresh = [f for f in formulas if f not in theory and not self._resists(f, option)]
        refuted = [
            negate(literal)
            for literal in steps
            if self._is_denied(literal) and self._refutes(node.argument, literal, fresh)
        ]
        self.take_in(fresh, node.argument.premises, node.move.by, revision)
        for premise in refuted:
            self.give_up(premise, revision)

    def take_in(
        self, fresh: list[Formula], given: Iterable[Formula], by: str, revision: Revision
    ) -> None:
        super().take_in(fresh, given, by, revision)
        self._denied.update([negate(f) for f in fresh if not isinstance(f, Rule)])

    def _is_denied(self, literal: Literal) -> bool:
        """Whether the negation of a literal is a premise or a row."""
        knowledge = self.theory.knowledge
        return literal in self._denied or bool(knowledge and knowledge.has_row(negate(literal)))

    def _resists(self, formula: Formula, option: Literal | None) -> bool:
        return self.attitude != "credulous" and self.denies(formula, option)

    def _refutes(self, heard: Argument, literal: Literal, fresh: list[Formula]) -> bool:
        """Whether nothing but a bare belief stands against a believed reason for a literal."""
        theory, belief = self.theory, negate(literal)
        if heard.steps[literal] == literal and literal not in fresh:
            return False
        if theory.is_derived(belief):
            return False
        reason = heard.part_for(literal)
        return (
            all(formula in theory or formula in fresh for formula in reason.listed())
            and all(claim == belief for claim in theory.objections(reason))
            and bool(defeats(reason, Argument(belief, {belief: belief}), theory.ordering))
        )

    def give_up(self, formula: Formula, revision: Revision) -> None:
        super().give_up(formula, revision)
        self._denied.discard(negate(formula))


def _taken_back(move: Move, dialogue: Dialogue) -> Iterable[Formula]:
    if move.act == "retract":
        return [dialogue.target(move).move.literal]
    return move.because if move.act == "recant" else ()
