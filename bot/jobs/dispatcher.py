"""Hand jobs to the queue and follow them, wherever they run."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import structlog
from pydantic import ValidationError

from bot.jobs.order import Board, Result, Status
from bot.jobs.queue import Entry, Queue, pause_between_looks
from bot.tasks import Tasks
from engine.notice import notice

_SHORTEST_PAUSE = 0.05
_PAUSE_A_JOB = 0.005
_LONGEST_PAUSE = 0.1
_DEAD_AFTER = 14  # seconds, not counting any time when the queue itself is away

log = structlog.get_logger()


@dataclass
class Watch:
    result: asyncio.Future[Result] = field(default_factory=asyncio.Future)
    status: Status | None = None  # None until a worker has reported on it
    position: int = 0  # in the queue; 0 where it is not waiting there


class Dispatcher:
    """A job stays in the queue only while it is watched: to cancel one, stop watching it."""

    def __init__(self, queue: Queue) -> None:
        self.queue = queue
        self._watches: dict[str, Watch] = {}
        self._submitted: set[str] = set()
        self._pulses: dict[str, tuple[int, float]] = {}  # a worker's last beat, and seconds since

    def start(self, tasks: Tasks) -> None:
        """Call it once the jobs left from the last run are being watched."""
        self.queue.on_result = self._end
        tasks.every(0, self._survey)
        if self.queue.is_shared:
            tasks.every(_SHORTEST_PAUSE, self._collect)

    @contextmanager
    def watch(self, job: str) -> Iterator[Watch]:
        watch = self._watches[job] = Watch()
        try:
            yield watch
        finally:
            del self._watches[job]
            self._submitted.discard(job)

    async def submit(self, job: str, order: str, priority: int) -> None:
        await self.queue.submit(job, order, priority)
        self._submitted |= self._watches.keys() & {job}

    def _end(self, job: str, output: str | None) -> None:
        if (watch := self._watches.get(job)) and not watch.result.done():
            watch.result.set_result(_result(job, output))

    async def _take_results(self) -> set[str]:
        ended = await self.queue.ended()
        for job, output in ended.items():
            self._end(job, output)
        return set(ended)

    async def _collect(self) -> None:
        if self._watches:
            await self._take_results()
        # A look costs the same for one result as for ten, so the busier, the rarer.
        await asyncio.sleep(min(_LONGEST_PAUSE, len(self._watches) * _PAUSE_A_JOB))

    async def sweep(self) -> list[Entry]:
        """Remove every job that nobody watches, and return those that wait or run."""
        expected = set(self._submitted)
        entries = await self.queue.active()
        held = [*(entry.job for entry in entries), *await self._take_results()]
        for job in expected.difference(held):  # someone has emptied the queue
            self._end(job, None)
        await self.queue.remove([job for job in held if job not in self._watches])
        return [entry for entry in entries if entry.job in self._watches]

    async def _survey(self) -> None:
        entries = await self.sweep()
        self._submitted.update(entry.job for entry in entries)  # those of the last run too
        boards = _newest_boards(entries)
        position = 0
        for entry in entries:
            watch = self._watches[entry.job]
            position += entry.worker is None
            watch.position = 0 if entry.worker else position
            if board := boards.get(entry.worker or ""):
                watch.status = board.jobs.get(entry.job, watch.status)
        busy = {entry.worker for entry in entries if entry.worker}
        pause = pause_between_looks(len(entries))
        await self._replace_the_dead(busy - {self.queue.worker}, boards, pause)
        await asyncio.sleep(pause)

    async def _replace_the_dead(
        self, workers: set[str], boards: dict[str, Board], pause: float
    ) -> None:
        self._pulses = {worker: self._pulses.get(worker, (-1, 0)) for worker in workers}
        for worker, (beat, silence) in list(self._pulses.items()):
            if worker in boards and boards[worker].beat > beat:
                self._pulses[worker] = boards[worker].beat, 0
            elif silence < _DEAD_AFTER:
                self._pulses[worker] = beat, silence + pause
            else:
                log.warning("worker_lost", worker=worker)
                await self.queue.take_back(worker)
                del self._pulses[worker]


def _result(job: str, output: str | None) -> Result:
    try:
        return Result.model_validate_json(output or "")
    except ValidationError:  # a worker of another release may write what this one cannot read
        log.error("result_lost", job=job)
        return Result(failure=notice("chat.internal_error"))


def _newest_boards(entries: list[Entry]) -> dict[str, Board]:
    boards = [entry.board for entry in entries if entry.board]
    return {board.worker: board for board in sorted(boards, key=lambda board: board.beat)}
