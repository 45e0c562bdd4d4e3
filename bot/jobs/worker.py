"""Do the checks that the queue hands to this process."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import count

import structlog

from bot.failure import for_chat
from bot.jobs.checker import Checker
from bot.jobs.order import Board, Result
from bot.jobs.queue import Queue, open_queue, pause_between_looks
from bot.settings.app import Settings
from bot.tasks import Tasks
from engine.cancel import cancel_all

_STRANDED_AFTER = 10  # ticks

log = structlog.get_logger()


class _Worker:
    def __init__(self, checker: Checker) -> None:
        self._checker = checker
        self._jobs: dict[str, asyncio.Task[object]] = {}
        self._idle_ticks: dict[str, int] = {}
        self._beats = count()
        self._stopping = False

    async def perform(self, job: str, order: str) -> str:
        task = asyncio.current_task()
        if self._stopping or task is None:
            raise asyncio.CancelledError  # unlike an error, this leaves the job in the queue
        earlier = self._jobs.get(job)  # it was put back, or this worker was taken for dead
        self._jobs[job] = task
        if earlier:
            earlier.cancel()
            await asyncio.wait([earlier])  # for the last of its journal
        try:
            return await self._checker.check(job, order)
        except Exception as error:
            return Result(failure=for_chat(error)).model_dump_json()

    async def tick_and_rest(self, queue: Queue) -> None:
        await self.tick(queue)
        await asyncio.sleep(pause_between_looks(len(self._jobs)))

    async def tick(self, queue: Queue) -> None:
        """Let go of what is finished, cancelled or taken over, and report on the rest."""
        known = dict(self._jobs)
        taken = await queue.taken()
        # One that only went back into the queue may return here, and keeps its journal.
        returning = await queue.unfinished(list(known.keys() - taken))
        gone = {job for job in known.keys() - taken if self._jobs[job] is known[job]}
        await cancel_all([self._jobs.pop(job) for job in gone])
        if ended := gone - returning:
            await self._checker.forget(ended)
        await self._put_back_stranded(queue, taken)
        if self._jobs:
            statuses = await self._checker.statuses()
            board = Board(worker=queue.worker, beat=next(self._beats), jobs=statuses)
            # On the oldest job, every time: an old board left on each job would be read for ever.
            await queue.publish(next(iter(self._jobs)), board)

    async def _put_back_stranded(self, queue: Queue, taken: set[str]) -> None:
        """DBOS drops a job whose start or result it failed to write, as on a full disk."""
        idle = {job for job in taken if job not in self._jobs or self._jobs[job].done()}
        # It also starts a batch one by one, so while others move up, a job is only in line.
        stuck = self._idle_ticks.keys() <= idle
        self._idle_ticks = {job: self._idle_ticks.get(job, 0) + stuck for job in idle}
        for job, ticks in list(self._idle_ticks.items()):
            if ticks > _STRANDED_AFTER:
                await queue.put_back(job)
                del self._idle_ticks[job]
                log.warning("check_put_back", job=job)

    async def stop(self) -> None:
        self._stopping = True
        await cancel_all(self._jobs.values())


@asynccontextmanager
async def open_worker(settings: Settings, checker: Checker) -> AsyncIterator[Queue]:
    worker = _Worker(checker)
    async with open_queue(settings, worker.perform) as queue:
        try:
            async with Tasks() as tasks:
                tasks.every(0, lambda: worker.tick_and_rest(queue))
                yield queue
        finally:
            await worker.stop()
