"""Messages between `serve` and its child, over a socket pair that nobody else holds.

To the child: a call's number, the checker's method or CANCEL, and the arguments.
From it: that number and what the call returned or raised; or NEWS and a notice.
"""

import asyncio
import pickle
from collections.abc import AsyncIterator
from contextlib import suppress
from socket import socket
from typing import Any, Self

OPEN, CANCEL = "open", "cancel"
NEWS = -1

_LENGTH_BYTES = 4


class Link:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader = reader
        self._writer = writer

    @classmethod
    async def over(cls, end: socket) -> Self:
        return cls(*await asyncio.open_connection(sock=end))

    def send(self, *message: object) -> None:
        if not self._writer.is_closing():
            packed = pickle.dumps(message)
            self._writer.write(len(packed).to_bytes(_LENGTH_BYTES) + packed)

    async def messages(self) -> AsyncIterator[Any]:
        """Until either end is closed, as it is however its process ends."""
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while True:
                length = int.from_bytes(await self._reader.readexactly(_LENGTH_BYTES))
                yield pickle.loads(await self._reader.readexactly(length))

    def close(self) -> None:
        self._writer.transport.abort()
