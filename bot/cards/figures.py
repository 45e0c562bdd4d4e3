"""Numbers as a person wants to read them, in the language's own form."""

from decimal import ROUND_HALF_UP, Context, Decimal, InvalidOperation

from bot.cards.text import clip
from locales.translator import Translator

_ROUNDING = Context(prec=40, rounding=ROUND_HALF_UP)
_LEADING_IN_ENGLISH = ("$", "€", "£", "¥")
_MONEY = (*_LEADING_IN_ENGLISH, "₽", "₸", "руб", "RUB", "USD", "EUR", "CNY")
_YEAR_UNITS = ("", "year", "год", "г.")
_WRITTEN_OUT = range(-6, 15)  # powers of ten; outside them there are too many zeros to count
_SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def as_number(value: str | Decimal | None) -> Decimal | None:
    try:
        number = Decimal(value if value is not None else "")
    except InvalidOperation:
        return None
    return number if number.is_finite() else None


def figure(value: str | Decimal, t: Translator, unit: str = "", *, exact: bool = False) -> str:
    """The number alone; `unit` only guides rounding. `exact` keeps the digits a person typed."""
    number = as_number(value)
    if number is None:
        return clip(str(value), 24)
    if not number:
        return "0"
    sign, number = "−" if number < 0 else "", number.copy_abs()
    if number.adjusted() not in _WRITTEN_OUT:
        digits, power = f"{number:.3e}".split("e")
        exponent = power.removeprefix("+").translate(_SUPERSCRIPT)
        return f"{sign}{t.number(Decimal(digits), '0.###')}×10{exponent}"
    is_money = unit.startswith(_MONEY)
    places = max(6 if exact else 2, (2 if is_money or unit == "%" else 3) - number.adjusted())
    number = number.quantize(Decimal(10) ** -places, context=_ROUNDING)
    is_whole = number == number.to_integral_value()
    if is_whole and 1900 <= number <= 2200 and unit in _YEAR_UNITS:
        return f"{sign}{number:.0f}"
    cents = "00" if is_money and not is_whole else ""
    return sign + t.number(number, f"#,##0.{cents.ljust(places, '#')}")


def amount(value: str | Decimal | None, unit: str, t: Translator, *, exact: bool = False) -> str:
    if value is None:
        return "?"
    unit = clip(unit, 16)
    text = figure(value, t, unit, exact=exact)
    if t.language == "en" and unit.startswith(_LEADING_IN_ENGLISH) and unit[1:2] in ("", "/", " "):
        sign = "−" if text.startswith("−") else ""
        return f"{sign}{unit[0]}{text.removeprefix('−')}{unit[1:]}"
    return text + unit if unit[:1] in ("", "%") else f"{text}\u00a0{unit}"


def difference(value: str, unit: str, t: Translator) -> str:
    """With its sign. Two percentages differ by points, not by a percent."""
    text = amount(value, unit, t)
    if unit == "%":
        text = f"{figure(value, t, unit)}\u00a0{t('card.points')}"
    return f"+{text}" if (as_number(value) or 0) > 0 else text


def weight(value: float, t: Translator) -> str:
    """A score or a strength, on its scale of 0 to 1 and never rounded to either end."""
    if 0 < value < 0.01:
        return "<" + t.number(0.01)
    if 0.99 < value < 1:
        return ">" + t.number(0.99)
    return t.number(value, "0.00")
