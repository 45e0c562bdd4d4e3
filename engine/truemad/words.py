"""Compare short phrases in either language, whatever their endings."""

import re
from functools import lru_cache

_WORD = re.compile(r"[^\W\d_]+")
_CYRILLIC = re.compile("[а-я]")
_SHORTEST_ROOT = 4


def words(text: str) -> list[str]:
    return _WORD.findall(text.casefold().replace("ё", "е"))


def stems(text: str) -> list[str]:
    return [_stem(word) for word in words(text)]


def akin(stem: str, other: str) -> bool:
    """So "закуп" finds "закупочная", but "цена" does not find "центр"."""
    short, long = sorted((stem, other), key=len)
    return short == long or (len(short) >= _SHORTEST_ROOT and long.startswith(short))


@lru_cache(maxsize=2000)
def _stem(word: str) -> str:
    from snowballstemmer import stemmer

    return str(stemmer("russian" if _CYRILLIC.search(word) else "english").stemWord(word))
