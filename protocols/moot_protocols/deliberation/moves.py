"""A move in a deliberation, and which acts reply to which (Table 1 of the paper)."""

import re
from contextlib import suppress
from itertools import chain
from typing import Annotated, TypeAlias
from typing import Literal as OneOf

from pydantic import Field, PlainSerializer, PlainValidator, StringConstraints, ValidationInfo

import moot_protocols
from moot_protocols.deliberation.discussion import RemarkKind
from moot_protocols.logic import FormulaError, Formulas, Literal
from moot_protocols.logic.fields import is_recorded, read_atom, read_literal, read_question
from moot_protocols.logic.formulas import variables_in
from moot_protocols.logic.parser import parse_expression
from moot_protocols.model import Many, Name, as_text
from moot_protocols.values import NAME, QUOTED, text_term

ATTACKS = {
    "propose": ("why-propose", "reject"),
    "reject": ("why-reject",),
    "why-propose": ("argue",),
    "why-reject": ("argue",),
    "argue": ("argue", "why"),
    "why": ("argue",),
}
SURRENDERS = {
    "why-propose": "drop-propose",
    "why-reject": "drop-reject",
    "argue": "concede",
    "why": "retract",
}
REPLIES = frozenset((*ATTACKS, *SURRENDERS.values())) - {"propose"}
PREFERENCES = ("prefer", "prefer-equal")
QUESTIONS = ("ask", "survey", "seek", "hold")
VOTES = frozenset(("rank", "score", "grade"))
BALLOTS = VOTES | {"object", "withdraw"}
CHECKS = frozenset(("require", "seek", "hold", "test", "answer"))
POLLING = ("poll", "suggest")
REMARKS: dict[str, RemarkKind] = {
    "support": "for",
    "oppose": "against",
    "question": "question",
    "reply": "answer",
}
"""The acts whose content is a plain sentence, each with the kind of remark that it makes."""
_ABOUT_ONE_OPTION = ("propose", "support", "oppose", "question")
_ABOUT_OPTIONS = ("object", "withdraw", "poll", "answer")
_AS_FORMULA = re.compile(rf"{QUOTED}|{NAME.pattern}\(.*\)")

MAX_GRADE = 10
MAX_TEXT_LENGTH = 10_000

MAX_SCORE = 1e100
"""So that a sum of scores is finite."""

UNVALUED = -1e15
"""The worth of an option that an agent cannot value. At 0 it would seem to have no cost."""

Tiers: TypeAlias = tuple[tuple[Literal, ...], ...]
"""Options from the best to the worst, with equally good ones together."""


def do(option: Literal) -> Literal:
    """The claim that an option should be taken."""
    return f"do({option})"


def option_in(atom: Literal) -> Literal | None:
    """The option that an atom such as `do(pub)` is about."""
    return atom[3:-1] if atom.startswith("do(") and not variables_in(atom) else None


def read_option(value: object, info: ValidationInfo) -> Literal:
    """Any text, as the option of that name. It is an atom only if that keeps it as it was typed,
    or if it is written as a formula: in quotes, or as in `buy(a,b)`."""
    text = as_text(value)
    if is_recorded(info) or not isinstance(text, str) or not (text := text.strip()):
        return read_atom(value, info)
    with suppress(FormulaError):
        if (atom := read_atom(text, info)) == text or _AS_FORMULA.fullmatch(text):
            return atom
    return read_atom(text_term(text), info)


def _read_about(value: object, info: ValidationInfo) -> Literal | tuple[Literal, ...] | None:
    act = info.data.get("act")
    if value is None:
        return None
    if act in PREFERENCES:
        if not isinstance(value, list | tuple) or len(value) != 2:
            raise ValueError(f"{act} is about two options, such as [bistro, pub]")
        return read_option(value[0], info), read_option(value[1], info)
    read = read_option if act in _ABOUT_ONE_OPTION or act in _ABOUT_OPTIONS else read_literal
    if act in QUESTIONS:
        read = read_question
    if act in (*QUESTIONS, *_ABOUT_OPTIONS) and isinstance(value, list | tuple):
        if not value:
            raise ValueError(f"{act} is about at least one thing")
        literals = tuple(read(item, info) for item in value)
        return literals if len(literals) > 1 else literals[0]
    return read(value, info)


def _read_order(value: object, info: ValidationInfo) -> Tiers:
    places = value if isinstance(value, list | tuple) else [value]
    tiers = [place if isinstance(place, list | tuple) else [place] for place in places]
    if not (tiers and all(tiers)):
        raise ValueError("a ranking lists options, as in [bistro, [pub, pizzeria]]")
    return tuple(tuple(read_option(option, info) for option in tier) for tier in tiers)


def _read_scores(value: object, info: ValidationInfo) -> tuple[tuple[Literal, float], ...]:
    if not (isinstance(value, dict) and value):
        raise ValueError("scores give each option a number, as in {bistro: 5, pub: -1}")
    for score in value.values():
        if type(score) not in (int, float) or not abs(score) <= MAX_SCORE:
            raise ValueError(f"a score is a number of at most {MAX_SCORE:g} either way")
    return tuple((read_option(option, info), float(score)) for option, score in value.items())


def _read_values(value: object, info: ValidationInfo) -> tuple[tuple[str, str], ...]:
    if not (isinstance(value, dict) and value):
        raise ValueError("values give each option a number, a date or text, as in {acme: 120}")
    terms = (parse_expression(str(as_text(term))) for term in value.values())
    values = tuple(zip((read_option(key, info) for key in value), terms, strict=True))
    for key, term in values:
        if not isinstance(term, str) or term[0] == "?":
            raise ValueError(f"the value for {key} is not a number, a date or text")
    return values  # type: ignore[return-value]


class Move(moot_protocols.Move):
    """One move in a deliberation. Its act decides which of the fields it has."""

    to: int | None = Field(None, description="The id of the move replied to.")
    about: Annotated[
        Literal | tuple[Literal, ...] | None,
        PlainValidator(_read_about, json_schema_input_type=str | list[str]),
        PlainSerializer(lambda about: about),
    ] = Field(
        None,
        description="An option, a claim, a premise, a question or a column; or several. In a "
        "preference, two options with the better first. In a poll, the options that the speaker "
        "would object to.",
    )
    because: Formulas = Field((), description="The premises and rules that are argued or told.")
    order: Annotated[
        Tiers,
        PlainValidator(_read_order, json_schema_input_type=list[str | list[str]]),
        PlainSerializer(lambda tiers: [list(tier) if tier[1:] else tier[0] for tier in tiers]),
    ] = Field((), description="Options, best first. Equals share a list; the rest come last.")
    scores: Annotated[
        tuple[tuple[Literal, float], ...],
        PlainValidator(_read_scores, json_schema_input_type=dict[str, float]),
        PlainSerializer(lambda scores: dict(scores)),
    ] = Field((), description="What each option is worth to the speaker, or its place or grade.")
    rest: float | None = Field(
        None,
        ge=-MAX_SCORE,
        le=MAX_SCORE,
        description="The highest place or value of any option not yet named or suggested.",
    )
    text: str = Field(
        "",
        min_length=1,
        max_length=MAX_TEXT_LENGTH,
        description="A sentence, a requirement's name, or a test's expression.",
    )
    digests: Many[Annotated[str, StringConstraints(pattern="^[a-p]{12}$")]] = Field(
        (), description="Options that may be on another agent's list, each as its digest."
    )
    optional: bool = Field(False, description="Whether these names, or values for them, may lack.")
    wants: OneOf["result", "value", "top", "order"] = Field(
        "result",
        description="What a test asks for: yes or no; the value; the value, with the highest "
        "options named first; or only their order.",
    )
    result: OneOf["yes", "no", "unknown"] | None = Field(None, description="The answer.")
    cause: OneOf["missing", "conflict", "unfit", "secret", "unheld"] | None = Field(
        None, description="Why the result is unknown."
    )
    column: Name | None = Field(None, description="The column whose value is unknown.")
    given: Many[int] = Field((), description="The ids of the tests on which the result rests.")
    claims: Many[Name] = Field(
        (), description="The claims that hold of these options, and on which the result rests."
    )
    values: Annotated[
        tuple[tuple[str, str], ...],
        PlainValidator(_read_values, json_schema_input_type=dict[str, str | float]),
        PlainSerializer(lambda values: dict(values)),
    ] = Field((), description="The value for each option or, in answer to `why`, for each column.")
    waiting: bool = Field(False, description="Whether the agent wants another turn, to go on in.")
    forfeit: bool = Field(False, description="Whether the agent failed, or ran out of moves.")

    @property
    def literal(self) -> Literal:
        """`about`, for an act that is about one literal."""
        assert isinstance(self.about, str)
        return self.about

    @property
    def pair(self) -> tuple[Literal, Literal]:
        """`about`, for a preference."""
        better, worse = self.literals
        return better, worse

    @property
    def literals(self) -> tuple[Literal, ...]:
        """Each literal that the move is about, ranks or scores."""
        if self.about and not self.scores:
            return (self.about,) if isinstance(self.about, str) else self.about
        return (*chain.from_iterable(self.order), *(option for option, _ in self.scores))

    @property
    def unwanted(self) -> tuple[Literal, ...]:
        """`about`, for a poll."""
        return (self.about,) if isinstance(self.about, str) else self.about or ()

    def __str__(self) -> str:
        return f"{super().__str__()} {', '.join(self.literals)}".rstrip()
