"""What keeps a verdict honest. Each has a short form that is never left off the card."""

from bot.cards.arguments import deciding_source, winning_side
from bot.cards.card import Line, line, worded
from bot.cards.fit import Need, Part
from bot.cards.text import WHOLE, clip, italic, model_name, some
from engine.marge.verdict import ClaimVerdict
from engine.truemad.verdict import CalculationVerdict
from engine.verdict import Verdict
from locales.translator import Translator


def caveats(verdict: Verdict, t: Translator) -> list[Part]:
    own = _of_claim(verdict, t) if isinstance(verdict, ClaimVerdict) else _of_debate(verdict, t)
    return [_missing(verdict, t), *own, _unread(verdict, t), _transcripts(verdict, t)]


def notices(verdict: Verdict, t: Translator) -> Part:
    texts = list(dict.fromkeys(worded(each, t) for each in verdict.notices))
    if not texts:
        return {}

    def form(shown: int, limit: int) -> list[Line]:
        rest = f" {t('card.more_warnings', more=len(texts) - shown)}" if texts[shown:] else ""
        kept = [clip(text, limit) for text in texts[:shown]]
        return [each for text in (*kept[:-1], kept[-1] + rest) for each in _warning(text)]

    if verdict.outcome == "unreliable":  # the first says why, and how to get better models
        return {Need.ALWAYS: form(1, 280), Need.THIRD: form(len(texts), WHOLE)}
    return {
        Need.ALWAYS: form(1, 70),
        Need.FIRST: form(3, 160),
        Need.SECOND: form(len(texts), WHOLE),
    }


def claim_marks(verdict: ClaimVerdict, t: Translator) -> list[str]:
    """The caveats of one claim in a word or two each."""
    marks = [t("card.mark.forecast")] if verdict.forecast else []
    if _rests_on_memory(verdict):
        marks.append(t("card.mark.memory"))
    if deciding_source(verdict):
        marks.append(t("card.from_source"))
    return marks


def why_it_leans(verdict: ClaimVerdict, t: Translator) -> list[Line]:
    if not verdict.outcome.startswith("leans") or not verdict.reservations:
        return []
    reasons = "; ".join(t(f"card.reservation.{reason}") for reason in verdict.reservations)
    return _warning(t("card.only_leans", reasons=reasons))


def some_gave_way(verdict: CalculationVerdict) -> bool:
    outvoted = {position.agent for position in verdict.dissent}
    final = verdict.rounds[-1].positions if verdict.rounds else []
    return verdict.independent < len({each.model for each in final if each.agent not in outvoted})


def most_stood_alone(verdict: CalculationVerdict) -> bool:
    return 2 * verdict.independent > len(verdict.models)


def _warning(text: str) -> list[Line]:
    return [line(f"⚠️ {text}")]


def _missing(verdict: Verdict, t: Translator) -> Part:
    if not verdict.missing:
        return {}
    who = dict.fromkeys(
        f"{model_name(each.model)} ({t(f'card.cause.{each.cause}')})" for each in verdict.missing
    )
    return {
        need: _warning(t("card.missing", models=some(who, limit, t)))
        for need, limit in ((Need.ALWAYS, 50), (Need.FIRST, WHOLE))
    }


def _unread(verdict: Verdict, t: Translator) -> Part:
    unread = [(note.title, note.problem) for note in verdict.sources if note.problem]
    if not unread:
        return {}
    titles = some((clip(title, 24) for title, _ in unread), 30, t)
    reasons = []
    for title, problem in unread:
        reason = worded(problem, t)
        named = reason if title in reason else f"{clip(title, 60)}: {reason}"
        reasons += _warning(clip(named, 300))
    return {Need.ALWAYS: _warning(t("card.unread", titles=titles)), Need.SECOND: reasons}


def _transcripts(verdict: Verdict, t: Translator) -> Part:
    notes = [note for note in verdict.sources if note.transcript]

    def form(shown: int, limit: int) -> list[Line]:
        return [
            line(
                t("card.heard" if note.kind == "recording" else "card.seen") + " ",
                italic(t("card.quoted", text=clip(note.transcript, limit))),
            )
            for note in notes[:shown]
        ]

    return {
        Need.ALWAYS: form(1, 40),
        Need.FIRST: form(3, 120 // min(len(notes) or 1, 3)),
        Need.SPARE: form(len(notes), WHOLE),
    }


def _rests_on_memory(verdict: ClaimVerdict) -> bool:
    is_quoted = any(each.source for each in verdict.arguments)
    is_sourced = deciding_source(verdict) if winning_side(verdict) else is_quoted
    return bool(verdict.field) and not is_sourced and verdict.outcome != "not_checkable"


def _of_claim(verdict: ClaimVerdict, t: Translator) -> list[Part]:
    if verdict.parts:
        is_one = any("one_model" in part.reservations for part in verdict.parts)
        return [{Need.ALWAYS: _warning(t("card.one_model"))}] if is_one else []
    leaning = why_it_leans(verdict, t)
    parts: list[Part] = [{Need.ALWAYS: leaning}]
    if verdict.outcome == "disputed" and len(verdict.models) == 1 < len(verdict.judgements):
        parts.append({Need.ALWAYS: _warning(t("card.one_model"))})
    if verdict.forecast and not (leaning and "forecast" in verdict.reservations):
        parts.append({Need.ALWAYS: _warning(t("card.forecast"))})
    if _rests_on_memory(verdict):
        parts.append({Need.ALWAYS: _warning(t(f"card.field.{verdict.field}"))})
    if verdict.unscored and verdict.arguments:
        parts.append({Need.ALWAYS: _warning(t("card.unscored", count=len(verdict.unscored)))})
    return parts


def _of_debate(verdict: CalculationVerdict, t: Translator) -> list[Part]:
    if verdict.outcome not in ("agreed", "majority"):
        return []
    parts: list[Part] = []
    if len(verdict.models) == 1 and verdict.agreeing > 1:
        parts.append({Need.ALWAYS: _warning(t("card.one_model"))})
    if some_gave_way(verdict) and not most_stood_alone(verdict):
        key = "card.gave_way" if verdict.independent else "card.none_alone"
        text = t(key, count=verdict.independent)
        parts.append({Need.ALWAYS: _warning(text)})
    return parts
