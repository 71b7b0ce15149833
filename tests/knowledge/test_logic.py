"""Variables, values, comparisons and exceptions, in the logic on its own."""

import pickle
from random import Random

import pytest

from moot_protocols.logic import (
    BadArgument,
    FormulaError,
    GroundingError,
    Ordering,
    Status,
    Table,
    Theory,
    assemble,
    mentions,
    parse,
    read_csv,
)
from moot_protocols.logic.knowledge import KnowledgeBase
from tests.logic.pyarg import PyArg
from tests.logic.theories import STRENGTHS, random_theory


def theory(text, **options):
    return Theory(map(parse, text.split(";")), **options)


@pytest.mark.parametrize(
    ("text", "canonical"),
    [
        ("p(20.0, -3.50, -0.0, 007, 1.2.0)", "p(20, -3.5, 0, 007, 1.2.0)"),
        ('p("eu", "20", "a  b", “¬c”)', 'p(eu, "20", "a b", "¬c")'),
        ('"It rains" => ~"We # walk"', '"It rains" => ~"We # walk"'),
        (
            "?p≥-1&f(?v,?p)&?v=>a unless c unless b",
            "?v & f(?v, ?p) & ?p >= -1 => a unless b unless c",
        ),
        (
            "f(?x) & (?x+1)*2<?x-(1-?x) => g(-?x, 1+1)",
            "f(?x) & (?x + 1) * 2 < ?x - (1 - ?x) => g(-?x, 2)",
        ),
        (
            "?v & sum(b) > sum(a*B) & p(?sum1) => ok",
            '?v & p(?sum1) & sum(?v, "a * b", ?sum2) & sum(?v, b, ?sum3) & ?sum3 > ?sum2 => ok',
        ),
        ("?v => cost(max(price))", "?v & max(?v, price, ?max1) => cost(?max1)"),
        ("?v & p(?a, max(b)) => q(max(?a, 1))", "?v & p(?a, max(b)) => q(max(?a, 1))"),
        ("a => q(max(speed))", "a => q(max(speed))"),
        ("p(?t) & ?t>=9:00 => q(?t+3 months)", 'p(?t) & ?t >= "09:00" => q(?t + "3 months")'),
        ("unless & a => unless unless unless", "a & unless => unless unless unless"),
    ],
)
def test_canonical_form(text, canonical):
    assert parse(text) == canonical == parse(canonical)
    again = pickle.loads(pickle.dumps(parse(text)))
    assert again == canonical and mentions(again) == mentions(parse(text))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("p(?x) => q(?y)", r"\?y is unbound"),
        ("p(?x) & ?y > 1 => q", r"\?y is unbound"),
        ("p(?x) => q unless r(?y)", r"\?y is unbound"),
        ("a & price(acme) < 100 => b", r'as in "price\(acme, \?x\) & \?x < 100"'),
        ("p(?x) & ?x > cheap => q", "needs numbers or dates, not the text cheap"),
        ("p(?x) & ?x > 10-3 => q", 'put spaces round "-"'),
        ("p & 1 = one => q", "the number 1 is compared with the text one"),
        ("p(?x) & ?x / 0 > 1 => q", "divided by zero"),
        ("p(?x) & ?x == 1 => q", 'compare with "="'),
        ("p(?x) & 1 < ?x < 3 => q", "two sides"),
        ("p(?x + 1) => q", "belongs in a comparison or a conclusion"),
        ("1 < 2 => q", "at least one condition"),
        ("?v => ?v", "only as a condition"),
        ("a -> b unless c", "no exceptions"),
        ("a => b unless c & d", "takes one literal"),
        ("b unless c", "follows the conclusion"),
        ("a & sum(price) > 1 => b", 'add "\\?v &"'),
        ("?v & sum(price *) > 1 => b", "expected a name or a value"),
        ("p(?t) & ?t > 14:00 CST => q", "zone is ambiguous"),
        ('p("open)', "no closing quote"),
        ("p(?x) & " + "?x + " * 101 + "1 > 2 => q", "at most 100 operators"),
    ],
    ids=lambda value: value[:30],
)
def test_an_error_names_its_cause(text, cause):
    with pytest.raises(FormulaError, match=cause):
        parse(text)


def test_any_text_is_refused_or_reads_back_as_itself():
    random, read = Random(0), 0
    heads = ["p(?x) & ", "?x & ", "p(?x) => q(", "p(", "p(?x) => q unless ", ""]
    pieces = [*'-+*/()"\\<=,~?', "?x", "?x", " ", "1", "2.50", "a", "2027-03-31", '"a, (b"', "!="]
    for _ in range(30_000):
        middle = "".join(random.choices(pieces, k=random.randint(1, 5)))
        try:
            formula = parse(random.choice(heads) + middle + random.choice([")", " => q", ""]))
        except FormulaError:
            continue
        assert parse(str(formula)) == formula and mentions(formula)
        read += 1
    assert read > 300


@pytest.mark.parametrize(
    ("test", "holds"),
    [
        ("?a + ?b = 0.3", True),
        ("?a / 3 * 3 = ?a", True),
        ("?d - 2027-02-28 = 31", True),
        ("?d + 1 = 2027-04-01 & 1 + ?d > ?d", True),
        ('?t = "far east"', True),
        ("?t != eu & ?t != ?a", True),
        ("?d > 2027-03-31", False),
        ("-?a > 0", False),
    ],
)
def test_comparisons(test, holds):
    known = theory(f'f(0.1, 0.20, 2027-03-31, "far east"); f(?a, ?b, ?d, ?t) & {test} => yes')
    assert known.justifies("yes") is holds


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("n(0); n(?x) => n(?x + 1)", "without end"),
        ("n(0); n(?x) => n(s(?x))", "without end"),
        ("n(2); n(?x) => n(?x * ?x)", "at most 100 digits"),
        ("n(0); n(?x) & 1 / ?x > 1 => n(1)", r"1 is divided by zero, given n\(0\)"),
        ("n(few); n(?x) & ?x != 1 => n(1)", "the text few is compared with the number 1"),
        ("n(2027-01-01); n(?x) & ?x > 1 => n(1)", "the date 2027-01-01 is compared with"),
    ],
)
def test_what_cannot_be_grounded_is_refused_each_time(text, cause):
    known = theory(text)
    for _ in range(2):
        with pytest.raises(GroundingError, match=cause):
            known.conclusions()


def test_a_comparison_that_another_condition_rules_out_is_no_fault():
    assert not theory("n(0); n(?x) & 1 / ?x > 1 & ?x != 0 => a").justifies("a")


def test_a_comparison_with_no_answer_leaves_a_doubt_if_the_caller_goes_on():
    errors, table = [], Table.from_rows([{"k": "a", "n": 1}, {"k": "b", "n": "poa"}], "t.csv")
    known = theory(
        "?v => ok; ?v & n(?v, ?n) & ?n > 5 => ~ok", tables=[table], on_error=errors.append
    )
    assert (known.status("ok", "a"), known.status("ok", "b")) == (
        Status.JUSTIFIED,
        Status.DEFENSIBLE,
    )
    assert "n(b, poa) (t.csv, row 2)" in str(errors[0])


def test_a_query_that_would_grow_for_ever_ends():
    assert theory("p(f(f(a))); p(f(?x)) => p(?x)").justifies("p(a)")


def test_only_the_rows_that_a_question_reaches_are_read():
    table = Table.from_rows({"vendor": f"v{n}", "maker": f"m{n}"} for n in range(1_000))
    queries = []
    known = theory(
        "?v & maker(?v, ?m) & ~banned(?m) => ok", tables=[table], on_query=queries.append
    )
    known.add("~banned(m7)")
    assert known.justifies("ok", "v7") and len(queries) == 4
    known.remove("maker(v7, m7)")
    assert not known.justifies("ok", "v7") and "maker(v8, m8)" in known


LINES = read_csv("vendor,qty,unit_price\na,2,300\na,2,300\nb,1,5\nc,1,\n")
TOTAL = 'sum(a, "qty * unit_price", 1200)'


def test_a_sum_in_a_rule_is_a_fact_that_the_tables_give():
    text = "?v & sum(qty * unit_price) > 1000 => dear; ?v => cost(sum(qty * unit_price))"
    known = theory(text, tables=[LINES])
    assert [known.instances("cost(?c)", v) for v in "abcd"] == [["cost(1200)"], ["cost(5)"], [], []]
    assert TOTAL in next(known.arguments("dear", assuming="a")).steps
    assert TOTAL in known and TOTAL.replace("1200", "5") not in known
    known.remove(TOTAL)
    assert not known.justifies("dear", "a") and TOTAL not in known


def test_a_sum_is_known_by_its_columns():
    rule = parse("?v & sum(qty * unit_price) > 1000 => dear")
    assert "unit_price" in mentions(rule) & mentions(TOTAL)
    base = KnowledgeBase([rule], [LINES])
    assert base.has_rows(("sum", 3)) and ("sum", 3) in base.signatures()
    assert not KnowledgeBase([rule]).has_rows(("sum", 3))


def test_a_record_keeps_a_term_that_looks_like_a_sum():
    assert parse("?v => cost(sum(price))", True) == "?v => cost(sum(price))"


def test_a_name_covers_every_instance_however_the_rule_is_worded():
    usual = "bird(?x) => flies(?x)"
    text = f"bird(a); bird(b); bird(?y) => flies(?y); bird(b) => flies(b); {usual}"
    assert sorted(theory(text).instances("flies(?z)")) == ["flies(a)", "flies(b)"]
    assert theory(f"{text}; ~({usual})").instances("flies(?z)") == []
    assert theory(f"{text}; ~(bird(a) => flies(a))").instances("flies(?z)") == ["flies(b)"]
    exception = "heavy(?x) => ~flies(?x)"
    ordering = Ordering("last-link", order=[[parse(exception), parse(usual)]])
    assert theory(f"{text}; heavy(b); {exception}", ordering=ordering).justifies("~flies(b)")


def test_an_argument_lists_the_general_rule_and_its_facts():
    rule = parse("?v & price(?v, ?p) & ?p > 100 => dear unless rebate(?v)")
    argument = assemble("dear", ["price(a, 120)", rule], "a")
    assert argument.steps["dear"] == "a & price(a, 120) & 120 > 100 => dear unless rebate(a)"
    assert argument.listed("a") == ("price(a, 120)", rule) and "rebate(a)" in argument.weak_points
    with pytest.raises(BadArgument, match=r"must meet \?p > 100"):
        assemble("dear", ["price(a, 90)", rule], "a")
    with pytest.raises(BadArgument, match=r"without listing price\(b, 120\)"):
        assemble("dear", ["price(a, 120)", "price(b, 120)", rule], "a")


def test_an_argument_that_would_take_long_to_check_is_refused():
    rule = parse("n(?a) & n(?b) & n(?c) & n(?d) & ?a + ?b + ?c + ?d < 0 => x")
    with pytest.raises(BadArgument, match="the conditions meet in over"):
        assemble("x", [rule, *(f"n({n})" for n in range(100))])


@pytest.mark.parametrize(
    ("more", "status"),
    [
        ("c", Status.JUSTIFIED),
        ("c; ~c", Status.DEFENSIBLE),
        ("c; ~(a & b & c => ok)", Status.OVERRULED),
        ("c; d; a & b & c & d => ~ok", Status.OVERRULED),
        ("c; d; d => ~ok", Status.DEFENSIBLE),
        ("d", Status.OVERRULED),
    ],
)
def test_the_more_specific_rule_is_the_exception(more, status):
    text = f"a; b; a & b => ~ok; a & b & c => ok; {more}"
    assert theory(text, specificity=True).status("ok") is status


def test_an_order_can_overrule_specificity():
    usual, exception = parse("a => ~ok"), parse("a & b => ok")
    ordering = Ordering("last-link", order=[[usual, exception]])
    assert Theory(["a", "b", usual, exception], (), ordering, specificity=True).justifies("~ok")


@pytest.mark.parametrize("strength", STRENGTHS, ids=str)
@pytest.mark.parametrize("more", [[], ["s"], ["s", "~s"]], ids=str)
def test_the_contraries_in_the_example_of_modgil_and_prakken(strength, more):
    """From "A general account of argumentation with preferences". Its assumption that s is not
    provable is the premise `normal` with an exception."""
    text = "a; r; ~r; normal; normal => t unless s; r => q; a => p; q & t -> ~p"
    formulas = [*map(parse, text.split(";")), *more]
    order = [["~r", "r"], [parse("a => p"), parse("r => q")]]
    found = Theory(formulas, (), strength and Ordering(*strength, order)).conclusions()
    assert found == PyArg(formulas, (), strength, order).conclusions()
    assert ("t" in found) == (not more)


@pytest.mark.parametrize("strength", STRENGTHS[:2], ids=str)
def test_exceptions_in_random_theories_agree_with_pyarg(strength):
    changed = 0
    for seed in range(120):
        random = Random(seed)
        plain, axioms, _ = random_theory(random)
        formulas = [
            parse(f"{f} unless {random.choice(['a', 'b', '~c', 'd'])}")
            if " => " in f and "(" not in f and random.random() < 0.5
            else f
            for f in plain
        ]
        if len((peer := PyArg(formulas, axioms, strength)).theory.all_arguments) <= 30:
            ordering = strength and Ordering(*strength)
            found = Theory(formulas, axioms, ordering).conclusions()
            assert found == peer.conclusions(), seed
            changed += found != Theory(plain, axioms, ordering).conclusions()
    assert changed > 5
