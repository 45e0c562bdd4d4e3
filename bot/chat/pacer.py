"""Keep count of the messengers' rate limits, across all checks."""

import asyncio
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from bot.chat.messenger import Rate

_WARY_SECONDS = 60
_BRIEF_SECONDS = 5  # a limit over so short a time keeps no answer waiting for long


@dataclass
class _Bucket:
    calls: deque[float] = field(default_factory=deque)
    refused_until: float = 0
    waiting: int = 0
    owed: int = 0  # answers that running checks are going to need
    turnstile: asyncio.Lock = field(default_factory=asyncio.Lock)


class Pacer:
    """Answers go out at once, since messengers allow bursts, until one is refused with a 429.

    From then on they queue for the allowance. Progress never queues, and never passes a limit.
    """

    def __init__(self) -> None:
        self._buckets: dict[Rate, _Bucket] = {}

    def _bucket(self, rate: Rate) -> _Bucket:
        if rate not in self._buckets:
            self._buckets[rate] = _Bucket()
        return self._buckets[rate]

    def _wait_for(self, rate: Rate, allowance: int) -> float:
        bucket = self._bucket(rate)
        free_at = bucket.calls[-allowance] + rate.seconds if len(bucket.calls) >= allowance else 0
        return max(free_at, bucket.refused_until) - time.time()

    def is_spent(self, rates: Sequence[Rate]) -> bool:
        """Whether an answer would wait long. Only a 429 shows that a burst has gone too far."""
        return any(
            self._is_wary(rate) and self._wait_in_line(rate) > _BRIEF_SECONDS for rate in rates
        )

    def _is_wary(self, rate: Rate) -> bool:
        return time.time() < self._bucket(rate).refused_until + _WARY_SECONDS

    def _wait_in_line(self, rate: Rate) -> float:
        left = rate.count - self._bucket(rate).waiting
        return self._wait_for(rate, left) if left > 0 else rate.seconds

    @contextmanager
    def owing(self, rates: Sequence[Rate]) -> Iterator[None]:
        """Keep room for one answer that is on its way."""
        buckets = [self._bucket(rate) for rate in rates if rate.seconds > _BRIEF_SECONDS]
        for bucket in buckets:
            bucket.owed += 1
        try:
            yield
        finally:
            for bucket in buckets:
                bucket.owed -= 1

    def take_spare(self, rates: Sequence[Rate], share: float) -> bool:
        """Take from `share` of the allowance, less what is owed to answers."""
        for rate in rates:
            bucket = self._bucket(rate)
            # However much is owed, slow checks show some sign of life.
            unowed = max(rate.count - bucket.owed, rate.count // 5)
            allowance = max(1, min(int(rate.count * share), unowed))
            if bucket.waiting or self._wait_for(rate, allowance) > 0:
                return False
        self._count(rates)
        return True

    async def take(self, rates: Sequence[Rate]) -> None:
        # The longest wait first, or those who outlast it would all leave in one burst.
        for rate in sorted(rates, key=lambda rate: -rate.seconds):
            bucket = self._bucket(rate)
            if self._is_wary(rate):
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
        for rate in rates:  # a refused call used none of the allowance
            if calls := self._bucket(rate).calls:
                calls.pop()

    def forget_idle(self) -> None:
        self._buckets = {
            rate: bucket
            for rate, bucket in self._buckets.items()
            if self._used(rate) or bucket.waiting or bucket.owed or self._is_wary(rate)
        }

    def _used(self, rate: Rate) -> int:
        since = time.time() - rate.seconds
        return sum(at > since for at in self._bucket(rate).calls)

    def _count(self, rates: Sequence[Rate]) -> None:
        for rate in rates:
            calls = self._bucket(rate).calls
            calls.append(time.time())
            while calls[0] <= calls[-1] - rate.seconds:
                calls.popleft()
