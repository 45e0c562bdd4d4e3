"""`--dry-run`: what code makes of a request before any model is asked."""

from collections.abc import Iterator
from decimal import Decimal

from bot.cards.card import Line, bold, line
from bot.cards.text import clip
from bot.terminal.screen import Screen
from engine.intake.reader import read
from engine.intake.types import Intake, Number, Offer
from engine.request import Request
from locales.translator import Translator


def show_reading(screen: Screen, request: Request, as_json: bool) -> None:
    intake = read(request)
    if not as_json:
        screen.show(_lines(intake, screen.t))
        return
    fields = {"text", "value", "unit", "other_reading"}
    screen.emit(
        {
            **intake.model_dump(include={"kind", "language", "text", "problem", "run_on"}),
            "numbers": [number.model_dump(include=fields) for number in intake.numbers],
            "answers": [_answer(offer) for offer in intake.offers],
        }
    )


def _answer(offer: Offer) -> dict[str, object]:
    return {
        **offer.model_dump(exclude={"number"}),
        "value": offer.number and offer.number.value,
        "unit": offer.number.unit if offer.number else "",
    }


def _lines(intake: Intake, t: Translator) -> Iterator[Line]:
    yield line(bold(t(f"terminal.reading.{intake.kind}")))
    if intake.numbers:
        yield line(bold(t("terminal.reading.numbers")))
    for number in intake.numbers:
        yield line(f"  {number.text} → {_amount(number, t)}")
    if intake.offers:
        yield line(bold(t("terminal.reading.answers")))
    for offer in intake.offers:
        value = _amount(offer.number, t) if offer.number else clip(offer.text, 80)
        yield line(f"  {offer.label}: {value}")
        for slip in offer.slips:
            figures = {"stated": _figure(slip.stated, t), "actual": _figure(slip.actual, t)}
            yield line("    ", t("terminal.reading.slip", expression=slip.expression, **figures))
    if intake.run_on:
        yield line(t("terminal.reading.run_on"))


def _amount(number: Number, t: Translator) -> str:
    taken = f"{_figure(number.value, t)} {number.unit}".strip()
    if number.other_reading is None:
        return taken
    return t("terminal.reading.ambiguous", taken=taken, other=_figure(number.other_reading, t))


def _figure(value: Decimal, t: Translator) -> str:
    text = f"{value:f}"
    return text.replace(".", t.decimal_mark) if "." in text else text  # the mark is slow to load
