"""The functions and constants that a formula may use."""

import math
from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import partial, reduce
from statistics import NormalDist, median
from typing import NamedTuple

from engine.arithmetic.exact import (
    WORKING,
    FormulaError,
    bounded,
    fits,
    from_decimal,
    to_decimal,
)

ZERO, ONE, HALF = Fraction(0), Fraction(1), Fraction(1, 2)
_MAX_PLACES = 30
_MAX_COUNT = 400
_MAX_POPULATION = 10**12


class Function(NamedTuple):
    compute: Callable[..., Fraction]
    required: int
    optional: int = 0


def power(base: Fraction, exponent: Fraction) -> Fraction:
    if exponent.denominator == 1 and fits(base, abs(exponent.numerator)):
        return base**exponent.numerator
    if base < 0:
        if exponent.denominator % 2 == 0:
            raise FormulaError("a negative number has no even root; check the sign")
        return power(-base, exponent) * (-1 if exponent.numerator % 2 else 1)
    if not base and exponent < 0:
        raise ZeroDivisionError
    return from_decimal(WORKING.power(to_decimal(base), to_decimal(exponent)))


def _exp(value: Fraction) -> Fraction:
    return from_decimal(WORKING.exp(to_decimal(value)))


def _ln(value: Fraction) -> Decimal:
    if value <= 0:
        raise FormulaError("a logarithm needs a number above zero")
    return WORKING.ln(to_decimal(value))


def _log(value: Fraction, base: Fraction | None = None) -> Fraction:
    if base == 1:
        raise FormulaError("a logarithm cannot have the base 1")
    return from_decimal(_ln(value) if base is None else WORKING.divide(_ln(value), _ln(base)))


def _whole(value: Fraction, lowest: int, highest: int, what: str) -> int:
    if value.denominator != 1 or not lowest <= value <= highest:
        raise FormulaError(f"{what} must be a whole number from {lowest} to {highest}")
    return value.numerator


def _rounded(
    to_whole: Callable[[Fraction], int], value: Fraction, places: Fraction = ZERO
) -> Fraction:
    scale = Fraction(10) ** _whole(
        places, -_MAX_PLACES, _MAX_PLACES, "the number of decimal places"
    )
    # Dropping what an inexact root leaves far behind the point keeps ceil(sqrt(2)^2) at 2.
    return to_whole(round(value * scale, _MAX_PLACES)) / scale


def _half_up(value: Fraction) -> int:
    return math.trunc(value + (HALF if value > 0 else -HALF))


def _factorial(count: Fraction) -> Fraction:
    return Fraction(math.factorial(_whole(count, 0, _MAX_COUNT, "n in factorial(n)")))


def _selections(count: Callable[[int, int], int], items: Fraction, taken: Fraction) -> Fraction:
    n = _whole(items, 0, _MAX_POPULATION, "n in comb(n, k) or perm(n, k)")
    return Fraction(count(n, _whole(taken, 0, _MAX_COUNT, "k in comb(n, k) or perm(n, k)")))


def _deviation(value: Fraction) -> Fraction:
    if value <= 0:
        raise FormulaError("the standard deviation must be above zero")
    return value


def _normal_cdf(value: Fraction, mean: Fraction = ZERO, deviation: Fraction = ONE) -> Fraction:
    # erfc keeps its digits far out in the lower tail, where 1 + erf is zero.
    z = float((value - mean) / _deviation(deviation))
    return Fraction(repr(math.erfc(-z / math.sqrt(2)) / 2))


def _normal_pdf(value: Fraction, mean: Fraction = ZERO, deviation: Fraction = ONE) -> Fraction:
    z = float((value - mean) / _deviation(deviation))
    return Fraction(repr(NormalDist().pdf(z))) / deviation


def _normal_inverse(share: Fraction, mean: Fraction = ZERO, deviation: Fraction = ONE) -> Fraction:
    if not 0 < float(share) < 1:
        raise FormulaError("norm_inv needs a probability between 0 and 1, such as 0.975")
    return mean + _deviation(deviation) * Fraction(repr(NormalDist().inv_cdf(float(share))))


def _total(values: Sequence[Fraction]) -> Fraction:
    return reduce(lambda total, value: bounded(total + value), values, ZERO)


FUNCTIONS = {
    "abs": Function(abs, 1),
    "sqrt": Function(lambda value: power(value, HALF), 1),
    "root": Function(lambda value, degree: power(value, 1 / degree), 2),
    "pow": Function(power, 2),
    "exp": Function(_exp, 1),
    "ln": Function(_log, 1),
    "log": Function(_log, 1, 1),
    "log2": Function(partial(_log, base=Fraction(2)), 1),
    "log10": Function(partial(_log, base=Fraction(10)), 1),
    "round": Function(partial(_rounded, _half_up), 1, 1),
    "floor": Function(partial(_rounded, math.floor), 1, 1),
    "ceil": Function(partial(_rounded, math.ceil), 1, 1),
    "factorial": Function(_factorial, 1),
    "comb": Function(partial(_selections, math.comb), 2),
    "perm": Function(partial(_selections, math.perm), 2),
    "norm_cdf": Function(_normal_cdf, 1, 2),
    "norm_pdf": Function(_normal_pdf, 1, 2),
    "norm_inv": Function(_normal_inverse, 1, 2),
}

# Of one argument, these run down its columns; of several, across the arguments.
AGGREGATES: dict[str, Callable[[Sequence[Fraction]], Fraction]] = {
    "sum": _total,
    "avg": lambda values: _total(values) / len(values),
    "count": lambda values: Fraction(len(values)),
    "min": min,
    "max": max,
    "median": median,
}

CONDITIONAL = "if"
FUNCTION_NAMES = (*FUNCTIONS, *AGGREGATES, CONDITIONAL)

# What the same functions are called in spreadsheets and libraries; a refusal costs a model call.
ALIASES = {
    "average": "avg",
    "mean": "avg",
    "len": "count",
    "power": "pow",
    "ceiling": "ceil",
    "combin": "comb",
    "choose": "comb",
    "normal_cdf": "norm_cdf",
    "normcdf": "norm_cdf",
    "normal_inv": "norm_inv",
    "norminv": "norm_inv",
    "norm_ppf": "norm_inv",
}

CONSTANTS = {"pi": Fraction("3.14159265358979323846264338327950288419716940"), "e": _exp(ONE)}
