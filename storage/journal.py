"""Model replies of running checks, so a restart repeats no call; and self-check results.

It has a file of its own because each worker keeps one, and losing it costs only calls.
"""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from sqlite_utils import Database

from storage import migrations
from storage.database import StorageError, Store, open_store

JOURNAL_FILE = "journal.sqlite3"

_SELF_CHECK = "self-check"


class Notes:
    """One scope's entries: the engine's Memory."""

    def __init__(self, store: Store, scope: str, *, fresh: bool = False) -> None:
        self._store = store
        self._scope = scope
        self._fresh = fresh
        self._unwritten: dict[str, str] = {}
        self._writing = asyncio.Lock()

    async def get(self, key: str) -> str | None:
        return None if self._fresh else await self._store.read(_get, self._scope, key)

    async def put(self, key: str, value: str) -> None:
        """Entries that come during one write share the next."""
        self._unwritten[key] = value
        async with self._writing:
            if entries := dict(self._unwritten):
                # A full disk must not throw away a reply that has been paid for.
                with suppress(StorageError):
                    await self._store.write(_put, self._scope, entries)
                # Only now: had this task been cancelled, the next would write them.
                self._unwritten = dict(self._unwritten.items() - entries.items())


class Journal:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.self_checks = Notes(store, _SELF_CHECK)

    async def of(self, job: str) -> Notes:
        """On a job's first run there is nothing to look up."""
        return Notes(self._store, job, fresh=not await self._store.read(_has_entries, job))

    async def forget(self, job: str) -> None:
        await self._store.write(lambda db: db.execute("DELETE FROM entries WHERE scope = ?", [job]))

    async def keep_only(self, jobs: Iterable[str], as_of: float) -> None:
        """What was written after `as_of` may belong to a newer job, and stays too."""
        await self._store.write(
            lambda db: db.execute(
                "DELETE FROM entries"
                " WHERE scope NOT IN (SELECT value FROM json_each(?)) AND written_at < ?",
                [json.dumps([_SELF_CHECK, *jobs]), as_of],
            )
        )


@asynccontextmanager
async def open_journal(folder: Path) -> AsyncIterator[Journal]:
    async with open_store(
        folder / JOURNAL_FILE, migrations.journal, survives_power_loss=False
    ) as store:
        yield Journal(store)


def _get(db: Database, scope: str, key: str) -> str | None:
    row = db.execute(
        "SELECT value FROM entries WHERE scope = ? AND key = ?", [scope, key]
    ).fetchone()
    return str(row[0]) if row else None


def _put(db: Database, scope: str, entries: dict[str, str]) -> None:
    rows = [(scope, key, value, time.time()) for key, value in entries.items()]
    db.conn.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?)", rows)


def _has_entries(db: Database, scope: str) -> bool:
    return db.execute("SELECT 1 FROM entries WHERE scope = ?", [scope]).fetchone() is not None
