"""Find the tables on a sheet: their headers and data, without titles, totals and footnotes."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from engine.evidence.document import Document, SourceError
from engine.evidence.formats.grid import Row, enforce_cells, letters, text_cell
from engine.evidence.formats.totals import without_totals
from engine.evidence.types import Cell, Table

_TITLE_ROWS = 30
_WORD = re.compile(r"[^\W_]")
_YEARS = range(1990, 2101)
_NO_VALUE = re.compile(r"\W*|n/?a|н/?д|null|none|nan|tbd|нет(?: данных)?|#.*|.*\d.*", re.IGNORECASE)


def find_tables(rows: Sequence[Row], title: str = "", separator: str = "") -> Document:
    """The text has every row, each value beside its heading, so that any row can be quoted."""
    lines, tables = [title] if title else [], []
    # A row with no letter or digit is a rule drawn with dashes.
    for block in _blocks([row for row in rows if any(map(_WORD.search, row.texts))]):
        start = _first_row(block)
        header = block[start] if _is_header(block[start]) and block[start + 1 :] else None
        body = block[start + 1 :] if header else block[start:]
        body = [row for row in body if not header or row.texts != header.texts]
        headings = {at: cell.text for at, cell in header.cells.items()} if header else {}
        lines += [" | ".join(row.texts) for row in block[:start]]
        lines += [_line(row, headings) for row in body]
        if header and separator == ",":
            _refuse_spilled(header, body)
        data = _without_footnotes(without_totals(_without_legend(body) if header else body))
        if len(data) > 1 or (data and (header or data[0].has_numbers)):
            tables.append(_table(title, headings, data))
    return Document("\n".join(lines), tables=tuple(tables))


def _blocks(rows: Sequence[Row]) -> Iterator[Sequence[Row]]:
    """A new table starts after a gap, with words over the columns that held numbers."""
    start, gap = 0, None
    numeric: set[int] = set()
    for index, row in enumerate(rows):
        if index and row.line > rows[index - 1].line + 1 and gap is None:
            gap = index
        if row.has_numbers:
            numeric |= {at for at, cell in row.cells.items() if cell.number is not None}
            gap = None
        elif len(row.cells) > 1:
            over = [cell.text for at, cell in row.cells.items() if at in numeric]
            is_header = over and not any(map(_NO_VALUE.fullmatch, over))
            if gap and is_header and not _repeats(row, rows[start : start + _TITLE_ROWS]):
                yield rows[start:gap]
                start, numeric = gap, set()
            gap = None
    if rows:
        yield rows[start:]


def _repeats(row: Row, opening: Sequence[Row]) -> bool:
    return any(other.line < row.line and other.texts == row.texts for other in opening)


def _first_row(block: Sequence[Row]) -> int:
    """Titles, and notes such as "Period: March", are narrower than the table or stand apart."""
    filled = Counter(len(row.cells) for row in block if len(row.cells) > 1)
    usual = max(filled, key=lambda width: (filled[width], width), default=1)
    wide = [
        index
        for index, row in enumerate(block[:_TITLE_ROWS])
        if 2 * len(row.cells) > usual and not (len(row.cells) < 3 and row.texts[0].endswith(":"))
    ]
    for index in wide[:-1]:
        row, below = block[index], block[index + 1]
        gives_way = len(below.cells) > len(row.cells) or below.line > row.line + 1
        is_title = len(below.cells) == 1 < usual and row.has_numbers
        if not is_title and not (gives_way and _is_header(below) and _heads_numbers(block, index)):
            return index
    return wide[-1] if len(wide) > 1 else next(iter(wide), 0)


def _heads_numbers(block: Sequence[Row], index: int) -> bool:
    return not block[index + 1].has_numbers and any(row.has_numbers for row in block[index + 2 :])


def _is_header(row: Row) -> bool:
    numbers = [cell.number for cell in row.cells.values() if cell.number is not None]
    if len(numbers) == 1 and len(row.cells) <= 2:
        return False  # "Rent | 2000" is data
    steps = {abs(a - b) for a, b in pairwise(numbers)}
    return all(number in _YEARS for number in numbers) and steps <= {1}


def _refuse_spilled(header: Row, body: Sequence[Row]) -> None:
    """An unquoted 1,50 pushes every later value one column to the right."""
    last = max(header.cells)
    for row in body:
        if max(row.cells) > last:
            raise SourceError("source.ragged", row=row.line)


def _without_legend(rows: list[Row]) -> list[Row]:
    """Under a header, forms put the columns' units, or their numbers: 1, 2, 3."""
    if len(rows) < 2:
        return rows
    first, second = rows[:2]
    counted = [str(n) for n in range(1, len(first.cells) + 1)]
    is_numbering = first.texts == counted and any(c.number is None for c in second.cells.values())
    is_units = second.has_numbers and not first.has_numbers and min(first.cells) > min(second.cells)
    return rows[1:] if is_numbering or is_units else rows


def _without_footnotes(rows: list[Row]) -> list[Row]:
    """Lone words under a table of several columns, after a gap."""
    end = len(rows)
    while end and len(rows[end - 1].cells) == 1 and not rows[end - 1].has_numbers:
        end -= 1
    for index in range(end, len(rows)) if end else ():
        if rows[index].line > rows[index - 1].line + 1:
            return rows[:index]
    return rows


def _line(row: Row, headings: dict[int, str]) -> str:
    return " | ".join(
        f"{headings[at][:80]}: {cell.text}" if at in headings else cell.text
        for at, cell in row.cells.items()
    )


def _table(title: str, headings: dict[int, str], rows: Sequence[Row]) -> Table:
    columns = sorted(set(headings).union(*(row.cells for row in rows)))
    enforce_cells(len(columns) * len(rows))

    def cells(row: Row) -> tuple[Cell, ...]:
        return tuple(row.cells.get(at) or text_cell(at, row.line, "") for at in columns)

    names = tuple(headings.get(at) or letters(at) for at in columns)
    return Table(title, names, tuple(map(cells, rows)))
