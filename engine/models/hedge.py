"""Send a stalled call a second time, and take whichever reply comes first."""

import asyncio
import time
from collections import deque
from dataclasses import dataclass, replace

from engine.cancel import cancel_all
from engine.models.base import Call, Model, OnLine, Pulse, Reply

_FIRST_PATIENCE = 3.0
_LEAST_PATIENCE = 2.0
_SAMPLE = 20
_EXTRA_SHARE = 0.08
_MOST_SAVED = 20


class Stragglers:
    """How long one model usually stays silent, and how many second calls it has earned."""

    def __init__(self) -> None:
        self.patience = _FIRST_PATIENCE
        self._silences: deque[float] = deque(maxlen=5 * _SAMPLE)
        self._credit = 1.0

    def note(self, silence: float) -> None:
        self._credit = min(self._credit + _EXTRA_SHARE, _MOST_SAVED)
        self._silences.append(silence)
        if len(self._silences) >= _SAMPLE:
            ninetieth = sorted(self._silences)[len(self._silences) * 9 // 10]
            self.patience = max(_LEAST_PATIENCE, 1.5 * ninetieth)

    def allow_another(self) -> bool:
        if self._credit < 1:
            return False
        self._credit -= 1
        return True


@dataclass(frozen=True)
class Hedged:
    model: Model
    stragglers: Stragglers

    @property
    def name(self) -> str:
        return self.model.name

    async def complete(self, call: Call, on_line: OnLine | None = None) -> Reply:
        attempts: dict[asyncio.Task[Reply], Pulse] = {}

        def start() -> asyncio.Task[Reply]:
            own = replace(call, pulse=Pulse())
            task = asyncio.create_task(self.model.complete(own, on_line))
            attempts[task] = own.pulse
            return task

        first = start()
        try:
            while await self._stalls(first, attempts[first]):
                if self.stragglers.allow_another():
                    start()
                    break
                await asyncio.wait([first], timeout=self.stragglers.patience)
            winner = await _first_to_succeed(set(attempts)) or first
            reply = winner.result()
            self.stragglers.note(attempts[winner].longest_silence)
            return reply
        finally:
            await cancel_all(attempts)

    async def _stalls(self, attempt: asyncio.Task[Reply], pulse: Pulse) -> bool:
        """A wait for a slot or out of Retry-After is no silence, and nor is a long reply."""
        while not attempt.done():
            silence = time.monotonic() - pulse.silent_since if pulse.silent_since else 0
            if silence >= self.stragglers.patience:
                return True
            await asyncio.wait([attempt], timeout=self.stragglers.patience - silence)
        return False


async def _first_to_succeed(attempts: set[asyncio.Task[Reply]]) -> asyncio.Task[Reply] | None:
    while attempts:
        if not any(attempt.done() for attempt in attempts):
            await asyncio.wait(attempts, return_when=asyncio.FIRST_COMPLETED)
        for attempt in [attempt for attempt in attempts if attempt.done()]:
            if not attempt.exception():
                return attempt
            attempts.remove(attempt)
    return None
