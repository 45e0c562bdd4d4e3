"""One verdict as a page that needs nothing else to open."""

from base64 import b64encode
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from itertools import groupby

from jinja2 import Environment, StrictUndefined, Template

from bot.cards.card import Line
from bot.cards.details import debate, details
from bot.cards.headline import headline
from bot.cards.picture import picture
from bot.cards.summary import summary
from engine.verdict import Verdict
from locales.translator import Translator


def report(verdict: Verdict, t: Translator) -> str:
    """Draws the picture too: call it off the event loop."""
    title, *card = summary(verdict, t)
    return _template().render(
        t=t,
        verdict=verdict,
        name=headline(verdict, t)[1],
        title=title,
        card=_paragraphs(card),
        picture=b64encode(picture(verdict, t)).decode(),
        details=_paragraphs(details(verdict, t)),
        debate=_paragraphs(debate(verdict, t)),
    )


@cache
def _template() -> Template:
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    return environment.from_string((files("bot.cards") / "report.html").read_text("utf-8"))


def _paragraphs(lines: Sequence[Line]) -> list[list[Line]]:
    return [list(run) for is_text, run in groupby(lines, bool) if is_text]
