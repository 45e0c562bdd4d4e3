"""A cap on the calls in flight at one endpoint, shared out evenly."""

import asyncio
from collections import deque
from collections.abc import Hashable
from dataclasses import dataclass

from engine.models.base import Call, Model, OnLine, Reply


class Slots:
    """Waiting parties take turns, so one with many calls holds up another by one call at most."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._free = size
        self._waiting: dict[Hashable, deque[asyncio.Future[None]]] = {}

    def taken_by(self, party: Hashable) -> _Slot:
        return _Slot(self, party)

    async def take(self, party: Hashable) -> None:
        if self._free:
            self._free -= 1
            return
        turn = asyncio.get_running_loop().create_future()
        self._waiting.setdefault(party, deque()).append(turn)
        try:
            await turn
        except asyncio.CancelledError:
            if not turn.cancelled():  # the slot had just been given
                self.hand_on()
            raise

    def hand_on(self) -> None:
        while self._waiting:
            party = next(iter(self._waiting))
            turns = self._waiting.pop(party)
            turn = turns.popleft()
            if turns:
                self._waiting[party] = turns
            if not turn.done():
                turn.set_result(None)
                return
        self._free += 1


@dataclass
class _Slot:
    slots: Slots
    party: Hashable

    async def __aenter__(self) -> None:
        await self.slots.take(self.party)

    async def __aexit__(self, *_error: object) -> None:
        self.slots.hand_on()


@dataclass(frozen=True)
class Queued:
    model: Model
    slots: Slots
    party: Hashable

    @property
    def name(self) -> str:
        return self.model.name

    async def complete(self, call: Call, on_line: OnLine | None = None) -> Reply:
        async with self.slots.taken_by(self.party):
            return await self.model.complete(call, on_line)
