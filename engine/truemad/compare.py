"""When two answers are the same."""

import re
from decimal import Decimal
from fractions import Fraction

from engine.arithmetic import FormulaError, evaluate, names_in
from engine.intake.types import Number
from engine.truemad.verdict import Reading

_LOOSEST_MATCH = Decimal("0.03")
_HALF_A_CENT = Decimal("0.005")
_LOOSEST_AGREEMENT = Decimal("0.001")
_CURRENCIES = frozenset("₽$€£¥₸₴₹")
_OPERATOR = re.compile(r"[-+*/^]")
_TOKEN = re.compile(r"\w+|[-+*/^<>]")
_ARTICLES = frozenset(("the", "an"))


def rounds_to(value: Decimal, typed: Decimal, precision: Decimal) -> bool:
    """0,6к stands for 594.85; 1 млн does not for 1 490 000."""
    return abs(value - typed) <= min(precision / 2, abs(value) * _LOOSEST_MATCH)


def matches(answer: Number, result: Reading) -> bool:
    """Whether a person's answer is this result, at the precision it was given in."""
    return any(
        rounds_to(value, answer.value, answer.precision) for value in _in_unit(result, answer.unit)
    )


def same_value(one: Reading, other: Reading) -> bool:
    """Two agents agree even if one of them rounded to cents."""
    if one.value is None:
        return False
    own = Decimal(one.value)
    return any(
        abs(value - own) <= min(_HALF_A_CENT, max(abs(value), abs(own)) * _LOOSEST_AGREEMENT)
        for value in _in_unit(other, one.unit)
    )


def _in_unit(result: Reading, unit: str) -> list[Decimal]:
    """A bare number beside a percent may be that percent or its fraction."""
    if result.value is None:
        return []
    value, units = Decimal(result.value), {result.unit, unit}
    if units == {"%", ""}:
        return [value, value * 100 if unit else value / 100]
    return [] if len(units) == 2 and units <= _CURRENCIES | {"%"} else [value]


def same_conclusion(one: str, other: str) -> bool:
    """The same words, or expressions that are equal wherever they are tried."""
    if _tokens(one) == _tokens(other):
        return True
    values = sample_expression(one)
    return values is not None and values == sample_expression(other)


def sample_expression(text: str) -> list[Fraction] | None:
    """Its values at a few points; None unless it is an expression in some variable."""
    try:
        names = names_in(text)
        if not names or not _OPERATOR.search(text):
            return None
        return [
            round(evaluate(text, {name: _point(name, shift) for name in names}), 9)
            for shift in (1, 2, 3)
        ]
    except FormulaError:
        return None


def _point(name: str, shift: int) -> Fraction:
    return shift + Fraction(int.from_bytes(name.encode()) % 9973, 997)


def _tokens(text: str) -> list[str]:
    folded = text.casefold().replace("ё", "е")
    return [token for token in _TOKEN.findall(folded) if token not in _ARTICLES]
