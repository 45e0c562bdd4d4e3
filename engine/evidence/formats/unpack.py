"""Bytes to text, and Office files to archives of a safe size."""

from io import BytesIO
from zipfile import ZipFile

from engine.evidence.document import SourceError

MAX_UNPACKED = 100_000_000

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1251", "cp1252"]
_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"


def decoded(content: bytes) -> str:
    from charset_normalizer import from_bytes

    match = from_bytes(content, cp_isolation=_ENCODINGS).best()
    if match is None:
        raise SourceError("source.not_text")
    return str(match)


def office_file(content: bytes) -> BytesIO:
    """The sizes that an archive declares can be trusted: zipfile reads no further than them."""
    if content.startswith(_OLE_SIGNATURE):
        raise SourceError("source.locked_or_old")
    with ZipFile(BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
            raise SourceError("source.too_large_unpacked", limit=MAX_UNPACKED // 1_000_000)
    return BytesIO(content)
