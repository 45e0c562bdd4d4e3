"""One OpenAI-compatible server, with the one key that belongs to it."""

import asyncio
import os
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from typing import Any
from urllib.parse import urlsplit

lazy import aiohttp
lazy import httpx2
lazy import openai
lazy from openai import AsyncOpenAI

lazy from engine.models.failures import AttemptError, refusal
lazy from engine.models.stream import Stream
lazy from engine.models.wire import Wire

OPENAI_URL = "https://api.openai.com/v1"

_CONNECT_SECONDS = 10


class Endpoint:
    def __init__(self, url: str, key: str = "", proxy: str | None = None, label: str = "") -> None:
        self.url = url
        self.label = label or url  # the same from run to run, which a port may not be
        self._key = key
        self._proxy = proxy
        self._sdk: AsyncOpenAI | None = None
        self._opening = asyncio.Lock()

    @property
    def is_openai(self) -> bool:
        return urlsplit(self.url).hostname == urlsplit(OPENAI_URL).hostname

    async def open(self) -> AsyncOpenAI:
        """The SDK takes most of a second to import, so that happens late and in a thread."""
        if self._sdk is not None:
            return self._sdk
        async with self._opening:
            self._sdk = self._sdk or await asyncio.to_thread(self._make_sdk)
            return self._sdk

    @asynccontextmanager
    async def attempt(self) -> AsyncIterator[AsyncOpenAI]:
        """The SDK, with whatever it raises turned into AttemptError."""
        sdk = await self.open()
        try:
            yield sdk
        except openai.APIStatusError as error:
            raise refusal(error.status_code, error.body, error.response.headers) from None
        except openai.APIConnectionError:
            raise AttemptError("unreachable") from None
        except openai.APIError, httpx2.HTTPError, aiohttp.ClientError:
            raise AttemptError("server_error") from None

    async def chat(self, body: Mapping[str, object], stream: Stream) -> None:
        """Read the reply into `stream`, or raise AttemptError."""
        await self.open()
        await self._wire.post(body, stream)

    async def close(self) -> None:
        if self._sdk:
            await self._sdk.close()

    def _make_sdk(self) -> AsyncOpenAI:
        omit: Any = openai.omit
        withheld = () if self.is_openai else _headers_from_environment()
        key = self._key or "none"  # left empty, it would be filled with another server's key
        http = openai.DefaultAioHttpClient(
            proxy=self._proxy,
            trust_env=False,
            follow_redirects=False,
            timeout=httpx2.Timeout(None, connect=_CONNECT_SECONDS),
            limits=httpx2.Limits(max_connections=0),  # no bound: Slots keeps it
        )
        sdk = openai.AsyncOpenAI(
            base_url=self.url,
            api_key=key,
            default_headers={**dict.fromkeys(withheld, omit), "Authorization": f"Bearer {key}"},
            max_retries=0,
            http_client=http,
        )
        headers = httpx2.Headers(http.headers)
        for name, value in sdk.default_headers.items():
            if isinstance(value, str):
                headers[name] = value
        headers["Authorization"] = f"Bearer {key}"
        self._wire = Wire(http, sdk.base_url.join("chat/completions"), headers)
        return sdk


def _headers_from_environment() -> list[str]:
    """The SDK sends these, which were meant for OpenAI, to whichever server it is given."""
    lines = os.environ.get("OPENAI_CUSTOM_HEADERS", "").splitlines()
    names = [line.partition(":")[0].strip() for line in lines if ":" in line]
    own = [name for name in names if name.lower() != "authorization"]
    return ["OpenAI-Organization", "OpenAI-Project", *own]
