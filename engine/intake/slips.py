"""Checks the arithmetic that an answer writes out. In doubt it alleges nothing."""

import re
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction

from engine.arithmetic import decimal_text
from engine.intake.digits import DOUBTFUL_DIVISOR
from engine.intake.markup import plain_math
from engine.intake.numbers import find_numbers
from engine.intake.sums import Equation, Sum, equations, tokenize
from engine.intake.types import Number, Slip
from engine.intake.units import CURRENCY_SIGNS
from engine.request import Language

# By their first three letters, as a token has them.
_MEASURE = re.compile(
    "ms|sec|min|h|hou|hrs?|day|wee|mon|yea|k?g|gra|kil|ton|[cmk]?m|met|inc|fee|ft|m?l|lit|[kmgt]b"
    "|byt|cen|doz|oun|pou|сек|мин|ч|час|дн[яе]?|ден|сут|нед|мес|год|лет|к?г|гра?|кил|т|тон|[смк]?м"
    "|мет|м?л|лит|[мгт]б|коп"
)
_MULTIPLIERS = (10**3, 10**6, 10**9)
_CONVERSIONS = (7, 12, 16, 24, 60, 100, 1000, 1024, 3600, 1024**2, 10**6, 1024**3, 10**9)
_ROUND_FIGURE = Fraction(1, 100)
_APPROXIMATE = Fraction(5, 100)


def find_slips(answer: str, language: Language) -> tuple[Slip, ...]:
    text = plain_math(answer)
    slips = []
    for equation in equations(tokenize(text, find_numbers(text, language))):
        if slip := _slip(equation, text):
            slips.append(slip)
    return tuple(dict.fromkeys(slips))


def _slip(equation: Equation, text: str) -> Slip | None:
    left, _, right = equation
    stated = right.numbers[0]
    readings = list(_readings(left))
    if (
        not readings
        or _changes_units(equation)
        or any(_agrees(value, equation, text) for value in readings)
    ):
        return None
    actual = readings[0] * (100 if stated.unit == "%" else 1)
    # "2 + 3 = 6 * 2 = 12" runs on from its first number; otherwise the right side is a new form.
    if right.signs and not abs(actual) / 2 < abs(Fraction(stated.value)) < abs(actual) * 2:
        return None
    return Slip(
        expression=text[left.tokens[0].start : left.tokens[-1].end],
        stated=stated.value,
        actual=Decimal(decimal_text(actual)),
    )


def _changes_units(equation: Equation) -> bool:
    """Dollars into roubles, or pieces into boxes, at a rate that is not written."""
    before, after = equation.left.units, equation.right.units
    if not before or not after or before & after:
        return False
    currencies = set(CURRENCY_SIGNS)
    return equation.left.only_adds or bool(before & currencies and after & currencies)


def _readings(left: Sum) -> Iterator[Fraction]:
    """What the writer may have meant, the likeliest first. Nothing where code cannot tell."""
    value = left.value()
    if value is None or DOUBTFUL_DIVISOR.search("".join(token.text for token in left.tokens)):
        return
    if len(left.units) > 1 and {"+", "-"} & set(left.signs):
        return  # 2 hours + 30 minutes
    if _adds_percent_to_amount(left):
        if len(left.tokens) == 3:  # as on a calculator: 1890 - 19%
            amount, percent = (Fraction(number.value) for number in left.numbers)
            yield amount * (1 + percent / 100 * (1 if left.signs == ["+"] else -1))
            yield value
        return
    yield value
    others = [left.value(other_readings=True)]
    if left.tokens[1].kind == "-" and len(left.signs) > 1:  # "day 1 - 5 * 3 = 15"
        others.append(Sum(left.tokens[2:]).value())
    yield from (other for other in others if other is not None)


def _adds_percent_to_amount(left: Sum) -> bool:
    if all(number.unit == "%" or number.value == 1 for number in left.numbers):
        return False
    kinds = ["", *(token.kind for token in left.tokens), ""]
    return any(
        token.unit == "%"
        and kinds[index] in ("+", "-")
        and kinds[index + 2] not in ("*", "/")
        and left.tokens[index - 2].unit != "%"
        and left.tokens[index - 2].text != "1"
        for index, token in enumerate(left.tokens)
    )


def _agrees(value: Fraction, equation: Equation, text: str) -> bool:
    left, sign, right = equation
    stated = right.numbers[0]
    approximate = sign.text == "≈" or "~" in text[sign.end : stated.start]
    targets = [Fraction(stated.value), Fraction(stated.other_reading or stated.value)]
    if right.signs and (whole := right.value()) is not None:
        targets.append(whole)
    drift = _drift(left)
    rounding = abs(targets[0]) * _APPROXIMATE if approximate else _rounding(left, stated)
    for factor in _factors(equation):
        for actual in (abs(value) * factor, abs(value) / factor):
            slack = max(Fraction(stated.precision), actual * drift, rounding)
            if any(abs(actual - abs(target)) < slack for target in targets):
                return True
    return False


def _factors(equation: Equation) -> set[int]:
    """Changes of scale that people make without saying so."""
    left, _, right = equation
    numbers = [*left.numbers, *right.numbers]
    factors = {1}
    if any(number.unit in ("%", "pp") for number in numbers):
        factors.add(100)
    if any(number.precision > 1 for number in numbers):
        factors.update(_MULTIPLIERS)
    if left.units != right.units and any(map(_MEASURE.fullmatch, left.units | right.units)):
        factors.update(_CONVERSIONS)
    return factors


def _rounding(left: Sum, stated: Number) -> Fraction:
    """22 700 may stand for a product of 22 680. People who add mean every digit."""
    zeros = int(stated.value.normalize().as_tuple().exponent)
    if left.only_adds or zeros <= 0:
        return Fraction(0)
    return min(Fraction(10**zeros, 2), abs(Fraction(stated.value)) * _ROUND_FIGURE)


def _drift(left: Sum) -> Fraction:
    """The share by which a product may be off because factors such as 33.33 were rounded."""
    if left.only_adds:
        return Fraction(0)
    rounded = [
        number
        for number in left.numbers
        if number.precision < 1
        and (
            len(number.value.as_tuple().digits) > 2 or str(number.value)[-2:] in ("33", "67", "66")
        )
    ]
    return sum((Fraction(n.precision / 2 / abs(n.value)) for n in rounded), Fraction(0))
