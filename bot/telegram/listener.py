"""Take updates by polling or by webhook, and confirm each only once the desk has it."""

import asyncio
import re
import secrets
from collections.abc import Awaitable, Callable
from http import HTTPStatus
from itertools import groupby
from typing import Any

import structlog
from aiogram import methods
from aiogram.types import User
from aiogram.utils.backoff import Backoff, BackoffConfig
from aiohttp import web
from yarl import URL

from bot.chat.events import Event
from bot.chat.messenger import Desk, RetryLaterError, UndeliverableError
from bot.settings.app import Settings
from bot.telegram.client import Client, read_json
from bot.telegram.inbound import Move, read_update
from engine.notice import ArbiterError

log = structlog.get_logger()

BACKOFF = BackoffConfig(min_delay=0.25, max_delay=15, factor=2, jitter=0.05)
_KINDS = ["message", "callback_query"]
_POLL_SECONDS = 25
_SECRET_HEADER = "X-Telegram-Bot-Api-Secret-Token"


class _GetRawUpdates(methods.TelegramMethod[list[dict[str, Any]]]):
    """aiogram's own GetUpdates fails a whole batch for one update that it cannot read."""

    __returning__ = list[dict[str, Any]]
    __api_method__ = "getUpdates"

    offset: int | None
    timeout: int = _POLL_SECONDS
    allowed_updates: list[str] = _KINDS


async def retrying[Result](step: str, attempt: Callable[[], Awaitable[Result]]) -> Result:
    backoff = Backoff(BACKOFF)
    while True:
        try:
            return await attempt()
        except RetryLaterError as error:
            pause, reason = error.seconds or next(backoff), "unavailable"
        except UndeliverableError as error:  # such as a second Arbiter on the same token
            pause, reason = next(backoff), str(error)
        log.warning("telegram_retrying", step=step, reason=reason, seconds=round(pause, 1))
        await asyncio.sleep(pause)


def _read(update: dict[str, Any], me: User) -> Event | Move | None:
    try:
        return read_update(update, me)
    except Exception as error:  # it would be no easier to read the next time
        log.warning("telegram_update_skipped", error=type(error).__name__)
        return None


async def _hand_over(desk: Desk, event: Event | Move | None) -> bool:
    """Whether the update may be confirmed."""
    try:
        if isinstance(event, Move):
            await desk.chat_moved(event.old, event.new)
        elif event is not None:
            await desk.receive(event)
    except Exception as error:
        log.error("telegram_update_not_stored", error=type(error).__name__)
        return False
    return True


class Poller:
    def __init__(self, client: Client, desk: Desk) -> None:
        self._client = client
        self._desk = desk
        self._offset: int | None = None
        self._taken: set[int] = set()  # by the desk, but unconfirmed behind one that was not

    def registration(self) -> methods.TelegramMethod[bool]:
        return methods.DeleteWebhook()

    async def listen(self, me: User) -> None:
        backoff = Backoff(BACKOFF)
        while True:
            updates = await retrying("poll", self._fetch)
            await self._take(updates, me)
            if self._confirm(updates):
                backoff.reset()
            else:
                await backoff.asleep()

    async def _fetch(self) -> list[dict[str, Any]]:
        return await self._client.call(_GetRawUpdates(offset=self._offset), _POLL_SECONDS + 10)

    async def _take(self, updates: list[dict[str, Any]], me: User) -> None:
        events = {
            update["update_id"]: _read(update, me)
            for update in updates
            if update["update_id"] not in self._taken
        }
        # What follows a move needs the chat's access and settings to have moved already.
        for moves, run in groupby(events, lambda number: isinstance(events[number], Move)):
            taken = await asyncio.gather(*(self._take_one(each, events[each]) for each in run))
            if moves and not all(taken):
                return

    async def _take_one(self, number: int, event: Event | Move | None) -> bool:
        if taken := await _hand_over(self._desk, event):
            self._taken.add(number)
        return taken

    def _confirm(self, updates: list[dict[str, Any]]) -> bool:
        """The next poll's offset confirms all before it. False where some must come again."""
        for update in updates:
            if update["update_id"] not in self._taken:
                return False
            self._offset = update["update_id"] + 1
        self._taken.clear()
        return True


class Webhook:
    def __init__(self, url: str, settings: Settings, desk: Desk, routes: web.UrlDispatcher) -> None:
        given = settings.telegram_webhook_secret
        self._secret = given.get_secret_value() if given else secrets.token_urlsafe()
        if not re.fullmatch(r"[A-Za-z0-9_-]{1,256}", self._secret):
            raise ArbiterError("telegram.secret_malformed")
        self._url = URL(url).with_path("/telegram") if URL(url).path == "/" else URL(url)
        self._desk = desk
        self._me: User | None = None
        routes.add_post(self._url.path, self._answer)

    def registration(self) -> methods.TelegramMethod[bool]:
        return methods.SetWebhook(
            url=str(self._url), secret_token=self._secret, allowed_updates=_KINDS
        )

    async def listen(self, me: User) -> None:
        self._me = me

    async def _answer(self, request: web.Request) -> web.Response:
        offered = request.headers.get(_SECRET_HEADER, "")
        if not (offered.isascii() and secrets.compare_digest(offered, self._secret)):
            return web.Response(status=HTTPStatus.UNAUTHORIZED)
        try:
            update = read_json(await request.read())
        except ValueError:
            return web.Response(status=HTTPStatus.BAD_REQUEST)
        taken = self._me is not None and await _hand_over(self._desk, _read(update, self._me))
        return web.Response(status=HTTPStatus.OK if taken else HTTPStatus.SERVICE_UNAVAILABLE)
