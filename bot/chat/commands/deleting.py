"""Delete a verdict, or a chat's whole history, after asking once."""

from bot.cards.card import Button, Card, line
from bot.cards.summary import summary
from bot.chat.turn import Turn
from storage import erase
from storage.history import Record


async def confirm_one(turn: Turn, id_: int) -> None:
    record = await _deletable(turn, id_)
    t = turn.t
    buttons = [
        Button(t("chat.button.erase"), f"erase:{id_}"),
        Button(t("chat.button.keep"), f"card:{id_}"),
    ]
    await turn.show(Card([*summary(record.verdict, t), line(t("chat.delete.one"))], [buttons]))


async def erase_one(turn: Turn, id_: int) -> None:
    await _deletable(turn, id_)
    await turn.services.checks.purge(await turn.store.write(erase.verdict, turn.place.chat, id_))
    await turn.show(Card([line(turn.t("chat.deleted"))]))


async def confirm_all(turn: Turn) -> None:
    await turn.require_admin()
    t = turn.t
    buttons = [Button(t("chat.button.erase"), "wipe"), Button(t("chat.button.keep"), "history:0::")]
    await turn.show(Card([line(t("chat.delete.all"))], [buttons]))


async def erase_all(turn: Turn) -> None:
    await turn.require_admin()
    erased = await turn.store.write(erase.chat_history, turn.place.chat)
    await turn.services.checks.purge(erased)
    await turn.show(Card([line(turn.t("chat.wiped", count=erased.count))]))


async def _deletable(turn: Turn, id_: int) -> Record:
    record = await turn.record(id_)
    if record.author != turn.person.id:
        await turn.require_admin("chat.author_only")
    return record
