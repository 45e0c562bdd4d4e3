"""Measures of time, data, weight, length and volume, so that 0.73 TB can be held against 730 GB."""

import re
from decimal import Decimal

# No lone "m", "г", "т" or "с": each stands for several things.
_SPELLINGS = {
    "ms": "ms|milliseconds?|мс|миллисекунд(?:[аыу]|ах)?",
    "s": "s|secs?|seconds?|сек|секунд(?:[аыу]|ах)?",
    "min": "mins?|minutes?|мин|минут(?:[аыу]|ах)?",
    "h": "h|hrs?|hours?|ч|час(?:ах?|ов|ы)?",
    "day": "days?|дн(?:ях?|ей|и)?|день|сут(?:ки|ок)?",
    "week": "wks?|weeks?|нед(?:ел[ьяию])?",
    "month": "mos?|months?|мес(?:яц(?:а|ев|ы)?)?",
    "year": "yrs?|years?|год[аы]?|лет",
    "KB": "ki?b|kilobytes?|кб|килобайт[а-я]{0,2}",
    "MB": "mi?b|megabytes?|мб|мегабайт[а-я]{0,2}",
    "GB": "gi?b|gigabytes?|гб|гигабайт[а-я]{0,2}",
    "TB": "ti?b|terabytes?|тб|терабайт[а-я]{0,2}",
    "PB": "pi?b|petabytes?|пб|петабайт[а-я]{0,2}",
    "g": "g|grams?|гр|грамм[а-я]{0,2}",
    "kg": "kg|kilograms?|кг|килограмм[а-я]{0,2}",
    "t": "tonnes?|тонн[аыу]?",
    "lb": "lbs?",
    "cm": "cm|centimet(?:re|er)s?|см|сантиметр[а-я]{0,2}",
    "m": "met(?:re|er)s?|метр(?:а|ов|ы)?",
    "km": "km|kilomet(?:re|er)s?|км|километр[а-я]{0,2}",
    "mi": "miles?|мил[ьяи]",
    "ml": "ml|мл",
    "l": "l|lit(?:re|er)s?|л|литр[а-я]{0,2}",
    "Wh": "wh|вт[·*]?ч",
    "kWh": "kwh|квт[·*]?ч",
    "MWh": "mwh|мвт[·*]?ч",
}
_DATA = ("KB", "MB", "GB", "TB", "PB")
_DAY = 86_400_000
# Where people convert in two ways, both count: a gigabyte is 1000 or 1024 megabytes.
_SCALES: tuple[dict[str, int], ...] = (
    {"month": 1, "year": 12},
    {"ms": 1, "s": 1000, "min": 60_000, "h": 3_600_000, "day": _DAY, "week": 7 * _DAY}
    | {"month": 30 * _DAY, "year": 365 * _DAY},
    *({name: base**power for power, name in enumerate(_DATA)} for base in (1000, 1024)),
    {"g": 10**5, "kg": 10**8, "t": 10**11, "lb": 45_359_237},
    {"cm": 10, "m": 1000, "km": 10**6, "mi": 1_609_344},
    {"ml": 1, "l": 1000},
    {"Wh": 1, "kWh": 1000, "MWh": 10**6},
)
_MEASURE = re.compile(
    " ?(?:" + "|".join(f"({each})" for each in _SPELLINGS.values()) + r")(?![\w'-])", re.IGNORECASE
)


def measure_at(text: str, position: int) -> str:
    """The measure that stands at `position`, as typed, or nothing."""
    match = _MEASURE.match(text, position)
    return match[0].strip() if match else ""


def rates(source: str, target: str) -> list[Decimal] | None:
    """How many of `target` make one `source`; None unless both open with a measure."""
    one, other = _name(source), _name(target)
    if not one or not other:
        return None
    return [
        Decimal(scale[one]) / scale[other] for scale in _SCALES if one in scale and other in scale
    ]


def _name(spelling: str) -> str:
    match = _MEASURE.match(spelling)
    return list(_SPELLINGS)[match.lastindex - 1] if match and match.lastindex else ""
