"""A source once it has been read."""

from dataclasses import dataclass

from engine.evidence.types import Table
from engine.notice import Notice, notice


@dataclass(frozen=True)
class Document:
    text: str
    title: str = ""
    url: str | None = None
    date: str | None = None
    tables: tuple[Table, ...] = ()
    scanned_pages: int = 0  # pictures of text, which were not read


class SourceError(Exception):
    """Why a source cannot be read. Whoever knows the source's name adds it."""

    def __init__(self, key: str, /, **values: str | int) -> None:
        super().__init__(key)
        self.key = key
        self.values = values

    def about(self, name: str) -> Notice:
        return notice(self.key, name=name, **self.values)
