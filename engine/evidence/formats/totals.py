"""Tell rows of totals from data, so that a sum over a column does not count twice."""

import re
from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal

from engine.evidence.document import SourceError
from engine.evidence.formats.grid import Row

_WORDS = r"(?:grand |sub-?)?totals?|sum|всего|сумма|(?:общий |промежуточный |поды)?и?тоги?"
_CERTAIN = re.compile(
    rf"(?:{_WORDS})\W*(?:руб\W*)?"
    r"|(?:итого|всего (?:по|к)|total (?:for|due)|в том числе|в т\. ?ч|of which)\b.*",
    re.IGNORECASE,
)
# "Total Care shampoo" and "Всего заказов" are totals only if the figures say so.
_POSSIBLE = re.compile(rf"\b(?:{_WORDS}|итого)\b", re.IGNORECASE)
_GRAND = re.compile(rf"(?:{_WORDS}|итого)\W*", re.IGNORECASE)
_MEAN = re.compile(r"\b(?:average|avg|mean|средн\w+)\b", re.IGNORECASE)
_ROUNDING = Decimal("0.011")
_TELLING_DIGITS = 3  # 1, 2 and 3 add up by chance
_LEVELS = range(2, 7)

Sums = defaultdict[int, Decimal]


def without_totals(rows: Sequence[Row]) -> list[Row]:
    data: list[Row] = []
    totals: list[Row] = []
    whole: Sums = defaultdict(Decimal)
    group: Sums = defaultdict(Decimal)
    for row in rows:
        label = next((cell.text for cell in row.cells.values() if cell.number is None), "")
        is_last = row is rows[-1]
        is_unlabelled_end = not label and is_last and _lacks_a_column(row, data)
        may_be_total = is_unlabelled_end or _POSSIBLE.search(label)
        # On an invoice, the tax and the amount due hang under the total.
        is_tail = not group and _lacks_a_column(row, data) and len(row.cells) <= 2
        if (
            is_tail
            or _CERTAIN.fullmatch(label)
            or (may_be_total and _adds_up(row, whole, group))
            or (is_last and _sums_beyond_chance(row, data, whole))
            or (_MEAN.search(label) and (is_last or totals) and _is_mean(row, data, whole))
        ):
            totals.append(row)
            group.clear()
            continue
        data.append(row)
        for column, cell in row.cells.items():
            whole[column] += cell.number or 0
            group[column] += cell.number or 0
    # With several totals, one that is half of the column is only a subtotal.
    return _without_groups(data, totals[0], whole) if data and len(totals) == 1 else data


def _sums_beyond_chance(row: Row, data: Sequence[Row], whole: Sums) -> bool:
    """A total under any name, such as "March": it is the sum of several rows, digit for digit."""
    digits = sum(
        len(cell.number.normalize().as_tuple().digits)
        for at, cell in row.cells.items()
        if cell.number == whole[at] and len({_figure(above, at) for above in data} - {0}) > 2
    )
    return digits >= _TELLING_DIGITS and _adds_up(row, whole)


def _is_mean(row: Row, data: Sequence[Row], whole: Sums) -> bool:
    means = {at: total / len(data) for at, total in whole.items() if data}
    return len(data) > 1 and _adds_up(row, defaultdict(Decimal, means))


def _without_groups(data: list[Row], total: Row, whole: Sums) -> list[Row]:
    """Pivot tables and 1C put a group's sum above its rows, so the column outgrows its total."""
    at = max(total.cells, key=lambda column: abs(_figure(total, column)))
    stated = _figure(total, at)
    levels = next((n for n in _LEVELS if abs(whole[at] - n * stated) < _ROUNDING), 0)
    is_grand = _GRAND.fullmatch(total.texts[0]) and not data[0].line < total.line < data[-1].line
    if not (stated and levels and is_grand):
        return data
    for below in range(levels - 1, 0, -1):
        members, owed = [], Decimal()
        for row in data:
            if abs(owed) < _ROUNDING:
                owed = below * _figure(row, at)
            else:
                owed -= _figure(row, at)
                members.append(row)
        if abs(owed) >= _ROUNDING:
            raise SourceError("source.subtotals", row=total.line)
        data = members
    return data


def _figure(row: Row, column: int) -> Decimal:
    return (column in row.cells and row.cells[column].number) or Decimal()


def _lacks_a_column(row: Row, data: Sequence[Row]) -> bool:
    return len(data) > 1 and min(row.cells) > min(data[-1].cells)


def _adds_up(row: Row, *sums: Sums) -> bool:
    """At least half of its figures: prices and shares in such a row are averages."""
    figures = {at: cell.number for at, cell in row.cells.items() if cell.number}
    return bool(figures) and any(
        2 * sum(abs(above[at] - figure) < _ROUNDING for at, figure in figures.items())
        >= len(figures)
        for above in sums
    )
