"""The keyed lines of a generator's reply, however they are decorated or translated."""

import re
from collections.abc import Iterator, Mapping
from itertools import takewhile
from typing import Literal

from engine.marge.verdict import Field, Reason, Stance
from engine.marge.wording import plain

Kind = Reason | Literal["fact", "forecast", "several"]


class _Vocabulary[T]:
    """Each meaning, and the words for it."""

    def __init__(self, patterns: Mapping[T, str]) -> None:
        self._meanings = list(patterns)
        self._words = re.compile("|".join(f"({each})" for each in patterns.values()), re.IGNORECASE)

    def meaning(self, *words: str) -> T | None:
        """The earliest meaning that any of the words has."""
        found = [at.lastindex for at in map(self._words.fullmatch, words) if at and at.lastindex]
        return self._meanings[min(found) - 1] if found else None


# A model that writes in Russian often translates these too.
_KEYS = _Vocabulary(
    {
        "for": "for|pro|supports?|за",
        "against": "against|con|attacks?|против",
        "kind": "kind|type|тип|вид",
        "field": "field|область|сфера",
        "claim": "claims?|утверждени[ея]|тезис",
        "next": "next|далее|дальше|следующий",
        "role": "role|роль",
        "verdict": "verdict|вердикт",
        "assumes": r"assum\w+|допущени[ея]|предпол[ао]\w+|предпосылка",
    }
)
_SIDES = _Vocabulary[Stance](
    {
        "for": "(?:mostly |likely )?true|yes|верно|правда|истин(?:а|но)|да",
        "against": "(?:mostly |likely )?false|no|not true|не ?верно|неправда|лож(?:ь|но)|нет",
    }
)
# Where a model names two kinds, the earlier here wins: a forecast of the team's own is weighed.
_KINDS = _Vocabulary[Kind](
    {
        "several": "several|multiple|несколько",
        "too_recent": r"recent|news|недавн\w+|свеж\w+|новост\w+",
        "forecast": "forecast|prediction|прогноз",
        "private_data": r"private|internal|(?:частн|приватн|внутренн)\w+",
        "opinion": "opinion|мнение",
        "fact": "fact|factual|yes|факт",
        "open_question": r"open|question|none|instruction|открыт\w+|вопрос",
    }
)
_FIELDS = _Vocabulary[Field](
    {
        "medical": r"medic\w+|health|медицин\w+",
        "tax": r"tax\w*|налог\w*",
        "legal": r"legal|law|юрид\w+|право\w*",
    }
)

_BULLET = re.compile(r"(?:[-*•–—]|\d{1,2}[.)])\s+")
_KEYED = re.compile(
    r"[#*_`\s]{0,8}(?:\d[.)] )?(?:(?:arguments?|аргументы?|доводы?) )?«?([^\W\d_]+)»?"
    r"(?: ?#?\d| the claim| step| шаг| \([^()]{1,20}\))?[*_` ]{0,4}(?::|[—–-] |$)(.*)",
    re.IGNORECASE,
)
_DENIALS = ("not", "не")
_REMARK = re.compile(r"[.,(;]| [-—–] ")


def entries(reply: str) -> Iterator[tuple[str, str]]:
    """Keys and their texts. A key with no text is a heading for the lines under it."""
    heading = None
    for raw in reply.splitlines():
        line = raw.strip()
        bullet = _BULLET.match(line)
        line = line[bullet.end() :] if bullet else line
        keyed = _KEYED.match(line)
        if keyed and (key := _KEYS.meaning(keyed[1])):
            text = keyed[2].strip("*_` ")
            heading = None if text else key
            if text:
                yield key, text
        elif line.rstrip("*_ ").endswith(":") or line.startswith("#"):
            heading = None
        elif heading and line:
            yield heading, line
            heading = heading if bullet else None


def side_of(said: str) -> Stance | None:
    return _SIDES.meaning(plain(_REMARK.split(said, maxsplit=1)[0]))


def kind_of(said: str) -> Kind | None:
    """A second word counts, as in "fact (forecast)", but not one that is denied."""
    return _KINDS.meaning(*takewhile(lambda word: word not in _DENIALS, plain(said).split()[:2]))


def field_of(said: str) -> Field | None:
    return _FIELDS.meaning(*plain(said).split()[:1])
