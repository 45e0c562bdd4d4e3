"""Tell a table's header from the titles above it and the data below."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from engine.evidence.formats.grid import Row

TITLE_ROWS = 30
# What stands in for a missing number, and so is data though it is words.
NO_VALUE = re.compile(
    r"\W*|n/?a|н/?д|null|none|nan|tbd|#.*|(?:нет?|по|not?|on|out)(?: .*)?|[\d\W]+", re.IGNORECASE
)

_YEARS = range(1990, 2101)


def is_header(row: Row) -> bool:
    numbers = [cell.number for cell in row.cells.values() if cell.number is not None]
    if len(numbers) == 1 and len(row.cells) <= 2:
        return False  # "Rent | 2000" is data
    steps = {abs(first - second) for first, second in pairwise(numbers)}
    return all(number in _YEARS for number in numbers) and steps <= {1}


def first_row(block: Sequence[Row]) -> int:
    """Titles, and notes such as "Period: March", are narrower than the table or stand apart."""
    widths = Counter(len(row.cells) for row in block if len(row.cells) > 1)
    usual = max(widths, key=lambda width: (widths[width], width), default=1)
    wide = [
        index
        for index, row in enumerate(block[:TITLE_ROWS])
        if 2 * len(row.cells) > usual and not (len(row.cells) < 3 and row.texts[0].endswith(":"))
    ]
    best, *later = wide or [0]
    last_numbers = max((index for index, row in enumerate(block) if row.has_numbers), default=0)
    for index in later:
        row, leader = block[index], block[best]
        if not is_header(row) and len(row.cells) >= usual:
            break
        stands_apart = row.line > block[index - 1].line + 1 or usual == 1
        outranks = len(row.cells) + stands_apart > len(leader.cells) and index < last_numbers
        if outranks and is_header(row) and not any(map(NO_VALUE.fullmatch, row.texts[1:])):
            best = index
    return best + (len(block) > best + 2 and _is_lower_tier(block[best + 1], block[best]))


def _is_lower_tier(row: Row, header: Row) -> bool:
    """A header of two rows: cells merged downwards at the left, and merged across further on."""
    is_worded = not row.has_numbers and not any(map(NO_VALUE.fullmatch, row.texts))
    is_indented = len(header.cells) > 1 and min(row.cells) > min(header.cells)
    return is_worded and is_indented and bool(row.cells.keys() - header.cells.keys())


def headings_of(header: Row, above: Sequence[Row]) -> dict[int, str]:
    """Repeated headings are told apart by the merged cells over them: "Sales, pcs"."""
    headings = {column: cell.text for column, cell in header.cells.items()}
    if not above or len(above[-1].cells) < 2:
        return headings
    is_tiered = above[-1].line + 1 == header.line and _is_lower_tier(header, above[-1])
    if len(set(header.texts)) == len(headings) and not is_tiered:
        return headings
    group = ""
    for column in sorted({*headings, *above[-1].cells}):
        group = above[-1].cells[column].text if column in above[-1].cells else group
        headings[column] = ", ".join(filter(None, (group, headings.get(column))))
    return headings
