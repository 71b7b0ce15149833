"""Terms and expressions as trees: how they are written, matched, filled in and worked out."""

from collections.abc import Iterator, Mapping
from typing import TypeAlias

from moot_protocols.times import Moment
from moot_protocols.values import (
    Value,
    calculate,
    compare,
    folded,
    negative,
    split,
    term_of,
    value_of,
)

Tree: TypeAlias = "str | tuple[Tree, ...]"
"""A variable or a ground term; or else an operator or a function's name, and its arguments."""

Bindings: TypeAlias = dict[str, str]

NEGATIVE = "-()"
"""The operator of `-?x`."""

PRECEDENCE = {"+": 1, "-": 1, "*": 2, "/": 2, NEGATIVE: 3}


def written(tree: Tree, least: int = 0) -> str:
    """The canonical text, in brackets if its operator binds less tightly than `least`."""
    if isinstance(tree, str):
        return tree
    head, *parts = tree
    if not (level := PRECEDENCE.get(str(head))):
        return f"{head}({', '.join(map(written, parts))})"
    if head == NEGATIVE:
        return "-" + written(parts[0], level)
    text = f"{written(parts[0], level)} {head} {written(parts[1], level + 1)}"
    return f"({text})" if level < least else text


def variables_of(tree: Tree) -> Iterator[str]:
    if isinstance(tree, tuple):
        for part in tree[1:]:
            yield from variables_of(part)
    elif tree[0] == "?":
        yield tree


def is_arithmetic(tree: Tree) -> bool:
    return isinstance(tree, tuple) and (tree[0] in PRECEDENCE or any(map(is_arithmetic, tree[1:])))


def match(tree: Tree, term: str, bindings: Bindings) -> bool:
    """Bind variables so that a tree is a ground term. Arithmetic is taken to match anything."""
    if isinstance(tree, str):
        return term == (bindings.setdefault(tree, term) if tree[0] == "?" else tree)
    if tree[0] in PRECEDENCE:
        return True
    name, arguments = split(term)
    if name != tree[0] or len(arguments) != len(tree) - 1:
        return False
    return all(match(part, a, bindings) for part, a in zip(tree[1:], arguments, strict=True))


def filled(tree: Tree, bindings: Mapping[str, str]) -> Tree:
    """The tree with values for its variables, and its arithmetic still to do."""
    if isinstance(tree, str):
        return bindings.get(tree, tree)
    return (tree[0], *(filled(part, bindings) for part in tree[1:]))


def ground(tree: Tree, bindings: Mapping[str, str]) -> str:
    """The term that a tree is once all its variables are bound; raises `BadValue`."""
    if isinstance(tree, str):
        return bindings.get(tree, tree)
    if tree[0] in PRECEDENCE:
        return term_of(evaluate(tree, bindings))
    return f"{tree[0]}({', '.join(ground(part, bindings) for part in tree[1:])})"


def evaluate(tree: Tree, bindings: Mapping[str, str]) -> Value:
    if isinstance(tree, str):
        return value_of(bindings.get(tree, tree))
    if tree[0] == NEGATIVE:
        return negative(evaluate(tree[1], bindings))
    return calculate(str(tree[0]), evaluate(tree[1], bindings), evaluate(tree[2], bindings))


Comparison: TypeAlias = tuple[str, Tree, Tree]


def holds(comparison: Comparison, bindings: Mapping[str, str], folds: bool = False) -> bool:
    """Whether a comparison is true; raises `BadValue`. With `folds`, text may differ in case."""
    sign, left, right = comparison
    values = evaluate(left, bindings), evaluate(right, bindings)
    first, second = values
    if folds and sign in ("=", "!=") and isinstance(first, str) and isinstance(second, str):
        return compare(sign, folded(first), folded(second))
    is_identity = sign in ("=", "!=") and left in bindings and right in bindings
    if is_identity and not all(isinstance(value, Moment) for value in values):
        # Two keys are the same or not, even if one of them looks like a number.
        return (bindings[str(left)] == bindings[str(right)]) == (sign == "=")
    return compare(sign, *values)


def comparison_written(comparison: Comparison, bindings: Mapping[str, str]) -> str:
    sign, left, right = comparison
    return f"{written(filled(left, bindings))} {sign} {written(filled(right, bindings))}"
