"""The multipliers, currencies, cents and percent signs that stand around a number's digits."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from engine.intake.digits import EXACT, plain
from engine.intake.types import Number

_END = r"(?![^\W_])"
_SCALES = {
    10**2: r" hundred",
    10**3: r"[kк]| k| к(?! ?\w)| к(?= (?:в|на|за|руб\w*|или|и)\b)"
    r"| ?(?:тыс(?:яч[а-я]{0,3})?|тыщ[аиу]?|косар[а-я]{1,2}|thousand|grand)"
    r"| ?т(?=\.? ?р(?:уб)?\b)",
    10**5: r" ?lakhs?",
    10**6: r"kk|кк|(?-i:MM?|М| M)| ?(?:млн|миллион[а-я]{0,3}|лям[а-я]{0,2}|millions?|mln|mill?|mn"
    r"|mio)",
    10**7: r" ?crores?",
    10**9: r"ккк|(?-i:B)| ?(?:млрд|миллиард[а-я]{0,3}|billions?|bln|bn)",
    10**12: r" ?(?:трлн|триллион[а-я]{0,3}|trillions?|tn)",
}
_UNITS = {
    "%": r"%|percent|per cent|pct|процент(?:а|ов|ам|ами|ах)?",
    "pp": r"п\. ?п|pp|p\.p|percentage points?|процентн[а-я]{2,3} пункт[а-я]{0,2}",
    "₽": r"₽|руб(?:л[а-я]{1,3})?|р|rub|rur|ro?ubles?",
    "$": r"\$|usd|dollars?|bucks|долл(?:ар[а-я]{0,3})?|бакс[а-я]{0,2}",
    "€": r"€|eur|euros?|евро",
    "£": r"£|gbp",
    "¥": r"¥|cny|rmb|yuan|юан[а-я]{1,3}",
    "₸": r"₸|kzt|тенге|тг",
    "₴": r"₴|uah|грн",
    "₹": r"₹|inr",
}
CURRENCY_SIGNS = "".join(unit for unit in _UNITS if unit not in ("%", "pp"))
CURRENCY_BEFORE = rf"(?:(?:US)?[{CURRENCY_SIGNS}]|(?:USD|EUR|RUB|GBP|CNY)) ?"

_UNIT = re.compile("|".join(f"({pattern})$" for pattern in _UNITS.values()), re.IGNORECASE)
_ANY_UNIT = "|".join(_UNITS.values())
_SCALE_AFTER = re.compile(
    "(?:"
    + "|".join(f"({pattern})" for pattern in _SCALES.values())
    + rf")(?:{_END}|(?=р(?:уб)?\b))",
    re.IGNORECASE,
)
_UNIT_AFTER = re.compile(rf" ?(?:({_ANY_UNIT}){_END}|(%))", re.IGNORECASE)
_ABBREVIATED = re.compile(r"(?:тыс|млн|млрд|трлн|т)\.", re.IGNORECASE)
# A small m is metres or minutes, and T is tonnes, unless they count money or people.
_LETTERS = {"m": 10**6, "м": 10**6, "mm": 10**6, "b": 10**9, "t": 10**12}
_LETTER = re.compile(
    rf"(?: (?=m |m$|(?-i:B) [a-z]{{4}}))?(?P<letter>mm|[mмb]|(?-i:T)){_END}"
    rf"(?P<counted> ?(?:[{CURRENCY_SIGNS}]|руб|usd|users|tokens|requests|views|rows"
    r"|people|customers|downloads|visits|arr|mrr|revenue|in revenue))?",
    re.IGNORECASE,
)

_CENT = Decimal("0.01")
_CENTS = r" ?(?:(?:cents?|цент(?:а|ов)?)\b|¢)"
_SMALL_COINS = {
    "₽": r" ?(?:коп(?:ейк[аиу]|еек)?|kope[ck]{1,2}s?)\b|(?<= к)\.",
    "$": _CENTS,
    "€": _CENTS,
    "£": r" ?(?:pence|p)\b",
}
_BEFORE_CENTS = re.compile(r"\.?(?P<conjunction> and| и)? ?", re.IGNORECASE)
_RATE = re.compile(r"\.?(?: (?:per|an?|each|for e[a-z]+|за)\b| ?/)", re.IGNORECASE)


class Tail(NamedTuple):
    end: int
    scale: int
    unit: str
    other_scale: int | None


def unit_named(spelling: str) -> str:
    match = _UNIT.match(spelling.strip().replace("US$", "$"))
    return list(_UNITS)[match.lastindex - 1] if match and match.lastindex else ""


def read_tail(text: str, end: int, unit: str) -> Tail:
    """What follows digits that stop at `end`. `unit` is the currency written before them."""
    scale, other_scale = 1, None
    if (match := _SCALE_AFTER.match(text, end)) and match.lastindex:
        scale, end = list(_SCALES)[match.lastindex - 1], match.end()
    elif match := _LETTER.match(text, end):
        if unit or match["counted"]:
            scale, end = _LETTERS[match["letter"].lower()], match.end("letter")
        elif match[0] == "m":
            other_scale = 10**6
    dotted = scale > 1 and _ABBREVIATED.search(text, max(end - 4, 0), end + 1)
    after = _UNIT_AFTER.match(text, end + bool(dotted and dotted.end() > end))
    if after and (not unit or unit == unit_named(after[0])):
        return Tail(after.end(), scale, unit_named(after[0]), other_scale)
    return Tail(end, scale, unit, other_scale)


def with_cents(numbers: Iterable[Number], text: str) -> list[Number]:
    """ "1 500 руб 50 коп" and "five dollars and twenty cents" are one number each."""
    joined: list[Number] = []
    for number in numbers:
        if joined and (whole := _plus_cents(joined[-1], number, text)):
            joined[-1] = whole
        else:
            joined.append(number)
    return joined


def _plus_cents(head: Number, rest: Number, text: str) -> Number | None:
    link = _BEFORE_CENTS.fullmatch(text, head.end, rest.start)
    if not link or head.unit not in _SMALL_COINS or rest.unit or head.precision < 1:
        return None
    coin = re.compile(_SMALL_COINS[head.unit], re.IGNORECASE).match(text, rest.end)
    cents = rest.value / rest.precision  # "50 к." has been taken for 50 thousand
    if not coin or rest.precision < 1 or not 0 <= cents < 100:
        return None
    if link["conjunction"] and _RATE.match(text, coin.end()):
        return None  # "$3 and 50 cents a mile" may be two prices
    value = plain(EXACT.add(head.value, (cents * _CENT).copy_sign(head.value)))
    update = {"text": text[head.start : coin.end()], "end": coin.end()}
    return head.model_copy(update=update | {"value": value, "precision": _CENT})
