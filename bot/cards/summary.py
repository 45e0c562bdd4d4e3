"""The card: what a person reads on a phone in five seconds."""

from collections.abc import Sequence
from itertools import groupby

from bot.cards.calculation_card import calculation_body, calculation_footnotes
from bot.cards.card import Line, bold, line
from bot.cards.caveats import caveats, notices
from bot.cards.claim_card import claim_body, claim_footnotes
from bot.cards.fit import GAP, Need, Part, fit
from bot.cards.headline import headline
from bot.cards.revision import before_and_after
from bot.cards.text import clip, italic
from engine.marge.verdict import ClaimVerdict
from engine.verdict import Verdict
from locales.translator import Translator


def summary(verdict: Verdict, t: Translator) -> Sequence[Line]:
    title = " ".join(headline(verdict, t))
    if verdict.missing and verdict.outcome != "unreliable":
        title = f"{t('card.incomplete')} · {title}"
    top: list[Part] = [{Need.ALWAYS: [line(bold(title))]}]
    if isinstance(verdict, ClaimVerdict):
        top.append(_claim(verdict, t))
        body, footnotes = claim_body(verdict, t), claim_footnotes(verdict, t)
    else:
        body, footnotes = calculation_body(verdict, t), calculation_footnotes(verdict, t)
    top += [before_and_after(verdict, t), notices(verdict, t), *caveats(verdict, t)]
    footer = {Need.ALWAYS: [_footer(verdict, footnotes, t)]}
    lines = fit([*top, GAP, *body, GAP, footer])
    while not lines[-1]:
        lines.pop()
    # A part that found no room would leave two gaps in a row.
    return [each for is_text, run in groupby(lines, bool) for each in (run if is_text else [()])]


def _claim(verdict: ClaimVerdict, t: Translator) -> Part:
    if verdict.parts or not verdict.statement.strip():
        return {}
    return {
        need: [line(italic(t("card.quoted", text=clip(verdict.statement, limit))))]
        for need, limit in ((Need.FIRST, 80), (Need.THIRD, 200))
    }


def _footer(verdict: Verdict, footnotes: list[str], t: Translator) -> Line:
    notes = list(footnotes)
    if verdict.usage.seconds >= 1 and not verdict.revision:
        notes.append(t("card.seconds", seconds=t.number(round(verdict.usage.seconds))))
    if verdict.id is not None:
        notes.append(t("card.number", id=verdict.id))
    if verdict.revision and verdict.revision.of is not None:
        notes.append(t("card.revises", id=verdict.revision.of))
    return line(italic(" · ".join(notes))) if notes else ()
