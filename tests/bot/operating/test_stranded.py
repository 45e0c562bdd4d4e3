"""A worker beside a queue that is slow to start what it has taken. Only a stub is so on cue."""

import asyncio

import pytest

from bot.jobs.worker import _STRANDED_AFTER, _Worker
from tests.bot.conversation.team import eventually


class Stage:
    """Both the queue and a checker whose checks never end."""

    worker = "local"

    def __init__(self):
        self.jobs, self.returned, self.checking = set(), [], 0
        self.starts_while_put_back = False
        self.runs, self.last = [], None
        self.real = _Worker(self)

    async def start(self, job):
        self.runs.append(run := asyncio.create_task(self.real.perform(job, "an order")))
        await eventually(lambda: self.last is run)

    async def check(self, _job, _order):
        self.last = asyncio.current_task()
        self.checking += 1
        try:
            await asyncio.Future()
        finally:
            self.checking -= 1

    async def statuses(self):
        return {}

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
async def stage():
    yield (stage := Stage())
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
