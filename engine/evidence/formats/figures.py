"""Read the numbers in a sheet's text cells, a whole column the same way."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cache

from engine.evidence.document import SourceError
from engine.evidence.formats.grid import Row
from engine.evidence.types import Cell
from engine.intake.numbers import find_numbers

_LONGEST = 40
_TWO_WAYS = re.compile(r"(\D*[1-9]\d{0,2})([.,])(\d{3}\D*)")
_DECIMAL_MARK = re.compile(r"\d([.,])\d+\D*$")
_OTHER_MARK = {".": ",", ",": "."}
_NEGATIVE = re.compile(r"\((.+)\)|(.+\d)-")  # as accountants write it
_COUNTED = re.compile(r" ?(?:шт|pcs|ед|кг|kg)\.?$", re.IGNORECASE)


def with_numbers(rows: Sequence[Row], separator: str = "") -> list[Row]:
    """ "1,500" is read by the decimal mark that its column, or else its sheet, clearly uses."""
    number_in = cache(_number_in)
    marks: dict[int, set[str]] = defaultdict(set)
    for row in rows:
        for column, cell in row.cells.items():
            if cell.number is None and (mark := _clear_mark(cell.text)) and number_in(cell.text):
                marks[column].add(mark)
    sheet_marks = set().union(*marks.values()) or _customary_marks(rows, separator)

    def read(column: int, cell: Cell) -> Cell:
        if cell.number is not None or not number_in(cell.text):
            return cell
        text = cell.text
        if two_ways := _TWO_WAYS.fullmatch(text):
            head, mark, tail = two_ways.groups()
            is_decimal = _is_decimal(mark, marks[column], sheet_marks)
            if is_decimal is None:
                raise SourceError("source.ambiguous_number", cell=cell.address, text=text)
            text = f"{head}.{tail}" if is_decimal else head + tail
        number, unit = number_in(text) or (None, "")
        return replace(cell, number=number, unit=unit)

    return [Row(row.line, {at: read(at, cell) for at, cell in row.cells.items()}) for row in rows]


def _is_decimal(mark: str, column_marks: set[str], sheet_marks: set[str]) -> bool | None:
    if len(column_marks) == 1:
        return mark in column_marks
    if mark == ".":
        # Beside decimal commas, "1.500" is thousands to a German and a fraction to a Russian.
        return None if "," in sheet_marks else True
    return mark in sheet_marks if len(sheet_marks) == 1 else None


def _clear_mark(text: str) -> str:
    match = _DECIMAL_MARK.search(text) if len(text) <= _LONGEST else None
    if not match or _TWO_WAYS.fullmatch(text):
        return ""
    return _OTHER_MARK[match[1]] if text.count(match[1]) > 1 else match[1]


def _customary_marks(rows: Sequence[Row], separator: str) -> set[str]:
    """Excel separates with semicolons exactly where the comma is the decimal mark."""
    if separator == ";":
        return {","}
    is_russian = any(re.search("[а-яё]", text, re.I) for row in rows[:20] for text in row.texts)
    return set() if is_russian else {"."}


def _number_in(text: str) -> tuple[Decimal, str] | None:
    """Only where the cell is one number and nothing else: not a date, a code or a phrase."""
    if len(text) > _LONGEST or not any(map(str.isdigit, text)):
        return None
    text = _COUNTED.sub("", text).removeprefix("'").removeprefix("+").removesuffix(".")
    if negative := _NEGATIVE.fullmatch(text):
        text = f"-{negative[1] or negative[2]}"
    found = find_numbers(text, "en")
    if len(found) != 1 or found[0].text.removesuffix(".") != text:
        return None
    return found[0].value, found[0].unit
