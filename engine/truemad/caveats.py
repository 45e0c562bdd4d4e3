"""What a person should know beside the result."""

from collections.abc import Iterator

from engine.intake.types import Number
from engine.notice import Notice, notice
from engine.truemad.debate import Debate
from engine.truemad.givens import Givens, plain
from engine.truemad.verdict import CalculationVerdict, Input


def caveats(debate: Debate, verdict: CalculationVerdict) -> list[Notice]:
    found = []
    if len(debate.standing) == 1:
        found.append(notice("calculation.lone_agent"))
    if verdict.conclusion:
        found.append(notice("calculation.not_computed"))
    for each in verdict.sheet.inputs if verdict.sheet else ():
        found += _of_input(each, debate.givens)
    for person in debate.people:
        found += _of_spelling(person.offer.number)
    return found


def _of_input(each: Input, givens: Givens) -> Iterator[Notice]:
    """Each names its input, so that it can go when that input is changed."""
    if given := givens.numbers.get(each.ref):
        yield from _of_spelling(given.number, input=each.name)
    for column in givens.tables.used_by(each.ref):
        if count := column.unread:
            yield notice(
                "calculation.cells_left_out", input=each.name, column=column.heading, count=count
            )


def _of_spelling(number: Number | None, **about: str) -> Iterator[Notice]:
    if number and number.other_reading is not None:
        taken, other = plain(number.value), plain(number.other_reading)
        yield notice(
            "calculation.two_spellings", typed=number.text, taken=taken, other=other, **about
        )
