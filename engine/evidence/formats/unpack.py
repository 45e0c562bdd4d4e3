"""Bytes to text, and Office files to archives of a safe size."""

import re
import unicodedata
from io import BytesIO
from zipfile import ZipFile

lazy from chardet import detect

from engine.evidence.document import SourceError

MAX_UNPACKED = 100_000_000

# The last is Russian Excel's "CSV (MS-DOS)".
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1251", "cp1252", "cp866")
_SOUND_PER_DAMAGED = 3  # letters of other encodings seldom pair up into UTF-8
# pdfium puts U+FFFE where a line ends in a hyphen, so dropping it joins the word again.
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\xad\u200b\ufeff\ufffe]")
_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"


def decoded(content: bytes) -> str:
    # The detector rules UTF-8 out for one bad byte, and the whole text would become nonsense.
    as_utf8 = content.decode("utf-8-sig", errors="replace")
    damaged = as_utf8.count("\ufffd")
    sound = len(as_utf8) - len(as_utf8.encode("ascii", "ignore")) - damaged
    if not content or 0 < _SOUND_PER_DAMAGED * damaged < sound:
        return as_utf8
    encoding = detect(content, max_bytes=len(content), include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise SourceError("source.not_text")
    return content.decode(encoding, errors="replace")


def visible(text: str) -> str:
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text))


def office_file(content: bytes) -> BytesIO:
    """The sizes that an archive declares can be trusted: zipfile reads no further than them."""
    if content.startswith(_OLE_SIGNATURE):
        raise SourceError("source.locked_or_old")
    with ZipFile(BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
            raise SourceError("source.too_large_unpacked", limit=MAX_UNPACKED // 1_000_000)
    return BytesIO(content)
