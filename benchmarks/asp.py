"""Grounded conclusions from clingo, the peer of the logic.

A claim is `in` if it has an argument that no `open` claim attacks, and `open` if it has one that
no claim that is `in` attacks. The answer sets are then the complete labellings, and the domain
heuristic makes the first of them the least, which is the grounded one.
"""

from itertools import combinations

import clingo

from moot_protocols.logic import Rule, negate
from moot_protocols.logic.formulas import conclusion_of

INTERPRETER = """
out(R) :- attack(C, R), in(C).
doubted(R) :- attack(C, R), open(C).
in(C) :- head(R, C), not doubted(R), in(B) : body(R, B).
open(C) :- head(R, C), not out(R), open(B) : body(R, B).
"""
LEAST = "#heuristic in(C) : claim(C). [1, false]\n#show in/1."


def overrides(formulas):
    """Specificity as undercutters: a rule gives way to an opposite one with more conditions."""
    rules = dict.fromkeys(f for f in formulas if isinstance(f, Rule))
    for rule in rules:
        for size in range(1, len(rule.conditions)):
            for fewer in combinations(rule.conditions, size):
                if (usual := Rule(fewer, negate(rule.conclusion))) in rules:
                    yield Rule(rule.conditions, negate(usual.atom), exceptions=rule.undercutters)


def as_facts(formulas):
    """The theory as data for a fixed program, after Lehtonen, Wallner and Järvisalo."""
    ids, lines = {}, [INTERPRETER]
    for step, (head, body, attackers) in enumerate(_numbered(formulas, ids)):
        lines += [f"head({step},{head}).", *(f"body({step},{b})." for b in body)]
        lines += (f"attack({attacker},{step})." for attacker in attackers)
    return "\n".join([*lines, f"claim(0..{len(ids) - 1})."]), list(ids)


def as_rules(formulas):
    """The theory as a program of its own."""
    ids, lines = {}, []
    for head, body, attackers in _numbered(formulas, ids):
        for held, against in (("in", "open"), ("open", "in")):
            parts = [*(f"{held}({b})" for b in body), *(f"not {against}({a})" for a in attackers)]
            lines.append(f"{held}({head}) :- {', '.join(parts)}." if parts else f"{held}({head}).")
    return "\n".join([*lines, f"claim(0..{len(ids) - 1})."]), list(ids)


def _numbered(formulas, ids):
    concluded = set(map(conclusion_of, formulas))
    for formula in formulas:
        head, body, attackers = conclusion_of(formula), (), [negate(conclusion_of(formula))]
        if isinstance(formula, Rule):
            body, attackers = formula.conditions, [*attackers, *formula.undercutters]
        parts = [head], body, filter(concluded.__contains__, attackers)
        (head,), body, attackers = ([ids.setdefault(c, len(ids)) for c in part] for part in parts)
        yield head, body, attackers


def first_model(*programs, files=()):
    """The atoms that are shown."""
    control = clingo.Control(["--warn=none", "--heuristic=Domain"])
    for file in files:
        control.load(str(file))
    control.add("base", [], "\n".join(programs))
    control.ground([("base", [])])
    with control.solve(yield_=True) as models:
        return next(iter(models)).symbols(shown=True)
