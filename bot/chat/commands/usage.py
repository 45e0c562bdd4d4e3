"""What a chat, and for the owner the whole bot, has spent."""

from bot.cards.card import Card, Line, bold, line
from bot.chat.events import Message
from bot.chat.turn import Turn
from storage import history, usage

_MONTH = 30


async def show_usage(turn: Turn, _message: Message) -> None:
    settings, t = turn.services.settings, turn.t
    scopes: list[tuple[usage.Scope, str, int]] = [
        ("person", turn.person.id, settings.daily_per_person),
        ("chat", turn.place.chat, settings.daily_per_chat),
    ]
    if turn.is_owner:
        scopes.append(("total", "", settings.daily_total))
    lines: list[Line] = []
    for scope, who, limit in scopes:
        today = await turn.store.read(usage.spent, scope, who, 1)
        month = await turn.store.read(usage.spent, scope, who, _MONTH)
        lines += [
            line(bold(t(f"chat.usage.{scope}"))),
            line(t("chat.usage.today", spent=_worded(turn, today), limit=t.number(limit))),
            line(t("chat.usage.month", spent=_worded(turn, month))),
        ]
    right, wrong = await turn.store.read(history.marks, turn.place.chat)
    if right or wrong:
        lines.append(line(t("chat.usage.marks", right=right, wrong=wrong)))
    await turn.send(Card(lines))


def _worded(turn: Turn, spent: usage.Spent) -> str:
    t = turn.t
    parts = [
        t("chat.usage.checks", count=spent.checks, number=t.number(spent.checks)),
        t("chat.usage.tokens", count=spent.tokens, number=t.number(spent.tokens)),
    ]
    if spent.cost is not None:
        parts.append(t("chat.usage.cost", amount=t.number(spent.cost, "#,##0.00##")))
    return ", ".join(parts)
