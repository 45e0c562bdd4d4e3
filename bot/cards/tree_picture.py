"""The argument tree, with as many of its weightiest branches as stay legible."""

from itertools import zip_longest

from bot.cards import arguments as tree
from bot.cards.canvas import (
    BODY,
    GREEN,
    GREY,
    MARGIN,
    MUTED,
    PAPER,
    RED,
    RIGHT,
    RULE,
    SMALL,
    Canvas,
    leading,
)
from bot.cards.caveats import claim_marks
from bot.cards.figures import weight
from bot.cards.listing import outcome_name
from engine.marge.verdict import Argument, ClaimVerdict
from locales.translator import Translator

# A taller picture is shrunk by the messenger until it cannot be read.
_MOST, _MOST_TEXT = 8, 900
_INDENT, _PAD, _GAP, _BAR = 52, 20, 16, 150


def draw_tree(canvas: Canvas, verdict: ClaimVerdict, t: Translator) -> None:
    claims = verdict.claims[:_MOST]
    drawn = 0
    for claim in claims:
        text = claim.statement
        if verdict.parts:
            marks = ", ".join([outcome_name(claim.outcome, t), *claim_marks(claim, t)])
            text = f"{marks}: {text}"
        _root(canvas, text or t("card.no_text"), 2 if len(claims) > 2 else 4)
        shown = _choose(claim, _MOST // len(claims))
        while len(shown) > 4 and sum(len(each.text) for each in shown) > _MOST_TEXT:
            shown.pop()
        _branches(canvas, claim, shown, None, MARGIN, t)
        drawn += len(shown)
        canvas.y += _GAP
    total = sum(len(claim.arguments) for claim in verdict.claims)
    if total > drawn:
        canvas.write(t("picture.more_arguments", count=total - drawn), SMALL, colour=MUTED)
    if drawn:
        canvas.write(t("picture.scale"), SMALL, colour=MUTED)


def _choose(verdict: ClaimVerdict, most: int) -> list[Argument]:
    """The two sides take turns, so the losing one is never crowded out."""
    sides = [tree.side(verdict, "for"), tree.side(verdict, "against")]
    if tree.winning_side(verdict) == "against":
        sides.reverse()
    tops = [each for pair in zip_longest(*sides) for each in pair if each]
    replies = [reply for top in tops[:4] for reply in _replies(verdict, top)[:1]]
    others = [reply for top in tops for reply in _replies(verdict, top) if reply not in replies]
    return [*tops[:4], *replies, *tops[4:], *others][:most]


def _replies(verdict: ClaimVerdict, argument: Argument) -> list[Argument]:
    return sorted(tree.under(verdict, argument.id), key=lambda each: each.id != argument.rebuttal)


def _root(canvas: Canvas, text: str, most: int) -> None:
    font = canvas.font(BODY, bold=True)
    lines = canvas.wrap(text, font, RIGHT - MARGIN - 2 * _PAD, most)
    canvas.box(MARGIN, RIGHT, len(lines) * leading(font) + 2 * _PAD, GREY[1])
    canvas.y += _PAD
    canvas.put(lines, font, MARGIN + _PAD)
    canvas.y += _PAD


def _branches(
    canvas: Canvas,
    verdict: ClaimVerdict,
    shown: list[Argument],
    parent: str | None,
    left: int,
    t: Translator,
) -> None:
    trunk, top = left + _INDENT // 2, canvas.y
    for argument in tree.under(verdict, parent):
        if argument in shown:
            canvas.y += _GAP
            joint = canvas.y + _PAD + SMALL // 2 + 4
            canvas.draw.line([(trunk, top), (trunk, joint), (left + _INDENT, joint)], RULE, 4)
            _node(canvas, verdict, argument, left + _INDENT, t)
            _branches(canvas, verdict, shown, argument.id, left + _INDENT, t)


def _node(
    canvas: Canvas, verdict: ClaimVerdict, argument: Argument, left: int, t: Translator
) -> None:
    ink, tint = GREEN if argument.stance == "for" else RED
    body, small, strong = canvas.font(BODY), canvas.font(SMALL), canvas.font(SMALL, bold=True)
    start, end = left + _PAD, RIGHT - _PAD
    text = canvas.wrap(argument.text, body, end - start, 4 if argument.parent is None else 3)
    credits = [argument.source.title] if argument.source else []
    credits.append(tree.authors(verdict, argument, t))
    credit = canvas.wrap(" · ".join(filter(None, credits)), small, end - start, 1)
    height = len(text) * leading(body) + (1 + len(credit)) * leading(small) + 2 * _PAD
    canvas.box(left, RIGHT, height, tint)
    canvas.y += _PAD

    bar = end - _BAR
    canvas.box(bar, end, 16, PAPER, canvas.y + 11)
    canvas.box(bar, bar + max(4, round(_BAR * argument.strength)), 16, ink, canvas.y + 11)
    label = t("card.weight", weight=weight(argument.score, t))
    if tree.was_moved(argument):
        label += f" → {weight(argument.strength, t)}"
    canvas.draw.text((bar - 14, canvas.y), label, ink, strong, anchor="ra")
    canvas.put([f"{tree.tag(argument.id)} {tree.stance_name(argument, t)}"], strong, start, ink)
    canvas.put(text, body, start)
    canvas.put(credit, small, start, MUTED)
    canvas.y += _PAD
