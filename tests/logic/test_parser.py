"""Formulas as text, and the names that a file gives to rules."""

import pickle
from random import Random

import pytest

import moot
from moot_protocols.logic import FormulaError, Rule, mentions, parse


@pytest.mark.parametrize(
    ("text", "canonical"),
    [
        ("  ~ ~a ", "a"),
        ("serves( bistro,steak )", "serves(bistro, steak)"),
        ("b&a=>c", "a & b => c"),
        ("a & a->~c", "a -> ~c"),
        ("¬a ∧ b ⇒ c", "b & ~a => c"),
        ("a → b", "a -> b"),
        ("x => ~( b & a => c )", "x => ~(a & b => c)"),
        ("(a -> c)", "(a => c)"),
        ("cafe\u0301 => 寿司", "café => 寿司"),
        ("भोजन & route-66=>v1.2", "route-66 & भोजन => v1.2"),
    ],
)
def test_canonical_form(text, canonical):
    assert parse(text) == canonical


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "expected a name"),
        ("=> a", "at least one condition"),
        ("a => b => c", "one arrow"),
        ("a & b", "an arrow and a conclusion"),
        ("a, b => c", 'join conditions with "&"'),
        ("a | b => c", "no disjunction"),
        ("!a", 'negate with "~"'),
        ("a ==> b", "the arrows are"),
        ("good food", "a name has no spaces"),
        ("serves(bistro", "put quotes round"),
        ("(" * 40 + "a" + ")" * 40, "nest at most"),
        ("a" * 10_001, "at most 10,000 characters"),
        ("a\x1b[2J", "expected"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_an_error_names_its_cause(text, cause):
    with pytest.raises(FormulaError, match=cause):
        parse(text)


def test_a_rule_is_its_parts_and_survives_pickling():
    rule = pickle.loads(pickle.dumps(parse("b & a -> c")))
    assert (rule.conditions, rule.conclusion, rule.strict) == (("a", "b"), "c", True)
    assert rule.defeasible() == "a & b => c"


def test_mentions_reach_inside_terms_and_rule_atoms():
    found = mentions(parse("x => ~(owes(ann, bank) => broke)"))
    assert found >= {"x", "owes", "ann", "bank", "owes(ann, bank)", "broke"}


def test_any_text_is_refused_or_reads_back_as_itself():
    random, read = Random(0), 0
    pieces = [*"aab~~&(),¬-.:>é\u0301\u200c\0", " ", "=>", "=>", "->", "f(a)", "(a=>b)", "寿"]
    for _ in range(20_000):
        try:
            formula = parse("".join(random.choices(pieces, k=random.randint(1, 7))))
        except FormulaError:
            continue
        again = parse(str(formula))
        assert again == formula and isinstance(again, Rule) == isinstance(formula, Rule)
        read += 1
    assert read > 300


def test_the_commonest_forms_read_as_they_do_with_other_spacing():
    random = Random(0)
    names = ["a", "B_1", "_", "sum", "max", "unless", "true", "days"]
    terms = [*names, "0", "007", "10", "1e5", "1_0", "2024", "14d"]

    def literal():
        arguments = ", ".join(random.choices(terms, k=random.randrange(3)))
        return random.choice(["", "~"]) + random.choice(names) + (arguments and f"({arguments})")

    def rule(conclusion, arrow="=>"):
        return f"{' & '.join(literal() for _ in range(random.randint(1, 3)))} {arrow} {conclusion}"

    for _ in range(300):
        conclusion = random.choice([literal(), f"~({rule(literal())})"])
        text = rule(conclusion, random.choice(["=>", "->"]))
        assert parse(text).__reduce__() == parse(f" {text}").__reduce__(), text


def test_spacing_symbols_and_the_order_of_conditions_never_matter():
    def spelled(shape, random):
        if isinstance(shape, str):
            return random.choice(["", "~~", " ¬ ~"]) + shape
        *conditions, conclusion = (spelled(part, random) for part in shape)
        random.shuffle(conditions)
        body = random.choice(["&", " ∧ "]).join(conditions)
        return f"~({body}{random.choice(['=>', ' ⇒  '])}{conclusion})"

    def shape(depth):
        if not depth or random.random() < 0.5:
            return random.choice(["a", "~b", "f(a,g(b))", "é"])
        return [shape(depth - 1) for _ in range(random.randint(2, 4))]

    random = Random(1)
    for _ in range(300):
        chosen = shape(3)
        assert parse(spelled(chosen, random)) == parse(spelled(chosen, random))


def beliefs(ann, ben=()):
    agents = {"ann": {"beliefs": ann}, "ben": {"beliefs": ben}}
    scenario = moot.load({"protocol": "deliberation", "goal": "g", "agents": agents})
    return [formula for brief in scenario.briefs.values() for formula in brief.beliefs]


def test_a_name_stands_for_its_rule_throughout_a_file():
    assert beliefs(
        "x => ~r2  # used above its definition\n", ["r1: a => b", {"r2": "y => ~r1"}]
    ) == [
        "x => ~(y => ~(a => b))",
        "a => b",
        "y => ~(a => b)",
    ]


def test_two_agents_may_give_one_rule_the_same_name():
    assert beliefs("r: a & b => c", "r: b & a => c") == ["a & b => c"] * 2


@pytest.mark.parametrize(
    ("ann", "cause"),
    [
        ("r: a => b\nr: a => c", "already names another rule"),
        ("r: a => ~r", "refers to itself"),
        ("r: a", "only a rule can have a name"),
    ],
)
def test_bad_names(ann, cause):
    with pytest.raises(moot.BadFile, match=cause):
        beliefs(ann)
