"""A SQLite file, used from one thread of its own so that the event loop never waits on it."""

import asyncio
import sqlite3
import stat
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import asynccontextmanager, closing, contextmanager, suppress
from copy import copy
from functools import partial
from itertools import count
from pathlib import Path
from queue import PriorityQueue
from typing import Any, Concatenate
from urllib.parse import quote

from filelock import FileLock
from sqlite_utils import Database, Migrations

from engine.notice import ArbiterError
from storage import migrations

HISTORY_FILE = "arbiter.sqlite3"


class StorageError(ArbiterError):
    pass


class Store:
    """Runs this package's functions, each of which takes the database first."""

    def __init__(self, db: Database, path: Path, thread: ThreadPoolExecutor) -> None:
        self.path = path
        self._db = db
        self._thread = thread
        self._line: PriorityQueue[tuple[int, int, Callable[[], Any], Future[Any]]] = PriorityQueue()
        self._arrivals = count()
        self._rank = 0

    @property
    def urgent(self) -> Store:
        """Ahead of all that waits: for what a restart must not do a second time."""
        return self._ranked(-1)

    @property
    def unhurried(self) -> Store:
        """Behind the rest, so that a wave of verdicts holds up nobody's first reply."""
        return self._ranked(1)

    def _ranked(self, rank: int) -> Store:
        store = copy(self)
        store._rank = rank
        return store

    async def read[**P, T](
        self, query: Callable[Concatenate[Database, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        return await self._run(partial(query, self._db, *args, **kwargs))

    async def write[**P, T](
        self, change: Callable[Concatenate[Database, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """All of the change is committed, or none of it."""
        return await self._run(partial(self._transact, change, *args, **kwargs))

    def _transact[T](self, change: Callable[..., T], /, *args: Any, **kwargs: Any) -> T:
        with self._db.conn:
            # A deferred transaction fails at once if another process writes meanwhile.
            self._db.conn.execute("BEGIN IMMEDIATE")
            return change(self._db, *args, **kwargs)

    async def _run[T](self, work: Callable[[], T]) -> T:
        outcome: Future[T] = Future()
        self._line.put((self._rank, next(self._arrivals), work, outcome))
        self._thread.submit(self._run_next)
        with explained(self.path):
            return await asyncio.wrap_future(outcome)

    def _run_next(self) -> None:
        _, _, work, outcome = self._line.get()
        if outcome.set_running_or_notify_cancel():
            try:
                outcome.set_result(work())
            except BaseException as error:
                outcome.set_exception(error)


@asynccontextmanager
async def open_store(
    path: Path, schema: Migrations, *, survives_power_loss: bool
) -> AsyncIterator[Store]:
    with ThreadPoolExecutor(1, thread_name_prefix=path.stem) as thread:
        with explained(path):
            db = await asyncio.wrap_future(thread.submit(_open, path, schema, survives_power_loss))
        try:
            yield Store(db, path, thread)
        finally:
            thread.submit(db.close)


@asynccontextmanager
async def open_history(folder: Path) -> AsyncIterator[Store]:
    async with open_store(
        folder / HISTORY_FILE, migrations.history, survives_power_loss=True
    ) as store:
        yield store


def create_privately(path: Path) -> None:
    folder = path.parent
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    mode = folder.stat().st_mode
    # In a folder that is everyone's, like /tmp, or another user's, the files' own mode must do.
    if mode & 0o077 and not mode & stat.S_ISVTX:
        with suppress(PermissionError):
            folder.chmod(0o700)
    if not path.exists():
        path.touch(mode=0o600)
    elif path.stat().st_mode & 0o077:  # a backup that was copied in
        with suppress(PermissionError):
            path.chmod(0o600)


def configure(connection: sqlite3.Connection, *, survives_power_loss: bool) -> None:
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute(f"PRAGMA synchronous = {'FULL' if survives_power_loss else 'NORMAL'}")
    connection.execute("PRAGMA secure_delete = ON")
    connection.execute("PRAGMA foreign_keys = ON")


def try_writing(db: Database) -> None:
    """Changes nothing, and fails where a real change would."""
    db.execute("PRAGMA user_version = 0")


def is_whole(db: Database) -> bool:
    return bool(db.execute("PRAGMA quick_check(1)").fetchone()[0] == "ok")


def empty_log(path: Path) -> None:
    """Deleted text lingers in the write-ahead log until that is emptied."""
    with explained(path), closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _refuse_newer(path: Path, schema: Migrations) -> None:
    # A connection that may write folds a crash's log into the file as it closes.
    mode = "ro" if Path(f"{path}-wal").exists() else "rw"
    address = f"file:{quote(bytes(path.resolve()))}?mode={mode}"  # as_uri would load an HTTP client
    connection = sqlite3.connect(address, uri=True, timeout=30)
    with closing(connection):
        if migrations.is_newer(Database(connection, execute_plugins=False), schema):
            raise StorageError("storage.newer", path=str(path))


def _open(path: Path, schema: Migrations, survives_power_loss: bool) -> Database:
    create_privately(path)
    # SQLite does not wait its turn to switch the log on, so two first runs take turns here.
    with FileLock(f"{path}.lock", mode=0o600):
        _refuse_newer(path, schema)
        db = Database(sqlite3.connect(path, timeout=30), execute_plugins=False)
        try:
            configure(db.conn, survives_power_loss=survives_power_loss)
            if schema.pending(db):
                with db.conn:
                    db.conn.execute("BEGIN IMMEDIATE")
                    schema.apply(db)
        except BaseException:
            db.close()
            raise
    return db


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn the faults that an operator can mend into errors that say how."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            raise StorageError("storage.full", path=str(path)) from error
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise StorageError("storage.damaged", path=str(path)) from error
        if code in (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_BUSY):
            raise StorageError("storage.unusable", path=str(path), reason=str(error)) from error
        raise
    except OSError as error:
        raise StorageError(
            "storage.unusable", path=str(path), reason=str(error.strerror)
        ) from error
