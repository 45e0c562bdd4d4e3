"""The DBOS queue, on SQLite or Postgres. No other module knows DBOS.

A job is one workflow with no steps. DBOS matches replayed steps by the order of their calls,
which parallel model calls do not keep, so those are journalled by their place instead.
"""

import asyncio
import sqlite3
import time
import uuid
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dbos import DBOS, DBOSConfig, DBOSPortableJSONSerializer, SetEnqueueOptions, SetWorkflowID
from dbos import error as dbos_error
from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError, SQLAlchemyError
from sqlite_utils import Database

from bot.jobs.order import Board
from bot.settings.app import Settings
from engine.notice import ArbiterError
from storage.database import StorageError, configure, create_privately, explained, is_whole

QUEUE_FILE = "queue.sqlite3"
LONGEST_BETWEEN_LOOKS = 2.0

_NAME = "checks"
_ONLY_WORKER = "local"  # the same after a restart, so DBOS resumes its jobs at once
_POLL_EVERY = 0.1
_ENDED = ["SUCCESS", "ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]

Perform = Callable[[str, str], Awaitable[str]]  # a job and its order; gives the result


def pause_between_looks(jobs: int) -> float:
    """Listing the queue takes time for each job, which is thus kept to a fixed share."""
    return min(0.4 + 0.004 * jobs, LONGEST_BETWEEN_LOOKS)


@dataclass(frozen=True)
class Entry:
    job: str
    worker: str | None  # None while it waits for one
    board: Board | None


class Queue:
    def __init__(self, workflow: Callable[[str], Any], worker: str, file: Path) -> None:
        self.worker = worker
        self.is_shared = worker != _ONLY_WORKER
        self.on_result: Callable[[str, str], None] = lambda _job, _result: None  # if done here
        self._file = file
        self._own_board: Board | None = None
        self._workflow = workflow
        # SQLite makes rival writers sleep, so a burst goes in faster one by one.
        self._submitting = asyncio.Lock()
        self._submitted_at = 0.0

    async def submit(self, job: str, order: str, priority: int) -> None:
        """A job that is already there is left as it is. Priority 1 goes first."""
        async with self._submitting:
            with _explained(self._file), SetWorkflowID(job), SetEnqueueOptions(priority=priority):
                await DBOS.enqueue_workflow_async(_NAME, self._workflow, order)
        # In a burst the queue's own polling takes several jobs at a time, for the cost of one.
        if not self.is_shared and time.monotonic() - self._submitted_at > _POLL_EVERY:
            DBOS.wake_queue(_NAME)
        self._submitted_at = time.monotonic()

    async def holds(self, job: str) -> bool:
        return bool(await _list(workflow_ids=[job]))

    async def ended(self) -> dict[str, str | None]:
        """Each job's result; None where it ended without one."""
        found = await DBOS.list_workflows_async(status=_ENDED, load_input=False)
        return {status.workflow_id: status.output for status in found}

    async def active(self) -> list[Entry]:
        """In the order in which they are taken."""
        found = await _list(status=["PENDING", "ENQUEUED"])
        return [
            Entry(
                status.workflow_id,
                status.executor_id if status.status == "PENDING" else None,
                self._board_on(status.attributes),
            )
            for status in sorted(found, key=lambda status: (status.priority, status.created_at))
        ]

    def _board_on(self, attributes: dict[str, Any] | None) -> Board | None:
        if not (self.is_shared and attributes):
            return self._own_board
        return Board.model_validate(attributes["board"])

    async def taken(self) -> set[str]:
        """The jobs that are this process's to do."""
        found = await _list(status="PENDING", executor_id=self.worker)
        return {status.workflow_id for status in found}

    async def unfinished(self, jobs: list[str]) -> set[str]:
        found = await _list(workflow_ids=jobs, status=["PENDING", "ENQUEUED"]) if jobs else []
        return {status.workflow_id for status in found}

    async def publish(self, job: str, board: Board) -> None:
        """Any one of a worker's jobs carries its whole board: one write, however many run."""
        if not self.is_shared:  # no other process would read it
            self._own_board = board
            return
        attributes = {"board": board.model_dump(mode="json")}
        with _explained(self._file), suppress(dbos_error.DBOSNonExistentWorkflowError):
            await DBOS.update_workflow_attributes_async(job, attributes)

    async def put_back(self, job: str) -> None:
        with _explained(self._file):
            await DBOS.resume_workflow_async(job, queue_name=_NAME)

    async def take_back(self, worker: str) -> None:
        await asyncio.to_thread(DBOS.recover_workflows, [worker])

    async def remove(self, jobs: list[str]) -> None:
        if jobs:
            with _explained(self._file):
                await DBOS.delete_workflows_async(jobs)


@contextmanager
def _explained(file: Path) -> Iterator[None]:
    """A full disk or a damaged file reads the same here as in the history."""
    try:
        yield
    except DBAPIError as error:
        if not isinstance(error.orig, sqlite3.Error):
            raise
        with explained(file):
            raise error.orig from None


async def _list(**filters: Any) -> list[Any]:
    return await DBOS.list_workflows_async(load_input=False, load_output=False, **filters)


class _Connection(sqlite3.Connection):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        # DBOS has twenty connections, and a new statement for each length of a list of jobs.
        kwargs["cached_statements"] = 16
        super().__init__(*args, **kwargs)
        self.execute("PRAGMA cache_size = -200")  # kilobytes
        # The history holds every open job, and refills the queue at each start.
        configure(self, survives_power_loss=False)


def _on_sqlite(path: Path) -> DBOSConfig:
    with explained(path):
        create_privately(path)
        # Damage must show now: later, checks would only wait. The file is small.
        with closing(sqlite3.connect(path, factory=_Connection)) as connection:
            if not is_whole(Database(connection, execute_plugins=False)):
                raise StorageError("storage.damaged", path=str(path))
    return {
        "system_database_url": str(URL.create("sqlite", database=str(path.resolve()))),
        "db_engine_kwargs": {
            "connect_args": {"factory": _Connection},
            "pool_use_lifo": True,
            "pool_pre_ping": False,  # a file does not hang up
        },
        "executor_id": _ONLY_WORKER,
    }


def _on_postgres(address: str) -> DBOSConfig:
    with suppress(ArgumentError, ValueError):
        url = make_url(address)
        if url.get_backend_name() in ("postgres", "postgresql") and url.database:
            return {"system_database_url": address, "executor_id": uuid.uuid4().hex}
    raise ArbiterError("serve.not_postgres")


def _config(settings: Settings, file: Path) -> DBOSConfig:
    url = settings.queue_url
    config = _on_postgres(url.get_secret_value().strip()) if url else _on_sqlite(file)
    return config | {
        "name": "arbiter",
        # Left to itself, DBOS hashes the source and strands the jobs of the last release.
        "application_version": "1",
        "serializer": DBOSPortableJSONSerializer(),  # the default is pickle
        # On SQLite, more would only wait for its one lock, each with memory of its own.
        "max_executor_threads": 16 if url else 6,
        "log_level": "WARNING",
    }


@asynccontextmanager
async def open_queue(settings: Settings, perform: Perform | None) -> AsyncIterator[Queue]:
    """With no `perform`, this process only hands jobs out."""
    file = settings.data_dir / QUEUE_FILE
    config = await asyncio.to_thread(_config, settings, file)
    loop = asyncio.get_running_loop()

    @DBOS.workflow(name="check")
    async def workflow(order: str) -> str:
        if asyncio.get_running_loop() is not loop:  # DBOS's own, which it uses while ours is paused
            raise asyncio.CancelledError  # the job stays in the queue
        task = asyncio.current_task()
        job = DBOS.workflow_id
        assert perform and task and job
        result = await perform(job, order)
        # Only once DBOS has stored it, or the job might be removed under that write.
        task.add_done_callback(lambda _task: queue.on_result(job, result))
        return result

    queue = Queue(workflow, str(config["executor_id"]), file)
    try:
        try:
            DBOS(config=config)
            DBOS.listen_queues([_NAME] if perform else [])
            DBOS.launch()  # from the loop's own thread, so that jobs run on this loop
            await DBOS.register_queue_async(
                _NAME,
                worker_concurrency=settings.concurrent_checks,
                polling_interval_sec=_POLL_EVERY,
            )
        except (dbos_error.DBOSException, SQLAlchemyError) as error:
            # Their text may hold the URL, password and all.
            if not settings.queue_url:
                raise ArbiterError("serve.queue_unusable", path=str(file)) from None
            if "password" in str(error):
                raise ArbiterError("serve.postgres_refused") from None
            raise ArbiterError("serve.postgres_unusable") from None
        yield queue
    finally:
        # DBOS has made its own pool the loop's, and is about to shut that down.
        loop.set_default_executor(ThreadPoolExecutor())
        await asyncio.to_thread(DBOS.destroy, destroy_registry=True)
