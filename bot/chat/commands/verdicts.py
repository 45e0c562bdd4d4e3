"""The buttons under a card that show more of it."""

import asyncio
from collections.abc import Callable, Sequence

from pydantic import NonNegativeInt

from bot.cards.card import Button, Card, Line, line
from bot.cards.details import debate, details
from bot.cards.pages import paginate
from bot.cards.picture import picture
from bot.cards.summary import summary
from bot.chat.card_buttons import verdict_card
from bot.chat.turn import Turn
from engine.request import File
from engine.verdict import Verdict
from locales.translator import Translator
from storage import history


async def open_card(turn: Turn, id_: int) -> None:
    verdict = (await turn.record(id_)).verdict
    await turn.send_card(verdict_card(verdict, turn.t), id_)


async def restore_card(turn: Turn, id_: int) -> None:
    verdict = (await turn.record(id_)).verdict
    await turn.show(verdict_card(verdict, turn.t))


async def more(turn: Turn, id_: int) -> None:
    """Only the buttons change, so the group keeps its verdict."""
    verdict = (await turn.record(id_)).verdict
    t = turn.t
    again = [] if verdict.revision else [Button(t("chat.button.again"), f"again:{id_}")]
    rows = [
        [Button(t("chat.button.report"), f"report:{id_}"), *again],
        [
            Button(t("chat.button.delete"), f"delete:{id_}"),
            Button(t("chat.button.back"), f"card:{id_}"),
        ],
    ]
    await turn.show(Card(summary(verdict, t), rows))


async def show_details(turn: Turn, id_: int, page: NonNegativeInt | None = None) -> None:
    await _show_paged(turn, id_, page, "details", details)


async def show_debate(turn: Turn, id_: int, page: NonNegativeInt | None = None) -> None:
    await _show_paged(turn, id_, page, "debate", debate)


async def _show_paged(
    turn: Turn,
    id_: int,
    page: int | None,
    verb: str,
    write: Callable[[Verdict, Translator], Sequence[Line]],
) -> None:
    """The first press opens a message of its own, and the pages turn there."""
    verdict = (await turn.record(id_)).verdict
    t = turn.t
    pages = paginate(write(verdict, t))
    at = min(page or 0, len(pages) - 1)
    arrows = [
        Button(t(label, page=to + 1, pages=len(pages)), f"{verb}:{id_}:{to}")
        for label, to in (("chat.button.page_back", at - 1), ("chat.button.page_on", at + 1))
        if 0 <= to < len(pages)
    ]
    card = Card(pages[at], [arrows] if arrows else [])
    if page is None:
        await turn.send(card, about=id_)
    else:
        await turn.show(card)


async def send_picture(turn: Turn, id_: int) -> None:
    verdict = (await turn.record(id_)).verdict
    await turn.acknowledge()
    png = await asyncio.to_thread(picture, verdict, turn.t)
    file = File(name=f"verdict-{id_}.png", content=png, media_type="image/png")
    await turn.send_file(file, turn.t("chat.caption", id=id_), about=id_)


async def invite_contest(turn: Turn, id_: int) -> None:
    verdict = (await turn.record(id_)).verdict
    how = turn.t(f"chat.contest.{verdict.kind}", reply=turn.how_to_reply)
    await turn.send_card(Card([line(how)]), id_)


async def mark_right(turn: Turn, id_: int) -> None:
    await turn.record(id_)
    await turn.store.write(history.mark, id_, turn.person.id, True)
    await turn.tell(turn.t("chat.marked.right"))


async def mark_wrong(turn: Turn, id_: int) -> None:
    await turn.record(id_)
    await turn.store.write(history.mark, id_, turn.person.id, False)
    await turn.tell(turn.t("chat.marked.wrong"))
