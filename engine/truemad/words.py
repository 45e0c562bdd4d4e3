"""Compare short phrases in either language, whatever their endings."""

import re

from engine.stems import fold, stem

_WORD = re.compile(r"[^\W\d_]+")
_SHORTEST_ROOT = 4


def words(text: str) -> list[str]:
    return _WORD.findall(fold(text))


def stems(text: str) -> list[str]:
    return [stem(word) for word in words(text)]


def akin(one: str, other: str) -> bool:
    """So "закуп" finds "закупочная", but "цена" does not find "центр"."""
    short, long = sorted((one, other), key=len)
    return short == long or (len(short) >= _SHORTEST_ROOT and long.startswith(short))
