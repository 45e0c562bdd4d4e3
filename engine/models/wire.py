"""Chat requests, put straight to the SDK's transport. It is slow to import, as the SDK is.

The layers above the transport work out the address, headers, cookies and redirects of each
request anew, which costs more than sending it.
"""

import json
from collections.abc import AsyncIterable, Mapping
from typing import cast

import aiohttp
import httpx2
from pydantic_core import PydanticSerializationError, to_json

from engine.models.failures import AttemptError, refusal
from engine.models.stream import Stream


class Wire:
    def __init__(self, http: httpx2.AsyncClient, url: httpx2.URL, headers: httpx2.Headers) -> None:
        self._transport = http._transport_for_url(url)  # the proxy's, where one is set
        self._extensions = {"timeout": http.timeout.as_dict()}
        self._url = url
        self._headers = headers

    async def post(self, body: Mapping[str, object], stream: Stream) -> None:
        """Read the reply into `stream`, or raise AttemptError."""
        try:
            response = await self._send(_encoded(body))
            try:
                await _read(response, stream)
            finally:
                await response.aclose()
        except httpx2.HTTPError, aiohttp.ClientError:
            raise AttemptError("server_error") from None

    async def _send(self, body: bytes) -> httpx2.Response:
        # Given as `content`, the body would have the headers rebuilt with what aiohttp adds anyway.
        request = httpx2.Request("POST", self._url, stream=httpx2.ByteStream(body))
        request.headers, request.extensions = self._headers, self._extensions
        request.read()
        try:
            return await self._transport.handle_async_request(request)
        except httpx2.RequestError:
            raise AttemptError("unreachable") from None


def _encoded(body: Mapping[str, object]) -> bytes:
    try:
        return to_json(body)
    except PydanticSerializationError:  # half of a surrogate pair, which only `json` escapes
        return json.dumps(body).encode()


async def _read(response: httpx2.Response, stream: Stream) -> None:
    if not response.is_success:
        await response.aread()
        raise refusal(response.status_code, response.text, response.headers)
    if "json" in response.headers.get("content-type", ""):
        stream.read(await response.aread())
        return
    compressed = "content-encoding" in response.headers
    body = response.aiter_bytes() if compressed else cast(AsyncIterable[bytes], response.stream)
    async for data in body:
        stream.feed(data)
        if stream.end_at_repetition():
            return
    stream.end()
