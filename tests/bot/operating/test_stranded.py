"""A worker beside a queue that is slow to start what it has taken. Only a stub is so on cue."""

import asyncio

import pytest

from bot.jobs.order import Order
from bot.jobs.worker import _STRANDED_AFTER, _Worker
from engine.request import Request
from storage.journal import open_journal
from tests.bot.conversation.team import eventually

ORDER = Order(request=Request(text="Shorter forms get more sign-ups")).model_dump_json()


class Stage:
    """Both the queue and an engine whose checks never end."""

    worker = "local"

    def __init__(self, journal):
        self.jobs, self.returned, self.checking = set(), [], 0
        self.starts_while_put_back = False
        self.runs, self.last = [], None
        self.real = _Worker(self, journal)

    async def start(self, job):
        self.runs.append(run := asyncio.create_task(self.real.perform(job, ORDER)))
        await eventually(lambda: self.last is run)

    async def check(self, _request, _hooks):
        self.last = asyncio.current_task()
        self.checking += 1
        try:
            await asyncio.Future()
        finally:
            self.checking -= 1

    async def taken(self):
        return set(self.jobs)

    async def unfinished(self, jobs):
        return set(jobs)

    async def publish(self, _job, _board):
        pass

    async def put_back(self, job):
        self.returned.append(job)
        if self.starts_while_put_back:
            await self.start(job)

    async def tick(self, times=1):
        for _ in range(times):
            await self.real.tick(self)


@pytest.fixture
async def stage(tmp_path):
    async with open_journal(tmp_path) as journal:
        yield (stage := Stage(journal))
        await stage.real.stop()


async def test_of_a_batch_that_starts_slowly_only_the_dropped_job_is_put_back(stage):
    batch = [str(number) for number in range(2 * _STRANDED_AFTER)]
    stage.jobs = {*batch, "dropped"}
    for job in batch:
        await stage.tick()
        await stage.start(job)
    assert stage.returned == []
    await stage.tick(_STRANDED_AFTER + 3)
    assert stage.returned == ["dropped"]


async def test_a_job_that_starts_just_as_it_is_put_back_never_runs_twice_at_once(stage):
    stage.jobs, stage.starts_while_put_back = {"late"}, True
    await stage.tick(_STRANDED_AFTER + 1)
    assert stage.checking == 1
    await stage.start("late")
    assert stage.checking == 1
