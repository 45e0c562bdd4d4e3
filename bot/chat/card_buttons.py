"""A verdict's card in chat: its summary and the buttons under it."""

from bot.cards.card import Button, Card
from bot.cards.summary import summary
from engine.verdict import Verdict
from locales.translator import Translator


def verdict_card(verdict: Verdict, t: Translator, *extra: Button) -> Card:
    def button(label: str, verb: str) -> Button:
        return Button(label, f"{verb}:{verdict.id}")

    if verdict.kind == "claim":
        has_content = bool(verdict.arguments or verdict.unscored or verdict.parts)
        details, change = t("chat.button.arguments"), t("chat.button.contest")
        can_change = bool(verdict.arguments)
    else:
        has_content = bool(verdict.sheet or verdict.rounds)
        details, change = t("chat.button.steps"), t("chat.button.change")
        can_change = bool(verdict.sheet)
    looking = [
        button(details, "details"),
        button(t("chat.button.debate"), "debate"),
        button(t("chat.button.picture"), "picture"),
    ]
    doubting = [button(change, "contest")] if can_change else []
    # A new check starts from the request, and so would silently undo a revision's changes.
    if has_content and not verdict.revision and verdict.options.profile != "deep":
        doubting.append(button(t("chat.button.deeper"), "deeper"))
    keeping = [
        button(t("chat.button.right"), "right"),
        button(t("chat.button.wrong"), "wrong"),
        button(t("chat.button.more"), "more"),
    ]
    rows = [list(extra), looking if has_content else [], doubting, keeping]
    return Card(summary(verdict, t), [row for row in rows if row])


def in_rows(buttons: list[Button], width: int) -> list[list[Button]]:
    return [buttons[start : start + width] for start in range(0, len(buttons), width)]
