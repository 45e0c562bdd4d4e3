"""The verdict in one sentence: the top of its card, its picture and its report."""

from bot.cards.arguments import deciding_source
from bot.cards.figures import amount
from bot.cards.listing import ICONS
from bot.cards.text import clause, clip, some
from engine.marge.verdict import ClaimVerdict
from engine.truemad.verdict import CalculationVerdict, Position, Reading
from engine.verdict import Verdict
from locales.translator import Translator


def headline(verdict: Verdict, t: Translator) -> tuple[str, str]:
    """An icon and the sentence, apart because the picture's font has no icons."""
    if verdict.outcome == "unreliable":
        return ICONS["unreliable"], t("card.headline.unreliable")
    if isinstance(verdict, ClaimVerdict):
        return _of_claim(verdict, t)
    return _of_calculation(verdict, t)


def stand(holder: Position | CalculationVerdict, t: Translator, limit: int = 40) -> str:
    """What an agent or the panel answered, whether or not it is a number."""
    if holder.value is None and holder.conclusion:
        return clause(holder.conclusion, limit)
    return amount(holder.value, holder.unit, t)


def reading(value: Reading, t: Translator, limit: int) -> str:
    if value.value is None:
        return clause(value.label, limit)
    return _labelled(amount(value.value, value.unit, t), value.label, limit)


def result(verdict: CalculationVerdict, t: Translator) -> str:
    label = verdict.label if verdict.value is not None else ""
    return _labelled(stand(verdict, t, 110), label, 50)


def has_result(verdict: CalculationVerdict) -> bool:
    return verdict.outcome != "split" and (verdict.value is not None or bool(verdict.conclusion))


def _name(label: str, t: Translator) -> str:
    """A letter stands as it is; a word needs quotes to stand inside a sentence."""
    name = clip(label, 20)
    return name if len(name) <= 2 else t("card.quoted", text=name)


def _labelled(text: str, label: str, limit: int) -> str:
    return f"{text} ({clause(label, limit)})" if label.strip() else text


def _of_claim(verdict: ClaimVerdict, t: Translator) -> tuple[str, str]:
    if verdict.parts:
        return "📋", t("card.headline.several", count=len(verdict.parts))
    text = t(f"card.headline.{verdict.outcome}")
    if verdict.outcome == "not_checkable" and verdict.obstacle:
        text += ": " + t(f"card.obstacle.{verdict.obstacle.reason}")
    elif source := deciding_source(verdict):
        text = t("card.headline.sourced", verdict=text, title=clip(source.title, 40))
    return ICONS[verdict.outcome], text


def _of_calculation(verdict: CalculationVerdict, t: Translator) -> tuple[str, str]:
    if not has_result(verdict):
        return _of_no_result(verdict, t)
    if both := next((each for each in verdict.assumptions if each.equal), None):
        first, second = reading(both.taken, t, 45), reading(both.other, t, 45)
        return "⚖️", t("card.headline.both", first=first, second=second)
    found = result(verdict, t)
    if verdict.questions:
        return "❓", t("card.headline.provisional", result=found)
    if not verdict.answers:
        return ICONS[verdict.outcome], t("card.headline.solved", result=found)
    right = [_name(each.label, t) for each in verdict.answers if each.status == "matches"]
    if right and len(verdict.answers) == 1:
        return "✅", t("card.headline.the_one", result=found)
    if right:
        key = "card.headline.match" if len(right) == 1 else "card.headline.matches"
        return "✅", t(key, labels=some(right, 30, t), result=found)
    key = "card.headline.not_it" if len(verdict.answers) == 1 else "card.headline.none"
    return "❌", t(key, result=found)


def _of_no_result(verdict: CalculationVerdict, t: Translator) -> tuple[str, str]:
    held = [each for each in verdict.dissent if each.value is not None or each.conclusion]
    if verdict.questions and not held:
        return "❓", t("card.headline.needs_input")
    stands = dict.fromkeys(stand(each, t) for each in held)
    text = t("card.headline.split")
    if len(stands) > 1:
        text += ": " + some(stands, 90, t, f" {t('card.or')} ")
    return ICONS["split"], text
