"""What a person changed, and the verdict before and after."""

from bot.cards.arguments import tag
from bot.cards.card import Line, bold, line
from bot.cards.figures import amount, weight
from bot.cards.fit import Need, Part
from bot.cards.headline import stand
from bot.cards.listing import outcome_name
from bot.cards.text import WHOLE, clip, some
from engine.base_verdict import Change, Revision
from engine.marge.decide import UNDECIDABLE
from engine.marge.verdict import ClaimVerdict
from engine.verdict import Verdict
from locales.translator import Translator


def before_and_after(verdict: Verdict, t: Translator) -> Part:
    revision = verdict.revision
    if revision is None:
        return {}
    changes = [_change(change, t) for change in revision.changes]
    overall = t("card.overall") + " " if isinstance(verdict, ClaimVerdict) and verdict.parts else ""
    shift = line(bold(overall + _shift(verdict, revision, t)))

    def form(author: str, limit: int) -> list[Line]:
        who = f"{clip(author, 24)}: " if author else ""
        return [line(f"✏️ {who}{some(changes, limit, t, '; ')}"), shift]

    balance: list[Line] = []
    is_weighed = verdict.outcome not in UNDECIDABLE
    if isinstance(verdict, ClaimVerdict) and is_weighed and revision.value_before:
        before, after = weight(float(revision.value_before), t), weight(verdict.strength, t)
        balance = [line(t("card.balance_moved", before=before, after=after))]
    return {
        Need.ALWAYS: form("", 40),
        Need.FIRST: [*form(revision.author, 150), *balance],
        Need.SPARE: [*form(revision.author, WHOLE), *balance],
    }


def _shift(verdict: Verdict, revision: Revision, t: Translator) -> str:
    before = outcome_name(revision.outcome_before, t)
    if isinstance(verdict, ClaimVerdict):
        after = outcome_name(verdict.outcome, t)
    else:
        after = stand(verdict, t)
        if revision.value_before is not None:
            before = amount(revision.value_before, verdict.unit, t)
    if before == after:
        return t("card.unchanged", after=after)
    return t("card.before_after", before=before, after=after)


def _change(change: Change, t: Translator) -> str:
    if change.action == "input":
        before = amount(change.before, change.unit, t, exact=True)
        after = amount(change.after, change.unit, t, exact=True)
        return f"{clip(change.subject, 30)} {before} → {after}"
    before, after = (
        weight(float(each), t) if each else "?" for each in (change.before, change.after)
    )
    return t(
        f"card.change.{change.action}", argument=tag(change.subject), before=before, after=after
    )
