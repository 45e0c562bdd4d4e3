"""The bot explains itself, with examples."""

from bot.cards.card import Card, Span, bold, line
from bot.chat.events import Message
from bot.chat.turn import Turn


async def explain(turn: Turn, message: Message) -> None:
    t, spell = turn.t, turn.spell
    lines = [
        line(bold(t("chat.help.title"))),
        line(t("chat.help.claim")),
        line(Span(f"{spell('verify')} {t('chat.help.claim_example')}", "code")),
        line(t("chat.help.calculation")),
        line(Span(f"{spell('calc')} {t('chat.help.calculation_example')}", "code")),
        line(t("chat.help.sources")),
    ]
    if message.command not in ("verify", "calc"):
        others = {name: spell(name) for name in ("history", "settings", "usage", "export")}
        lines += [line(), line(t("chat.help.others", **others))]
        if turn.is_owner:
            lines += [line(), line(t("chat.help.owner", allow=spell("allow"), deny=spell("deny")))]
    await turn.send(Card(lines))
