"""Tables in a sheet. Agents see an outline and a few rows; code works over all of them."""

import heapq
import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction

from engine.arithmetic import FormulaError, evaluate, names_in
from engine.evidence.types import Cell, Table
from engine.text import caseless
from engine.truemad.words import stems

_SHOWN_CELLS = 200  # of all tables together
_SAMPLE_ROWS = 12
_SHOWN_COLUMNS = 100
_SHOWN_CHARACTERS = 60
_MAX_GROUPS = 12
_STEM_LENGTH = 5
_CALL = re.compile(r"\b(?:sum|avg|average|mean|count|min|max|median) *\(", re.IGNORECASE)
_PICKS = re.compile(r"[<>=].*\*|\*.*\(.*[<>=]|\bif\b")
# Not 03/04/2027, which is March to some and April to others.
_DATE = re.compile(r"(?:(\d{4})-(\d\d)-(\d\d)|(\d\d?)\.(\d\d)\.(\d{4}))(?:[ T]\d[\d:.+Z-]*)?")


def _day(text: str) -> Decimal | None:
    if not (date := _DATE.fullmatch(text)):
        return None
    year, month, day = date.group(1, 2, 3) if date[1] else date.group(6, 5, 4)
    return Decimal(f"{year}{month}{day:0>2}")


@dataclass(frozen=True)
class Column:
    table: Table
    index: int
    group: str | None = None  # where set, the column is 1 in rows with this text and 0 elsewhere
    dated: bool = False  # its cells are dates, which formulas see as 20270131

    @property
    def cells(self) -> list[Cell]:
        return [row[self.index] for row in self.table.rows]

    @property
    def heading(self) -> str:
        heading = self.table.columns[self.index]
        if self.dated:
            return f"{heading} (YYYYMMDD)"
        return heading if self.group is None else f"{heading} = {self.group}"

    @property
    def span(self) -> str:
        rows = self.table.rows
        span = f"{rows[0][self.index].address}:{rows[-1][self.index].address}"
        return span if self.group is None else f'({span} = "{self.group}")'

    @property
    def unread(self) -> int:
        """Cells that hold words where a number belongs."""
        worded = (c for c in self.cells if self.number(c) is None and any(map(str.isalnum, c.text)))
        return 0 if self.group is not None else sum(1 for _ in worded)

    def number(self, cell: Cell) -> Decimal | None:
        return _day(cell.text) if self.dated else cell.number

    def value(self, row: Sequence[Cell]) -> Fraction:
        cell = row[self.index]
        if self.group is None:
            return Fraction(self.number(cell) or 0)
        return Fraction(cell.text == self.group)


class Tables:
    """In the first table `t1_C` is a column, `t1_C7` a cell and `t1_A_2` a group of rows."""

    def __init__(self, tables: Sequence[Table], problem: str) -> None:
        self.columns: dict[str, Column] = {}
        self._tables = {f"t{n}": table for n, table in enumerate(tables, 1) if table.rows}
        self._cells: dict[str, tuple[Cell, Column]] = {}
        self._totals: dict[str, Fraction | FormulaError] = {}
        self._lock = threading.Lock()
        self._wanted = (
            {stem[:_STEM_LENGTH] for stem in stems(problem) if len(stem) > 2} if tables else set()
        )
        self.outline = [self._outline(ref, table) for ref, table in self._tables.items()]

    def cell(self, ref: str) -> tuple[Cell, Column] | None:
        """Only cells that agents were shown: any other would be a guess at what it holds."""
        return self._cells.get(ref)

    def first_total(self, formula: str) -> slice | None:
        """Where the first call that runs down columns, such as `sum(t1_B * t1_C)`, stands."""
        for call in _CALL.finditer(formula) if self.columns else ():
            depth, several = 0, False
            for end, sign in enumerate(formula[call.end() - 1 :], call.end()):
                depth += (sign == "(") - (sign == ")")
                several |= sign == "," and depth == 1
                if not depth:
                    if not several and self.used_by(formula[call.start() : end]):
                        return slice(call.start(), end)
                    break
        return None

    def total(self, formula: str) -> Fraction:
        """Computed once, however many agents ask and from whichever thread."""
        if formula not in self._totals:
            with self._lock:
                try:
                    if formula not in self._totals:
                        self._totals[formula] = self._over_rows(formula)
                except FormulaError as error:
                    self._totals[formula] = error
        if isinstance(found := self._totals[formula], FormulaError):
            raise found
        return found

    def _over_rows(self, formula: str) -> Fraction:
        """Rows that are blank in every column used are left out; other blanks count as zero."""
        used = {name: self.columns[name] for name in names_in(formula)}
        table, *others = (column.table for column in used.values())
        if any(other is not table for other in others):
            raise FormulaError("columns of different tables cannot be mixed row by row")
        picks = any(each.group is not None for each in used.values()) or _PICKS.search(formula)
        if picks and not formula.lower().startswith(("sum", "max")):
            raise FormulaError(  # the rows that are not picked would count as zeros
                "pick rows only inside sum: their count is sum(test), "
                "and their average is sum(column * test) / sum(test)"
            )
        numeric = [c.index for c in used.values() if c.group is None and not c.dated]
        dates = [column for column in used.values() if column.dated]
        rows = [
            row
            for row in table.rows
            if (not numeric or any(row[index].number is not None for index in numeric))
            and all(column.number(row[column.index]) for column in dates)
        ]
        values = {name: [column.value(row) for row in rows] for name, column in used.items()}
        return evaluate(formula, values)

    def used_by(self, formula: str) -> list[Column]:
        return [self.columns[name] for name in re.findall(r"\w+", formula) if name in self.columns]

    def trace(self, formula: str) -> str:
        """As a spreadsheet would have it: "sales.csv: sum(C2:C900)"."""
        spans = re.sub(
            r"\w+", lambda w: self.columns[w[0]].span if w[0] in self.columns else w[0], formula
        )
        return f"{self.used_by(formula)[0].table.title}: {spans}"

    def _outline(self, ref: str, table: Table) -> dict[str, object]:
        columns: dict[str, Column] = {}
        for index, cell in enumerate(table.rows[0][:_SHOWN_COLUMNS]):
            columns |= self._usable(
                f"{ref}_{cell.address.rstrip('0123456789')}", Column(table, index)
            )
        self.columns |= columns
        sample = []
        for row in self._telling_rows(table):
            shown = {}
            for index, cell in enumerate(row[:_SHOWN_COLUMNS]):
                if cell.number is not None:
                    self._cells[f"{ref}_{cell.address}"] = cell, Column(table, index)
                    shown[f"{ref}_{cell.address}"] = f"{cell.number:f} {cell.unit}".strip()
                elif cell.text:
                    shown[table.columns[index][:_SHOWN_CHARACTERS]] = cell.text[:_SHOWN_CHARACTERS]
            sample.append(shown)
        headings = {name: col.heading[: 2 * _SHOWN_CHARACTERS] for name, col in columns.items()}
        return {
            "title": table.title,
            "rows": len(table.rows),
            "columns": headings,
            "sample": sample,
        }

    def _usable(self, ref: str, column: Column) -> dict[str, Column]:
        """A column of numbers or dates as it is; one of repeated words as groups of rows."""
        filled = [cell for cell in column.cells if cell.text]
        if filled and 2 * sum(cell.number is not None for cell in filled) >= len(filled):
            return {ref: column}
        if filled and 2 * sum(_day(cell.text) is not None for cell in filled) > len(filled):
            return {ref: replace(column, dated=True)}
        groups = list(dict.fromkeys(cell.text for cell in filled))
        if len(groups) == len(filled):
            return {}
        if len(groups) > _MAX_GROUPS:
            groups = heapq.nlargest(_MAX_GROUPS, filter(self._mentions, groups), key=self._mentions)
        return {f"{ref}_{n}": replace(column, group=group) for n, group in enumerate(groups, 1)}

    def _telling_rows(self, table: Table) -> Sequence[Sequence[Cell]]:
        """All of a small table; of a long one, the rows that the problem mentions, or the first."""
        room = max(_SHOWN_CELLS // (len(self._tables) * len(table.columns)), 2)
        if len(table.rows) <= room:
            return table.rows
        scores = [self._mentions(" ".join(cell.text for cell in row)) for row in table.rows]
        picked = heapq.nlargest(min(room, _SAMPLE_ROWS), range(len(scores)), key=scores.__getitem__)
        return [table.rows[index] for index in sorted(picked)]

    def _mentions(self, text: str) -> int:
        folded = caseless(text)
        return sum(stem in folded for stem in self._wanted)
