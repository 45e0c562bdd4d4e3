"""CSV and TSV, whatever the separator."""

import csv
import re
from io import StringIO
from itertools import islice

from engine.evidence.document import Document, SourceError
from engine.evidence.formats.figures import with_numbers
from engine.evidence.formats.grid import Row, enforce_cells, text_cell
from engine.evidence.formats.layout import find_tables
from engine.evidence.formats.unpack import decoded

_SEPARATORS = "\t;|,"  # on a tie the comma loses, since it is also a decimal mark
_DECLARED = re.compile(r'"?sep=(.)"?[;,\t]*(?:\r\n|\r|\n)', re.IGNORECASE)
_COMMA_IN_A_NUMBER = re.compile(r"[-−+(]?[$€₽]?\s?\d[\d\s.]*,\d+[^\d,]{0,6}")
# "id,count" above "1,5" is two columns; "Цена" or "Цена, руб" above it is one.
_TWO_HEADINGS = re.compile(r"[^\d\s],(?! ?(?:руб|₽|шт|кг|%))")
_KEPT_AS_TEXT = re.compile(r'="(.*)"')
_SAMPLE_ROWS = 200


def read_csv(content: bytes) -> Document:
    text = decoded(content)
    if declared := _DECLARED.match(text):
        text = text[declared.end() :]
    separator = declared[1] if declared else _separator(text)
    rows = with_numbers(_rows(text, separator), separator)
    return find_tables(rows, separator=separator)


def _separator(text: str) -> str:
    """The one that gives most rows the same width. csv.Sniffer is misled by a title."""
    sample = text[:100_000]
    regular = {separator: _regular_rows(sample, separator) for separator in _SEPARATORS}
    best = max(_SEPARATORS, key=lambda separator: len(regular[separator]))
    if best != ",":
        return best
    # Decimal commas and commas in titles can outnumber the true separator, but make no header.
    for separator, rows in regular.items():
        has_digits = [any(map(str.isdigit, "".join(row))) for row in rows]
        is_table = any(has_digits) and not has_digits[0] and 2 * len(rows) >= len(regular[","])
        if is_table and separator != ",":
            return separator
    first, *body = sample.splitlines()[:_SAMPLE_ROWS]
    only_decimals = all(_COMMA_IN_A_NUMBER.fullmatch(line) for line in body if "," in line)
    return ";" if only_decimals and not _TWO_HEADINGS.search(first) else ","


def _regular_rows(sample: str, separator: str) -> list[list[str]]:
    by_width: dict[int, list[list[str]]] = {}
    for row in islice(csv.reader(StringIO(sample, ""), delimiter=separator), _SAMPLE_ROWS):
        if len(row) > 1:
            by_width.setdefault(len(row), []).append(row)
    return max(by_width.values(), key=len, default=[])


def _rows(text: str, separator: str) -> list[Row]:
    csv.field_size_limit(max(len(text), csv.field_size_limit()))
    rows, count = [], 0
    # A quotation mark that is never closed swallows this last line with all the rest.
    records = csv.reader(StringIO(text + "\n\0", ""), delimiter=separator, skipinitialspace=True)
    for line, record in enumerate(records, 1):
        if record == ["\0"]:
            break
        if record and record[-1].endswith("\n\0"):
            raise SourceError("source.open_quote", row=line)
        cells = {
            column: text_cell(column, line, _KEPT_AS_TEXT.sub(r"\1", value, count=1))
            for column, value in enumerate(record)
            if value.strip()
        }
        count += len(cells)
        enforce_cells(count)
        if cells:
            rows.append(Row(line, cells))
    return rows
