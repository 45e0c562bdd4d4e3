"""Print a verdict as a card or as JSON."""

from dataclasses import dataclass

from bot.cards.details import debate, details
from bot.cards.summary import summary
from bot.terminal.screen import Screen
from engine.verdict import Verdict
from locales.translator import Translator


@dataclass(frozen=True)
class Form:
    as_json: bool
    in_detail: bool


def present(screen: Screen, verdict: Verdict, form: Form, **more: object) -> None:
    """`more` is added to the JSON."""
    if form.as_json:
        screen.emit(verdict.model_dump() | more)
        return
    t = Translator(verdict.language)
    screen.show(summary(verdict, t))
    if form.in_detail:
        screen.show([(), *details(verdict, t), (), *debate(verdict, t)])
