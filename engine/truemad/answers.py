"""Give each person's answer its status. Only a figure that code reproduces can earn one."""

from collections.abc import Sequence

from engine.intake.types import Number, Offer
from engine.truemad.compare import matches
from engine.truemad.givens import plain
from engine.truemad.verdict import Answer, PricedAssumption, Reading


def answer_for(offer: Offer) -> Answer:
    number = offer.number
    return Answer(
        label=offer.label,
        text=offer.text,
        value=plain(number.value) if number else None,
        unit=number.unit or number.measure if number else "",
        status="differs",
        slips=list(offer.slips),
        precision=plain(number.precision) if number else "1",
        is_loss=bool(number and number.is_loss),
    )


def judged(answer: Answer, result: Reading | None, priced: Sequence[PricedAssumption]) -> Answer:
    """`result` is None on a split, where each side's figure is one reading among others."""
    status, reason = "differs", ""
    if answer.value is not None:
        number = Number.model_validate(answer, from_attributes=True)
        fair = [(each.other, each.text) for each in priced if each.defensible]
        fair += [(each.taken, each.text) for each in priced if result is None]
        names = [reading.label or topic for reading, topic in fair if matches(number, reading)]
        if result and matches(number, result):
            status = "matches"
        elif names and not answer.slips:
            status, reason = "other_reading", names[0]
    return answer.model_copy(update={"status": status, "reason": reason, "by_own_method": None})
