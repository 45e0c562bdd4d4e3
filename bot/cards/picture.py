"""A verdict as a PNG that reads on a phone without zooming."""

from bot.cards.arguments import winning_side
from bot.cards.canvas import AMBER, BODY, GREEN, INK, MUTED, RED, SMALL, TITLE, Canvas
from bot.cards.card import plain_text
from bot.cards.caveats import caveats, notices
from bot.cards.fit import Need
from bot.cards.headline import headline
from bot.cards.rounds_picture import draw_rounds
from bot.cards.tree_picture import draw_tree
from engine.marge.verdict import ClaimVerdict
from engine.verdict import Verdict
from locales.translator import Translator


def picture(verdict: Verdict, t: Translator) -> bytes:
    """Takes a fraction of a second: call it off the event loop."""
    canvas = Canvas()
    stance = winning_side(verdict) if isinstance(verdict, ClaimVerdict) else None
    colour = {"for": GREEN[0], "against": RED[0], None: INK}[stance]
    canvas.write(headline(verdict, t)[1], TITLE, most=3, bold=True, colour=colour)
    # A picture gets forwarded without its card, so it carries the caveats too.
    for part in (notices(verdict, t), *caveats(verdict, t)):
        text = plain_text(part.get(Need.FIRST, part.get(Need.ALWAYS, ())))
        canvas.write(text, SMALL, most=4, colour=AMBER[0])
    canvas.y += 24
    if isinstance(verdict, ClaimVerdict):
        draw_tree(canvas, verdict, t)
    else:
        canvas.write(verdict.text, BODY, most=3, colour=MUTED)
        draw_rounds(canvas, verdict, t)
    if verdict.id is not None:
        canvas.y += 8
        canvas.write(f"Arbiter · {t('card.number', id=verdict.id)}", SMALL, colour=MUTED)
    return canvas.png()
