"""Read a file of any kind that needs no model."""

from collections.abc import Callable
from dataclasses import replace

from engine.evidence.document import Document, SourceError
from engine.evidence.formats import delimited, prose, workbook
from engine.evidence.formats.unpack import visible
from engine.evidence.kinds import Kind

MAX_CHARACTERS = 6_000_000

_READERS: dict[Kind, Callable[[bytes], Document]] = {
    "text": prose.read_text,
    "html": prose.read_html,
    "pdf": prose.read_pdf,
    "docx": prose.read_docx,
    "csv": delimited.read_csv,
    "xlsx": workbook.read_xlsx,
}


def read(kind: Kind, content: bytes) -> Document:
    document = _READERS[kind](content)
    if len(document.text) > MAX_CHARACTERS and not document.tables:
        raise SourceError("source.too_much_text", limit=MAX_CHARACTERS // 1_000_000)
    text = "\n".join(map(str.rstrip, visible(document.text).splitlines()))
    if not any(map(str.isalnum, text)):
        raise SourceError("source.no_text")
    return replace(document, text=text.strip())
