"""Slack's markup back to the text that a person typed."""

import re
from collections.abc import Iterator, Mapping, Sequence
from xml.sax.saxutils import escape, unescape

from bot.slack.api import Json

# Anything else in angle brackets is a person's own text, such as "a <b and c> d".
_TAG = re.compile(r"<([@#!][\w^]+|[a-z][a-z0-9+.-]*:[^\s<>|]+)(?:\|([^<>]*))?>")
_PERSON = re.compile(r"<@(\w+)>")
_PERSON_OR_CHANNEL = re.compile(r"<[@#](\w+)(?:\|[^<>]*)?>")
_QUOTE_OR_FENCE = re.compile(r"^&gt; ?|```", re.MULTILINE)
_SET_APART = ("rich_text_quote", "rich_text_preformatted")
_STYLES = ("bold", "italic", "code")


def unnamed_people(text: str) -> list[str]:
    return list(dict.fromkeys(_PERSON.findall(text)))


def with_ids(text: str) -> str:
    """Mentions of people and channels as Arbiter's ids."""
    return _PERSON_OR_CHANNEL.sub(r"slack:\1", text)


def without_styles(text: str, blocks: Sequence[Json]) -> str:
    """Only the blocks tell *bold* from the asterisks of a product."""
    done, position = [], 0
    elements = list(_elements(blocks))
    if any(element.get("type") in _SET_APART for element in elements):
        text = _QUOTE_OR_FENCE.sub("", text)
    for element in elements:
        style = element.get("style")
        if isinstance(style, dict) and any(style.get(name) for name in _STYLES):
            words = re.escape(escape(element.get("text", "").strip()))
            found = re.compile(f"[*_`]{{1,3}}({words})[*_`]{{1,3}}").search(text, position)
            if words and found:
                done += [text[position : found.start()], found[1]]
                position = found.end()
    return "".join(done) + text[position:]


def read(text: str, names: Mapping[str, str]) -> tuple[str, tuple[str, ...]]:
    """The plain text, and the links that were hidden behind words."""
    hidden = []

    def unwrap(tag: re.Match[str]) -> str:
        target, label = tag[1], tag[2]
        if target[0] in "@#!":
            name = label or names.get(target[1:]) or target[1:]
            return ("#" if target[0] == "#" else "@") + name.removeprefix("@")
        if not label or not target.startswith(("http://", "https://")):
            return label or target
        if label == target.partition("://")[2]:
            # Slack made this link by itself: "Booking.com" is a name, a path is a source.
            return target if "/" in label else label
        if label != target:
            hidden.append(unescape(target))
        return label

    return unescape(_TAG.sub(unwrap, text)).strip(), tuple(dict.fromkeys(hidden))


def _elements(parents: Sequence[Json]) -> Iterator[Json]:
    for parent in parents:
        yield parent
        yield from _elements(parent.get("elements", ()))
