"""The two ways in which payloads reach the Bolt app: a socket, or signed HTTP."""

import asyncio
from contextlib import suppress
from time import time

from aiohttp import web
from aiohttp.typedefs import Handler
from slack_bolt.adapter.aiohttp import to_aiohttp_response, to_bolt_request
from slack_bolt.adapter.socket_mode.async_internals import run_async_bolt_app, send_async_response
from slack_bolt.async_app import AsyncApp
from slack_sdk.socket_mode.aiohttp import SocketModeClient
from slack_sdk.socket_mode.async_client import AsyncBaseSocketModeClient
from slack_sdk.socket_mode.request import SocketModeRequest

from bot.slack.api import Api, library_log

_ADDRESS_SECONDS = 30


def http_handler(app: AsyncApp) -> Handler:
    async def handle(request: web.Request) -> web.Response:
        try:
            # Bolt parses a body before it checks the signature.
            parsed = await to_bolt_request(request)
        except ValueError, LookupError, TypeError, AttributeError, RecursionError:
            raise web.HTTPBadRequest from None
        return await to_aiohttp_response(await app.async_dispatch(parsed))

    return handle


class Socket(SocketModeClient):
    """The SDK's client, which reconnects by itself, on Arbiter's own proxy setting."""

    def __init__(self, api: Api, app_token: str, app: AsyncApp) -> None:
        super().__init__(app_token, logger=library_log, web_client=api.client)
        self.proxy = None
        self._api = api
        self._app = app
        self.socket_mode_request_listeners.append(self._dispatch)

    async def open(self, url: str | None) -> None:
        unproxied, self.aiohttp_client_session = (
            self.aiohttp_client_session,
            self._api.new_session(),
        )
        await unproxied.close()
        self.wss_uri = url
        await self.connect()

    async def connect(self) -> None:
        # The SDK would keep trying one address, long after it has expired.
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(_ADDRESS_SECONDS):
                    await super().connect()  # type: ignore[no-untyped-call]
                    return
            self.wss_uri = None

    async def disconnect(self) -> None:
        # A dead line never answers the goodbye.
        with suppress(TimeoutError):
            async with asyncio.timeout(1):
                await super().disconnect()  # type: ignore[no-untyped-call]

    async def _dispatch(self, _: AsyncBaseSocketModeClient, request: SocketModeRequest) -> None:
        began = time()
        await send_async_response(
            self, request, await run_async_bolt_app(self._app, request), began
        )
