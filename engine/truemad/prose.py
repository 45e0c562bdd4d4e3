"""Keep a model's own arithmetic out of the words that it contributes to a verdict."""

from collections.abc import Iterable
from decimal import Decimal
from textwrap import shorten

from engine.intake.numbers import find_numbers
from engine.intake.types import Number
from engine.request import Language
from engine.truemad.compare import rounds_to
from engine.truemad.verdict import Input, Reading, Sheet, Step

# Numbers that a formula may hold as they are: they convert units and assume nothing.
CONSTANTS = frozenset(map(Decimal, (0, 1, 2, 7, 12, 24, 60, 100, 1000, 3600, 10**6, 10**9)))
CONSTANTS |= frozenset(map(Decimal, ("0.01", "1024", "1440", "86400")))
# Lengths of periods that people do assume, and that no one arrives at by computing.
CALENDAR = frozenset(map(Decimal, (3, 4, 5, 6, 28, 29, 30, 31, 52, 360, 365, 366)))
CALENDAR |= frozenset(map(Decimal, ("4.33", "30.4", "30.42", "30.44", "365.25")))
CALENDAR |= frozenset(map(Decimal, (720, 730, 8760)))  # in hours

LABEL = 80
SENTENCE = 240
PARAGRAPH = 600
_UNIT = 24
_GAP = "…"


def figures_in(text: str, language: Language) -> set[Decimal]:
    return {number.value for number in _in_digits(text, language)}


def _in_digits(text: str, language: Language) -> list[Number]:
    numbers = find_numbers(text, language) if any(map(str.isdigit, text)) else ()
    return [number for number in numbers if any(map(str.isdigit, number.text))]


class Prose:
    """`known` are the figures that people typed or code computed."""

    def __init__(self, language: Language, known: Iterable[Decimal]) -> None:
        self._language = language
        self._known = {abs(value) for value in known}

    def __call__(self, text: str, width: int = SENTENCE) -> str:
        """The text within `width`, with a gap for each figure that code cannot vouch for."""
        text = " ".join(text[: 2 * width].split())
        if len(text) > width:
            text = shorten(text, width, placeholder=_GAP)
        for number in reversed(_in_digits(text, self._language)):
            if not self._vouches_for(number):
                text = text[: number.start] + _GAP + text[number.end :]
        return text

    def reading(self, reading: Reading) -> Reading:
        label, unit = self(reading.label, LABEL), self(reading.unit, _UNIT)
        return Reading(label=label, value=reading.value, unit=unit)

    def sheet(self, sheet: Sheet) -> Sheet:
        sheet = sheet.duplicate()
        rows: list[Input | Step] = [*sheet.inputs, *sheet.steps]
        for row in rows:
            row.label, row.unit = self(row.label, LABEL), self(row.unit, _UNIT)
        sheet.assumptions = [self(each) for each in sheet.assumptions]
        return sheet

    def _vouches_for(self, number: Number) -> bool:
        if not number.unit and number.value in CONSTANTS | CALENDAR:
            return True
        return any(rounds_to(known, abs(number.value), number.precision) for known in self._known)
