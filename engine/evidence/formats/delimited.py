"""CSV and TSV, whatever the separator."""

import csv
import re
from collections import Counter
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

    def regular_rows(separator: str) -> int:
        sample = islice(csv.reader(StringIO(text[:100_000], ""), delimiter=separator), _SAMPLE_ROWS)
        widths = Counter(len(row) for row in sample if len(row) > 1)
        return max(widths.values(), default=0)

    best = max(_SEPARATORS, key=regular_rows)
    if best != ",":
        return best
    _, *body = text[:100_000].splitlines()[:_SAMPLE_ROWS]
    if all(_COMMA_IN_A_NUMBER.fullmatch(line) for line in body if "," in line):
        return "," if _has_two_headings(text) else ";"
    return ";" if body and all(";" in line for line in body[-3:] if line) else ","


def _has_two_headings(text: str) -> bool:
    """ "id,count" above "1,5" is two columns; "Цена" or "Цена, руб" above it is one."""
    return bool(re.match(r"[^\n]*[^\d\s],(?! ?(?:руб|₽|шт|кг|%))", text))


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
