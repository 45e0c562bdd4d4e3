"""When two answers are the same."""

import re
from decimal import Decimal
from fractions import Fraction

from engine.arithmetic import FormulaError, evaluate, names_in
from engine.intake.cues import FALL, GAIN
from engine.intake.measures import rates
from engine.intake.types import Number
from engine.intake.units import unit_named
from engine.text import caseless
from engine.truemad.verdict import Reading

_LOOSEST_MATCH = Decimal("0.03")
_HALF_A_CENT = Decimal("0.005")
_LOOSEST_AGREEMENT = Decimal("0.001")
_UNIT_ENDS = re.compile(r"[ /.,]")
_OPERATOR = re.compile(r"[-+*/^]")
_TOKEN = re.compile(r"\w+|[-+*/^<>]")
_FILLER = frozenset(("the", "an", "plan", "option", "вариант", "тариф"))
_YES_OR_NO = re.compile(r"\W*(?:(?P<yes>yes|да)|no|нет)\s*(?:[,.:;!(—–-]|$)", re.IGNORECASE)
_DENIAL = re.compile(r"(?:not|не) \w+\W*", re.IGNORECASE)


def rounds_to(value: Decimal, typed: Decimal, precision: Decimal) -> bool:
    """0,6к stands for 594.85; 1 млн does not for 1 490 000."""
    return abs(value - typed) <= min(precision / 2, abs(value) * _LOOSEST_MATCH)


def matches(answer: Number, result: Reading) -> bool:
    """Whether a person's answer is this result, at the precision it was given in."""
    return any(
        rounds_to(sign * value, answer.value, answer.precision)
        for value in in_unit(result, answer.unit or answer.measure)
        for sign in _signs(answer, result.label)
    )


def _signs(answer: Number, label: str) -> tuple[int, ...]:
    """A loss of 125 is a profit of −125, and a change of −20% is a drop of 20%."""
    if answer.is_loss and answer.value > 0:
        return (-1,) if GAIN.search(label) and not FALL.search(label) else (1, -1)
    return (1, -1) if answer.value < 0 and FALL.search(label) and not GAIN.search(label) else (1,)


def same_value(one: Reading, other: Reading) -> bool:
    """Two agents agree even if one of them rounded to cents."""
    if one.value is None:
        return False
    own = Decimal(one.value)
    return any(
        abs(value - own) <= min(_HALF_A_CENT, max(abs(value), abs(own)) * _LOOSEST_AGREEMENT)
        for value in in_unit(other, one.unit)
    )


def in_unit(result: Reading, unit: str) -> list[Decimal]:
    """What the result may come to in `unit`; nothing where the two do not compare."""
    if result.value is None:
        return []
    value = Decimal(result.value)
    if (known := rates(result.unit, unit)) is not None:
        return [value * rate for rate in known]
    source, target = _sign_of(result.unit), _sign_of(unit)
    if {source, target} == {"%", ""}:  # the bare one may be that percent or its fraction
        return [value, value * 100 if target else value / 100]
    return [] if source and target and source != target else [value]


def _sign_of(unit: str) -> str:
    """The currency or percent sign of "USD/year" or "% of price". People call points percents."""
    return unit_named(_UNIT_ENDS.split(unit)[0]).replace("pp", "%")


def same_conclusion(one: str, other: str) -> bool:
    """The same words, the same yes or no, or expressions that are equal wherever they are tried."""
    if _tokens(one) == _tokens(other):
        return True
    said = _YES_OR_NO.match(one), _YES_OR_NO.match(other)
    if said[0] and said[1]:
        return bool(said[0]["yes"]) == bool(said[1]["yes"])
    if plain := said[0] or said[1]:
        return not plain["yes"] and bool(_DENIAL.fullmatch(one) or _DENIAL.fullmatch(other))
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
    return [token for token in _TOKEN.findall(caseless(text)) if token not in _FILLER]
