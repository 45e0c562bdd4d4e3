"""Reduce Russian and English words to a form that all their inflections share.

The history's search index stores these stems, so a change here needs a migration that rebuilds it.
"""

import re
import unicodedata
from functools import lru_cache

lazy from snowballstemmer import stemmer

from engine.text import caseless

_STRESS_MARK = "\u0301"
_CYRILLIC = re.compile("[а-я]")
# The vowel of "скидок" and "продавец" is gone from "скидка" and "продавцы".
_FLEETING_VOWEL = re.compile(r"(?<=\w{2}[^аеиоуыэюя])[ое](?=[кц]$)")
_LONGEST = 40


def fold(text: str) -> str:
    return caseless(unicodedata.normalize("NFKC", text)).replace(_STRESS_MARK, "")


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    """`word` is folded. A stemmer keeps state, so threads cannot share one."""
    word = word[:_LONGEST]
    if not _CYRILLIC.search(word):
        return str(stemmer("english").stemWord(word))
    # Snowball cuts "кредита" to "кредит" but "кредит" to "кред", so repeat until it rests.
    while (shorter := stemmer("russian").stemWord(word)) != word and len(shorter) > 2:
        word = shorter
    return _FLEETING_VOWEL.sub("", word)
