"""Find a model's quote in a source, word for word."""

import re
from collections.abc import Sequence

from engine.evidence.types import Citation, Passage

MIN_WORDS = 3
MIN_CHARACTERS = 12

_LETTER = r"[^\W\d_]"
# Whitespace and quote marks are skipped, and so is a hyphen in a word: a PDF breaks lines there.
_SIGNS = re.compile(rf"(?<={_LETTER})[-‐‑](?=\s*{_LETTER})|([^\s\"'`«»‹›“”„‘’‚\u00ad\u200b])")
# A quote may not begin or end inside one of these: "possible" is not in "impossible", nor 1 in 1.5.
_UNBROKEN = re.compile(r"(?:(?<!\w)[-−](?=\d))?(?:\w|(?<=\d)[.,](?=\d)|(?<=\d)\s(?=\d{3}\b))+")
_QUOTED = re.compile(r'["«“„]([^"«»“”„]*)["»”“]')


def cite(passages: Sequence[Passage], passage_id: str, quote: str) -> Citation | None:
    """The citation names the passage that holds the quote, even if the model named another."""
    for passage in sorted(passages, key=lambda passage: passage.id != passage_id):
        wording = _find(quote, passage.text)
        if wording and _says_enough(wording, passage.text):
            quoted = " ".join(wording.split())
            return Citation(title=passage.title, url=passage.url, date=passage.date, quote=quoted)
    return None


def misquotes(sentence: str, given: str) -> bool:
    """Whether it puts in quotation marks a phrase that is not in `given`. A name is too short."""
    phrases = (phrase.strip(" .,;:…") for phrase in _QUOTED.findall(sentence.lower()))
    return any(
        len(phrase.split()) > MIN_WORDS and not _find(phrase, given.lower()) for phrase in phrases
    )


def _find(quote: str, text: str) -> str:
    wanted = "".join(_SIGNS.findall(quote))
    places = [sign.start() for sign in _SIGNS.finditer(text) if sign[1]]
    signs = "".join(text[place] for place in places)
    inside = {i for word in _UNBROKEN.finditer(text) for i in range(word.start() + 1, word.end())}
    found = signs.find(wanted) if wanted else -1
    while found >= 0:
        start, end = places[found], places[found + len(wanted) - 1] + 1
        if start not in inside and end not in inside:
            return _with_quote_marks(text, start, end)
        found = signs.find(wanted, found + 1)
    return ""


def _with_quote_marks(text: str, start: int, end: int) -> str:
    """Take in a mark at either edge whose other half is inside."""
    inner = text[start:end]
    for opening, closing in ("«»", "“”", '""'):
        if (inner.count(opening) + inner.count(closing) * (opening != closing)) % 2:
            if text[end : end + 1] == closing:
                end += 1
            elif text[start - 1 : start] == opening:
                start -= 1
    return text[start:end]


def _says_enough(wording: str, text: str) -> bool:
    """A few words are found almost anywhere, but a whole line such as "Fee: 19%" is a fact."""
    words = sum(any(map(str.isalnum, word)) for word in wording.split())
    if words >= MIN_WORDS and len(wording) >= MIN_CHARACTERS:
        return True
    is_line = wording in map(str.strip, text.splitlines())
    return is_line and words > 1 and any(map(str.isdigit, wording))
