"""Which files can be read, told from the name, type and size alone."""

from pathlib import PurePosixPath
from typing import Literal

from engine.evidence.document import SourceError
from engine.notice import Notice, notice
from engine.request import MAX_FILE_BYTES

Kind = Literal["text", "html", "pdf", "docx", "csv", "xlsx", "picture", "recording"]

_OFFICE = "application/vnd.openxmlformats-officedocument"
_FORMATS: tuple[tuple[Kind, str, str], ...] = (
    ("text", "text/plain", ".txt .text .log .rst"),
    ("text", "text/markdown", ".md .markdown"),
    ("text", "application/json", ".json"),
    ("html", "text/html", ".html .htm"),
    ("html", "application/xhtml+xml", ".xhtml"),
    ("pdf", "application/pdf", ".pdf"),
    ("docx", f"{_OFFICE}.wordprocessingml.document", ".docx"),
    ("csv", "text/csv", ".csv"),
    ("csv", "text/tab-separated-values", ".tsv"),
    ("xlsx", f"{_OFFICE}.spreadsheetml.sheet", ".xlsx .xlsm"),
    ("picture", "image/png", ".png"),
    ("picture", "image/jpeg", ".jpg .jpeg"),
    ("picture", "image/webp", ".webp"),
    ("picture", "image/gif", ".gif"),
    ("recording", "audio/ogg", ".ogg .oga .opus"),
    ("recording", "audio/mpeg", ".mp3"),
    ("recording", "audio/mp4", ".m4a"),
    ("recording", "audio/wav", ".wav"),
    ("recording", "audio/flac", ".flac"),
)
_KINDS = {media_type: kind for kind, media_type, _ in _FORMATS}
_TYPES = {suffix: media_type for _, media_type, names in _FORMATS for suffix in names.split()}


def type_of(name: str, media_type: str) -> str:
    """The name comes first: Windows sends a CSV file as application/vnd.ms-excel."""
    suffix = PurePosixPath(name).suffix.lower()
    return _TYPES.get(suffix) or media_type.partition(";")[0].strip().lower()


def kind_of(media_type: str) -> Kind | None:
    if media_type.startswith("audio/"):
        return "recording"
    is_text = media_type.startswith("text/") and media_type != "text/rtf"
    return _KINDS.get(media_type, "text" if is_text else None)


def problem_with(
    name: str, media_type: str, size: int | None, *, can_see: bool, can_hear: bool
) -> Notice | None:
    """Why a file will not be read, where that is plain before it is downloaded."""
    kind = kind_of(type_of(name, media_type))
    if kind is None:
        return notice("source.unsupported", name=name)
    if kind == "picture" and not can_see:
        return notice("source.cannot_see", name=name)
    if kind == "recording" and not can_hear:
        return notice("source.cannot_hear", name=name)
    try:
        enforce_size(size or 0)
    except SourceError as error:
        return error.about(name)
    return None


def enforce_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise SourceError("source.too_large", limit=MAX_FILE_BYTES // 1_000_000)
