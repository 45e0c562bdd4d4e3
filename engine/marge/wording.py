"""Compare and tidy what models write."""

import re
from collections.abc import Collection

from engine.text import caseless

_WORD = re.compile(r"\w+")
_NUMBER = re.compile(r"\d+(?:[.,  ]\d+)*")
_MARKDOWN_LINK = re.compile(r"\[([^\[\]]{0,200})\]\(([^()\s]{1,500})\)")
# A bare "Booking.com" is a name; with a path it is a link.
_LINK = re.compile(r"://|^\W*www\.|\w\.(?!js/)(?:[a-z]{2,12}|рф)/\w")
_AROUND = "()<>[].,;:!?\"'«»"

MAX_SENTENCE = 400


def plain(text: str) -> str:
    """The words alone, for telling whether two texts are copies."""
    return " ".join(_WORD.findall(caseless(text)))


def sentence_key(text: str) -> str:
    """Equal only where case, spacing or a full stop is all that differs: signs may matter."""
    return " ".join(text.casefold().split()).rstrip(".!")


def numbers_in(text: str) -> set[str]:
    return {re.sub(r"\D", "", number) for number in _NUMBER.findall(text)}


def differ_in_quantity(first: str, second: str) -> bool:
    """Each has a number that the other lacks."""
    ours, theirs = numbers_in(first), numbers_in(second)
    return bool(ours - theirs and theirs - ours)


def link_words(text: str) -> set[str]:
    return {link.strip(_AROUND) for link in _links_in(text)}


def _links_in(text: str) -> list[str]:
    return list(filter(_LINK.search, text.split())) if "/" in text or "www." in text else []


def tidy(text: str, given_links: Collection[str]) -> str:
    """One line of bounded length, with no link but those that the model was given."""
    text = _MARKDOWN_LINK.sub(r"\1 \2", text[: 4 * MAX_SENTENCE]).replace("**", "")
    foreign = {link for link in _links_in(text) if link.strip(_AROUND) not in given_links}
    line = " ".join([word for word in text.split() if word not in foreign])
    return line if len(line) <= MAX_SENTENCE else line[: MAX_SENTENCE - 1].rsplit(" ", 1)[0] + "…"
