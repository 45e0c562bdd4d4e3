"""A reply waits for the verdict that it is about."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from weakref import WeakValueDictionary

_Message = tuple[str, str]  # a chat, and a message in it


class PendingReplies:
    """So a reply to a progress message is not lost, and quick changes in a thread add up."""

    def __init__(self) -> None:
        self._coming: dict[_Message, asyncio.Task[None]] = {}
        self._turns: WeakValueDictionary[_Message, asyncio.Lock] = WeakValueDictionary()

    def expect(self, chat: str, message: str | None, delivery: asyncio.Task[None] | None) -> None:
        """Replies to `message` will be about a new verdict once `delivery` ends."""
        if not (message and delivery):
            return
        self._coming[chat, message] = delivery

        def forget(_: object) -> None:
            if self._coming.get((chat, message)) is delivery:
                del self._coming[chat, message]

        delivery.add_done_callback(forget)

    def expects(self, chat: str, message: str) -> bool:
        return (chat, message) in self._coming

    @asynccontextmanager
    async def turn(self, chat: str, message: str) -> AsyncIterator[None]:
        async with self._turns.setdefault((chat, message), asyncio.Lock()):
            while delivery := self._coming.get((chat, message)):
                await asyncio.wait([delivery])
            yield
