"""The simulated endpoint: its pace, and a process of its own for it."""

import asyncio
import math
import multiprocessing
from collections import Counter, deque
from contextlib import contextmanager
from random import Random

from tests.bench.panel import SimulatedPanel
from tests.fakes.models import FakeModels

FIRST_TOKEN, SIGMA, TOKENS_A_SECOND = 0.4, 0.6, 60
STALL = 20


class Streaming:
    """Seeded by the call and its attempt, so that profiles which make one call wait alike."""

    def __init__(self, stalling=0.0):
        self._stalling = stalling
        self._attempts = Counter()

    def __call__(self, call):
        asked = repr((call.model, {**call.data, "today": None}))
        self._attempts[asked] += 1
        chance = Random(f"{self._attempts[asked]} {asked}")
        wait = FIRST_TOKEN * chance.lognormvariate(0, SIGMA)
        return wait + STALL * (chance.random() < self._stalling), TOKENS_A_SECOND


def one_second(_call):
    return 1, math.inf


@contextmanager
def endpoint_process(data, pace=None):
    """Gives its address. With no `pace` it answers at once."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=(theirs, data, pace))
    process.start()
    theirs.close()
    try:
        yield ours.recv()
    finally:
        process.kill()
        process.join()


def _serve(pipe, data, pace):
    async def serve():
        async with FakeModels(pace=pace) as fake:
            fake.calls = deque(maxlen=0)
            fake.script("*", SimulatedPanel(data))
            pipe.send(fake.url)
            await asyncio.Future()

    asyncio.run(serve())
