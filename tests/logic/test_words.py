"""Formulas in plain words: each reading is true to its formula, and to no other."""

import json
import pickle
import re
from contextlib import suppress
from itertools import permutations
from random import Random

import pytest

from moot_protocols import Sentence
from moot_protocols.logic import BadArgument, Rule, assemble, parse
from moot_protocols.logic.parser import FormulaError
from moot_protocols.sentences import of_pieces, pieces
from moot_protocols.words import PlainWords, Words

OWN = {
    "open": "the shop is open",
    "steaks": "they have the best steaks",
    "gone": "they have left",
    "loud": "every room is loud",
    "leak": "a pump is broken",
    "known": "the board knows sales are down",
    "valid": "the will is valid",
    "fun": "we will have fun",
    "late": "the van is sometimes late",
    "way": "the bus runs or the train runs",
    "~cheap": "it costs too much",
    "price(?v, ?p)": "?v costs ?p",
    "short(?v, ?n)": "?v is ?n short of no more than ?n",
    "agreed(?v)": "?v has a data agreement",
    "eta": "arrival",
    "a": "Site A",
}
PLAIN = PlainWords(OWN, ["agent_1"], ["a"])
READINGS = {
    "~open": "the shop is not open",
    "~steaks": "they do not have the best steaks",
    "~gone": 'it is not true that "they have left"',
    "~loud": 'it is not true that "every room is loud"',
    "~leak": 'it is not true that "a pump is broken"',
    "~known": 'it is not true that "the board knows sales are down"',
    "~valid": 'it is not true that "the will is valid"',
    "~fun": "we will not have fun",
    "~late": 'it is not true that "the van is sometimes late"',
    "~cheap": "it costs too much",
    "cheap": 'it is not true that "it costs too much"',
    "~price(a, 20)": 'it is not true that "Site A costs 20"',
    '~agreed("All is Well")': '"All is Well" does not have a data agreement',
    "~wet": "not wet",
    "~trash_can_full": 'not "trash can full"',
    "~will_signed": 'not "will signed"',
    "~a_few_left": 'not "a few left"',
    "~café_is_open": "café is not open",
    '~"Al left because he was bored"': 'it is not true that "Al left because he was bored"',
    '~"Alex is free now"': "Alex is not free now",
    "paid(agent_1)": '"paid" is true of agent_1',
    "~will_signed(ann)": '"will signed" is not true of ann',
    "costs(b)": '"costs" is true of b',
    "sales(b, high)": '"sales" for b is high',
    "status(b, late)": "the status of b is late",
    "~serves(the_pub, steak)": "the pub does not serve steak",
    "~is_open(a)": "Site A is not open",
    "~has_left(b)": 'it is not true that "b has left"',
    "earns(60)": '"earns" is 60',
    "allergic(ann, nuts)": '"allergic" for ann is nuts',
    "~budget(5)": "the budget is not 5",
    'code(b, "5")': 'the code of b is "5"',
    'eta("Ek & Co", 2027-03-01)': "the arrival of Ek & Co is 2027-03-01",
    'rate("b and c", d, -5)': 'the rate for "b and c" and d is -5',
    '~fit(b, "(no value)")': 'it is not true that "no fit is given for b"',
    '~do("it should be chosen")': "it should be chosen should not be chosen",
    "fit(?option, ?x)": "the fit of each option",
    "boss(?x, ?x)": "the boss of X is X, for some X",
    "~fit(b, ?x)": "the fit of b is not X, for some X",
    "a & open => big_win": "if we choose Site A and the shop is open then big win",
    "x -> y": "if x then y, without exception",
    "x & way => y unless loud": (
        'if "the bus runs or the train runs" and x then y, unless every room is loud'
    ),
    "?v & wet => ok": "whatever we choose, if wet then ok",
    "~(open => ok)": "the rule (if the shop is open then ok) does not apply",
    "bird(?x) => flies(?x)": 'if "bird" is true of X then "flies" is true of X',
    "has_paid(?x) & ?x != bob => ok": "if X has paid and X is not bob then ok",
    "n(b, ?a) & n(c, ?b) & ?a != ?b => ok": (
        "if the n of b is A and the n of c is B and A is not B then ok"
    ),
    "n(?x, ?X) & m(?X, X) => ok": 'if the m of X is "X" and the n of Y is X then ok',
    "n(?価, ?1) => m(?価, ?1)": "if the n of X is Y then the m of X is Y",
    "pay(?p) => tax(?p * 0.2 + 1)": "if the pay is P then the tax is P * 0.2 + 1",
    "n(?x, ?y) & ?x + 1 > ?y => ok": "if the n of X is Y and X + 1 is more than Y then ok",
    "~n(a, ?p) & ?p < 5 => ok": "if the n of Site A is not P and P is less than 5 then ok",
    "?v & price(?v, ?p) & ?p <= 9 => ok": "if the option costs at most 9 then ok",
    "short(b, ?n) & ?n > 2 => ok": "if b is N short of no more than N and N is more than 2 then ok",
    "?v & fit(?v, ?q) => quality(?q)": "if the fit of the option is Q then the quality is Q",
    "due(b, ?d) & 2027-03-01 < ?d => ok": "if the due of b is D and 2027-03-01 is before D then ok",
    "start(?x, ?t) & ?t < 9:00 => early": "if the start of X is before 09:00 then early",
    'sum(b, "qty * unit_price", 1200)': "the sum of qty * unit price for b is 1200",
    "?v & min(fee) > 5 => dear": "if the lowest fee for the option is more than 5 then dear",
    "?v => cost(2 * sum(fee))": (
        "whatever we choose, the cost is 2 * (the sum of fee for the option)"
    ),
    "sum(b, fee, ?s) & sum(b, tax, ?s) => ok": (
        "if the sum of fee for b is S and the sum of tax for b is S then ok"
    ),
}


@pytest.mark.parametrize("formula", READINGS)
def test_a_formula_in_words(formula):
    assert PLAIN.clause(parse(formula)) == READINGS[formula]


@pytest.mark.parametrize(
    "text", ["", "3 days", "Camp (D)", "-5", "2030-01-31", "_", "a < b, or so", "why?", '"', "~"]
)
def test_text_that_is_no_formula_is_left_alone(text):
    assert PLAIN.name(text) == PLAIN.clause(text) == text


NAMES = ["trash_can", "will", "may_day", "sales", "ship_is_late", "öl", '"tea or cake"', "fun"]
PREDICATES = ["costs", "status", "has_key", "is_in", "serves", "can_size", "part_of", "price"]
VALUES = ["ann", "X", '"ann and bo"', "7", '"7"', "-7", "2.5", "2027-03-01", "f(bo)"]
VARIABLES = ["?x", "?X", "?y"]


def drawn(random):
    """A formula's tokens, each with the others that could take its place."""

    def literal(terms):
        if random.random() < 0.3:
            return [("", "~"), NAMES]
        first, *rest = [terms] * random.choice([1, 2, 2, 3])
        return [("", "~"), PREDICATES, "(", first, *(x for t in rest for x in (", ", t)), ")"]

    if random.random() < 0.2:
        return literal(VALUES + VARIABLES)
    terms, numbers = VARIABLES * 3 + VALUES, [*VARIABLES, "7", "?x + 1", "(?x + 1) * 2", "-?y"]
    parts = [("", "?x & "), *literal(terms)]
    if random.random() < 0.6:
        parts += [(" & ",), *literal(terms)]
    if random.random() < 0.2:
        parts += [" & ", ("sum", "max"), "(?x, ", ("fee", '"fee * 2"'), ", ", terms, ")"]
    if random.random() < 0.5:
        signs = (" < ", " <= ", " > ", " >= ", " != ")  # "?x = 7" means the same as 7 in its place
        parts += [" & ", VARIABLES, signs, [*numbers, "2027-03-01"]]
    parts += [(" => ", " -> "), *literal(terms + numbers)]
    if random.random() < 0.2:
        parts += [" unless ", *literal(terms)]
    return [("(", "~("), *parts, ")"] if random.random() < 0.1 else parts


def families(seed, count):
    """Random formulas, each followed by some that differ from it in one token."""
    random = Random(seed)
    for _ in range(count):
        choices = [(part,) if isinstance(part, str) else part for part in drawn(random)]
        tokens = list(map(random.choice, choices))
        changes = [(place, random.choice(others)) for place, others in enumerate(choices)]
        for text in {"".join([*tokens[:i], token, *tokens[i + 1 :]]): 0 for i, token in changes}:
            with suppress(FormulaError):
                yield parse(text)


def renamings(formula):
    for order in permutations(VARIABLES):
        names = dict(zip(VARIABLES, order, strict=True))
        yield parse(re.sub(r"\?\w", lambda found, names=names: names[found[0]], formula))


def test_no_two_meanings_share_their_words_and_nothing_is_dropped():
    words, seen = PlainWords({name: OWN[name] for name in ("fun", "price(?v, ?p)")}, ()), {}
    for formula in families(seed=1, count=1000):
        text = words.clause(formula)
        other = seen.setdefault(text, formula)
        assert other == formula or other in renamings(formula), text
        bare = re.sub(r"\?\w|price|max|unless", "", formula).replace("serves", "serve")
        for piece in re.findall(r"-?\d[\d.-]*|[^\W\d_]+", bare.replace("has_", "")):
            assert piece in text, formula
        denials = len(re.findall(r"\bnot\b", text))
        assert denials == formula.count("~") + formula.count("!="), formula
        assert not re.search(r"[~_?&]|[=-]>", text), formula
    assert len(seen) > 2000 and sum(isinstance(f, Rule) for f in seen.values()) > 1000


def test_a_sentence_keeps_its_structure_in_a_pickle_and_in_json():
    inner = Sentence("{{not}} {:quoted or}", ["~open", parse("a => fun")])
    sentence = Sentence("{1:name} at {2:.1f}: {0}; {3}", inner, "a", 2, "x_y => {z}")
    assert sentence == Words().say(sentence) == "a at 2.0: {not} ~open or a => fun; x_y => {z}"
    plain = (
        'Site A at 2.0: {not} "the shop is not open" or '
        '"if we choose Site A then we will have fun"; x_y => {z}'
    )
    sent = of_pieces(json.loads(json.dumps(pieces(sentence))))
    for copy in (sentence, pickle.loads(pickle.dumps(sentence)), sent):
        assert copy == sentence and PLAIN.say(copy) == plain
    assert type(of_pieces(pieces("a_b"))) is str


def test_a_bad_argument_is_refused_in_words():
    with pytest.raises(BadArgument) as error:
        assemble("fun", [parse("n(3)"), parse("n(?x) & ?x > 5 => fun")])
    assert PLAIN.say(str(error.value)) == (
        '"we will have fun" does not follow from "the n is 3" and '
        '"if the n is more than 5 then we will have fun". The facts must meet "X is more than 5".'
    )
