"""Digits that name something instead of measuring it: dates, times, versions, links, ids."""

import re

from engine.intake.clean import blank

_MONTH_EN = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|march|(?-i:Mar|May)|apr(?:il)?|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
_MONTH_RU = (
    r"(?:(?:январ|феврал|апрел|июн|июл|сентябр|октябр|ноябр|декабр)[ьяе]|ма[йяе]|(?:март"
    r"|август)[ае]?)\b"
)
_YEAR = r"(?:19|20)\d\d\b(?![.,]\d| ?(?:[%₽$€]|руб|р\b|шт))"
_DAY = r"(?:3[01]|[12]\d|0?[1-9])"
_START = r"(?<![\w.,$€£₽/*+×])"
_CLAUSE_GOES_ON = (
    r"(?= ?(?:[^\w\s]|$)| (?:the|an?|we|it|and|to|was|is|will|there|than|by|with|at)\b)"
)

_LINK = r"(?:https?://|www\.)[^\s<>|]+"
_INSIDE_A_WORD = r"(?<=[^\W\d])(?:[^\W\d]| )"
_OTHERS = "|".join(
    (
        r"(?<![\w.-])[\w.-]{1,64}@[a-z][\w.-]+|<[@#!][^<>\s]{1,40}>|@[a-z]\w+",
        r"(?<![\w.-])[a-z][a-z0-9.-]{1,60}\.(?:com|ru|org|net|io|me)/[^\s<>|]*",
        r"(?<![\w)] )(?<![\w)])\+\d{1,3}[ (-]{1,2}\d{3}[ )-]{1,2}\d{3}[ -]?\d\d[ -]?\d\d\b",
        r"(?:\+7|\b8)[ (-]{0,2}\d{3}[ )-]{0,2}\d{3}-\d\d-\d\d\b"
        r"|\+7 ?\d{3} ?\d{3} ?\d\d ?\d\d\b",
        r"(?:(?<!#)#|№ ?|\b(?:арт(?:икул)?|sku|инн|id|iso|rfc|гост)[.:]? ?(?=\d{4}))\d+",
        rf"{_START}\d{{4}}-[01]\d-[0-3]\d(?:T[\d:]+Z?)?\b",
        rf"{_START}{_DAY}(?P<mark>[./]){_DAY}(?P=mark)(?:{_YEAR}|\d\d\b(?! ?=))",
        rf"\b(?:с|до|по|от|к) (?:0[1-9]\.(?:0[1-9]|1[0-2])"
        rf"|{_DAY}\.0[1-9](?= по\b))\b(?: (?:по|до) {_DAY}\.[01]\d\b)?",
        rf"{_START}(?:{_DAY}(?: ?[-–] ?| по ))?{_DAY}(?:st|nd|rd|th|-?го)? (?:of )?"
        rf"(?=[а-я]+[яа]\b|[a-z])(?:{_MONTH_EN}|{_MONTH_RU})(?:,? {_YEAR})?",
        rf"\b{_MONTH_EN}\.? {_DAY}(?:st|nd|rd|th)?\b(?:, {_YEAR}|(?![.,]\d| ?%| \d))",
        rf"\b(?:{_MONTH_EN}|{_MONTH_RU}|Q[1-4]|H[12]|FY) {_YEAR}",
        rf"{_START}(?:{_YEAR} ?[-–] ?)?{_YEAR}(?= ?(?:год|гг?\.|гг?$))",
        rf"\b(?:in|since|until) {_YEAR}{_CLAUSE_GOES_ON}",
        rf"{_START}(?:2[0-3]|[01]?\d):[0-5]\d(?::[0-5]\d)?\b(?! ?=|[.,]\d)",
        rf"{_START}(?:1[0-2]|[1-9]) ?[ap]\.?m\b|\b24/7\b",
        r"\b401 ?\(k\)|\b401k(?= (?:match|plan|contrib))",
        r"\b[48]k(?= (?:monitor|video|tv|монитор))",
        r"(?<![\w.])(?![1-9]\d{0,2}(?:\.\d{3}){2}(?!\.?\d)"
        r"|[1-9]\d{0,2}(?:\.\d{3})+(?<=000)\b)\d+(?:\.\d+){2,}",
        r"\b(?:v|(?:version|верси[яиюей]{1,2}|python|java|ios|android|windows|ubuntu|iphone"
        r"|айфон"
        r"|postgres(?:ql)?|php|gpt|claude|gemini|llama) )\d{1,2}(?:\.\d+)*\b(?! ?[%₽$]|,\d"
        r"| \d{3}\b)",
        r"^[ \t>*#]{0,8}(?:\(?\d{1,2}\)|\d{1,2}\.(?=\*{0,2} +\S)|(?:step|шаг) \d{1,2}\b)",
        r"\d\ufe0f?\u20e3",
    )
)
# Only a link can start inside a word or at its end, so the many others are not tried there.
_NOT_QUANTITIES = re.compile(
    f"{_LINK}|(?!{_INSIDE_A_WORD})(?:{_OTHERS})", re.IGNORECASE | re.MULTILINE
)
_INLINE_MARKER = re.compile(r"[()]|(?<!\S)(\d{1,2})\)(?= )")
_FILLER = "\x00"


def without_labels(text: str) -> str:
    """The text, at the same length, with such digits painted over."""
    return blank(_NOT_QUANTITIES, _without_inline_markers(text), _FILLER)


def _without_inline_markers(text: str) -> str:
    """A number before a bracket that closes nothing is a list marker: "1) this 2) that"."""
    depth = 0

    def paint(match: re.Match[str]) -> str:
        nonlocal depth
        is_marker = match[1] and not depth
        depth = depth + 1 if match[0] == "(" else max(depth - 1, 0)
        return _FILLER * len(match[0]) if is_marker else match[0]

    return _INLINE_MARKER.sub(paint, text)
