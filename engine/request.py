"""What a person asks to have checked, and the limits on it."""

from typing import Literal

from pydantic import BaseModel

from engine.notice import ArbiterError
from engine.options import Options

Language = Literal["en", "ru"]
Kind = Literal["claim", "calculation"]
LANGUAGE_NAMES: dict[Language, str] = {"en": "English", "ru": "Russian"}  # as models are told

MAX_TEXT = 12_000
MAX_ANSWERS = 10
MAX_SOURCES = 10
MAX_FILE_BYTES = 20_000_000


class File(BaseModel, frozen=True, ser_json_bytes="base64", val_json_bytes="base64"):
    name: str
    content: bytes
    media_type: str = ""


class Request(BaseModel, frozen=True):
    text: str
    answers: tuple[str, ...] = ()
    as_calculation: bool = False
    language: Language | None = None  # None: the language of the text
    links: tuple[str, ...] = ()  # beside those written out in the text
    files: tuple[File, ...] = ()
    options: Options = Options()


def enforce_limits(request: Request, pending_files: int = 0) -> None:
    """Refuse a request before any work. `pending_files` are attached but not yet downloaded."""
    sources = len(request.files) + len(request.links) + pending_files
    if not sources and not any(character.isalnum() for character in request.text):
        raise ArbiterError("request.empty")
    longest = max(map(len, (request.text, *request.answers)))
    if longest > MAX_TEXT:
        raise ArbiterError("request.too_long", length=longest, limit=MAX_TEXT)
    if len(request.answers) > MAX_ANSWERS:
        raise ArbiterError("request.too_many_answers", limit=MAX_ANSWERS)
    if sources > MAX_SOURCES:
        raise ArbiterError("request.too_many_sources", limit=MAX_SOURCES)
