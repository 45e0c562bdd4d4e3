"""XLSX, with each cell as the spreadsheet shows it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, time
from decimal import Decimal
from typing import Any

lazy from openpyxl import load_workbook

from engine.evidence.document import Document, SourceError
from engine.evidence.formats.figures import with_numbers
from engine.evidence.formats.grid import Row, enforce_cells, text_cell
from engine.evidence.formats.layout import find_tables
from engine.evidence.formats.unpack import office_file
from engine.evidence.types import Cell, Table
from engine.intake.units import CURRENCY_SIGNS

_UNCOMPUTED = "=?"
_LITERAL = re.compile(r'"[^"]*"|\\.')  # in a number format: shown, but does not scale


def read_xlsx(content: bytes) -> Document:
    sheets = _sheets(content)
    texts: list[str] = []
    tables: list[Table] = []
    for name, rows in sheets.items():
        sheet = find_tables(with_numbers(rows), title=name if len(sheets) > 1 else "")
        texts.append(sheet.text)
        tables += sheet.tables
    for table in tables:
        for cell in (cell for row in table.rows for cell in row if cell.text == _UNCOMPUTED):
            where = f"{table.title}!{cell.address}".lstrip("!")
            raise SourceError("source.uncomputed", cell=where)
    return Document("\n\n".join(texts), tables=tuple(tables))


def _sheets(content: bytes) -> dict[str, list[Row]]:
    sheets: dict[str, dict[int, dict[int, Cell]]] = {}
    formulas = set()
    for count, (name, saved) in enumerate(_cells(content, values=False), 1):
        enforce_cells(count)
        if saved.data_type == "f":
            formulas.add((name, saved.row, saved.column))
        sheets.setdefault(name, {}).setdefault(saved.row, {})[saved.column - 1] = _cell(saved)
    # One pass shows either formulas or their values, and a missing value looks like a blank.
    for name, saved in _cells(content, values=True) if formulas else ():
        if (name, saved.row, saved.column) in formulas:
            sheets[name][saved.row][saved.column - 1] = _cell(saved)
    return {
        name: [
            Row(line, filled)
            for line, cells in rows.items()
            if (filled := {column: cell for column, cell in cells.items() if cell.text})
        ]
        for name, rows in sheets.items()
    }


def _cells(content: bytes, *, values: bool) -> Iterator[tuple[str, Any]]:
    book = load_workbook(office_file(content), read_only=True, data_only=values, keep_links=False)
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible":
            sheet.reset_dimensions()  # marketplaces' exports often declare a single cell
            for row in sheet.iter_rows():
                yield from (
                    (sheet.title, cell)
                    for cell in row
                    if cell.value is not None or cell.data_type == "str"
                )


def _cell(saved: Any) -> Cell:
    value = saved.value
    if saved.data_type == "f":
        value = _UNCOMPUTED
    elif isinstance(value, datetime) and value.time() == time():
        value = value.date()
    cell = text_cell(saved.column - 1, saved.row, "" if value is None else str(value))
    if type(value) not in (int, float):
        return cell
    shape = saved.number_format
    # Excel keeps 15 digits; those beyond are noise from binary fractions.
    number = Decimal(f"{value:.15g}" if isinstance(value, float) else value)
    if "%" in _LITERAL.sub("", shape):
        number = Decimal(f"{number.scaleb(2):f}")
    signs = shape.replace("[$", "[")
    unit = next((sign for sign in f"%{CURRENCY_SIGNS}" if sign in signs), "")
    return replace(cell, text=f"{number:f}{unit}", number=number, unit=unit)
