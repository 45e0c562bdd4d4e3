"""Find the tables on a sheet: their headers and data, without titles, totals and footnotes."""

import re
from collections.abc import Iterator, Sequence

from engine.evidence.document import Document, SourceError
from engine.evidence.formats.grid import Row, enforce_cells, letters, text_cell
from engine.evidence.formats.header import NO_VALUE, TITLE_ROWS, first_row, headings_of, is_header
from engine.evidence.formats.totals import without_totals
from engine.evidence.types import Cell, Table

_WORD = re.compile(r"[^\W_]")


def find_tables(rows: Sequence[Row], title: str = "", separator: str = "") -> Document:
    """The text has every row, each value beside its heading, so that any row can be quoted."""
    lines, tables = [title] if title else [], []
    # A row with no letter or digit is a rule drawn with dashes.
    for block in _blocks([row for row in rows if any(map(_WORD.search, row.texts))]):
        start = first_row(block)
        header = block[start] if is_header(block[start]) and block[start + 1 :] else None
        body = [row for row in block[start:] if not header or row.texts != header.texts]
        headings = headings_of(header, block[:start]) if header else {}
        lines += [" | ".join(row.texts) for row in block[:start]]
        lines += [_line(row, headings) for row in body]
        if header and separator == ",":
            _refuse_spilled(header, body)
        if header and not body:
            lines.append(" | ".join(header.texts))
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
            is_new = over and not any(map(NO_VALUE.fullmatch, over))
            if gap and is_new and not _repeats(row, rows[start : start + TITLE_ROWS]):
                yield rows[start:gap]
                start, numeric = gap, set()
            gap = None
    if rows:
        yield rows[start:]


def _repeats(row: Row, opening: Sequence[Row]) -> bool:
    return any(other.line < row.line and other.texts == row.texts for other in opening)


def _refuse_spilled(header: Row, body: Sequence[Row]) -> None:
    """An unquoted 1,50 pushes every later value one column to the right."""
    last = max(header.cells)
    for row in body:
        if max(row.cells) > last:
            raise SourceError("source.ragged", row=row.line)


def _without_legend(rows: list[Row]) -> list[Row]:
    """Under a header, forms put the columns' units, descriptions or numbers: 1, 2, 3."""
    if len(rows) < 2:
        return rows
    first, second = rows[:2]
    counted = [str(n) for n in range(1, len(first.cells) + 1)]
    is_numbering = first.texts == counted and any(c.number is None for c in second.cells.values())
    numeric = {at for at, cell in second.cells.items() if cell.number is not None}
    over = [cell.text for at, cell in first.cells.items() if at in numeric]
    describes = len(over) > 1 and not any(map(NO_VALUE.fullmatch, over))
    is_worded = not first.has_numbers and (describes or min(first.cells) > min(second.cells))
    return rows[1:] if is_numbering or (numeric and is_worded) else rows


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
