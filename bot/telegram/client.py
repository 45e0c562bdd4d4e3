"""Calls to the Bot API, with every failure turned into one that the conversation knows."""

import json
import re
from contextlib import aclosing
from functools import cache
from http import HTTPStatus
from typing import Any

import structlog
from aiogram import Bot
from aiogram import exceptions as errors
from aiogram.client.session.aiohttp import AiohttpSession
from aiogram.client.telegram import TelegramAPIServer
from aiogram.methods import GetFile, Response, TelegramMethod
from aiohttp import ClientResponseError

from bot.chat.messenger import ChatMovedError, MessageGoneError, RetryLaterError, UndeliverableError
from bot.settings.app import Settings
from bot.telegram.ids import neutral_id
from bot.telegram.rich import set_aside
from engine.notice import ArbiterError

log = structlog.get_logger()

_TOKEN = re.compile(r"[0-9]+:[\w-]+", re.ASCII)
_CALL_SECONDS = 30
_DOWNLOAD_SECONDS = 120
_GONE = (
    "message to edit not found",
    "message can't be edited",
    "there is no text in the message to edit",
    "MESSAGE_ID_INVALID",
)


class TokenRefusedError(UndeliverableError):
    pass


@cache
def _keep_reply_class(result: Any) -> object:
    """aiogram holds it weakly, and would build it again after each garbage collection."""
    return Response[result]


def read_json(text: str | bytes) -> Any:
    return json.loads(text, object_hook=set_aside)


class Client:
    def __init__(self, settings: Settings) -> None:
        token = (
            settings.telegram_token.get_secret_value().strip() if settings.telegram_token else ""
        )
        if not _TOKEN.fullmatch(token):
            raise ArbiterError("telegram.token_malformed")
        proxy = settings.telegram_proxy
        try:
            session = AiohttpSession(
                api=TelegramAPIServer.from_base(settings.telegram_api_url),
                proxy=proxy.get_secret_value() if proxy else None,
                json_loads=read_json,
            )
        except ValueError:
            raise ArbiterError("telegram.proxy_malformed") from None
        self._bot = Bot(token, session)

    async def close(self) -> None:
        await self._bot.session.close()

    async def call[Result](
        self, method: TelegramMethod[Result], seconds: int = _CALL_SECONDS
    ) -> Result:
        _keep_reply_class(method.__returning__)
        try:
            return await self._bot(method, request_timeout=seconds)
        except Exception as error:
            failure = _translated(error, method.__api_method__)
        # Raised out here so that it is not chained to the original, which may quote the
        # address, and the address holds the token.
        raise failure

    async def download(self, file_id: str, limit: int) -> bytes:
        file = await self.call(GetFile(file_id=file_id))
        if file.file_path is None:
            raise UndeliverableError("file is unavailable")
        session = self._bot.session
        url = session.api.file_url(self._bot.token, file.file_path)
        content = bytearray()
        try:
            async with aclosing(session.stream_content(url, timeout=_DOWNLOAD_SECONDS)) as chunks:
                async for chunk in chunks:
                    content += chunk
                    if len(content) > limit:
                        break
            return bytes(content)
        except Exception as error:
            failure = _translated(error, "download")
        raise failure


def _translated(error: Exception, method: str) -> Exception:
    match error:
        case errors.TelegramRetryAfter():
            return RetryLaterError(error.retry_after)
        case errors.TelegramMigrateToChat():
            return ChatMovedError(neutral_id(error.migrate_to_chat_id))
        case errors.TelegramUnauthorizedError():
            return TokenRefusedError("Unauthorized")
        case errors.TelegramBadRequest() if any(words in error.message for words in _GONE):
            return MessageGoneError()
        case (
            errors.TelegramBadRequest()
            | errors.TelegramForbiddenError()
            | errors.TelegramConflictError()
        ):
            # What follows a second colon may quote the message.
            return UndeliverableError(":".join(error.message.split(":")[:2]))
        case errors.TelegramNotFound() | errors.TelegramEntityTooLarge():
            return UndeliverableError(type(error).__name__)
        case ClientResponseError(status=HTTPStatus.NOT_FOUND):
            return UndeliverableError("file is unavailable")
    # The network, a proxy, a 5xx, or a page that is not Telegram's.
    log.warning(
        "telegram_unreachable", method=method, error=type(error.__cause__ or error).__name__
    )
    return RetryLaterError()
