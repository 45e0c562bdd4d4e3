"""What a run of digits and separators means."""

import re
from decimal import Context, Decimal
from typing import NamedTuple

from engine.request import Language

EXACT = Context(prec=80)
_QUOTIENT = Context(prec=28)
FRACTION_PLACE = Decimal("0.001")

_GLYPHS = {"½": "1/2", "⅓": "1/3", "⅔": "2/3", "¼": "1/4", "¾": "3/4", "⅕": "1/5", "⅛": "1/8"}
_GLYPH = f"[{''.join(_GLYPHS)}]"
# Only what people write as a fraction: in 100/4 and 7/30 the slash divides two numbers.
_FRACTION = "|".join(f"[1-{bottom - 1}]/{bottom}" for bottom in (2, 3, 4, 5, 6, 7, 8, 9, 10))

DIGITS = "|".join(
    (
        rf"(?P<fraction>(?:[0-9]{{1,3}} ?)?{_GLYPH}"
        rf"|(?<!/)(?:[0-9]{{1,2}} )?(?:{_FRACTION})(?![0-9/]|[.,][0-9]))",
        r"[1-9][0-9]{0,2}(?:[ '_][0-9]{3}(?![0-9%])){1,8}(?:[.,][0-9]+)?",
        r"[1-9][0-9]{0,2}(?:(?:,[0-9]{2}){1,3},[0-9]{3}(?<=000)"
        r"|(?:,[0-9]{3}){1,8})(?!,?[0-9]|[eE][-+]?[0-9])(?:\.[0-9]+)?",
        r"[1-9][0-9]{0,2}(?:\.[0-9]{3}){1,8}(?![0-9]|[eE][-+]?[0-9])(?:,[0-9]+)?",
        r"(?P<listed>(?<=[0-9],)[0-9]+(?:\.[0-9]+)?|[0-9]+(?=,[0-9]{1,30}[.,][0-9]))",
        r"(?:[0-9]+(?:[.,][0-9]+)?|(?<![\w.)%])\.[0-9]+)(?:[eE][-+]?[0-9]{1,2}(?!\w))?",
    )
)
_TWO_WAYS = re.compile(r"[1-9][0-9]{0,2}([.,])[0-9]{3}")

# Powers of ten that belong to a number: 2×10^6, 2·10⁶, 10^-3.
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_LOWERED = str.maketrans(f"{_RAISED}⁻⁺−–", "0123456789-+--", "^*(){} ")
_TIMES_TEN = r" ?(?:[*×·⋅∙xXхХ]|\\times|\\cdot) ?10"
_WHOLE = "[-−–+]?[0-9]{1,2}"
# Before "=" a typed power is arithmetic, whose result is to be checked.
_POWER = re.compile(
    rf"(?P<times>{_TIMES_TEN})?(?P<exponent>[⁻⁺]?[{_RAISED}]{{1,2}}(?![{_RAISED}])"
    rf"| ?(?:\^|\*\*) ?(?:{_WHOLE}|\({_WHOLE}\)|\{{{_WHOLE}\}})(?![.,]?[0-9]| ?(?:[=≈^]|\*\*)))"
)
_EXPONENT_BEFORE = re.compile(r"(?:\^|[0-9)] ?\*\*) ?[-−–]?\Z")
_DIVISION_BEFORE = re.compile(r"(?:[/÷]|[0-9⁰¹²³⁴-⁹] :) ?\Z")
_NEAR = 6
# In 8/2×10^3 the power may belong to the divisor or multiply the quotient.
DOUBTFUL_DIVISOR = re.compile(rf"[/÷:] ?[0-9.,]{{1,40}}{_TIMES_TEN} ?(?:\^|\*\*|[⁻{_RAISED}])")


class Reading(NamedTuple):
    value: Decimal
    place: Decimal  # of the last digit
    other: Decimal | None = None

    def times(self, factor: Decimal) -> Reading:
        other = self.other and EXACT.multiply(self.other, factor)
        return Reading(EXACT.multiply(self.value, factor), self.place * factor, other)


def plain(value: Decimal) -> Decimal:
    """Without trailing zeros or an exponent: 1500000, not 1.5E+6."""
    return Decimal(format(EXACT.plus(EXACT.normalize(value)), "f"))


def read_fraction(text: str) -> Reading:
    spelt = text[:-1] + " " + _GLYPHS[text[-1]] if text[-1] in _GLYPHS else text
    *whole, top, bottom = map(int, re.findall("[0-9]+", spelt))
    return Reading(_QUOTIENT.divide(sum(whole) * bottom + top, bottom), FRACTION_PLACE)


def read_digits(digits: str, language: Language, *, money: bool, scaled: bool) -> Reading:
    """`money` and `scaled` (by a multiplier or a percent sign) help to settle "1,500"."""
    if two_ways := _TWO_WAYS.fullmatch(digits):
        return _settle(digits, two_ways[1], language, money=money, scaled=scaled)
    digits = re.sub("[ '_]", "", digits)
    marks = re.findall("[.,]", digits)
    for mark in set(marks):
        if marks.count(mark) > 1 or mark != marks[-1]:
            digits = digits.replace(mark, "")
    return _reading(digits)


def _settle(digits: str, mark: str, language: Language, *, money: bool, scaled: bool) -> Reading:
    small, large = _reading(digits), _reading(digits.replace(mark, ""))
    if language == "en" and mark == ",":
        return large
    if scaled:
        return small
    if language == "en" and not (money and digits.endswith("000")):
        return small._replace(other=large.value) if money or digits.endswith("0") else small
    # Prices have no third decimal place, and nobody pads a fraction to "15.000".
    if money or digits.endswith("000"):
        return large._replace(other=small.value)
    return small._replace(other=large.value)


def _reading(digits: str) -> Reading:
    value = Decimal(digits.replace(",", "."))
    return Reading(value, Decimal(1).scaleb(int(value.as_tuple().exponent)))


class Power(NamedTuple):
    factor: Decimal  # by which it multiplies the digits before it
    end: int


def power_after(text: str, start: int, end: int) -> Power | None:
    """The power that goes with the digits from `start` to `end`."""
    match, near = _POWER.match(text, end), max(start - _NEAR, 0)
    if not match or _EXPONENT_BEFORE.search(text, near, start):
        return None
    exponent = int(match["exponent"].translate(_LOWERED))
    if match["times"] and not _DIVISION_BEFORE.search(text, near, start):
        return Power(Decimal(1).scaleb(exponent), match.end())
    if not match["times"] and text[start:end] == "10":
        return Power(Decimal(1).scaleb(exponent - 1), match.end())
    return None
