"""Keep count of the messengers' rate limits, across all checks."""

import asyncio
import time
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field

from bot.chat.messenger import Rate

_WARY_SECONDS = 60


@dataclass
class _Bucket:
    calls: deque[float]
    refused_until: float = 0
    waiting: int = 0
    turnstile: asyncio.Lock = field(default_factory=asyncio.Lock)


class Pacer:
    """Answers go out at once, since messengers allow bursts, until one is refused with a 429.

    From then on they queue for the allowance. Progress only ever uses half of it.
    """

    def __init__(self) -> None:
        self._buckets: dict[Rate, _Bucket] = {}

    def _bucket(self, rate: Rate) -> _Bucket:
        if rate not in self._buckets:
            self._buckets[rate] = _Bucket(deque(maxlen=rate.count))
        return self._buckets[rate]

    def _wait_for(self, rate: Rate, allowance: int) -> float:
        bucket = self._bucket(rate)
        free_at = bucket.calls[-allowance] + rate.seconds if len(bucket.calls) >= allowance else 0
        return max(free_at, bucket.refused_until) - time.time()

    def is_spent(self, rates: Sequence[Rate]) -> bool:
        return any(self._wait_for(rate, rate.count) > 0 for rate in rates)

    def take_spare(self, rates: Sequence[Rate]) -> bool:
        for rate in rates:
            if self._bucket(rate).waiting or self._wait_for(rate, max(1, rate.count // 2)) > 0:
                return False
        self._count(rates)
        return True

    async def take(self, rates: Sequence[Rate]) -> None:
        for rate in rates:
            bucket = self._bucket(rate)
            if time.time() < bucket.refused_until + _WARY_SECONDS:
                bucket.waiting += 1
                try:
                    async with bucket.turnstile:
                        while (seconds := self._wait_for(rate, rate.count)) > 0:  # noqa: ASYNC110
                            await asyncio.sleep(seconds)
                finally:
                    bucket.waiting -= 1
            self._count([rate])

    def refused(self, rates: Sequence[Rate], seconds: float) -> None:
        """A 429 does not say which limit was hit. Blame the fullest, not every chat's."""
        if rates:
            fullest = max(rates, key=lambda rate: self._used(rate) / rate.count)
            bucket = self._bucket(fullest)
            bucket.refused_until = max(bucket.refused_until, time.time() + seconds)

    def forget_idle(self) -> None:
        self._buckets = {
            rate: bucket
            for rate, bucket in self._buckets.items()
            if self._used(rate)
            or bucket.waiting
            or time.time() < bucket.refused_until + _WARY_SECONDS
        }

    def _used(self, rate: Rate) -> int:
        since = time.time() - rate.seconds
        return sum(at > since for at in self._bucket(rate).calls)

    def _count(self, rates: Sequence[Rate]) -> None:
        for rate in rates:
            self._bucket(rate).calls.append(time.time())
