"""Tells totals and averages from data, by their labels and by arithmetic."""

import re
from collections.abc import Iterable, Sequence
from math import fsum, isclose

from moot_protocols.tables.cells import BadCell
from moot_protocols.tables.indexes import Index

_SUMS, _MEANS, _OTHERS = (
    frozenset(words.casefold().split())
    for words in (
        """total totals subtotal subtotals sum summe gesamt gesamtsumme zwischensumme insgesamt
        ergebnis gesamtergebnis totaux somme totale subtotale somma totales suma soma totaal
        subtotaal eindtotaal summa delsumma totalt ialt yhteensä razem ogółem celkem součet spolu
        összesen ukupno skupaj toplam jumlah tổng итого итог всего сумма разом всього общо σύνολο
        المجموع الإجمالي कुल รวม 合計 合计 小計 小计 総計 总计 總計 합계 소계 총계""",
        """average avg mean mittelwert durchschnitt ø moyenne promedio média gemiddelde medelvärde
        gennemsnit gjennomsnitt keskiarvo średnia průměr átlag ortalama среднее 平均 평균""",
        "media median overall minimum maximum",
    )
)
_LABELS = _SUMS | _MEANS | _OTHERS
_QUALIFIERS = frozenset(("grand", "sub", "sous", "general", "général", "geral"))
_SPACED = str.maketrans(dict.fromkeys('"-_:.()*=', " "))
_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?")
_FEW_ROWS = 200
_LEAST_SUM = 20
"""Smaller numbers often add up by chance."""

_Columns = Sequence[Sequence[str]]
_DATA, _DOUBTFUL, _REFUSED, _TOTAL = range(4)


def summaries(keys: Sequence[str], index: Index, columns: _Columns) -> tuple[list[int], list[int]]:
    """The rows that are plainly totals, and the rows of data that could pass for a total or an
    average. Raises `BadCell` at a row that may well be either."""
    labels, size = _labels(keys, index), len(keys)
    bare = {row for row, words in labels.items() if words <= _LABELS}
    ends = {0, size - 2, size - 1} if size > 2 else set()
    found, start = [list[int]() for _ in range(4)], 0
    for row in sorted({*labels, *(row for row in ends if _may_sum_up(row, keys, index, columns))}):
        groups: list[Sequence[int]] = [range(start, row)]
        if row == 0 or size - row <= 5:
            groups.append([r for r in range(row or size) if r not in bare and r != row])
        numeric = [column for column in columns if _NUMBER.fullmatch(column[row])]
        tried = ((c[row], _numbers(c[r] for r in group)) for c in numeric for group in groups)
        verdict = max((_judged(labels.get(row), *each) for each in tried), default=_DATA)
        if row in bare and keys[row] and size > 1:
            is_last = bool(numeric) and bare.issuperset(range(row, size)[:5])
            verdict = max(verdict, _REFUSED if is_last else _DOUBTFUL)
        if verdict == _REFUSED and keys[row]:
            advice = "delete the row, or if it is data, rename it or move it up"
            raise BadCell(
                f"{keys[row]} may be a total or an average of other rows; {advice}", 0, row
            )
        found[verdict].append(row)
        start = row + 1 if row in labels else start
    return found[_TOTAL], found[_DOUBTFUL]


def _labels(keys: Sequence[str], index: Index) -> dict[int, set[str]]:
    """The words of each key that has a label among them, and none for an empty last key."""
    text = "\n".join(index.terms() if index.is_verbatim else keys)
    spaced = text.casefold().translate(_SPACED)
    labels: dict[int, set[str]] = {len(keys) - 1: set()} if keys and not keys[-1] else {}
    if not (
        index.terms().isdisjoint(_LABELS) and (spaced == text or _LABELS.isdisjoint(spaced.split()))
    ):
        words = enumerate(set(key.casefold().translate(_SPACED).split()) for key in keys)
        labels |= {row: each - _QUALIFIERS for row, each in words if each & _LABELS}
    return labels


def _may_sum_up(row: int, keys: Sequence[str], index: Index, columns: _Columns) -> bool:
    """Whether a row has a word of its own for a key, only numbers beside it, and in a long table
    one that is large enough for a total."""
    cells = [(column[row], column) for column in columns if column[row]]
    if re.search(r"\d", keys[row]) or len(index[keys[row]]) > 1:
        return False
    if not all(_NUMBER.fullmatch(cell) for cell, _ in cells):
        return False
    sums = ((float(cell), fsum(_numbers(column[1:_FEW_ROWS]))) for cell, column in cells)
    return len(keys) <= _FEW_ROWS or any(abs(value) >= abs(least) for value, least in sums)


def _numbers(cells: Iterable[str]) -> list[float]:
    return list(map(float, filter(_NUMBER.fullmatch, cells)))


def _judged(label: set[str] | None, cell: str, parts: Sequence[float]) -> int:
    """What a row is, going by one of its cells and the numbers that this may sum up."""
    value, total, unit = float(cell), fsum(parts), 0.1 ** len(cell.partition(".")[2])
    if not total:
        return _DATA
    is_mean = len(parts) > 1 and isclose(value, total / len(parts), abs_tol=unit / 2)
    if label is None:
        if abs(total) >= _LEAST_SUM and isclose(value, total, rel_tol=0.002, abs_tol=unit / 2):
            return (_DATA, _DOUBTFUL, _REFUSED)[min(len(parts), 3) - 1]
        return _DOUBTFUL if is_mean and len(parts) > 2 and abs(value) >= 100 * unit else _DATA
    if label <= _SUMS and isclose(value, total, rel_tol=1e-12):
        return _TOTAL if len(parts) > 1 else _REFUSED
    if label & _SUMS and isclose(value, total, rel_tol=0.05, abs_tol=unit / 2):
        return _REFUSED if len(parts) > 1 else _DOUBTFUL
    return _REFUSED if is_mean and (label & _MEANS or label <= _LABELS) else _DATA
