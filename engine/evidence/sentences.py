"""Cut a text into sentences, list items and table rows."""

import re
from collections.abc import Iterator

from engine.text import caseless

SHORTEST = 25  # a heading or a clause's number stays with what follows it
LONGEST = 480  # about the 128 tokens that the embedding model reads

_WRAPPED = 50  # a longer line that just stops was broken by the margin
_BREAK = re.compile(
    r"(?P<gap>\n\s*\n|\n(?= {0,8}(?:[-–—•*#|]|\d{1,3}[.)])))|(?P<line>\n)"
    r"|(?<=[.!?…])(?<!\b[^\W\d]\.)(?<!\b[^\W\d]{2}\.)\s+(?=[^a-zа-яё\s])"
)


def split(text: str) -> list[str]:
    """Joined again, the pieces are the text itself."""
    pieces = []
    start = 0
    for end in (*_breaks(text), len(text)):
        while end - start > LONGEST:
            cut = _last_pause(text, start)
            pieces.append(text[start:cut])
            start = cut
        if end - start >= SHORTEST or start < end == len(text):
            pieces.append(text[start:end])
            start = end
    return pieces


def _breaks(text: str) -> Iterator[int]:
    for match in _BREAK.finditer(text):
        line = text[max(match.start() - LONGEST, 0) : match.start()].rpartition("\n")[2]
        in_row = " | " in line
        if match["line"]:
            if in_row or len(line) < _WRAPPED or line.endswith((".", "!", "?", ";")):
                yield match.end()
        elif match["gap"] or "\n" in match[0] or not in_row:
            yield match.end()


def _last_pause(text: str, start: int) -> int:
    for pause in ("; ", " | ", ", ", "\n", " "):
        if (found := text.rfind(pause, start + LONGEST // 3, start + LONGEST)) >= 0:
            return found + len(pause)
    return start + LONGEST


def wording(sentence: str) -> str:
    """The same for copies, whatever their case and punctuation; not so once a word changes."""
    plain = caseless(sentence)
    return " ".join(re.findall(r"[-−](?=\d)|\w+|[%$€₽<>]", plain))


def tokens_in(text: str) -> int:
    """An estimate that needs no tokenizer: four letters a token in English, three in Russian."""
    return (2 * len(text) + len(text.encode(errors="replace"))) // 12 + 1
