"""Cut a text into passages, and tell when two say the same."""

import re

# The embedding model reads 128 tokens, which is about this many characters.
MAX_CHARACTERS = 480

# Where to cut, best first: a paragraph, a sentence, a line, a word.
_BREAKS = tuple(
    re.compile(pattern)
    for pattern in (r"\n\s*\n|(?<=[.!?…])\n", r"(?<=[^\d\s][.!?…])\s+(?=[^a-zа-яё])", r"\n", r"\s")
)
_SHORTEST = 80  # a heading stays with what follows it


def split(text: str) -> list[str]:
    passages = []
    start = 0
    while start < len(text):
        end = _cut(text, start)
        passages.append(text[start:end].strip())
        start = end
    return [passage for passage in passages if any(map(str.isalnum, passage))]


def _cut(text: str, start: int) -> int:
    limit = start + MAX_CHARACTERS
    if limit >= len(text):
        return len(text)
    for pattern in _BREAKS:
        if breaks := list(pattern.finditer(text, start + _SHORTEST, limit)):
            return breaks[-1].end()
    return limit


def tokens_in(text: str) -> int:
    """An estimate that needs no tokenizer; by bytes, Russian comes out dearer, as it is."""
    return len(text.encode(errors="replace")) // 4 + 1


class Seen:
    """The sentences picked so far. One changed word or number makes a sentence new."""

    def __init__(self) -> None:
        self._wording = ""

    def holds(self, passage: str) -> bool:
        sentences = filter(None, map(_wording, re.split(r"(?<=[.!?…])\s", passage)))
        return all(f" {sentence} " in self._wording for sentence in sentences)

    def add(self, passage: str) -> None:
        self._wording += f" {_wording(passage)} "


def _wording(text: str) -> str:
    return " ".join(re.findall(r"[-−](?=\d)|\w+|[%$€₽<>]", text.casefold().replace("ё", "е")))
