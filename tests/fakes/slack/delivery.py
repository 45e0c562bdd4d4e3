"""How payloads reach the bot, over a socket or signed HTTP, again and again until confirmed.

Slack itself repeats only events. A command or a press that fails shows an error, and repeating
it here stands for the person who tries again.
"""

import asyncio
import hashlib
import hmac
import json
import time
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from urllib.parse import urlencode

import aiohttp
from aiohttp import web

SIGNING_SECRET = "fake-signing-secret"


@dataclass
class Envelope:
    type: str
    payload: dict
    attempts: int = 0
    due: float = 0


def signed(body, secret=SIGNING_SECRET, age=0):
    stamp = str(int(time.time() - age))
    digest = hmac.new(secret.encode(), f"v0:{stamp}:{body}".encode(), hashlib.sha256).hexdigest()
    form = "application/json" if body.startswith("{") else "application/x-www-form-urlencoded"
    return {
        "Content-Type": form,
        "X-Slack-Request-Timestamp": stamp,
        "X-Slack-Signature": f"v0={digest}",
    }


class Delivery:
    def __init__(self, changed):
        self.pending = {}
        self.echoed = []  # the texts of commands that the bot asked to have shown in the channel
        self.sockets = []
        self.url = None  # where HTTP requests go, if not over a socket
        self.retry_seconds = 3
        self._changed = changed
        self._numbers = count(1)
        self._wake = asyncio.Event()

    def queue(self, kind, payload):
        self.pending[f"envelope-{next(self._numbers)}"] = Envelope(kind, payload)
        self._wake.set()

    async def run(self):
        async with aiohttp.ClientSession() as session, asyncio.TaskGroup() as posts:
            while True:
                self._wake.clear()
                for name, envelope in list(self.pending.items()):
                    if envelope.due > time.monotonic() or not (self.url or self.sockets):
                        continue
                    envelope.due = time.monotonic() + self.retry_seconds
                    envelope.attempts += 1
                    if self.url:
                        posts.create_task(self._post(session, name, envelope))
                    else:
                        await self._push(self.sockets[-1], name, envelope)
                with suppress(TimeoutError):
                    async with asyncio.timeout(0.1 if self.pending else None):
                        await self._wake.wait()

    async def serve_socket(self, request):
        socket = web.WebSocketResponse(timeout=0.1)
        await socket.prepare(request)
        await socket.send_json({"type": "hello", "num_connections": len(self.sockets) + 1})
        self.sockets.append(socket)
        for envelope in self.pending.values():
            envelope.due = 0
        self._wake.set()
        self._changed()
        try:
            async for frame in socket:
                if frame.type is aiohttp.WSMsgType.TEXT:
                    self._confirm(frame.json()["envelope_id"], frame.json().get("payload"))
        finally:
            self.sockets.remove(socket)
            self._changed()
        return socket

    def _confirm(self, name, answer):
        envelope = self.pending.pop(name, None)
        if envelope and answer == {"response_type": "in_channel"}:
            self.echoed.append(envelope.payload["text"])
        self._changed()

    async def _push(self, socket, name, envelope):
        frame = {
            "envelope_id": name,
            "type": envelope.type,
            "payload": envelope.payload,
            "accepts_response_payload": envelope.type != "events_api",
            "retry_attempt": envelope.attempts - 1,
        }
        with suppress(ConnectionError):
            await socket.send_json(frame)

    async def _post(self, session, name, envelope):
        body = json.dumps(envelope.payload)
        if envelope.type == "interactive":
            body = urlencode({"payload": body})
        elif envelope.type == "slash_commands":
            body = urlencode(envelope.payload)
        try:
            async with session.post(self.url, data=body, headers=signed(body)) as reply:
                if reply.status == 200:
                    self._confirm(name, json.loads(await reply.text() or "null"))
        except aiohttp.ClientError:
            envelope.due = 0
