"""Finds the quantities in a text, as people type them in Russian and English."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from engine.intake.clean import clean, kept_offsets
from engine.intake.digits import DIGITS, EXACT, plain, power_after, read_digits, read_fraction
from engine.intake.measures import measure_at
from engine.intake.not_quantities import without_labels
from engine.intake.spelt import spelt_numbers
from engine.intake.types import Number
from engine.intake.units import CURRENCY_BEFORE, CURRENCY_SIGNS, read_tail, unit_named, with_cents
from engine.request import Language

MINUS_SIGNS = "-−–—"
_MAX_DIGITS = 40
_LOOK_BACK = 24

_NUMBER = re.compile(
    rf"(?P<minus>[{MINUS_SIGNS}]|− )?(?P<currency>{CURRENCY_BEFORE})?"
    rf"(?P<inner_minus>(?<=[{CURRENCY_SIGNS}])[{MINUS_SIGNS}])?(?P<digits>{DIGITS})"
)
# B2B, COVID-19 and топ-10 are names; "x3", "по38" and "закуп-620" are quantities typed in haste.
_NAME_BEFORE = re.compile(
    r"(?:[A-Za-zА-ЯЁ_](?<!\b[xX])(?<!\d[xX])|[A-Za-z][0-9]+[.,]|[A-Za-z]{2}-|[A-Z]{3}/|\b[ск]?м"
    r"|[А-ЯЁ]{2}-|[Тт]оп-?)\Z"
)
_NAME_AFTER = re.compile(
    r"(?:st|nd|rd|th|-?(?:й|ый|ой|ий|я|ая|е|ое|го|ого|му|ом|ю|ую)|-м|[DGСPД]|FA|PL|-?ФЗ|-НДФЛ)\b"
    r"|(?![xX])[A-Za-z_]{1,8}[0-9]{1,8}[A-Za-z]"
)
_ENDS_A_TERM = re.compile(r"[\w)\]%\x00-]\Z|\) \Z")
_MINUS_IN_WORDS = re.compile(
    r"(?:^|[:=(≈~] ?|\b(?:is|of|be|or|или|будет|это|равно|выходит|получается|в) )"
    r"(?P<word>минус |minus |negative )\Z",
    re.IGNORECASE | re.MULTILINE,
)
_EXCHANGE_RATE = re.compile(r"курс\D*\Z", re.IGNORECASE)
_RANGE = re.compile(r"[-–—]|\.{2,3}|…| (?:–|до|to) ")
_SERIES = re.compile(r" (?:или|либо|и|or|and|vs\.?) ")


class _Typed(NamedTuple):
    number: Number
    scale: int


def find_numbers(text: str, language: Language) -> tuple[Number, ...]:
    """In order, with offsets into `text`. `language` settles spellings such as "1,500"."""
    cleaned = clean(text)
    visible = without_labels(cleaned)
    numbers = _share_tails(_join_parts(list(_typed_numbers(visible, language)), visible), visible)
    taken = {offset for number in numbers for offset in range(number.start, number.end)}
    numbers += [number for number in spelt_numbers(visible) if number.start not in taken]
    numbers = with_cents(sorted(numbers, key=lambda number: number.start), visible)
    if cleaned == text:
        return tuple(numbers)
    offsets = kept_offsets(text)
    return tuple(placed(n, text, offsets[n.start], offsets[n.end - 1] + 1) for n in numbers)


def placed(number: Number, text: str, start: int, end: int) -> Number:
    return number.model_copy(update={"text": text[start:end], "start": start, "end": end})


def _typed_numbers(text: str, language: Language) -> Iterator[_Typed]:
    position = 0
    previous_end = -_LOOK_BACK
    while match := _NUMBER.search(text, position):
        position = match.end()
        if typed := _read(match, language, previous_end):
            position = previous_end = typed.number.end
            yield typed


def _read(match: re.Match[str], language: Language, previous_end: int) -> _Typed | None:
    text, digits = match.string, match["digits"]
    start = match.start("currency" if match["currency"] else "digits")
    near = max(start - _LOOK_BACK, 0)
    power = None if match["fraction"] else power_after(text, *match.span("digits"))
    tail = read_tail(text, power.end if power else match.end(), unit_named(match["currency"] or ""))
    if len(digits) > _MAX_DIGITS or re.fullmatch("0[0-9]{2,}", digits):
        return None
    if not tail.unit and _NAME_BEFORE.search(text, near, start) and start - previous_end > 1:
        return None
    if tail.end == match.end() and _NAME_AFTER.match(text, tail.end):
        return None
    if match["fraction"]:
        reading = read_fraction(digits)
    else:
        scaled = tail.scale > 1 or tail.unit == "%" or bool(power)
        money = bool(tail.unit) and not _EXCHANGE_RATE.search(text, near, start)
        reading = read_digits(digits, language, money=money, scaled=scaled)
    if power:
        reading = reading.times(power.factor)
    signed_from = _sign_start(match, start, previous_end)
    factor = -tail.scale if signed_from < start or match["inner_minus"] else tail.scale
    other = reading.other
    if tail.other_scale:
        other = EXACT.multiply(reading.value, tail.other_scale)
    elif text.startswith("\n-", max(start - 2, 0), start):  # a minus, or a bullet typed in haste
        other = -reading.value
    number = Number(
        text=text[signed_from : tail.end],
        value=_times(reading.value, factor),
        unit=tail.unit,
        start=signed_from,
        end=tail.end,
        precision=_times(reading.place, tail.scale),
        other_reading=None if other is None else _times(other, factor),
        measure="" if tail.unit else measure_at(text, tail.end),
    )
    return _Typed(number, tail.scale)


def _times(value: Decimal, factor: int) -> Decimal:
    return plain(EXACT.multiply(value, factor))


def _sign_start(match: re.Match[str], start: int, previous_end: int) -> int:
    """Where the number's minus begins. A dash that subtracts or joins a range is not one."""
    text, near = match.string, max(start - _LOOK_BACK, 0)
    if not match["minus"]:
        worded = _MINUS_IN_WORDS.search(text, near, start)
        return worded.start("word") if worded else start
    follows_number = previous_end >= near and not text[previous_end : match.start()].strip(" ")
    spaced_after_word = match["minus"] == "− " and re.search(r"\w \Z", text[near : match.start()])
    if follows_number or spaced_after_word or _ENDS_A_TERM.search(text, near, match.start()):
        return start
    return match.start()


def _join_parts(found: list[_Typed], text: str) -> list[_Typed]:
    """ "1 млн 200 тыс." is one number."""
    joined: list[_Typed] = []
    for typed in found:
        if joined and _continues(joined[-1], typed, text):
            head, rest = joined.pop().number, typed.number
            value = EXACT.add(head.value, rest.value.copy_sign(head.value))
            whole = rest.model_copy(update={"value": value, "unit": rest.unit or head.unit})
            typed = _Typed(placed(whole, text, head.start, rest.end), typed.scale)
        joined.append(typed)
    return joined


def _continues(head: _Typed, rest: _Typed, text: str) -> bool:
    is_the_last_part = bool(rest.number.unit.strip("%p")) and not head.number.unit  # 5 тыс. 300 ₽
    return (
        head.scale > rest.scale
        and (rest.scale >= 1000 or (is_the_last_part and head.scale == 1000))
        and head.number.precision == head.scale > rest.number.value > 0
        and text[head.number.end : rest.number.start] in (" ", ". ")
        and head.number.text[-2:].isalpha()
    )


def _share_tails(found: list[_Typed], text: str) -> list[Number]:
    """In "3-5 млн" and "10, 15 и 20%" what follows the last number belongs to them all."""
    in_series = False
    for index in reversed(range(len(found) - 1)):
        (first, scale), (second, shared) = found[index], found[index + 1]
        link = text[first.end : second.start]
        is_range = bool(_RANGE.fullmatch(link))
        in_series = bool(_SERIES.fullmatch(link)) or (in_series and link == ", ")
        bare = second.value / shared
        alike = bare / 10 <= first.value < (bare if is_range else bare * 10)
        if not ((is_range or in_series) and alike and scale == 1 and first.text[-1].isdigit()):
            in_series = False
        elif not first.unit or second.unit in ("", first.unit):
            update = {
                "value": _times(first.value, shared),
                "precision": _times(first.precision, shared),
                "unit": first.unit or second.unit,
                "other_reading": first.value if in_series and shared > 1 else first.other_reading,
            }
            found[index] = _Typed(first.model_copy(update=update), shared)
            if is_range and not second.unit:  # $10-20k
                found[index + 1] = _Typed(second.model_copy(update={"unit": first.unit}), shared)
    return [typed.number for typed in found]
