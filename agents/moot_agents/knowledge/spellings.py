"""Spells an agent's beliefs as the dialogue does, since the referee compares exactly."""

import re
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence
from functools import cached_property
from itertools import islice, product

from moot_protocols.logic import Formula, Literal, Rule, atom_of, parse
from moot_protocols.logic.formulas import is_rule_atom
from moot_protocols.logic.knowledge import is_text
from moot_protocols.logic.parser import rule_in
from moot_protocols.logic.quantities import quantity_of
from moot_protocols.tables.indexes import all_folded
from moot_protocols.values import NAME, QUOTED, folded

MAX_FORMS = 256
"""In how many spellings one belief is held."""

_WORD = re.compile(rf"(\(|, |= |unless )?({QUOTED}|\??{NAME.pattern})(?=([(,)]| !?= | &| [=-]>|))")
"""A word of a formula, between the signs that show what it is there."""

_THRESHOLD = re.compile(r'(?<!\S)-?\d\S*|"\d[^"]*"')
"""A number, a date or a time in a comparison."""

_ROLES = {
    (before, after): (
        "predicate" if after == "("
        else "compared" if before == "= " or after in (" = ", " != ")
        else "argument" if before == ", " or after == "," or before + after == "()"
        else "exception" if before == "unless "
        else "condition" if after in (" &", " =>", " ->")
        else "claim"
    )
    for before in ("", "(", ", ", "= ", "unless ")
    for after in ("", "(", ",", ")", " = ", " != ", " &", " =>", " ->")
}  # fmt: skip
_TERMS, _ATOMS = ("argument", "compared"), ("condition", "exception")

Changes = tuple[list[Formula], list[Formula]]
"""The formulas to hold, and those to hold no longer."""


def _words(formulas: Iterable[Formula], *roles: Collection[str]) -> list[list[str]]:
    """For each group of roles, the words that have one of them, in order."""
    found = dict.fromkeys(_WORD.findall("\n".join(formulas)))
    return [[w for b, w, a in found if _ROLES[b, a] in group and w[0] != "?"] for group in roles]


def _texts(words: Sequence[str]) -> Iterable[tuple[str, str]]:
    """Each word after its folded text."""
    return zip(all_folded(words), words, strict=True)


class Spellings:
    """The forms in which an agent holds its beliefs.

    A term takes each spelling that an option, a goal or a move has given it, in place of its own.
    So all agents follow whoever spoke first. A bare condition takes an option's spelling beside
    its own, since it may be a claim that another agent can supply.
    """

    def __init__(self, options: Sequence[Literal], fixed: Sequence[Formula]) -> None:
        """`fixed` are the goals and the agreed formulas, whose spelling the agent must follow."""
        self._list = options
        self._stated: dict[Formula, None] = {}
        self._forms: dict[Formula, list[Formula]] = {}
        """For the beliefs that are not held just as they were stated."""
        self._own: dict[str, dict[str, None]] = defaultdict(dict)
        """By folded text, the spellings in the beliefs; and below, those in use outside them."""
        self._used: dict[str, dict[str, None]] = defaultdict(dict)
        self._options: dict[str, dict[str, None]] = defaultdict(dict)
        self._by_text: dict[str, dict[Formula, None]] = defaultdict(dict)
        self._unindexed: list[Formula] = []
        self._distinct: set[str] = set()
        terms, claims = _words(fixed, _TERMS, ["claim"])
        self._claims = set(claims)
        self.has_terms = False
        self._note(terms, self._used)

    def hear(self, options: list[Literal], formulas: Iterable[Formula]) -> Changes | None:
        """Follow the options that a move names, and the terms in its formulas."""
        texts = self._name(options) if options else []
        if formulas:
            texts += self._note(_words(formulas, _TERMS)[0], self._used)
        return self._revise(texts) if texts else None

    def learn(self, formulas: Sequence[Formula], withdrawn: Sequence[Formula] = ()) -> Changes:
        """The same change of beliefs, in the spellings that are in use."""
        terms, atoms, claims = _words(formulas, _TERMS, _ATOMS, ["claim"])
        self._claims.update(claims)
        self.has_terms |= bool(terms)
        words = terms + atoms
        listed = self._listed if words else {}
        texts = self._name([listed[text] for text, _ in _texts(words) if text in listed])
        texts += self._note(words, self._own)
        lost = list(withdrawn)
        for formula in withdrawn:
            for stated in self._alike(formula):
                del self._stated[stated]
                lost += self._forms.pop(stated, [stated])
        self._stated |= dict.fromkeys(formulas)
        self._unindexed += formulas
        if not (texts or self._forms):
            return list(formulas), list(dict.fromkeys(lost))
        gained, respelt = self._revise(texts)
        gained += (form for formula in formulas for form in self._forms.get(formula, [formula]))
        held = dict.fromkeys(gained)
        return list(held), [f for f in dict.fromkeys(lost + respelt) if f not in held]

    @cached_property
    def _listed(self) -> dict[str, Literal]:
        """The agent's options by their text. Two spellings on one list mean two things."""
        listed = dict(_texts(self._list))
        if len(listed) < len(self._list):
            self._distinct = {text for text, option in _texts(self._list) if listed[text] != option}
        if "(" in "".join(self._list):
            self._name([option for option in self._list if option[-1] == ")"])
        return listed

    def _name(self, options: list[Literal]) -> list[str]:
        inside = _words(options, _TERMS)[0] if "(" in "".join(options) else []
        return self._note(options, self._options) + self._note(options + inside, self._used)

    def _note(self, words: list[str], spellings: dict[str, dict[str, None]]) -> list[str]:
        """Returns the texts that a belief has, and that have more than one spelling."""
        own, used, varied = self._own, self._used, []
        for text, word in _texts(words) if words else ():
            spellings[text][word] = None
            if text in own and own[text] | used[text] != {word: None}:
                varied.append(text)
        return varied

    def _having(self, texts: Iterable[str]) -> list[Formula]:
        """The index is made on first use, since it is needless where spellings agree."""
        for formula in self._unindexed:
            for word in _words([formula], _TERMS + _ATOMS)[0]:
                self._by_text[folded(word)][formula] = None
        self._unindexed = []
        found = {f: None for text in texts for f in self._by_text.get(text, ())}
        return [formula for formula in found if formula in self._stated]

    def _alike(self, formula: Formula) -> list[Formula]:
        """The beliefs that are this formula, but for the spelling of its terms."""
        texts = map(folded, _words([formula], _TERMS)[0][:1])
        others = (
            f for f in self._having(texts) if f != formula and shape_of(f) == shape_of(formula)
        )
        return [*others, formula] if formula in self._stated else list(others)

    def _revise(self, texts: list[str]) -> Changes:
        before: dict[Formula, None] = {}
        after: dict[Formula, None] = {}
        for formula in self._having(texts) if texts else ():
            before |= dict.fromkeys(self._forms.pop(formula, [formula]))
            after |= dict.fromkeys(forms := self._respelt(formula))
            if forms != [formula]:
                self._forms[formula] = forms
        return [f for f in after if f not in before], [f for f in before if f not in after]

    def _respelt(self, formula: Formula) -> list[Formula]:
        words = dict.fromkeys((_ROLES[b, a], word) for b, word, a in _WORD.findall(formula))
        choices = islice(product(*(self._choices(*word) for word in words)), MAX_FORMS)
        return [_with(formula, dict(zip(words, choice, strict=True))) for choice in choices]

    def _choices(self, role: str, word: str) -> list[str]:
        text = folded(word)
        if role not in _TERMS + _ATOMS or text in self._distinct or not is_text(word):
            return [word]
        if role in _ATOMS:
            options = () if word in self._claims else self._options.get(text, ())
            atoms = list(dict.fromkeys((word, *options)))
            return atoms if role == "condition" else [" unless ".join(atoms)]
        used = [*filter(is_text, self._used.get(text, ()))] or [
            min(filter(is_text, self._own[text]))
        ]
        return used if role == "argument" else [word if word in used else used[0]]


class FirstSpellings:
    """Spells each term as it was first met."""

    def __init__(self, formulas: Iterable[Formula] = (), terms: Iterable[str] = ()) -> None:
        met = (*terms, *_words(formulas, _TERMS)[0])
        self._terms = {folded(term): term for term in reversed(met) if is_text(term)}

    def __call__(self, formula: Formula) -> Formula:
        def spelt(found: re.Match[str]) -> str:
            before, word, after = found.groups("")
            if _ROLES[before, after] in _TERMS and is_text(word):
                word = self._terms.setdefault(folded(word), word)
            return before + word

        return formula if (text := _WORD.sub(spelt, formula)) == formula else parse(text)


def _with(formula: Formula, spellings: dict[tuple[str, str], str]) -> Formula:
    def spelt(found: re.Match[str]) -> str:
        before, word, after = found.groups("")
        return before + spellings[_ROLES[before, after], word]

    return formula if (text := _WORD.sub(spelt, formula)) == formula else parse(text)


def shape_of(formula: Formula) -> str:
    """A formula with its terms folded."""
    return _WORD.sub(
        lambda word: folded(word[0]) if _ROLES[word[1] or "", word[3]] in _TERMS else word[0],
        formula,
    )


def subject_of(claim: Literal) -> Hashable:
    """The same for two claims that cannot both hold, however their terms are spelt, and for two
    rules that differ only in their thresholds or exceptions."""
    if is_rule_atom(claim):
        rule = rule_in(atom_of(claim))
        tests = (_THRESHOLD.sub("", test) for test in rule.comparisons)
        return shape_of(Rule(rule.conditions, rule.conclusion)), *sorted(tests)
    quantity = quantity_of(atom_of(claim))
    return tuple(map(folded, quantity)) if quantity else shape_of(atom_of(claim))
