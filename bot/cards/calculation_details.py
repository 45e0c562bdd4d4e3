"""A calculation's whole sheet, and the debate round by round."""

from bot.cards.calculation_card import answer_line, dissent_title, priced_lines
from bot.cards.card import Line, bold, line
from bot.cards.figures import amount
from bot.cards.formula import worked, working
from bot.cards.headline import stand
from bot.cards.sections import paragraph, section
from bot.cards.text import WHOLE, clause, clip, italic, model_name
from engine.truemad.verdict import Advice, CalculationVerdict, Input, Position, Sheet, Step
from locales.translator import Translator


def calculation_details(verdict: CalculationVerdict, t: Translator) -> list[Line]:
    sheet = verdict.sheet or Sheet()
    answers = [answer_line(verdict, each, t, WHOLE) for each in verdict.answers]
    priced = [
        each
        for assumption in verdict.assumptions
        for each in paragraph(
            priced_lines(assumption, t, WHOLE) + working(assumption.sheet, t, WHOLE, labelled=True)
        )
    ]
    dissent = [each for position in verdict.dissent for each in _dissent(position, t)]
    conclusion = [line(clip(verdict.conclusion, WHOLE))] if verdict.conclusion else []
    return [
        *section(t("card.section.conclusion"), conclusion),
        *section(t("card.section.inputs"), [_input(each, t) for each in sheet.inputs]),
        *section(t("card.section.steps"), [_step(each, sheet, t) for each in sheet.steps]),
        *section(t("card.section.assumed"), _bullets(sheet.assumptions)),
        *section(t("card.section.priced"), priced),
        *section(t("card.section.questions"), _bullets(verdict.questions)),
        *section(t("card.section.answers"), answers),
        *section(dissent_title(verdict, t), dissent),
    ]


def calculation_debate(verdict: CalculationVerdict, t: Translator) -> list[Line]:
    lines: list[Line] = []
    earlier: dict[str, str] = {}
    for number, round_ in enumerate(verdict.rounds, 1):
        body = [each for advice in round_.advice for each in paragraph(_advice(advice, t))]
        for position in round_.positions:
            now = stand(position, t, WHOLE)
            before = earlier.get(position.agent, now)
            moved = f"{before} → " if before != now else ""
            body.append(line(f"{model_name(position.agent)}: {moved}", bold(now)))
            earlier[position.agent] = now
        lines += section(t("card.first_round" if number == 1 else "card.round", round=number), body)
    if lines and verdict.revision:
        lines = paragraph([line(italic(t("card.debate_before_change")))]) + lines
    return lines


def _bullets(texts: list[str]) -> list[Line]:
    return [line(f"• {clip(text, WHOLE)}") for text in texts]


def _input(given: Input, t: Translator) -> Line:
    origin = t(f"card.origin.{given.origin}")
    if given.trace and given.origin in ("text", "source"):
        origin += ": " + clip(given.trace, 200)
    return line(
        f"• {clause(given.label or given.name, 200)}: ",
        bold(amount(given.value, given.unit, t, exact=True)),
        " ",
        italic(f"({origin})"),
    )


def _step(step: Step, sheet: Sheet, t: Translator) -> Line:
    return line(
        f"{sheet.steps.index(step) + 1}. {clause(step.label or step.name, 200)}: ",
        f"{worked(step, sheet, t)} = ",
        bold(amount(step.value, step.unit, t)),
    )


def _dissent(position: Position, t: Translator) -> list[Line]:
    label = f" ({clause(position.label, 200)})" if position.label else ""
    held = line(f"{model_name(position.agent)}: ", bold(stand(position, t, WHOLE)), label)
    assumed = _bullets(position.sheet.assumptions) if position.sheet else []
    return paragraph([held, *working(position.sheet, t, WHOLE, labelled=True), *assumed])


def _advice(advice: Advice, t: Translator) -> list[Line]:
    pair = bold(f"{model_name(advice.source)} → {model_name(advice.target)}:")
    lines = [line(pair, f" {clip(advice.text, WHOLE)}")]
    if advice.response:
        why = f": {clip(advice.why, WHOLE)}" if advice.why.strip() else ""
        lines.append(line("↳ ", italic(t(f"card.response.{advice.response}") + why)))
    return lines
