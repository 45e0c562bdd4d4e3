"""A card as Block Kit. Rich text has no markup, so whatever is in it stays text."""

import re
from collections.abc import Iterator, Sequence
from xml.sax.saxutils import escape

from bot.cards.card import Button, Card, Line, Span, plain_text
from bot.slack.api import Json
from engine.text import shortened

_MAX_BLOCKS = 50
_MAX_ROW = 25
_MAX_LABEL = 75
_MAX_URL = 3000
_MAX_TEXT = 12_000  # a message is refused near 13,200; cards are paged long before that
_MAX_FALLBACK_BYTES = 3900


def content(card: Card) -> Json:
    """What posting, editing and a response URL all take."""
    return {
        "text": _fallback(plain_text(card.lines)),
        "blocks": blocks(card),
        "parse": "none",
        "mrkdwn": False,
        "unfurl_links": False,
        "unfurl_media": False,
    }


def blocks(card: Card) -> list[Json]:
    elements = list(_elements(card.lines))
    section = {"type": "rich_text_section", "elements": elements}
    text = [{"type": "rich_text", "elements": [section]}] if elements else []
    rows = [
        actions(row[start : start + _MAX_ROW])
        for row in card.buttons
        for start in range(0, len(row), _MAX_ROW)
    ]
    return [*text, *rows][:_MAX_BLOCKS]


def actions(row: Sequence[Button], name: str = "press") -> Json:
    buttons = [
        {
            "type": "button",
            "text": label(shortened(button.label, _MAX_LABEL)),
            "action_id": f"{name}:{index}",
            "value": button.action,
        }
        for index, button in enumerate(row)
    ]
    return {"type": "actions", "elements": buttons}


def label(text: str) -> Json:
    return {"type": "plain_text", "text": text, "emoji": False}


def _elements(lines: Sequence[Line]) -> Iterator[Json]:
    room = _MAX_TEXT
    link_room = room - len(plain_text(lines))
    for span in [span for spans in lines for span in (Span("\n"), *spans) if span.text][1:]:
        url = span.url or ""
        linked = url.startswith(("http://", "https://")) and len(url) <= min(_MAX_URL, link_room)
        link_room -= len(url) if linked else 0
        element: Json = {"type": "link", "url": url} if linked else {"type": "text"}
        element["text"] = span.text if len(span.text) <= room else span.text[:room] + "…"
        if span.style != "plain":
            element["style"] = {span.style: True}
        yield element
        room -= len(span.text)
        if room < 0:
            return


def _fallback(text: str) -> str:
    """For notifications and screen readers."""
    whole = escape(text).encode()
    if len(whole) <= _MAX_FALLBACK_BYTES:
        return whole.decode()
    start = whole[:_MAX_FALLBACK_BYTES].decode(errors="ignore")
    return re.sub(r"&\w{0,3}$", "", start) + "…"
