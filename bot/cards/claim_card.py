"""The body of a claim's card."""

from bot.cards import arguments as tree
from bot.cards.card import Line, bold, line
from bot.cards.caveats import claim_marks, why_it_leans
from bot.cards.fit import GAP, Need, Part
from bot.cards.listing import outcome_label
from bot.cards.text import clip, italic
from engine.marge.sides import panel_sides
from engine.marge.verdict import Argument, ClaimVerdict, Stance
from locales.translator import Translator

_SHORT, _FULL = 110, 260


def claim_body(verdict: ClaimVerdict, t: Translator) -> list[Part]:
    if verdict.parts:
        room = 160 // len(verdict.parts)
        return [_one_of_several(part, room, t) for part in verdict.parts]
    if verdict.outcome == "not_checkable":
        return [{Need.ALWAYS: next_step(verdict, t, 200)}]
    if verdict.unscored and not verdict.arguments:
        return [_unweighed(verdict, t)]
    winner = tree.winning_side(verdict)
    stances: list[Stance] = ["against", "for"] if winner == "against" else ["for", "against"]
    parts = [_why_without_argument(verdict, t)]
    for stance in stances:
        parts += _side(verdict, stance, t)
    parts += [_added(verdict, t), GAP]
    if verdict.outcome != "unreliable":
        parts += _doubts(verdict, t)
    return parts


def claim_footnotes(verdict: ClaimVerdict, t: Translator) -> list[str]:
    notes = []
    if tree.winning_side(verdict) and len(verdict.models) > 1 and not verdict.parts:
        notes.append(t("card.models_agree", agreeing=verdict.agreeing, total=len(verdict.models)))
    elif verdict.outcome == "disputed" and len(verdict.models) > 1 and not verdict.parts:
        taken = list(panel_sides(verdict).values())
        notes.append(t("card.models_split", pro=taken.count(1), con=taken.count(-1)))
    everything = [each for claim in verdict.claims for each in claim.arguments]
    if everything and not any(argument.source for argument in everything):
        was_read = any(note.problem is None for note in verdict.sources)
        notes.append(t("card.none_quoted" if was_read else "card.all_from_memory"))
    return notes


def next_step(verdict: ClaimVerdict, t: Translator, limit: int) -> list[Line]:
    if verdict.obstacle is None:
        return []
    reason, step = verdict.obstacle.reason, clip(verdict.obstacle.next_step, limit)
    if step and reason in ("opinion", "open_question"):  # a claim, which must not read as ours
        return [line(bold(t("card.try_checking")), " " + t("card.quoted", text=step))]
    return [line(bold(t("card.next_step")), " " + (step or t(f"card.next.{reason}")))]


def _argument(verdict: ClaimVerdict, argument: Argument, t: Translator, limit: int) -> Line:
    is_why = argument is tree.leading_argument(verdict)
    name = t("card.why") if is_why else tree.aim(argument, t) + ":"
    credit = tree.credit(verdict, argument, t)
    against = tree.rebuttal(verdict, argument)
    # The other side's best answers every argument alike, so it is named once.
    if limit == _FULL and against and (is_why or against.parent == argument.id):
        credit += " · " + t("card.countered_by", argument=tree.tag(against.id))
    return line(
        bold(f"{name} {tree.tag(argument.id)}"),
        f" {clip(argument.text, limit)} ",
        italic(f"({credit})"),
    )


def _unweighed(verdict: ClaimVerdict, t: Translator) -> Part:
    heading = line(bold(t("card.section.unscored")))
    return {
        need: [heading, *(line(f"• {clip(text, _SHORT)}") for text in verdict.unscored[:shown])]
        for need, shown in ((Need.FIRST, 2), (Need.SPARE, 3))
    }


def _why_without_argument(verdict: ClaimVerdict, t: Translator) -> Part:
    if verdict.outcome == "unreliable" or tree.leading_argument(verdict):
        return {}
    key = "card.why_estimate"
    if verdict.outcome == "disputed":
        key = "card.why_unsourced" if verdict.needs_source else "card.why_disputed"
    return {Need.FIRST: [line(bold(t("card.why")), " " + t(key))]}


def _side(verdict: ClaimVerdict, stance: Stance, t: Translator) -> list[Part]:
    """The side's best argument with its source and its rebuttal, then the runner-up."""
    ranked = tree.side(verdict, stance)
    if not ranked:
        return []
    best, *rest = ranked
    is_losing = tree.winning_side(verdict) not in (stance, None)
    source = best.source if is_losing else best.source or tree.deciding_source(verdict)
    quote = [tree.citation_line(source, t, _SHORT)] if source else []
    forms = {
        Need.FIRST: [_argument(verdict, best, t, _SHORT), *([] if is_losing else quote)],
        Need.SECOND: [_argument(verdict, best, t, _FULL), *quote],
    }
    added = _just_added(verdict)
    against = tree.rebuttal(verdict, best)
    if against and against.parent == best.id and against not in added:
        forms[Need.SPARE] = [*forms[Need.SECOND], _argument(verdict, against, t, _FULL)]
    runner_up = [_argument(verdict, each, t, _FULL) for each in rest[:1] if each not in added]
    return [forms, {Need.SPARE if is_losing else Need.THIRD: runner_up}, GAP]


def _just_added(verdict: ClaimVerdict) -> list[Argument]:
    changes = verdict.revision.changes if verdict.revision else []
    ids = [change.subject for change in changes if change.action == "added"]
    return [argument for argument in verdict.arguments if argument.id in ids]


def _added(verdict: ClaimVerdict, t: Translator) -> Part:
    """However light it is, the person who has just added an argument wants to see it."""
    shown = [*tree.side(verdict, "for")[:1], *tree.side(verdict, "against")[:1]]
    added = [each for each in _just_added(verdict) if each not in shown]
    return {Need.FIRST: [_argument(verdict, each, t, _SHORT) for each in added]}


def _doubts(verdict: ClaimVerdict, t: Translator) -> list[Part]:
    assumptions = {
        need: [
            tree.assumption_line(verdict, each, t, limit) for each in verdict.assumptions[:shown]
        ]
        for need, shown, limit in ((Need.FIRST, 1, 90), (Need.THIRD, 1, 200), (Need.SPARE, 2, 200))
    }
    return [assumptions, {Need.FIRST: _flip(verdict, t)}]


def _flip(verdict: ClaimVerdict, t: Translator) -> list[Line]:
    """A long list of numbers is left to the details."""
    if verdict.flip is None:
        return [line(t("card.flip.none"))] if tree.leading_argument(verdict) else []
    if len(verdict.flip.arguments) > 2:
        return [line(t("card.flip.many", count=len(verdict.flip.arguments)))]
    return [tree.flip_line(verdict.flip, t)]


def _one_of_several(part: ClaimVerdict, room: int, t: Translator) -> Part:
    marks = claim_marks(part, t)
    if part.outcome == "not_checkable" and part.obstacle:
        marks.insert(0, t(f"card.obstacle.{part.obstacle.reason}"))

    def title(limit: int) -> Line:
        return line(
            bold(f"{outcome_label(part.outcome, t)}:"),
            f" {clip(part.statement, limit)}",
            *(line(" ", italic(f"({', '.join(marks)})")) if marks else ()),
        )

    def why(limit: int) -> list[Line]:
        if leading := tree.leading_argument(part):
            source = tree.deciding_source(part)
            quote = [tree.citation_line(source, t, _SHORT)] if source else []
            return [_argument(part, leading, t, limit), *quote]
        return next_step(part, t, limit)

    return {
        Need.ALWAYS: [title(room)],
        Need.FIRST: [title(_SHORT)],
        Need.SECOND: [title(_SHORT), *why(_SHORT), ()],
        Need.THIRD: [title(_FULL), *why_it_leans(part, t), *why(_FULL), ()],
    }
