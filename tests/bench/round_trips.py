"""The longest chain of model calls in which each was sent after the one before was answered."""

import asyncio
from dataclasses import replace

import numpy as np

from engine.models.encoder import Words
from engine.request import Request
from tests.bench.figures import target
from tests.bench.virtual_time import run_in_virtual_time
from tests.engine.engines import CALCULATION, CLAIM, engine_on
from tests.fakes.models import FakeModels

REQUESTS = (
    Request(text=CLAIM),
    Request(text=CALCULATION),
    Request(text=f"{CALCULATION}\nA: 195\nB: 215"),
)
WANTED = [2, 1, 3]


class AllAlike:
    """An embedder under which the scorer is asked about as many pairs as it ever is."""

    def __init__(self, claim):
        self._claim = claim
        self.embedded = []

    def warm(self):
        pass

    async def words(self, texts):
        self.embedded += texts
        return [Words(np.eye(2)[[int(text == self._claim)]], np.ones(1)) for text in texts]


def round_trips(request, script=lambda _fake: None):
    """A first check, so the self-check's calls are among them."""
    answered = 0

    async def hold(_call):
        nonlocal answered
        depth = answered + 1
        # In virtual time this ends only once Arbiter has sent all that it can without a reply.
        await asyncio.sleep(1)
        answered = max(answered, depth)

    async def check():
        async with FakeModels() as fake, engine_on(fake) as engine:
            script(fake)
            fake.script("*", hold)
            await replace(engine, embedder=AllAlike(request.text)).check(request)

    run_in_virtual_time(check())
    return answered


def section(_flags):
    found = [round_trips(request) for request in REQUESTS]
    yield target(
        "Round trips in sequence: undisputed claim / calculation / with answers to refute",
        *(" / ".join(map(str, counts)) for counts in (WANTED, found)),
        all(count <= most for count, most in zip(found, WANTED, strict=True)),
    )
