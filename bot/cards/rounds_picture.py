"""A calculation's answers round by round, and what each assumption does to the result."""

from decimal import Decimal

from babel.numbers import format_compact_decimal

from bot.cards.calculation_card import answer_line, is_judged
from bot.cards.canvas import (
    AMBER,
    BLUE,
    BODY,
    GREEN,
    GREY,
    MARGIN,
    MUTED,
    RED,
    RIGHT,
    RULE,
    SMALL,
    Canvas,
    Colours,
)
from bot.cards.card import plain_text
from bot.cards.figures import as_number, figure
from bot.cards.headline import reading, stand
from bot.cards.text import model_name
from engine.truemad.verdict import CalculationVerdict, Position, PricedAssumption
from locales.translator import Translator

_CHIP, _GAP, _SMALLEST = 64, 22, 22
_OTHERS = (AMBER, BLUE, RED, GREY)
_STATUS = {"matches": GREEN, "other_reading": AMBER, "differs": RED}


def draw_rounds(canvas: Canvas, verdict: CalculationVerdict, t: Translator) -> None:
    if verdict.rounds:
        _heading(canvas, t("picture.rounds_before" if verdict.revision else "picture.rounds"))
        _rounds(canvas, verdict, t)
    if verdict.assumptions:
        _heading(canvas, t("picture.effects"))
        for assumption in verdict.assumptions[:3]:
            _effect(canvas, assumption, t)
    if verdict.answers:
        _heading(canvas, t("card.section.answers"))
        for answer in verdict.answers:
            ink, _ = _STATUS[answer.status] if is_judged(verdict) else GREY
            text = plain_text([answer_line(verdict, answer, t, 100)])
            canvas.write(text, SMALL, most=2 if len(verdict.answers) <= 5 else 1, colour=ink)
            canvas.y += 8
    canvas.y += _GAP


def _heading(canvas: Canvas, text: str) -> None:
    canvas.y += 32
    canvas.write(text, BODY, bold=True)
    canvas.y += 8


def _rounds(canvas: Canvas, verdict: CalculationVerdict, t: Translator) -> None:
    """A row for each agent. One answer keeps one colour, so that coming round is plain to see."""
    pitch = (RIGHT - MARGIN + _GAP) // len(verdict.rounds)
    width = pitch - _GAP
    for column in range(len(verdict.rounds)):
        middle = MARGIN + column * pitch + width // 2
        name = t("card.round", round=column + 1)
        canvas.draw.text((middle, canvas.y), name, MUTED, canvas.font(SMALL), anchor="ma")
    canvas.y += 52
    colours = {stand(verdict, t): GREEN} if is_judged(verdict) else {}
    rows: dict[str, dict[int, Position]] = {}
    for column, round_ in enumerate(verdict.rounds):
        for position in round_.positions:
            rows.setdefault(position.agent, {})[column] = position
            colours.setdefault(stand(position, t), _OTHERS[len(colours) % len(_OTHERS)])
    for agent, positions in rows.items():
        canvas.write(model_name(agent), SMALL)
        canvas.y += 4
        for column, position in positions.items():
            left = MARGIN + column * pitch
            if column - 1 in positions:
                level = canvas.y + _CHIP // 2
                canvas.draw.line([(left - _GAP, level), (left, level)], RULE, 4)
            _chip(canvas, position, left, width, colours[stand(position, t)], t)
        canvas.y += _CHIP + 14


def _chip(
    canvas: Canvas, position: Position, left: int, width: int, colours: Colours, t: Translator
) -> None:
    """A number loses its unit and then its size before it loses a digit."""
    text, size, room = stand(position, t), BODY, width - 16
    if position.value is not None and canvas.font(SMALL, bold=True).getlength(text) > room:
        text = figure(position.value, t, position.unit)
    smallest = SMALL if position.value is None else _SMALLEST
    while size > smallest and canvas.font(size, bold=True).getlength(text) > room:
        size -= 2
    font = canvas.font(size, bold=True)
    if font.getlength(text) > room and (number := as_number(position.value)) and "×" not in text:
        text = "≈" + format_compact_decimal(number, locale=t.language, fraction_digits=2)
    canvas.box(left, left + width, _CHIP, colours[1])
    middle = (left + width // 2, canvas.y + _CHIP // 2)
    canvas.draw.text(
        middle, "".join(canvas.wrap(text, font, room, 1)), colours[0], font, anchor="mm"
    )


def _effect(canvas: Canvas, assumption: PricedAssumption, t: Translator) -> None:
    """Both bars start at zero, so their lengths compare honestly; a loss is red."""
    canvas.write(assumption.text[:1].upper() + assumption.text[1:], BODY, most=2)
    readings = (assumption.taken, assumption.other)
    values = [as_number(each.value) or Decimal(0) for each in readings]
    largest = max(abs(value) for value in values)
    for each, value, (ink, _) in zip(readings, values, (GREEN, BLUE), strict=True):
        canvas.y += 6
        canvas.write(reading(each, t, 60), SMALL, bold=True, colour=ink)
        if value:
            length = max(4, int((RIGHT - MARGIN) * abs(value) / largest))
            canvas.box(MARGIN, MARGIN + length, 18, RED[0] if value < 0 else ink, canvas.y + 2)
            canvas.y += 24
    canvas.y += 18
