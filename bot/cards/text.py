"""People's and models' text, made fit to stand inside a line of a card."""

import re
from collections.abc import Iterable

from bot.cards.card import Span
from locales.translator import Translator

WHOLE = 2000  # a limit that no sensible text reaches
LONGEST_URL = 1000  # a longer link would not leave room for anything else on a page

# Control characters, marks that reverse the direction of writing, and halves of characters.
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# A no-break space holds "1 890 ₽" together, so it is not among these.
_GAPS = re.compile(r"[^\S\u00a0\u202f]+")
_NUMBER_GOES_ON = re.compile(r"\d \d{3}(?!\d)")
_WEB_ADDRESS = re.compile(r"https?://[^\s<>|]+", re.IGNORECASE)


def one_line(text: str) -> str:
    return _GAPS.sub(" ", _UNPRINTABLE.sub("", text)).strip()


def clip(text: str, limit: int) -> str:
    """One line of at most `limit` characters, cut between words and not inside "1 890"."""
    text = one_line(text)
    if len(text) <= limit:
        return text
    end = text.rfind(" ", 0, limit)
    while end > 0 and _NUMBER_GOES_ON.match(text, end - 1):
        end = text.rfind(" ", 0, end)
    if end < limit // 3:
        end = limit - 1
    return text[:end].rstrip(" ,;:.…—–-(") + "…"


def clause(text: str, limit: int) -> str:
    """Clipped, and without its full stop, so that the line can go on."""
    return clip(text, limit).removesuffix(".")


def some(items: Iterable[str], limit: int, t: Translator, separator: str = ", ") -> str:
    """As many whole items as fit in `limit`, at least one, and a count of the others."""
    first, *rest = list(items) or [""]
    for shown, item in enumerate(rest):
        if len(first) + len(separator) + len(item) > limit:
            return t("card.and_more", items=first, more=len(rest) - shown)
        first += separator + item
    return first


def model_name(name: str) -> str:
    """Without the publisher. A long name keeps its end, where versions and seats differ."""
    name = one_line(name.rpartition("/")[2] or name)
    return name if len(name) <= 32 else f"{name[:20]}…{name[-11:]}"


def italic(text: str) -> Span:
    return Span(text, "italic")


def link(text: str, url: str | None) -> Span:
    is_web = url is not None and len(url) <= LONGEST_URL and _WEB_ADDRESS.fullmatch(url)
    return Span(text, url=url if is_web else None)
