"""A claim's arguments and assumptions as lines. "#2" is an argument's number and nothing else."""

from collections.abc import Iterable
from datetime import date

from bot.cards.card import Line, bold, line
from bot.cards.figures import weight
from bot.cards.text import clause, clip, italic, link, model_name, some
from engine.evidence.types import Citation
from engine.marge.verdict import Argument, Assumption, ClaimVerdict, Flip, Stance
from locales.translator import Translator

_SIDES: dict[str, Stance] = {
    "true": "for",
    "leans_true": "for",
    "leans_false": "against",
    "false": "against",
}


def tag(id_: str) -> str:
    return "#" + clip(id_, 12)


def tags(ids: Iterable[str], t: Translator) -> str:
    return some(map(tag, ids), 24, t)


def under(verdict: ClaimVerdict, parent: str | None) -> list[Argument]:
    return [argument for argument in verdict.arguments if argument.parent == parent]


def side(verdict: ClaimVerdict, stance: Stance) -> list[Argument]:
    """The arguments aimed at the claim itself, weightiest first."""
    return [argument for argument in under(verdict, None) if argument.stance == stance]


def winning_side(verdict: ClaimVerdict) -> Stance | None:
    return _SIDES.get(verdict.outcome)


def leading_argument(verdict: ClaimVerdict) -> Argument | None:
    stance = winning_side(verdict)
    return next(iter(side(verdict, stance)), None) if stance else None


def deciding_source(verdict: ClaimVerdict) -> Citation | None:
    """What the verdict is "according to". A recent or private claim has no other footing."""
    stance = winning_side(verdict)
    if stance is None:
        return None
    ranked = side(verdict, stance)
    candidates = [*ranked, *verdict.arguments] if verdict.needs_source else ranked[:1]
    return next((each.source for each in candidates if each.source), None)


def rebuttal(verdict: ClaimVerdict, argument: Argument) -> Argument | None:
    return next((each for each in verdict.arguments if each.id == argument.rebuttal), None)


def stance_name(argument: Argument, t: Translator) -> str:
    if argument.parent is None:
        return t(f"card.stance.{argument.stance}")
    return t(f"card.reply.{argument.stance}")


def aim(argument: Argument, t: Translator) -> str:
    """Its stance, for where it does not stand under its parent."""
    if argument.parent is None:
        return stance_name(argument, t)
    return t(f"card.aimed.{argument.stance}", argument=tag(argument.parent))


def authors(verdict: ClaimVerdict, argument: Argument, t: Translator, limit: int = 50) -> str:
    """Where one model played every role, the roles are what tells the authors apart."""
    if argument.person:
        return t("card.added_by", person=clip(argument.person, 24))
    if len(verdict.models) == 1 and argument.roles:
        return some((clip(role, 32) for role in argument.roles), limit, t)
    return some(map(model_name, argument.models), limit, t)


def was_moved(argument: Argument) -> bool:
    """Whether replies changed its weight enough to be worth a second number."""
    return abs(argument.strength - argument.score) >= 0.05


def weight_note(argument: Argument, t: Translator) -> str:
    """The weight is the score, which a person can change; replies move it from there."""
    given = weight(argument.score, t)
    if not was_moved(argument):
        return t("card.weight", weight=given)
    return t("card.weight_after_replies", weight=given, left=weight(argument.strength, t))


def credit(verdict: ClaimVerdict, argument: Argument, t: Translator, limit: int = 50) -> str:
    """Its weight and authors, and what it rests on where that differs between arguments."""
    notes = [weight_note(argument, t), authors(verdict, argument, t, limit)]
    if argument.source:
        notes.append(t("card.from_source"))
    elif not argument.person and any(each.source for each in verdict.arguments):
        notes.append(t("card.from_memory"))
    return " · ".join(filter(None, notes))


def citation_line(source: Citation, t: Translator, limit: int) -> Line:
    return line(
        f"📄 {t('card.according_to')} ",
        link(clip(source.title, limit // 3) or t("card.no_title"), source.url),
        f" ({_day(source.date, t)}): " if source.date else ": ",
        italic(t("card.quoted", text=clip(source.quote, limit))),
    )


def assumption_line(
    verdict: ClaimVerdict, assumption: Assumption, t: Translator, limit: int
) -> Line:
    arguments = f" ({tags(assumption.arguments, t)})" if assumption.arguments else ""
    text = f" {clause(assumption.text, limit)}{arguments}."
    test = clip(assumption.settled_by, limit) or _usual_test(verdict, assumption, t)
    label = bold(t(f"card.assumption.{assumption.why}"))
    return line(label, f"{text} {t('card.settled_by', text=test)}")


def _usual_test(verdict: ClaimVerdict, assumption: Assumption, t: Translator) -> str:
    """For a point whose author named none: another point's test would not settle it."""
    if verdict.forecast:
        return t("card.test.fresh_data")
    if any(each.source for each in verdict.arguments if each.id in assumption.arguments):
        return t("card.test.second_source")
    return t("card.test.source")


def flip_line(flip: Flip, t: Translator) -> Line:
    values = {"arguments": tags(flip.arguments, t), "result": t(f"card.flip.to.{flip.to}")}
    if flip.action == "reweigh" and flip.score is not None:
        return line(t("card.flip.reweigh", weight=weight(flip.score, t), **values))
    return line(t("card.flip.strike", **values))


def _day(text: str, t: Translator) -> str:
    try:
        return t.date(date.fromisoformat(text[:10]))
    except ValueError:
        return clip(text, 20)
