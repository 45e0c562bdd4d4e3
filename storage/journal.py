"""Model replies of running checks, so a restart repeats no call; and self-check results.

It has a file of its own because each worker keeps one, and losing it costs only calls.
"""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from sqlite_utils import Database

from storage import migrations
from storage.database import StorageError, Store, open_store

JOURNAL_FILE = "journal.sqlite3"

_SELF_CHECK = "self-check"


class Journal:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._unwritten: list[tuple[str, str, str]] = []
        self._writing: asyncio.Task[None] | None = None  # the last write to have been planned
        self.self_checks = Notes(self, _SELF_CHECK)

    async def of(self, job: str) -> Notes:
        """On a job's first run there is nothing to look up."""
        if any(scope == job for scope, _, _ in self._unwritten):
            await self.written()
        return Notes(self, job, fresh=not await self._store.read(_has_entries, job))

    async def get(self, scope: str, key: str) -> str | None:
        return await self._store.read(_get, scope, key)

    async def put(self, scope: str, key: str, value: str) -> None:
        """Entries that come during one write share the next, whichever checks they are from."""
        if not (self._writing and self._unwritten):
            self._writing = asyncio.create_task(self._write(after=self._writing))
        self._unwritten.append((scope, key, value))
        await asyncio.shield(self._writing)

    async def written(self) -> None:
        """A write's error is for those whose entries it held, and is not raised here."""
        if self._writing and not self._writing.done():
            await asyncio.wait([self._writing])

    async def _write(self, after: asyncio.Task[None] | None) -> None:
        if after and not after.done():
            await asyncio.wait([after])
        entries, self._unwritten = self._unwritten, []
        with suppress(StorageError):  # a full disk must not throw away a reply that was paid for
            await self._store.write(_put, entries)

    async def forget(self, jobs: Iterable[str]) -> None:
        await self.written()
        await self._store.write(
            lambda db: db.execute(
                "DELETE FROM entries WHERE scope IN (SELECT value FROM json_each(?))",
                [json.dumps(list(jobs))],
            )
        )

    async def keep_only(self, jobs: Iterable[str], as_of: float) -> None:
        """What was written after `as_of` may belong to a newer job, and stays too."""
        await self._store.write(
            lambda db: db.execute(
                "DELETE FROM entries"
                " WHERE scope NOT IN (SELECT value FROM json_each(?)) AND written_at < ?",
                [json.dumps([_SELF_CHECK, *jobs]), as_of],
            )
        )


@dataclass(frozen=True)
class Notes:
    """One scope's entries: the engine's Memory."""

    journal: Journal
    scope: str
    fresh: bool = False

    async def get(self, key: str) -> str | None:
        return None if self.fresh else await self.journal.get(self.scope, key)

    async def put(self, key: str, value: str) -> None:
        await self.journal.put(self.scope, key, value)


@asynccontextmanager
async def open_journal(folder: Path) -> AsyncIterator[Journal]:
    async with open_store(
        folder / JOURNAL_FILE, migrations.journal, survives_power_loss=False
    ) as store:
        journal = Journal(store)
        try:
            yield journal
        finally:
            await journal.written()


def _get(db: Database, scope: str, key: str) -> str | None:
    row = db.execute(
        "SELECT value FROM entries WHERE scope = ? AND key = ?", [scope, key]
    ).fetchone()
    return str(row[0]) if row else None


def _put(db: Database, entries: list[tuple[str, str, str]]) -> None:
    # One statement for all: after each, this thread has to win the GIL back from the event loop.
    fields = ", ".join(f"json_extract(value, '$[{place}]')" for place in range(3))
    db.execute(
        f"INSERT OR REPLACE INTO entries SELECT {fields}, ? FROM json_each(?)",
        [time.time(), json.dumps(entries)],
    )


def _has_entries(db: Database, scope: str) -> bool:
    return db.execute("SELECT 1 FROM entries WHERE scope = ?", [scope]).fetchone() is not None
