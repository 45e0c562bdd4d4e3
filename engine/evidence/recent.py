"""Work on a file, kept for a few minutes in case another claim about it follows."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

KEEP_SECONDS = 300


@dataclass(frozen=True)
class _Entry[T]:
    value: T
    size: int
    expiry: asyncio.TimerHandle


class Recent[T]:
    """Keys are digests of content, so an entry is found only by someone who has that content."""

    def __init__(self, size_of: Callable[[T], int], capacity: int, seconds: float = KEEP_SECONDS):
        self._size_of = size_of
        self._capacity = capacity
        self._seconds = seconds
        self._entries: dict[bytes, _Entry[T]] = {}

    async def get(self, key: bytes, make: Callable[[], Awaitable[T]]) -> T:
        value = self._entries[key].value if key in self._entries else await make()
        self._drop(key)
        # A timer, because a deleted file's text must go even if nobody asks anything again.
        expiry = asyncio.get_running_loop().call_later(self._seconds, self._drop, key)
        self._entries[key] = _Entry(value, self._size_of(value), expiry)
        while sum(entry.size for entry in self._entries.values()) > self._capacity:
            self._drop(next(iter(self._entries)))
        return value

    def holds(self, key: bytes, value: T) -> bool:
        return key in self._entries and self._entries[key].value is value

    def _drop(self, key: bytes) -> None:
        if entry := self._entries.pop(key, None):
            entry.expiry.cancel()
