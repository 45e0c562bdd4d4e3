"""Fractions kept to a size that is quick to compute with, and their decimal form."""

import math
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

MAX_DIGITS = 1000  # of a value on the way to the result: 365! has 779
TOO_LARGE = "a value grows too large to compute; check the exponents and the units"

WORKING = Context(prec=60)
# Fewer digits than were worked with, so that 8^(1/3) is 2 and log(1000, 10) is 3.
_KEPT = Context(prec=45)
_WRITTEN = Context(prec=28, rounding=ROUND_HALF_UP)
_MAX_BITS = math.ceil(MAX_DIGITS * math.log2(10))


class FormulaError(ValueError):
    """Why a formula cannot be computed, in English, for the model that wrote it."""


def to_decimal(value: Fraction, context: Context = WORKING) -> Decimal:
    return context.divide(Decimal(value.numerator), Decimal(value.denominator))


def from_decimal(value: Decimal) -> Fraction:
    """A result that has no exact form, such as a root."""
    if value.adjusted() < -MAX_DIGITS:
        return Fraction(0)
    if value and value.adjusted() >= MAX_DIGITS:
        raise FormulaError(TOO_LARGE)
    return Fraction(_KEPT.plus(value))


def bounded(value: Fraction) -> Fraction:
    """The value itself, or its first 45 digits once the exact fraction has a thousand."""
    return value if fits(value) else from_decimal(to_decimal(value))


def fits(value: Fraction, power: int = 1) -> bool:
    """Whether the value, raised to the power, can be kept exactly."""
    return max(value.numerator.bit_length(), value.denominator.bit_length()) * power < _MAX_BITS


def decimal_text(value: Fraction) -> str:
    """Plain digits with no exponent: whole numbers in full, others to 28 significant digits."""
    if value.denominator == 1:
        return str(value.numerator)
    return format(_WRITTEN.normalize(to_decimal(value, _WRITTEN)), "f")
