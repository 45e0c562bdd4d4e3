"""A sheet as it was saved: titles, gaps, totals and all."""

from dataclasses import dataclass

from engine.evidence.document import SourceError
from engine.evidence.formats.unpack import visible
from engine.evidence.types import Cell

MAX_CELLS = 500_000


@dataclass(frozen=True)
class Row:
    """A row with something in it. Cells are keyed by column, from 0; blank ones are left out."""

    line: int  # as a spreadsheet numbers it
    cells: dict[int, Cell]

    @property
    def has_numbers(self) -> bool:
        return any(cell.number is not None for cell in self.cells.values())

    @property
    def texts(self) -> list[str]:
        return [cell.text for cell in self.cells.values()]


def letters(column: int) -> str:
    return (letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def text_cell(column: int, line: int, text: str) -> Cell:
    return Cell(f"{letters(column)}{line}", " ".join(visible(text).split()))


def enforce_cells(count: int) -> None:
    if count > MAX_CELLS:
        raise SourceError("source.too_many_cells", limit=MAX_CELLS // 1000)
