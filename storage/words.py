"""Reduce Russian and English words to a form that all their inflections share."""

import re
import unicodedata
from functools import lru_cache

from snowballstemmer.english_stemmer import EnglishStemmer
from snowballstemmer.russian_stemmer import RussianStemmer

_WORD = re.compile(r"[^\W_]+")
_STRESS_MARK = "\u0301"
_CYRILLIC = re.compile("[а-я]")
# The vowel of "скидок" and "продавец" is gone from "скидка" and "продавцы".
_FLEETING_VOWEL = re.compile(r"(?<=\w{2}[^аеиоуыэюя])[ое](?=[кц]$)")
_LONGEST = 40


def stems(text: str) -> list[str]:
    """Each once, in the order of the text."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    words = _WORD.findall(folded.replace("ё", "е").replace(_STRESS_MARK, ""))
    return list(dict.fromkeys(_stem(word[:_LONGEST]) for word in words))


@lru_cache(maxsize=20_000)
def _stem(word: str) -> str:
    if not _CYRILLIC.search(word):
        return str(EnglishStemmer().stemWord(word))
    # Snowball cuts "кредита" to "кредит" but "кредит" to "кред", so repeat until it rests.
    while (shorter := RussianStemmer().stemWord(word)) != word and len(shorter) > 2:
        word = shorter
    return _FLEETING_VOWEL.sub("", word)
