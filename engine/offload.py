"""Keep work that grows with its input off the event loop."""

import asyncio
from collections.abc import Callable

_SHORT = 500  # characters: so few are read in about the time that a thread takes to answer


async def in_thread_if_long[T](characters: float, work: Callable[[], T]) -> T:
    return work() if characters <= _SHORT else await asyncio.to_thread(work)
