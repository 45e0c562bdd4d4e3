"""Page through, filter and search a chat's verdicts."""

import re
from dataclasses import replace
from typing import Annotated, Literal, get_args

from pydantic import Field

from bot.cards.card import Button, Card, bold, line
from bot.cards.listing import entry_line, outcome_label
from bot.chat.card_buttons import in_rows
from bot.chat.commands.verdicts import open_card
from bot.chat.events import Message
from bot.chat.turn import Turn
from engine.marge.verdict import ClaimOutcome
from engine.notice import ArbiterError
from engine.request import Kind
from engine.truemad.verdict import CalculationOutcome
from storage import chats, history
from storage.history import Query

_PAGE = 5
_LONGEST_QUERY = 500
_SHOWN_QUERY = 60
_NUMBER = re.compile(r"[#№]\s*(\d{1,18})")

Filter = Literal[""] | Kind | ClaimOutcome | CalculationOutcome
Page = Annotated[int, Field(ge=0, le=10**6)]


async def look_up(turn: Turn, message: Message) -> None:
    words = " ".join(message.text.split())[:_LONGEST_QUERY]
    if number := _NUMBER.fullmatch(words):
        await open_card(turn, int(number[1]))
        return
    token = await turn.store.write(chats.keep_query, turn.place.chat, words) if words else ""
    await turn.send(await _page(turn, 0, "", token))


async def turn_page(turn: Turn, page: Page, only: Filter, token: str) -> None:
    await turn.show(await _page(turn, page, only, token))


async def show_filters(turn: Turn, token: str) -> None:
    filters = dict.fromkeys(
        ("", *get_args(Kind), *get_args(ClaimOutcome), *get_args(CalculationOutcome))
    )
    buttons = [Button(_label(turn, only), f"history:0:{only}:{token}") for only in filters]
    await turn.show(Card([line(turn.t("chat.history.which"))], in_rows(buttons, 2)))


async def home_page(turn: Turn) -> Card:
    """A channel's members are not known here, so only the person's own direct checks show."""
    page = await _page(turn, 0, "", "")
    intro = line(turn.t("chat.home", verify=turn.spell("verify"), history=turn.spell("history")))
    return replace(page, lines=[intro, line(), *page.lines])


def _label(turn: Turn, only: str) -> str:
    if only in ("", *get_args(Kind)):
        return turn.t(f"chat.history.only.{only or 'all'}")
    return outcome_label(only, turn.t)


async def _query(turn: Turn, only: str, token: str) -> Query:
    words = await turn.store.read(chats.query, turn.place.chat, token) if token else ""
    if words is None:
        raise ArbiterError("chat.stale_button")
    if only in get_args(Kind):
        return Query(words, kind=only)
    return Query(words, outcome=only or None)


async def _page(turn: Turn, page: int, only: str, token: str) -> Card:
    t = turn.t
    query = await _query(turn, only, token)
    found = await turn.store.read(history.page, turn.place.chat, query, _PAGE + 1, page * _PAGE)
    if not found and not (page or only or token):
        return Card([line(t("chat.history.empty", verify=turn.spell("verify")))])
    title = [t("chat.history.title")]
    title += [_label(turn, only)] if only else []
    title += [f"«{query.words[:_SHOWN_QUERY]}»"] if token else []
    entries = [entry_line(entry, t) for entry in found[:_PAGE]] or [line(t("chat.history.none"))]
    opening = [Button(str(entry.id), f"open:{entry.id}") for entry in found[:_PAGE]]
    moving = [Button(t("chat.button.filter"), f"filters:{token}")]
    if page:
        moving.insert(0, Button(t("chat.button.newer"), f"history:{page - 1}:{only}:{token}"))
    if len(found) > _PAGE:
        moving.append(Button(t("chat.button.older"), f"history:{page + 1}:{only}:{token}"))
    whole = [
        Button("CSV", "export:csv"),
        Button("JSON", "export:json"),
        Button(t("chat.button.clear"), "clear"),
    ]
    rows = [opening, moving, [] if page or only or token else whole]
    return Card([line(bold(" · ".join(title))), *entries], [row for row in rows if row])
