"""Tell rows of totals from data, so that a sum over a column does not count twice."""

import re
from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal

from engine.evidence.formats.grid import Row

_WORDS = r"(?:grand |sub-?)?totals?|sum|всего|сумма|(?:общий |промежуточный |поды)?и?тоги?"
_CERTAIN = re.compile(
    rf"(?:{_WORDS})\W*(?:руб\W*)?"
    r"|(?:итого|всего (?:по|к)|total (?:for|due)|в том числе|в т\. ?ч|of which)\b.*",
    re.IGNORECASE,
)
# "Total Care shampoo" and "Всего заказов" are totals only if the figures say so.
_POSSIBLE = re.compile(rf"\b(?:{_WORDS}|итого)\b", re.IGNORECASE)
_ROUNDING = Decimal("0.011")

Sums = defaultdict[int, Decimal]


def without_totals(rows: Sequence[Row]) -> list[Row]:
    data: list[Row] = []
    whole: Sums = defaultdict(Decimal)
    group: Sums = defaultdict(Decimal)
    for row in rows:
        label = next((cell.text for cell in row.cells.values() if cell.number is None), "")
        is_unlabelled_end = not label and row is rows[-1] and _lacks_a_column(row, data)
        may_be_total = is_unlabelled_end or _POSSIBLE.search(label)
        # On an invoice, the tax and the amount due hang under the total.
        is_tail = not group and _lacks_a_column(row, data) and len(row.cells) <= 2
        if is_tail or _CERTAIN.fullmatch(label) or (may_be_total and _adds_up(row, whole, group)):
            group.clear()
            continue
        data.append(row)
        for column, cell in row.cells.items():
            whole[column] += cell.number or 0
            group[column] += cell.number or 0
    return data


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
