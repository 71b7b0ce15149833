"""The cells of a table as terms, in the forms that spreadsheets give numbers and times."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal
from itertools import filterfalse

from moot_protocols.times import CLOCK
from moot_protocols.values import (
    BadValue,
    shortest,
    term_of,
    text_term,
    time_term,
    unquoted,
    value_of,
)

MAX_CELL_LENGTH = 5_000

_CURRENCY = r"[$€£¥₹₩₽₺₪]|[A-Z]{1,2}\$|USD|EUR|GBP|CHF|JPY|SEK|NOK|DKK|PLN|kr\.?|zł|Kč"
_AMOUNT = re.compile(
    rf"(?P<sign>[-+−(])? ?(?P<before>{_CURRENCY})? ?(?P<late_sign>[-−(])?"
    r"(?P<digits>[0-9][0-9.,'’ ]*?|[.,][0-9]+|(?(before)-|(?!)))"  # accounting formats write 0 as -
    r"(?P<exponent>[eE][-+][0-9]{1,3})?"
    rf"(?P<close>[-)])? ?(?P<after>{_CURRENCY}|%)?\)?"
)
_WHOLE = r"0|[1-9][0-9]*|[1-9][0-9]{0,2}(?:G[0-9]{3})+|[1-9][0-9]?(?:G[0-9]{2})+G[0-9]{3}|"
_WITH_MARK = {
    mark: re.compile(rf"({_WHOLE.replace('G', f'[{other} ’]')})(?:[{mark}]([0-9]+))?")
    for mark, other in (".,", ",.")
}
_ISO_DAY = re.compile(r"([0-9]{4})[-/.]([0-9]{1,2})[-/.]([0-9]{1,2})")
_LOCAL_DAY = re.compile(r"([0-9]{1,2})([-/.])([0-9]{1,2})\2([0-9]{4})")
_SHORT_YEAR = re.compile(r"[0-9]{1,2}(?:/[0-9]{1,2}/|-[A-Za-z]{3}-)[0-9]{2}")
_WORDED_DAY = re.compile(r"(?:[0-9]{1,2}[ -][A-Za-z]{3,9}|[A-Za-z]{3,9} [0-9]{1,2}),?[ -][0-9]{4}")
_DAY_AND_CLOCK = re.compile(rf"(.{{6,20}}?)(?:T|,? | at )({CLOCK})")
_HUNDREDS = re.compile(r" *-?[1-9][0-9]{2} *")
_NO_VALUE = r"(?i:tb[acd]|unknown|null)|NaN|nan"  # but NA, none and Nan may be data
_PLACEHOLDER = re.compile(rf"{_NO_VALUE}|(?i:#?n/a|n\.a\.)|[-–—]+|\?+|#[A-Z/0]{{3,5}}!|#NAME\?")
_UNSEEN = " \0\u200b\u200e\u200f\ufeff"
_FULL_WIDTH = str.maketrans("０１２３４５６７８９．，－／", "0123456789.,-/")
_DAY_FIRST, _MONTH_FIRST = "day first", "month first"

# The commonest cells are found by searching a whole column, which beats reading each of them.
_DECIMALS = r"(?:[1-9]\d{0,17}+|0|-[1-9]\d{0,17}+)M(?:\d{1,2}+|\d{4,9}+)"  # 1.200 may be thousands
_NAME = rf"(?!(?=[FNTUfntu])(?:(?i:true|false)|{_NO_VALUE})\n)[A-Za-z_]\w{{0,99}}+"
_WORD = r"[-A-Za-z0-9_&',.()/À-ſ]{1,99}+"
_CODE = rf"(?!{_CURRENCY}){_NAME}(?:[-.]\w{{1,99}}+){{1,9}}"
_TERMS = rf"{_NAME}|[1-9]\d{{0,17}}+|{_DECIMALS.replace('M', '[.]')}(?<!0)|0||{_CODE}"
_NOT_TERMS = re.compile(rf"(?:(?:{_TERMS})\n)*+(.*)\n?", re.ASCII)
_POINTED, _WITH_COMMA, _PHRASES = (
    re.compile(rf"\n({form})$", re.MULTILINE | re.ASCII)
    for form in (
        _DECIMALS.replace("M", "[.]"),
        _DECIMALS.replace("M", ","),
        rf"(?=[A-Za-z])(?!{_CURRENCY}|{_WORDED_DAY.pattern}){_WORD}(?: {_WORD}){{1,20}}+",
    )
)

_Readings = dict[str, str]
"""A cell's term under each decimal mark, or each order of day and month, that fits it."""


class BadCell(ValueError):
    """A cell that has no reading, or two."""

    def __init__(self, cause: str, column: int, row: int) -> None:
        super().__init__(cause)
        self.column, self.row = column, row


def cell_of(value: object) -> str:
    """A Python value as the text of a cell; raises `BadValue`."""
    if isinstance(value, str):
        return value
    if value is None or (isinstance(value, float | date) and value != value):  # NaN, NaT
        return ""
    return cell_for(term_of(value))


def cell_for(term: str) -> str:
    """The cell that reads as a term."""
    if term[:1] == '"':
        return unquoted(term)
    is_doubtful = term[-4:-3] == "." and not isinstance(value_of(term), str)
    return f"{term}0" if is_doubtful else term  # so that 1.234 cannot be thousands


def read_columns(
    columns: Sequence[Sequence[str]], decimal_mark: str | None
) -> tuple[list[list[str]], list[BadCell]]:
    """Each column's cells as terms, and the cells whose reading needs a notice. Where a cell can
    be read in two ways, its column decides, or else the rest of the table."""
    read = [_Column(cells, number) for number, cells in enumerate(columns)]
    # A point in another column may be that of a version or a section, and so shows nothing.
    shown = {style for column in read for style in column.styles} - {"."}
    terms = [column.terms(shown | {decimal_mark} if decimal_mark else shown) for column in read]
    return terms, [cell for column in read for cell in (*column.emptied, column.doubt) if cell]


class _Column:
    def __init__(self, cells: Sequence[str], number: int) -> None:
        self._cells, self._number = cells, number
        self._open: dict[str, _Readings] = {}
        self.styles: set[str] = set()
        """The decimal marks and orders of dates that some cell leaves no doubt about."""
        self.doubt: BadCell | None = None
        self.emptied: list[BadCell] = []
        """The first cell with each placeholder, such as n/a. A key is never one."""
        self._currency: str | None = None
        rest = dict.fromkeys(cells) if len(set(cells[:2_000])) < 500 else cells
        if (lines := "\n".join(rest) + "\n").count("\n") == len(rest):
            self.styles.update(["."] if "." in lines and _POINTED.search(f"\n{lines}") else [])
            rest = dict.fromkeys(_NOT_TERMS.findall(lines))
        lines = "\n".join(["", *(cell for cell in rest if "\n" not in cell)])
        self._terms = {
            c: c.replace(",", ".").rstrip("0").rstrip(".") for c in _WITH_COMMA.findall(lines)
        }
        self.styles.update([","] if self._terms else [])
        self._terms |= {c: c.rstrip("0").rstrip(".") for c in _POINTED.findall(lines)}
        self._terms |= {cell: f'"{cell}"' for cell in _PHRASES.findall(lines)}
        for cell in filterfalse(self._terms.__contains__, filter(None, rest)):
            try:
                self._read(cell, " ".join(cell.strip(_UNSEEN).split()))
            except BadValue as error:
                raise self._bad(cell, str(error)) from None

    def _read(self, cell: str, text: str) -> None:
        if len(text) > MAX_CELL_LENGTH:
            raise BadValue(f"a cell has at most {MAX_CELL_LENGTH:,} characters")
        digits = text.translate(_FULL_WIDTH)
        readings = _times(digits) or _days(digits) or self._amounts(digits)
        if len(set(readings.values())) > 1:
            self._open[cell] = readings
        elif readings:
            self._terms[cell] = next(iter(readings.values()))
            self.styles.update(readings if len(readings) == 1 else ())
        elif self._number and _PLACEHOLDER.fullmatch(text):
            self._terms[cell] = ""
            self.emptied.append(self._bad(cell, f'"{text}" is read as empty, here and below'))
        else:
            is_flag = text.lower() in ("true", "false")
            self._terms[cell] = text.lower() if is_flag or not text else text_term(text)

    def _amounts(self, text: str) -> _Readings:
        if not (parts := _AMOUNT.fullmatch(text)):
            return {}
        if text.count("(") != text.count(")"):
            return {}
        is_negative = parts["late_sign"] or parts["close"] or parts["sign"] not in (None, "+")
        readings = {}
        for mark, form in _WITH_MARK.items():
            if number := form.fullmatch(parts["digits"].replace("'", "’").replace("-", "0")):
                whole = re.sub(r"\D", "", number[1]) or "0"
                term = f"{'-' if is_negative else ''}{whole}.{number[2] or 0}"
                is_usual = not parts["exponent"] and len(term) < 30
                exact = term + (parts["exponent"] or "")
                readings[mark] = shortest(term) if is_usual else term_of(Decimal(exact))
        if readings and parts["after"] == "%":
            number_alone = text.rstrip("% ")
            raise BadValue(f"{text} may mean {number_alone} or a hundredth of it; remove the %")
        if readings and (currency := parts["before"] or parts["after"]):
            self._currency = self._currency or currency
            if currency != self._currency:
                raise BadValue(f"{text} is in another currency than the {self._currency} above")
        return readings

    def terms(self, shown_in_table: set[str]) -> list[str]:
        terms = self._terms
        for cell, readings in self._open.items():
            fitting = readings.keys() & self.styles or readings.keys() & shown_in_table
            if len(fitting) != 1 or (
                "." in cell and fitting == {"."} - self.styles and not self.doubt
            ):
                first, second = readings.values()
                advice = "as YYYY-MM-DD"
                if "." in readings:
                    advice = "with no thousands separator, or with a fourth decimal"
                cause = f"{cell.strip()} may be {first} or {second}; write it {advice}"
                if (
                    len(fitting) != 1
                    or self._currency
                    or any(map(_HUNDREDS.fullmatch, self._cells))
                ):
                    raise self._bad(cell, cause)
                self.doubt = self._bad(cell, f"{cause}. It is read as {first}")
            terms[cell] = readings[fitting.pop()]
        return list(map(terms.get, self._cells, self._cells)) if terms else list(self._cells)

    def _bad(self, cell: str, cause: str) -> BadCell:
        return BadCell(cause, self._number, self._cells.index(cell))


def _times(text: str) -> _Readings:
    if term := time_term(text):
        return {"": term}
    if not (parts := _DAY_AND_CLOCK.fullmatch(text)):
        return {}
    days = _days(parts[1]).items()
    return {style: term for style, day in days if (term := time_term(f"{day} {parts[2]}"))}


def _days(text: str) -> _Readings:
    candidates: dict[str, Sequence[str]] = {}
    if parts := _ISO_DAY.fullmatch(text):
        candidates[""] = parts.groups()
    elif parts := _LOCAL_DAY.fullmatch(text):
        first, separator, second, year = parts.groups()
        candidates[_DAY_FIRST] = year, second, first
        if separator != ".":  # no country puts the month first with dots
            candidates[_MONTH_FIRST] = year, first, second
    elif _SHORT_YEAR.fullmatch(text):
        raise BadValue(f"{text} does not show which part is the year; write it as YYYY-MM-DD")
    elif _WORDED_DAY.fullmatch(text):
        for form in ("%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y"):
            with suppress(ValueError):
                return {"": str(datetime.strptime(re.sub(",?[ -]", " ", text), form).date())}
    readings = {}
    for style, numbers in candidates.items():
        with suppress(ValueError):
            readings[style] = str(date(*map(int, numbers)))
    if candidates and not readings and "." not in text:  # with dots it may be a version
        raise BadValue(f"there is no such date as {text}")
    return readings
