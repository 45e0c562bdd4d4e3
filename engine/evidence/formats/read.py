"""Read a file of any kind that needs no model."""

import unicodedata
from collections.abc import Callable
from dataclasses import replace

from engine.evidence.document import Document, SourceError
from engine.evidence.formats import prose, sheets
from engine.evidence.kinds import Kind

MAX_CHARACTERS = 8_000_000

_READERS: dict[Kind, Callable[[bytes], Document]] = {
    "text": prose.read_text,
    "html": prose.read_html,
    "pdf": prose.read_pdf,
    "docx": prose.read_docx,
    "csv": sheets.read_csv,
    "xlsx": sheets.read_xlsx,
}
_INVISIBLE = dict.fromkeys((*range(9), *range(14, 32), 0xAD, 0x200B, 0xFEFF, 0xFFFE))


def read(kind: Kind, content: bytes) -> Document:
    document = _READERS[kind](content)
    if len(document.text) > MAX_CHARACTERS and not document.tables:
        raise SourceError("source.too_much_text", limit=MAX_CHARACTERS // 1_000_000)
    text = "\n".join(map(str.rstrip, document.text.translate(_INVISIBLE).splitlines()))
    if not any(map(str.isalnum, text)):
        raise SourceError("source.no_text")
    return replace(document, text=unicodedata.normalize("NFC", text.strip()))
