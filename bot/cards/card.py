"""A message before any messenger's markup: plain text with styles, and buttons."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from engine.notice import Notice
from locales.translator import Translator


@dataclass(frozen=True)
class Span:
    """`text` is never markup; each interface escapes it."""

    text: str
    style: Literal["plain", "bold", "italic", "code"] = "plain"
    url: str | None = None


Line = tuple[Span, ...]


@dataclass(frozen=True)
class Button:
    label: str
    action: str  # comes back with the press; at most 64 bytes


@dataclass(frozen=True)
class Card:
    lines: Sequence[Line]
    buttons: Sequence[Sequence[Button]] = ()


def line(*parts: str | Span) -> Line:
    return tuple(Span(part) if isinstance(part, str) else part for part in parts)


def bold(text: str) -> Span:
    return Span(text, "bold")


def plain_text(lines: Sequence[Line]) -> str:
    return "\n".join("".join(span.text for span in spans) for spans in lines)


def worded(notice: Notice, t: Translator) -> str:
    return t(notice.key, **notice.values)
