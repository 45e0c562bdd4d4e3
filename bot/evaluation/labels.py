"""The right answer to an example, as people write it."""

from decimal import Decimal

from engine.intake.numbers import find_numbers
from engine.intake.types import Number
from engine.request import Language

_TRUE = "true t yes y 1 1.0 1,0 + right correct supports supported да д истина правда верно"
_FALSE = "false f no n 0 0.0 0,0 - wrong incorrect refutes refuted нет н ложь неправда неверно"
_TRUTHS = dict.fromkeys(_TRUE.split(), True) | dict.fromkeys(_FALSE.split(), False)
_LONGEST = 40  # a number and its unit


def truth_of(label: str) -> bool | None:
    return _TRUTHS.get(label.strip().rstrip(".").casefold())


def readings_of(label: str, language: Language = "en") -> tuple[Number, ...]:
    """A number, or two where its spelling allows both: "2,125" beside a Russian problem."""
    numbers = find_numbers(label, language) if len(label) <= _LONGEST else ()
    if len(numbers) != 1 or label[: numbers[0].start].strip(" =≈~"):
        return ()
    (number,) = numbers
    if number.other_reading is None:
        return (number,)
    return number, exactly(number.other_reading, number.unit)


def exactly(value: Decimal, unit: str = "") -> Number:
    places = len(f"{value:f}".partition(".")[2])
    return Number(text=str(value), value=value, unit=unit, precision=Decimal(1).scaleb(-places))


def is_label(cell: str) -> bool:
    return truth_of(cell) is not None or bool(readings_of(cell))
