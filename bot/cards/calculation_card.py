"""The body of a calculation's card."""

from collections.abc import Sequence

from bot.cards.card import Line, bold, line
from bot.cards.caveats import most_stood_alone, some_gave_way
from bot.cards.figures import amount, difference, figure
from bot.cards.fit import GAP, Need, Part
from bot.cards.formula import working
from bot.cards.headline import has_result, reading, result, stand
from bot.cards.text import WHOLE, clause, clip, model_name, some
from engine.intake.types import Slip
from engine.truemad.verdict import Answer, CalculationVerdict, PricedAssumption
from locales.translator import Translator

_MARKS = {"matches": "✓", "other_reading": "≈", "differs": "✗"}
_UNJUDGED = "•"


def calculation_body(verdict: CalculationVerdict, t: Translator) -> list[Part]:
    parts: list[Part] = []
    if verdict.outcome == "unreliable" and has_result(verdict):
        parts.append({Need.FIRST: [line(t("card.unreliable_result", result=result(verdict, t)))]})
    parts += [_formula(verdict, t), _questions(verdict, t)]
    if verdict.answers:
        parts += [GAP, _answers(verdict, t)]
    return [
        *parts,
        GAP,
        _priced(verdict, t),
        _assumed(verdict, t),
        _dissent(verdict, t),
    ]


def calculation_footnotes(verdict: CalculationVerdict, t: Translator) -> list[str]:
    if verdict.revision:
        return [t("card.recomputed")]
    if verdict.outcome not in ("agreed", "majority"):
        return []
    total = max(verdict.agents, verdict.agreeing + len(verdict.dissent))
    agree = t("card.solutions_agree", agreeing=verdict.agreeing, total=total)
    if some_gave_way(verdict) and most_stood_alone(verdict):  # else a warning says so
        agree += ", " + t("card.before_debate", models=verdict.independent)
    return [agree]


def is_judged(verdict: CalculationVerdict) -> bool:
    """Without a result to trust there is nothing for people's answers to match or miss."""
    return verdict.outcome != "unreliable" and has_result(verdict)


def offered(answer: Answer, t: Translator) -> str:
    label = clip(answer.label, 20)
    if answer.value is None:
        value = clip(answer.text, 30)
    else:
        value = amount(answer.value, answer.unit, t, exact=True)
    return f"{label}: {value}" if label and label != value else value


def answer_line(verdict: CalculationVerdict, answer: Answer, t: Translator, limit: int) -> Line:
    mark, notes = _mark(verdict, answer), []
    if mark != _UNJUDGED:
        status = t(f"card.status.{answer.status}")
        reason = clause(answer.reason, limit)
        if reason and answer.status != "differs":
            reason = f"{status}: {reason}"
        if reason or not (answer.slips or answer.by_own_method):
            notes.append(reason or status)
        if answer.by_own_method and not answer.slips:
            value = amount(answer.by_own_method, verdict.unit, t)
            notes.append(t("card.own_method", value=value))
    if answer.slips:
        slips = some((_slip(slip, t) for slip in answer.slips), limit, t, "; ")
        notes.append(t("card.slips", slips=slips))
    return line(
        bold(f"{mark} {offered(answer, t)}"), *([" — " + "; ".join(notes)] if notes else [])
    )


def priced_lines(assumption: PricedAssumption, t: Translator, limit: int) -> list[Line]:
    taken, other = reading(assumption.taken, t, limit), reading(assumption.other, t, limit)
    both = f"{taken} {t('card.or')} {other}{_effect(assumption, t)}"
    name = t("card.hangs_on" if assumption.defensible else "card.assumption.contradicted")
    return [line(bold(name), f" {clip(assumption.text, limit * 2)}"), line(both)]


def _effect(assumption: PricedAssumption, t: Translator) -> str:
    if assumption.effect is None:
        return ""
    return ", " + t("card.effect", effect=difference(assumption.effect, assumption.taken.unit, t))


def dissent_title(verdict: CalculationVerdict, t: Translator) -> str:
    return t("card.outvoted" if has_result(verdict) else "card.positions")


def _dissent(verdict: CalculationVerdict, t: Translator) -> Part:
    if not verdict.dissent:
        return {}
    stands = [f"{stand(each, t)} ({model_name(each.agent)})" for each in verdict.dissent]
    name = bold(dissent_title(verdict, t) + ":")
    return {
        need: [line(name, " " + some(stands, limit, t, "; "))]
        for need, limit in ((Need.ALWAYS, 60), (Need.FIRST, 500))
    }


def _mark(verdict: CalculationVerdict, answer: Answer) -> str:
    takes_a_side = verdict.outcome == "split" and answer.status == "other_reading"
    return _MARKS[answer.status] if is_judged(verdict) or takes_a_side else _UNJUDGED


def _slip(slip: Slip, t: Translator) -> str:
    actual, stated = figure(slip.actual, t), figure(slip.stated, t, exact=True)
    if actual == stated:
        actual = figure(slip.actual, t, exact=True)
    return t("card.slip", expression=clip(slip.expression, 50), actual=actual, stated=stated)


def _formula(verdict: CalculationVerdict, t: Translator) -> Part:
    sheet = verdict.sheet if has_result(verdict) else None
    return {Need.FIRST: working(sheet, t, 160), Need.THIRD: working(sheet, t, WHOLE, labelled=True)}


def _questions(verdict: CalculationVerdict, t: Translator) -> Part:
    def form(questions: Sequence[str], limit: int) -> list[Line]:
        return [line(bold(t("card.question")), f" {clip(each, limit)}") for each in questions]

    return {
        Need.ALWAYS: form(verdict.questions[:1], 60),
        Need.FIRST: form(verdict.questions[:2], 120),
        Need.THIRD: form(verdict.questions, 200),
    }


def _answers(verdict: CalculationVerdict, t: Translator) -> Part:
    brief = some(
        (f"{_mark(verdict, each)} {offered(each, t)}" for each in verdict.answers), 220, t, "  "
    )
    return {
        Need.FIRST: [line(brief)],
        Need.SECOND: [answer_line(verdict, each, t, 70) for each in verdict.answers],
        Need.THIRD: [answer_line(verdict, each, t, 200) for each in verdict.answers],
    }


def _priced(verdict: CalculationVerdict, t: Translator) -> Part:
    ranked = verdict.assumptions
    if ranked and ranked[0].equal and is_judged(verdict):
        # The headline has both its values already.
        first = [line(*priced_lines(ranked[0], t, 60)[0], _effect(ranked[0], t))]
    else:
        first = [each for assumption in ranked[:1] for each in priced_lines(assumption, t, 50)]
    rest = [each for assumption in ranked[1:3] for each in priced_lines(assumption, t, 50)]
    return {Need.FIRST: first, Need.THIRD: first + rest[:2], Need.SPARE: first + rest}


def _assumed(verdict: CalculationVerdict, t: Translator) -> Part:
    """Numbers that the models supplied come first: nobody in the chat has given them."""
    if not verdict.sheet or not has_result(verdict):
        return {}
    numbers = [
        f"{clause(each.label, 30)} = {amount(each.value, each.unit, t, exact=True)}"
        for each in verdict.sheet.inputs
        if each.origin == "assumed"
    ]
    everything = numbers + [clause(each, 120) for each in verdict.sheet.assumptions]
    forms = (
        (Need.ALWAYS, numbers, 40),
        (Need.SECOND, everything, 120),
        (Need.SPARE, everything, 300),
    )
    return {
        need: [line(bold(t("card.assumed")), " " + some(items, limit, t, "; "))]
        for need, items, limit in forms
        if items
    }
