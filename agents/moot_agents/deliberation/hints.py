"""Likely mistakes that show only when the terms and all the briefs at hand are read together."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import chain, product

from moot_agents.hints import Hint, Vocabulary, scope
from moot_agents.knowledge.believer import BelieverBrief
from moot_agents.knowledge.hints import KnowledgeHints
from moot_protocols.deliberation import Terms
from moot_protocols.logic import Formula, Rule, atom_of, mentions, negate
from moot_protocols.logic.arguments import forward
from moot_protocols.logic.formulas import conclusion_of, variables_in
from moot_protocols.logic.knowledge import signature_of


class ScenarioHints:
    """Finds hints in the pooled beliefs of a scenario, or in one agent's file."""

    def __init__(
        self,
        terms: Terms,
        briefs: Mapping[str, BelieverBrief],
        goals: Mapping[str, Collection[Formula]],
        options: Mapping[str, Collection[Formula]],
    ) -> None:
        """`goals` and `options` are those of each brief."""
        self._terms, self._briefs, self._goals, self._listed = terms, briefs, goals, options
        self._partial = len(briefs) < len(terms.agents)
        self._beliefs: dict[tuple[str, ...], tuple[Formula, ...]] = {("agreed",): terms.agreed}
        self._beliefs |= {("agents", name, "beliefs"): b.beliefs for name, b in briefs.items()}
        self._formulas = set(chain.from_iterable(self._beliefs.values()))
        self._rules = {formula for formula in self._formulas if isinstance(formula, Rule)}
        self._concluded_generally = {signature_of(rule) for rule in self._rules if rule.is_general}
        self._options = set(chain(*options.values(), terms.options))

    def hints(self) -> Iterator[Hint]:
        yield from self._unmentioned()
        yield from self._mistyped_premises()
        yield from KnowledgeHints(self._briefs, self._terms.agreed, self._options, self._partial)
        if self._order_is_idle():
            yield Hint(
                "the order has no effect: under weakest-link an argument is weaker only if its "
                "premises are weaker too, and no premise is ranked above another; rank the "
                "premises as well, or use `strength: last-link`",
                "settings",
                "order",
            )

    def _unmentioned(self) -> Iterator[Hint]:
        terms = self._terms
        atoms = {atom for formula in self._formulas for atom in mentions(formula)}
        known = Vocabulary(atoms, self._partial)
        named: list[tuple[str, tuple[str, ...], Iterable[Formula]]] = [
            ("goal", ("goal",), filter(None, [terms.goal])),
            ("ranked formula", ("settings", "order"), chain.from_iterable(terms.settings.order)),
        ]
        covers_any_option = any(c[0] == "?" for rule in self._rules for c in rule.conditions)
        for name, goals in self._goals.items():
            named.append(("goal", ("agents", name, "goals"), goals))
            if terms.goal and not covers_any_option:
                named.append(("option", ("agents", name, "options"), self._listed[name]))
        # An agent may well have no belief about the mutual goal, and still mistype it.
        mutual = Vocabulary([atom_of(terms.goal)], partial=True)
        for kind, place, formulas in named:
            unknown = [word for word in map(self._word_for, formulas) if word not in atoms]
            strays = dict(known.strays(unknown))
            if kind == "goal":
                strays |= mutual.strays(unknown)
            for atom, guess in strays.items():
                text = f'no belief{scope(self._partial)} mentions the {kind} "{atom}"{guess}'
                yield Hint(text, *place, item=atom)

    def _word_for(self, formula: Formula) -> str:
        """Where variables are in play, only the predicate can be looked for."""
        atom = atom_of(formula)
        is_matched = variables_in(atom) or signature_of(atom) in self._concluded_generally
        return signature_of(atom)[0] if is_matched else atom

    def _mistyped_premises(self) -> Iterator[Hint]:
        needed = {claim for rule in self._rules for claim in rule.conditions + rule.exceptions}
        matched = {signature_of(claim) for claim in needed if variables_in(claim)}
        needed = {claim for claim in needed if not variables_in(claim)}
        goals = chain.from_iterable(self._goals.values())
        used = set(map(atom_of, chain(needed, goals, [self._terms.goal])))
        used.update(rule.atom for rule in self._rules)  # the premise ~(a => b) undercuts
        lacking = needed.difference(map(conclusion_of, self._formulas), self._options)
        # An unused premise is no mistake in itself, so only near misses count.
        wanted = Vocabulary(lacking, partial=True)
        for place, formulas in self._beliefs.items():
            unused = (f for f in formulas if not isinstance(f, Rule) and atom_of(f) not in used)
            for premise, guess in wanted.strays(
                f for f in unused if signature_of(f) not in matched
            ):
                text = f'no rule or goal{scope(self._partial)} uses the premise "{premise}"{guess}'
                yield Hint(text, *place, item=premise)

    def _order_is_idle(self) -> bool:
        """Whether unranked premises keep the order from deciding any comparison.

        With those, `Ordering.is_weaker` turns on the rules only if the stronger argument has no
        ordinary premise: that is, if it rests on an option and agreed facts alone.
        """
        settings = self._terms.settings
        if settings.strength != "weakest-link" or self._partial:
            return False  # another brief may hold such an argument
        ranked = {item for row in settings.order for item in row if not isinstance(item, Rule)}
        if sum(item[0] != "(" or item in self._formulas for item in ranked) > 1:
            return False
        higher = {atom_of(item) for row in settings.order for item in row[:-1]}
        if not (stronger := [rule for rule in self._rules if rule.atom in higher]):
            return False
        for rule, other in product(stronger, self._rules):
            if rule.conclusion == negate(other.conclusion) and {*rule.conditions} < {
                *other.conditions
            }:
                return False  # the order keeps the other from being an exception to this rule
        certain = forward(chain(self._options, self._terms.agreed_facts, self._rules))
        return not any(all(c in certain for c in rule.conditions) for rule in stronger)
