"""The Web API client, with its failures turned into the errors that every adapter raises."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import aiohttp
import structlog
from aiohttp_socks import ProxyConnectionError, ProxyConnector, ProxyError, ProxyTimeoutError
from slack_sdk.errors import SlackApiError, SlackRequestError
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.web.async_slack_response import AsyncSlackResponse

from bot.chat.messenger import RetryLaterError, UndeliverableError
from bot.settings.app import Settings
from engine.notice import ArbiterError

Json = dict[str, Any]

log = structlog.get_logger()

_PASSING = {"fatal_error", "internal_error", "request_timeout", "service_unavailable"}
_OUTAGES = (
    aiohttp.ClientError,
    OSError,
    ProxyConnectionError,
    ProxyError,
    ProxyTimeoutError,
    SlackRequestError,
)


def _report_without_text(record: logging.LogRecord) -> bool:
    log.warning("slack_library_warning", where=f"{record.module}.{record.funcName}")
    return False


# Slack's libraries quote whole payloads and addresses with tickets in their messages.
library_log = logging.Logger("slack", logging.WARNING)
library_log.addFilter(_report_without_text)


def failure(status: int, headers: Mapping[str, str], code: str = "") -> Exception:
    if status == 429 or code == "ratelimited":
        wait = headers.get("Retry-After", "")
        return RetryLaterError(float(wait) if wait.isdecimal() else 1)
    # A 200 that is neither a success nor an error is some gateway's page.
    if status >= 500 or code in _PASSING or (status == 200 and not code):
        return RetryLaterError()
    return UndeliverableError(code or f"http_{status}")


@contextmanager
def plain_errors() -> Iterator[None]:
    """The originals hold the request, token included, so they are never chained."""
    try:
        yield
    except SlackApiError as error:
        reply = error.response
        if isinstance(reply, AsyncSlackResponse) and isinstance(reply.data, dict):
            raise failure(reply.status_code, reply.headers, reply.data.get("error", "")) from None
        raise RetryLaterError from None
    except (*_OUTAGES, ValueError):  # the SDK raises ValueError at a gateway's plain-text page
        raise RetryLaterError from None


class Api:
    """Connects on first use."""

    def __init__(self, settings: Settings) -> None:
        if not settings.slack_bot_token:
            raise ArbiterError("slack.no_bot_token")
        self._proxy = settings.slack_proxy
        self._session: aiohttp.ClientSession | None = None
        self._client = AsyncWebClient(
            settings.slack_bot_token.get_secret_value(),
            base_url=settings.slack_api_url,
            logger=library_log,
            retry_handlers=[],
        )
        self._client.proxy = None  # the SDK took HTTPS_PROXY, which may be meant for the models

    def new_session(self) -> aiohttp.ClientSession:
        try:
            proxy = self._proxy and ProxyConnector.from_url(self._proxy.get_secret_value())
        except ValueError:
            raise ArbiterError("slack.bad_proxy") from None
        return aiohttp.ClientSession(
            connector=proxy or None,
            timeout=aiohttp.ClientTimeout(total=120, sock_connect=5, sock_read=20),
        )

    @property
    def session(self) -> aiohttp.ClientSession:
        if self._session is None:
            self._session = self.new_session()
        return self._session

    @property
    def client(self) -> AsyncWebClient:
        self._client.session = self.session
        return self._client

    async def call(self, method: str, **arguments: Any) -> Json:
        given = {name: value for name, value in arguments.items() if value is not None}
        # Only the methods that write take JSON.
        body: Json = {"json" if method.startswith(("chat.", "views.")) else "data": given}
        with plain_errors():
            reply = await self.client.api_call(method, **body)
        return dict(reply.data) if isinstance(reply.data, dict) else {}

    async def close(self) -> None:
        session, self._session = self._session, None
        if session:
            await session.close()
