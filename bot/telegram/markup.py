"""Cards as Telegram's HTML, in which text stays text."""

import re
from collections.abc import Sequence
from html import escape
from typing import get_args

from bot.cards.card import Line, Span
from bot.chat.events import Command

# Telegram finds @names and /commands in any text. This invisible character breaks them up.
JOINER = "\u2060"

_OWN_COMMAND = re.compile(rf"(?<![\w/])(/(?:{'|'.join(get_args(Command))})(?:@\w+)?)(?![\w/])")
# `\Z`, since the rest of the name may be in the next span.
_MENTION_SIGN = re.compile(r"(?<!\w)@(?=[A-Za-z0-9_]|\Z)")
_COMMAND_SIGN = re.compile(r"(?<![\w<>])(?<![:/]/)/(?=[A-Za-z0-9_]|\Z)")
_TAGS = {"bold": "b", "italic": "i", "code": "code"}


def to_html(lines: Sequence[Line]) -> str:
    return "\n".join("".join(_span(span) for span in spans if span.text) for spans in lines)


def inert(text: str) -> str:
    """Plain text that notifies nobody and runs nothing when tapped."""
    return _after(_COMMAND_SIGN, _after(_MENTION_SIGN, text))


def clipped(text: str, limit: int) -> str:
    """At most `limit` UTF-16 units."""
    units = text.encode("utf-16-le", "replace")
    if len(units) <= 2 * limit:
        return units.decode("utf-16-le")
    return units[: 2 * limit - 2].decode("utf-16-le", "ignore") + "…"


def _after(sign: re.Pattern[str], text: str) -> str:
    return sign.sub(rf"\g<0>{JOINER}", text)


def _span(span: Span) -> str:
    text = span.text.encode(errors="replace").decode()  # a model may write half an emoji
    if span.style == "code":
        html = escape(_after(_MENTION_SIGN, text), quote=False)
    else:
        # Arbiter's own commands become code instead, so that a tap copies one that works.
        html = "".join(
            f"<code>{part}</code>" if index % 2 else escape(inert(part), quote=False)
            for index, part in enumerate(_OWN_COMMAND.split(text))
        )
    if tag := _TAGS.get(span.style):
        html = f"<{tag}>{html}</{tag}>"
    # A tg:// link can be a mention.
    if span.url and span.url.lower().startswith(("http://", "https://")):
        html = f'<a href="{escape(span.url)}">{html}</a>'
    return html
