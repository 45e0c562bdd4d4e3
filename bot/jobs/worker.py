"""Do the checks that the queue hands to this process."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from itertools import count

import structlog

from bot.failure import for_chat
from bot.jobs.order import Board, Order, Result, Status
from bot.jobs.queue import Queue, open_queue, pause_between_looks
from bot.settings.app import Settings
from bot.tasks import Tasks
from engine.base_verdict import Usage
from engine.cancel import cancel_all
from engine.check import Engine, Hooks
from engine.progress import Progress
from storage.journal import Journal

_STRANDED_AFTER = 10  # ticks

log = structlog.get_logger()


@dataclass
class _Running:
    task: asyncio.Task[object]
    status: Status = field(default_factory=Status)

    def report(self, progress: Progress) -> None:
        self.status.progress = progress

    def spend(self, usage: Usage) -> None:
        self.status.usage = usage


class _Worker:
    def __init__(self, engine: Engine, journal: Journal) -> None:
        self._engine = engine
        self._journal = journal
        self._jobs: dict[str, _Running] = {}
        self._idle_ticks: dict[str, int] = {}
        self._beats = count()
        self._stopping = False

    async def perform(self, job: str, order: str) -> str:
        task = asyncio.current_task()
        if self._stopping or task is None:
            raise asyncio.CancelledError  # unlike an error, this leaves the job in the queue
        earlier = self._jobs.get(job)  # it was put back, or this worker was taken for dead
        running = self._jobs[job] = _Running(task)
        if earlier:
            earlier.task.cancel()
            await asyncio.wait([earlier.task])  # for the last of its journal
        try:
            result = await self._check(job, Order.model_validate_json(order), running)
        except Exception as error:
            result = Result(failure=for_chat(error), usage=running.status.usage)
        return result.model_dump_json()

    async def _check(self, job: str, order: Order, running: _Running) -> Result:
        hooks = Hooks(
            report=running.report,
            journal=await self._journal.of(job),
            on_usage=running.spend,
            party=order.chat,
        )
        if order.revises:
            text = order.request.text
            verdict = await self._engine.revise(order.revises, text, order.author, hooks)
        else:
            verdict = await self._engine.check(order.request, hooks)
        return Result(verdict=verdict, usage=verdict.usage)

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
        await cancel_all([self._jobs.pop(job).task for job in gone])
        if ended := gone - returning:
            await self._journal.forget(ended)
        await self._put_back_stranded(queue, taken)
        if self._jobs:
            statuses = {job: running.status for job, running in self._jobs.items()}
            board = Board(worker=queue.worker, beat=next(self._beats), jobs=statuses)
            # On the oldest job, every time: an old board left on each job would be read for ever.
            await queue.publish(next(iter(self._jobs)), board)

    async def _put_back_stranded(self, queue: Queue, taken: set[str]) -> None:
        """DBOS drops a job whose start or result it failed to write, as on a full disk."""
        idle = {job for job in taken if job not in self._jobs or self._jobs[job].task.done()}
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
        await cancel_all([running.task for running in self._jobs.values()])


@asynccontextmanager
async def open_worker(settings: Settings, engine: Engine, journal: Journal) -> AsyncIterator[Queue]:
    worker = _Worker(engine, journal)
    async with open_queue(settings, worker.perform) as queue:
        try:
            async with Tasks() as tasks:
                tasks.every(0, lambda: worker.tick_and_rest(queue))
                yield queue
        finally:
            await worker.stop()
