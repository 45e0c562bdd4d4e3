"""A verdict as one line of a list."""

from bot.cards.card import Line, bold, line
from bot.cards.text import clip, italic
from locales.translator import Translator
lazy from storage.history import Entry

ICONS = {
    "true": "✅",
    "leans_true": "🟢",
    "disputed": "⚖️",
    "leans_false": "🟠",
    "false": "❌",
    "not_checkable": "❓",
    "unreliable": "⚠️",
    "agreed": "🧮",
    "majority": "🗳",
    "split": "⚖️",
}


def outcome_name(outcome: str, t: Translator) -> str:
    return t(f"card.outcome.{outcome}")


def outcome_label(outcome: str, t: Translator) -> str:
    return f"{ICONS[outcome]} {outcome_name(outcome, t)}"


def entry_line(entry: Entry, t: Translator) -> Line:
    return line(
        bold(f"{entry.id}. {outcome_label(entry.outcome, t)}"),
        f" · {clip(entry.text, 90) or t('card.no_text')} · ",
        italic(t.date(entry.created_at.date())),
    )
