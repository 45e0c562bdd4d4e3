"""Everything behind a card. A blank line ends a paragraph; a line all in bold is a heading."""

from collections.abc import Sequence

from bot.cards.calculation_details import calculation_debate, calculation_details
from bot.cards.card import Line, line
from bot.cards.caveats import caveats, notices
from bot.cards.claim_details import claim_debate, claim_details
from bot.cards.fit import fullest
from bot.cards.revision import before_and_after
from bot.cards.sections import section
from bot.cards.text import clip, link
from engine.marge.verdict import ClaimVerdict
from engine.verdict import Verdict
from locales.translator import Translator


def details(verdict: Verdict, t: Translator) -> Sequence[Line]:
    """All the arguments, or all the steps."""
    if isinstance(verdict, ClaimVerdict):
        body = claim_details(verdict, t)
    else:
        body = calculation_details(verdict, t)
    read = [
        line("• ", link(clip(note.title, 200) or t("card.no_title"), note.url))
        for note in verdict.sources
        if note.problem is None
    ]
    notes = fullest([notices(verdict, t), *caveats(verdict, t)])
    return _or_nothing(
        [
            *body,
            *section(t("card.section.changes"), fullest([before_and_after(verdict, t)])),
            *section(t("card.section.sources"), read),
            *section(t("card.section.caveats"), notes),
        ],
        t,
    )


def debate(verdict: Verdict, t: Translator) -> Sequence[Line]:
    """Who said what."""
    if isinstance(verdict, ClaimVerdict):
        return _or_nothing(claim_debate(verdict, t), t)
    return _or_nothing(calculation_debate(verdict, t), t)


def _or_nothing(lines: list[Line], t: Translator) -> list[Line]:
    return lines[:-1] if lines else [line(t("card.nothing_more"))]
