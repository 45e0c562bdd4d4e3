"""Tells Russian from English."""

import re

from engine.intake.clean import clean
from engine.request import Language

_NOT_PROSE = re.compile(r"https?://\S+|www\.\S+|[@\\]\w+|`[^`]*`")
_WORD = re.compile(r"[^\W\d_]{2,}")
_CYRILLIC = re.compile("[а-яё]", re.IGNORECASE)
_ENGLISH_GRAMMAR = re.compile(
    "the|an|is|are|was|were|be|has|have|had|do|does|did|will|would|can|should|it|its|we|our|you"
    "|they|that|this|than|of|to|in|on|at|with|from|and|or|not|what|how|why|which|if|means|says"
)


def detect_language(text: str, default: Language = "en") -> Language:
    """Russian prose is full of English names and terms, so English has to show its grammar."""
    words = _WORD.findall(_NOT_PROSE.sub(" ", clean(text)))
    russian = [word for word in words if _CYRILLIC.search(word)]
    latin = [word for word in words if word.isascii()]
    if not russian:
        if any(not word.isupper() and word != "vs" for word in latin):
            return "en"
        return "ru" if _CYRILLIC.search(text) or "₽" in text else default
    grammar = sum(bool(_ENGLISH_GRAMMAR.fullmatch(word.lower())) for word in latin)
    for_english = grammar + sum(map(str.islower, latin)) / 4
    for_russian = sum(1 if word.islower() else 0.6 for word in russian)
    return "en" if for_english > for_russian and len(latin) > len(russian) else "ru"
