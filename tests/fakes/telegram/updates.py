"""Updates that wait until the bot confirms them, by its next poll or by a webhook's 2xx."""

import asyncio
import re
from contextlib import suppress
from itertools import count

from aiohttp import ClientError, ClientSession
from yarl import URL

from tests.fakes.telegram.rules import RefusalError


class Updates:
    def __init__(self, changed):
        self.pending = []
        self.url = self.secret = None
        self._changed = changed
        self._ids = count(700_001)
        self._last = None
        self._repeated = set()  # to be served once more, whatever the offset
        self._poll = None
        self._stirred = asyncio.Event()

    def add(self, update):
        self._last = {"update_id": next(self._ids), **update}
        self.pending.append(self._last)
        self._stir()

    def repeat_last(self):
        if self._last not in self.pending:
            self.pending.append(self._last)
        self._repeated.add(self._last["update_id"])
        self._stir()

    def end_poll(self):
        self._poll = None
        self._stir()

    async def poll(self, offset, limit, seconds):
        if self.url:
            raise _conflict("can't use getUpdates method while webhook is active")
        self.end_poll()
        self._poll = poll = object()
        self.pending = [
            update
            for update in self.pending
            if update["update_id"] >= offset or update["update_id"] in self._repeated
        ]
        self._changed()
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not self.pending and self._poll is poll:
                    await self._stirred.wait()
        if self._poll is not poll:
            raise _conflict("terminated by other getUpdates request")
        batch = self.pending[:limit]
        self._repeated -= {update["update_id"] for update in batch}
        return batch

    def set_webhook(self, url, secret):
        # Telegram wants public https. This server must never call out, so it wants loopback.
        if url and URL(url).host != "127.0.0.1":
            raise RefusalError("bad webhook: Failed to resolve host")
        if secret and not re.fullmatch(r"[A-Za-z0-9_-]{1,256}", secret):
            raise RefusalError("secret token contains unallowed characters")
        self.url, self.secret = url, secret
        self.end_poll()

    async def push_forever(self):
        async with ClientSession() as session:
            while True:
                while not (self.url and self.pending):
                    await self._stirred.wait()
                update = self.pending[0]
                if await self._push(session, update):
                    self.pending = [each for each in self.pending if each is not update]
                    self._changed()
                else:
                    await asyncio.sleep(0.05)

    async def _push(self, session, update):
        headers = {"X-Telegram-Bot-Api-Secret-Token": self.secret} if self.secret else {}
        try:
            async with session.post(self.url, json=update, headers=headers) as response:
                return response.ok
        except ClientError:
            return False

    def _stir(self):
        self._stirred.set()
        self._stirred = asyncio.Event()


def _conflict(description):
    return RefusalError(f"Conflict: {description}", 409, malformed=False)
