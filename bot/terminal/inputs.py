"""Turn arguments, files and standard input into text and requests."""

import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import get_args

from typer import format_filename

from bot.terminal.parsing import choice
from bot.terminal.screen import Screen
from engine.evidence.links import links_in
from engine.intake.language import detect_language
from engine.notice import ArbiterError
from engine.options import Profile
from engine.request import MAX_FILE_BYTES, MAX_TEXT, File, Language, Request, enforce_limits
lazy from engine.evidence.document import SourceError
lazy from engine.evidence.formats.unpack import decoded

STDIN = "-"

_LARGEST_TEXT_FILE = 200_000_000
_LARGEST_PASTE = 1_000_000
_LINK = re.compile(r"[a-z][a-z0-9+.-]+://", re.IGNORECASE)
_BAD_BYTE = re.compile("[\ud800-\udfff]")  # how Python keeps an argument that it cannot decode


def read_request(
    screen: Screen,
    words: Sequence[str],
    answers: Sequence[str],
    sources: Sequence[str],
    as_calculation: bool,
) -> Request:
    """From here on the screen speaks the request's language."""
    piped = not (words or sources or sys.stdin is None or sys.stdin.isatty())
    text = typed_text([STDIN] if piped else words)
    answers = [checked(answer) for answer in answers]
    default: Language = "ru" if screen.t.language == "ru" else "en"
    language = detect_language(
        text[:MAX_TEXT], detect_language(" ".join(answers)[:MAX_TEXT], default)
    )
    screen.speak(language)
    read = [_source(source) for source in sources]
    request = Request(
        text=text,
        answers=tuple(answers),
        as_calculation=as_calculation,
        language=language if text else None,  # a recording has a language of its own
        links=tuple(each for each in read if isinstance(each, str)),
        files=tuple(each for each in read if isinstance(each, File)),
    )
    enforce_limits(request)
    return request


def typed_text(words: Sequence[str]) -> str:
    if list(words) == [STDIN]:
        return read_text(STDIN, _LARGEST_PASTE).strip()
    return checked(" ".join(words))


def checked(argument: str) -> str:
    if _BAD_BYTE.search(argument):
        raise ArbiterError("terminal.bad_bytes")
    return argument


def profile_named(name: str | None) -> Profile | None:
    return choice("--profile", name, get_args(Profile))


def read_text(name: str, limit: int = _LARGEST_TEXT_FILE) -> str:
    content = _read_bytes(name, limit)
    try:
        return re.sub(r"\r\n?", "\n", decoded(content))
    except SourceError as error:
        raise ArbiterError(error.key, name=_shown(name), **error.values) from None


def _source(source: str) -> str | File:
    if _LINK.match(source):
        return checked(source)
    if not Path(source).exists() and (links := links_in(source)):
        return checked(links[0])
    name = "stdin.txt" if source == STDIN else _shown(Path(source).name)
    return File(name=name, content=_read_bytes(source, MAX_FILE_BYTES))


def _read_bytes(name: str, limit: int) -> bytes:
    try:
        if name == STDIN:
            content = sys.stdin.buffer.read(limit + 1) if sys.stdin else b""
        else:
            with Path(name).open("rb") as file:
                content = file.read(limit + 1)
    except FileNotFoundError:
        raise ArbiterError("terminal.no_file", name=_shown(name)) from None
    except OSError as error:
        reason = str(error.strerror)
        raise ArbiterError("terminal.unreadable", name=_shown(name), reason=reason) from None
    if len(content) > limit:
        raise ArbiterError("terminal.too_large", name=_shown(name), limit=limit // 1_000_000)
    return content


def _shown(name: str) -> str:
    return "stdin" if name == STDIN else format_filename(name)
