"""Telegram as a Messenger."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Literal

import structlog
from aiogram import methods
from aiogram.types import User
from aiohttp import web

from bot.cards.card import Card
from bot.chat.events import Attachment, Command, Person, Place, Press
from bot.chat.messenger import Desk, Rate, RetryLaterError, UndeliverableError
from bot.settings.app import Settings
from bot.telegram import outbound
from bot.telegram.client import Client, TokenRefusedError
from bot.telegram.ids import NAME, telegram_id
from bot.telegram.listener import Poller, Webhook, retrying
from engine.cancel import cancel_all
from engine.notice import ArbiterError, Notice, notice
from engine.request import File
from locales.translator import LANGUAGES

log = structlog.get_logger()

_CONNECT_SECONDS = 10


class _GetMe(methods.TelegramMethod[User]):
    """aiogram's own GetMe demands flags that a Bot API server older than 10.5 does not send."""

    __returning__ = User
    __api_method__ = "getMe"


class TelegramMessenger:
    name = NAME

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._client = Client(settings)
        self._me: User | None = None
        self._tasks: list[asyncio.Task[None]] = []

    async def start(self, desk: Desk, routes: web.UrlDispatcher) -> None:
        url = self._settings.telegram_webhook_url
        listener = Webhook(url, self._settings, desk, routes) if url else Poller(self._client, desk)
        me = None
        try:
            with suppress(RetryLaterError):
                me = await self._connect(listener)
        except UndeliverableError as error:
            await self._client.close()
            raise _explained(error) from None
        self._tasks = [
            asyncio.create_task(self._listen(listener, me)),
            asyncio.create_task(self._set_menu()),
        ]

    async def stop(self) -> None:
        tasks, self._tasks = self._tasks, []
        await cancel_all(tasks)
        await self._client.close()

    async def username(self) -> str:
        """Without the @. Needs no `start`, and raises ArbiterError."""
        try:
            return (await self._identify()).username or ""
        except (RetryLaterError, UndeliverableError) as error:
            raise _explained(error) from None
        finally:
            if not self._tasks:
                await self._client.close()

    async def diagnose(self) -> Notice:
        return notice("telegram.connected", username=await self.username())

    async def send(self, place: Place, card: Card) -> str | None:
        return str((await self._client.call(outbound.new_message(place, card))).message_id)

    async def edit(self, place: Place, message: str, card: Card) -> None:
        try:
            await self._client.call(outbound.changed_message(place, message, card))
        except UndeliverableError as error:
            if "message is not modified" not in str(error):
                raise

    async def send_file(self, place: Place, file: File, caption: str) -> str | None:
        return str((await self._client.call(outbound.new_file(place, file, caption))).message_id)

    async def acknowledge(self, press: Press, text: str = "") -> None:
        try:
            await self._client.call(outbound.toast(press, text))
        except UndeliverableError as error:
            # A press that waited out a restart has no spinner left, and is still to be served.
            if "query is too old" not in str(error):
                raise

    async def download(self, attachment: Attachment, limit: int) -> bytes:
        return await self._client.download(attachment.handle, limit)

    async def is_admin(self, place: Place, person: Person) -> bool:
        if place.private or person.id == place.chat:  # only an admin can write as the group
            return True
        # getChatMember is promised to work only where the bot is an admin itself.
        admins = await self._client.call(
            methods.GetChatAdministrators(chat_id=telegram_id(place.chat))
        )
        return any(admin.user.id == telegram_id(person.id) for admin in admins)

    def rates(self, place: Place, action: Literal["send", "edit"]) -> Sequence[Rate]:
        """Edits draw on the same allowance. A chat takes one a second, with short bursts."""
        rates = [Rate(NAME, 30, 1), Rate(place.chat, 3, 3)]
        return rates if place.private else [*rates, Rate(f"{place.chat}:minute", 20, 60)]

    def spell(self, command: Command) -> str:
        return f"/{command}"

    async def _identify(self) -> User:
        if self._me is None:
            self._me = await self._client.call(_GetMe(), _CONNECT_SECONDS)
        return self._me

    async def _connect(self, listener: Poller | Webhook) -> User:
        me = await self._identify()
        await self._client.call(listener.registration(), _CONNECT_SECONDS)
        log.info("telegram_connected", username=me.username)
        return me

    async def _listen(self, listener: Poller | Webhook, me: User | None) -> None:
        await listener.listen(me or await retrying("connect", partial(self._connect, listener)))

    async def _set_menu(self) -> None:
        for language in LANGUAGES:
            await retrying("menu", partial(self._client.call, outbound.menu(language)))


def _explained(error: RetryLaterError | UndeliverableError) -> ArbiterError:
    if isinstance(error, TokenRefusedError):
        return ArbiterError("telegram.token_refused")
    if isinstance(error, RetryLaterError):
        return ArbiterError("telegram.unreachable")
    if "webhook" in str(error).lower():
        return ArbiterError("telegram.webhook_refused")
    return ArbiterError("telegram.refused", reason=str(error))
