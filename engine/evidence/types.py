"""What sources give to a check."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from pydantic import BaseModel

from engine.notice import Notice


class Citation(BaseModel, frozen=True):
    """`quote` is the source's own wording, found there by code."""

    title: str
    url: str | None = None
    date: str | None = None
    quote: str


class SourceNote(BaseModel, frozen=True):
    """What became of one source."""

    title: str
    url: str | None = None
    kind: Literal["link", "file", "picture", "recording", "search"]
    transcript: str = ""  # what was read from a picture or a recording
    problem: Notice | None = None  # why it was not read


@dataclass(frozen=True)
class Passage:
    id: str
    title: str
    text: str
    url: str | None = None
    date: str | None = None


@dataclass(frozen=True, slots=True)
class Cell:
    address: str  # as the person's spreadsheet shows it: "C7"
    text: str
    number: Decimal | None = None  # 19% is 19
    unit: str = ""


@dataclass(frozen=True)
class Table:
    """Data rows only, each as wide as `columns`: no title, blank row or row of totals."""

    title: str
    columns: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...]


@dataclass(frozen=True)
class Evidence:
    passages: tuple[Passage, ...] = ()
    tables: tuple[Table, ...] = ()
    notes: tuple[SourceNote, ...] = ()
    caveats: tuple[Notice, ...] = ()  # about sources that were only partly read or searched
