"""Count what one check spends, and hold it under its token cap."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass

from engine.base_verdict import Usage
from engine.models.base import Call, ModelError, OnLine, Reply
from engine.models.client import Client

# Digits and rare words take more tokens than an estimate from length allows for.
_INPUT_MARGIN = 2


@dataclass(frozen=True)
class Price:
    """For a million tokens."""

    input: float
    output: float


class Meter:
    def __init__(self, cap: int, on_usage: Callable[[Usage], None] = lambda _usage: None) -> None:
        self._cap = cap
        self._on_usage = on_usage
        self._started = time.monotonic()
        self._calls = self._input = self._output = self._reserved = 0
        self._cost: float | None = None
        self._released = asyncio.Event()

    @property
    def usage(self) -> Usage:
        return Usage(
            calls=self._calls,
            input_tokens=self._input,
            output_tokens=self._output,
            seconds=round(time.monotonic() - self._started, 3),
            cost=self._cost,
        )

    def count(self, input_tokens: int, output_tokens: int, price: Price | None) -> None:
        self._calls += 1
        self._input += input_tokens
        self._output += output_tokens
        if price:
            cost = (input_tokens * price.input + output_tokens * price.output) / 1e6
            self._cost = (self._cost or 0) + cost
        self._on_usage(self.usage)

    async def reserve(self, tokens: int) -> bool:
        """Calls in flight seldom use all that they reserved, so wait for them before refusing."""
        while (left := self._cap - self._input - self._output) < self._reserved + tokens:
            if left < tokens:
                return False
            self._released.clear()
            await self._released.wait()
        self._reserved += tokens
        return True

    def release(self, tokens: int) -> None:
        self._reserved -= tokens
        self._released.set()


@dataclass(frozen=True)
class Metered:
    client: Client
    meter: Meter
    price: Price | None = None

    @property
    def name(self) -> str:
        return self.client.name

    async def complete(self, call: Call, on_line: OnLine | None = None) -> Reply:
        prompt = call.input_tokens
        most = prompt * _INPUT_MARGIN + self.client.output_cap(call)
        if not await self.meter.reserve(most):
            raise ModelError(self.name, "token_cap")
        spent = prompt, 0  # a call that is abandoned has still been read, and is billed
        try:
            reply = await self.client.complete(call, on_line)
            spent = reply.input_tokens, reply.output_tokens
            return reply
        except ModelError as error:
            if error.cause != "timeout":
                spent = error.spent
            raise
        finally:
            self.meter.release(most)
            self.meter.count(*spent, self.price)
