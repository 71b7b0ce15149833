"""A theory of Moot's, restated for PyArg, the oracle of its tests."""

from itertools import combinations

from py_arg.abstract_argumentation_classes.abstract_argumentation_framework import (
    AbstractArgumentationFramework,
)
from py_arg.algorithms.semantics.get_grounded_extension import get_grounded_extension
from py_arg.aspic_classes.argumentation_system import ArgumentationSystem
from py_arg.aspic_classes.argumentation_theory import ArgumentationTheory
from py_arg.aspic_classes.defeasible_rule import DefeasibleRule
from py_arg.aspic_classes.literal import Literal
from py_arg.aspic_classes.orderings.argument_orderings import (
    last_link_ordering,
    weakest_link_ordering,
)
from py_arg.aspic_classes.orderings.preference_preorder import PreferencePreorder
from py_arg.aspic_classes.strict_rule import StrictRule

from moot_protocols.logic import Rule, atom_of, negate

ORDERINGS = {
    ("last-link", "elitist"): last_link_ordering.LastLinkElitistOrdering,
    ("last-link", "democratic"): last_link_ordering.LastLinkDemocraticOrdering,
    ("weakest-link", "elitist"): weakest_link_ordering.WeakestLinkElitistOrdering,
    ("weakest-link", "democratic"): weakest_link_ordering.WeakestLinkDemocraticOrdering,
}


class PyArg:
    """Lists every argument. `strength` is a key of ORDERINGS; chains in `order` share no item."""

    def __init__(self, formulas, axioms=(), strength=None, order=()):
        rules = [formula for formula in formulas if isinstance(formula, Rule)]
        mentioned = [*formulas, *axioms, *(c for r in rules for c in (*r.conditions, r.conclusion))]
        atoms = set(map(atom_of, (*mentioned, *(e for rule in rules for e in rule.exceptions))))
        atoms |= {rule.atom for rule in rules if rule.exceptions}
        language = {text: Literal(text) for atom in atoms for text in (atom, negate(atom))}
        items = {formula: language.get(formula) for formula in formulas}
        for rule in rules:
            conditions = {language[condition] for condition in rule.conditions}
            kind = StrictRule if rule.strict else DefeasibleRule
            items[rule] = kind(rule.atom, conditions, language[rule.conclusion])
        contraries = {text: {language[negate(text)]} for text in language}
        for rule in rules:
            for exception in rule.exceptions:
                contraries[rule.atom].add(language[exception])
        system = ArgumentationSystem(
            language,
            contraries,
            [items[rule] for rule in rules if rule.strict],
            [items[rule] for rule in rules if not rule.strict],
            add_defeasible_rule_literals=False,
        )
        premises = [language[formula] for formula in formulas if not isinstance(formula, Rule)]
        self.theory = ArgumentationTheory(system, [language[a] for a in axioms], premises)
        self.rules = {items[rule]: rule for rule in rules}
        ranks = {True: [], False: []}
        for chain in order:
            for high, low in combinations(chain, 2):
                ranks[isinstance(high, Rule)].append((items[low], items[high]))
        preorders = PreferencePreorder(ranks[True]), PreferencePreorder(ranks[False])
        self.ordering = strength and ORDERINGS[strength](*preorders)

    def defeats(self):
        return self.theory.recompute_all_defeats(self.ordering)

    def grounded(self, defeats):
        arguments = self.theory.all_arguments
        return get_grounded_extension(AbstractArgumentationFramework("", arguments, defeats))

    def conclusions(self):
        return {str(argument.conclusion) for argument in self.grounded(self.defeats())}
