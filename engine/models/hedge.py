"""Send a stalled call a second time, and take whichever reply comes first."""

import asyncio
import time
from bisect import insort
from collections import deque
from dataclasses import dataclass, replace

from engine.cancel import cancel_all
from engine.models.base import Call, Model, ModelError, OnLine, Pulse, Reply

_FIRST_PATIENCE = 3.0
_LEAST_PATIENCE = 2.0
_SAMPLE = 20
_EXTRA_SHARE = 0.08
_MOST_SAVED = 20


class Stragglers:
    """How long one model usually stays silent, and how many second calls it has earned."""

    def __init__(self) -> None:
        self.patience = _FIRST_PATIENCE
        self._silences: deque[float] = deque()
        self._by_length: list[float] = []
        self._credit = 1.0

    def note(self, silence: float) -> None:
        self._credit = min(self._credit + _EXTRA_SHARE, _MOST_SAVED)
        self._silences.append(silence)
        insort(self._by_length, silence)
        if len(self._silences) > 5 * _SAMPLE:
            self._by_length.remove(self._silences.popleft())
        if len(self._silences) >= _SAMPLE:
            ninetieth = self._by_length[len(self._silences) * 9 // 10]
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
        return await _Race(self.model, self.stragglers, call, on_line).run()


class _Race:
    """Few calls stall, so the first attempt runs in the caller's task, watched by a timer."""

    def __init__(
        self, model: Model, stragglers: Stragglers, call: Call, on_line: OnLine | None
    ) -> None:
        self._model = model
        self._stragglers = stragglers
        self._call = call
        self._on_line = on_line
        self._second: asyncio.Task[tuple[Reply, Pulse]] | None = None
        self._first_limit: asyncio.Timeout | None = None  # while the first attempt runs

    async def run(self) -> Reply:
        try:
            reply, pulse = await self._first_attempt()
        except (ModelError, TimeoutError) as error:
            if self._second is None:
                raise
            try:
                reply, pulse = await self._second
            except ModelError:
                raise error from None
        finally:
            if self._second:
                await cancel_all([self._second])
        self._stragglers.note(pulse.longest_silence)
        return reply

    async def _first_attempt(self) -> tuple[Reply, Pulse]:
        """Raises TimeoutError where the second attempt has overtaken it."""
        call = replace(self._call, pulse=Pulse())
        self._look_again(self._stragglers.patience, call.pulse)
        try:
            async with asyncio.timeout(None) as self._first_limit:
                return await self._model.complete(call, self._on_line), call.pulse
        finally:
            self._first_limit = None
            self._timer.cancel()

    async def _second_attempt(self) -> tuple[Reply, Pulse]:
        call = replace(self._call, pulse=Pulse())
        reply = await self._model.complete(call, self._on_line)
        if self._first_limit:
            self._first_limit.reschedule(0)
        return reply, call.pulse

    def _look_again(self, seconds: float, pulse: Pulse) -> None:
        self._timer = asyncio.get_running_loop().call_later(seconds, self._look, pulse)

    def _look(self, pulse: Pulse) -> None:
        """A wait for a slot or out of Retry-After is no silence, and nor is a long reply."""
        patience = self._stragglers.patience
        silence = time.monotonic() - pulse.silent_since if pulse.silent_since else 0
        if silence < patience:
            self._look_again(patience - silence, pulse)
        elif self._stragglers.allow_another():
            self._second = asyncio.create_task(self._second_attempt())
        else:
            self._look_again(patience, pulse)
