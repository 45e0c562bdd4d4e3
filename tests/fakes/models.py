"""A strict, scripted OpenAI-compatible endpoint: `python -m tests.fakes.models --port N`."""

import argparse
import asyncio
import inspect
import json
import math
import random
from collections import deque
from contextlib import suppress

from aiohttp import web

from engine.models.client import Client
from engine.models.endpoint import Endpoint
from tests.fakes.faults import Fault
from tests.fakes.model_requests import FakeCall, count_tokens, key_in, objection, read_call
from tests.fakes.replies import default_reply

_PIECE = 24  # characters to a streamed event
_AUDIO = (".flac", ".mp3", ".mp4", ".mpeg", ".mpga", ".m4a", ".ogg", ".wav", ".webm")


class FakeModels:
    """`pace(call)` gives seconds to the first token and tokens a second; the default is instant.

    With `key`, any other key gets 401. A recording is the task "transcribe".
    """

    def __init__(self, port=0, *, key=None, pace=None):
        self.calls = []
        self.key = key
        self.pace = pace
        self.running = self.most_running = 0
        self._port = port
        self._scripts = {}

    def script(self, task, handler):
        """`handler(call)` gives text, a Fault, or None for the default. Task "*" is asked first."""
        self._scripts[task] = handler

    async def __aenter__(self):
        app = web.Application(client_max_size=50_000_000)
        app.router.add_post("/v1/chat/completions", self._chat)
        app.router.add_post("/v1/audio/transcriptions", self._transcribe)
        app.router.add_get("/v1/models", self._models)
        self._runner = web.AppRunner(
            app, handler_cancellation=True, shutdown_timeout=0.05, access_log=None
        )
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self._port, backlog=2048).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}/v1"
        self.endpoint = Endpoint(self.url, self.key or "")
        return self

    async def __aexit__(self, *_):
        await self.endpoint.close()
        await self._runner.cleanup()

    async def _answer(self, call):
        self.calls.append(call)
        if self.key not in (None, call.key):
            return Fault.bad_key()
        answer = None
        for handler in filter(None, map(self._scripts.get, ("*", call.task))):
            if (answer := await _settled(handler(call))) is not None:
                break
        if isinstance(answer, Fault) and answer.stall:
            await asyncio.sleep(answer.stall)
            answer = None
        return await _settled(default_reply(call)) if answer is None else answer

    async def _models(self, request):
        if self.key not in (None, key_in(request.headers)):
            return _raw(Fault.bad_key())
        return web.json_response({"object": "list", "data": [{"id": "any", "object": "model"}]})

    async def _transcribe(self, request):
        form = await request.post()
        if not form.get("model") or not form["file"].filename.lower().endswith(_AUDIO):
            return _raw(Fault.error(400, "Invalid file format", param="file"))
        with form["file"].file as file:
            data = {"name": form["file"].filename, "content": file.read()}
        answer = await self._answer(
            FakeCall(form["model"], "transcribe", data, [], request.headers, {})
        )
        return _raw(answer) if isinstance(answer, Fault) else web.json_response({"text": answer})

    async def _chat(self, request):
        if request.content_type != "application/json":
            return _raw(Fault.error(400, "The body must be JSON"))
        body = await request.json()
        if refusal := objection(body):
            return _raw(refusal)
        call = read_call(body, request.headers)
        self.running += 1
        self.most_running = max(self.most_running, self.running)
        try:
            answer = await self._answer(call)
            if not isinstance(answer, Fault):
                return await self._reply(request, call, *_capped(answer, body))
            if answer.text is None:
                return _raw(answer)
            return await self._reply(request, call, answer.text, answer.finish)
        finally:
            self.running -= 1

    async def _reply(self, request, call, text, finish):
        usage = {"prompt_tokens": call.input_tokens, "completion_tokens": count_tokens(text)}
        usage["total_tokens"] = sum(usage.values())
        wait, speed = self.pace(call) if self.pace else (0, math.inf)
        writing = usage["completion_tokens"] / speed
        if not call.body.get("stream"):
            await asyncio.sleep(wait + writing)
            message = {"role": "assistant", "content": text}
            choice = {"index": 0, "message": message, "finish_reason": finish}
            return web.json_response(_envelope(call, "chat.completion", [choice], usage))
        pieces = [text[start : start + _PIECE] for start in range(0, len(text), _PIECE)]
        events = [_delta(call, {"content": piece}) for piece in pieces]
        ending = _ending(call, finish, usage)
        if not self.pace:
            return web.Response(body=b"".join(events) + ending, content_type="text/event-stream")
        await asyncio.sleep(wait)
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        clock = asyncio.get_running_loop().time
        started = clock()
        with suppress(ConnectionError):
            await response.prepare(request)
            for number, event in enumerate(events, 1):
                await asyncio.sleep(started + writing * number / len(events) - clock())
                await response.write(event)
            await response.write(ending)
        return response


def client(fake, name, **settings):
    """The real client, pointed at the fake and closed with it."""
    return Client(fake.endpoint, name, **settings)


def in_turn(*answers):
    """A script that gives these answers one by one, and then the default."""
    remaining = iter(answers)
    return lambda _call: next(remaining, None)


def mishaps(fail=0.0, hang=0.0, garble=0.0, seed=0):
    """A script for "*" under which these shares of calls go wrong."""
    chance = random.Random(seed)
    kinds = [
        [Fault.server_error(), Fault.rate_limited(), Fault.html(), Fault.error_in_200()],
        [Fault.hang()],
        [Fault.garbled(), Fault.empty(), Fault.cut_off(), Fault.broken_stream()],
        [None],
    ]
    shares = [fail, hang, garble, 1 - fail - hang - garble]
    return lambda _call: chance.choice(chance.choices(kinds, shares)[0])


def log_normal_pace(first_token, tokens_a_second, seed=0):
    chance = random.Random(seed)
    return lambda _call: (first_token * chance.lognormvariate(0, 0.6), tokens_a_second)


async def _settled(value):
    return await value if inspect.isawaitable(value) else value


def _raw(fault):
    return web.Response(
        status=fault.status, text=fault.body, content_type=fault.content_type, headers=fault.headers
    )


def _capped(text, body):
    cap = body.get("max_tokens") or body.get("max_completion_tokens") or math.inf
    tokens = count_tokens(text)
    return (text[: len(text) * cap // tokens], "length") if tokens > cap else (text, "stop")


def _envelope(call, kind, choices, usage=None):
    head = {"id": "chatcmpl-1", "object": kind, "created": 0, "model": call.model}
    return {**head, "choices": choices, "usage": usage}


def _event(call, choices, usage=None):
    document = json.dumps(_envelope(call, "chat.completion.chunk", choices, usage))
    return f"data: {document}\n\n".encode()


def _delta(call, delta, finish=None):
    return _event(call, [{"index": 0, "delta": delta, "finish_reason": finish}])


def _ending(call, finish, usage):
    if finish is None:
        return b""
    wants_usage = call.body.get("stream_options", {}).get("include_usage")
    counted = _event(call, [], usage) if wants_usage else b""
    return _delta(call, {}, finish) + counted + b"data: [DONE]\n\n"


async def _serve(port):
    async with FakeModels(port) as fake:
        fake.calls = deque(maxlen=0)
        print(fake.url, flush=True)
        await asyncio.Event().wait()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=0)
    with suppress(KeyboardInterrupt):
        asyncio.run(_serve(parser.parse_args().port))
