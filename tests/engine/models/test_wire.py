import gzip
import json

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from engine.models.base import Call, Message, ModelError
from engine.models.client import Client
from engine.models.endpoint import Endpoint


def events(*pieces):
    choices = [{"delta": {"content": piece}} for piece in pieces] + [{"finish_reason": "stop"}]
    return "\n\n".join(f"data: {json.dumps({'choices': [each]})}" for each in choices).encode()


def streamed(body, **headers):
    return web.Response(body=body, content_type="text/event-stream", headers=headers)


async def reply_from(handler, text="hello"):
    async with RawTestServer(handler) as server:
        endpoint = Endpoint(str(server.make_url("/v1")))
        try:
            call = Call("here", (Message("user", text),), 100)
            return (await Client(endpoint, "m").complete(call)).text
        finally:
            await endpoint.close()


async def test_a_request_names_its_host_and_length():
    async def handler(request):
        assert request.content_length == len(await request.read())
        return streamed(events(request.headers["Host"].partition(":")[0]))

    assert await reply_from(handler) == "127.0.0.1"


async def test_a_compressed_stream_is_read():
    async def handler(_request):
        return streamed(gzip.compress(events("при", "вет")), **{"Content-Encoding": "gzip"})

    assert await reply_from(handler) == "привет"


async def test_a_redirect_is_not_followed():
    paths = set()

    async def handler(request):
        paths.add(request.path)
        return web.Response(status=307, headers={"Location": "/elsewhere"})

    with pytest.raises(ModelError, match="server_error"):
        await reply_from(handler)
    assert paths == {"/v1/chat/completions"}


async def test_half_of_a_surrogate_pair_fails_neither_a_request_nor_a_reply():
    async def handler(request):
        return streamed(events((await request.json())["messages"][0]["content"], "!"))

    assert await reply_from(handler, "so \ud83d") == "so ?!"
