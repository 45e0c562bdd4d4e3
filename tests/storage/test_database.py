import asyncio
import shutil
import sqlite3
import stat
import threading
from contextlib import closing

import pytest

from storage import history, migrations
from storage.backup import back_up
from storage.database import HISTORY_FILE, StorageError, open_history
from tests.verdicts import claim


def save(store):
    return store.write(history.save, "chat", "author", claim())


def rows(path, sql):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(sql).fetchall()


async def refusal_of(folder):
    with pytest.raises(StorageError) as refusal:
        async with open_history(folder):
            pass
    return refusal.value.notice.key


def add_later_migration(db):
    db.table(migrations.history.migrations_table).insert(
        {"migration_set": "history", "name": "m999_later", "applied_at": "2030-01-01"}
    )


async def test_a_newer_releases_database_is_refused_untouched(tmp_path):
    stopped, crashed = tmp_path / "stopped", tmp_path / "crashed"
    async with open_history(stopped) as store:
        await store.write(add_later_migration)
        shutil.copytree(stopped, crashed)  # its changes are still in the log
    for folder in (stopped, crashed):

        def contents(folder=folder):
            return {p.name: p.read_bytes() for p in folder.iterdir() if "-shm" not in p.name}

        before = contents()
        assert await refusal_of(folder) == "storage.newer"
        assert contents() == before


async def test_a_file_that_is_no_database_is_left_alone(tmp_path):
    (tmp_path / HISTORY_FILE).write_text("someone's notes " * 100)
    assert await refusal_of(tmp_path) == "storage.damaged"
    assert (tmp_path / HISTORY_FILE).read_text() == "someone's notes " * 100


async def test_a_data_folder_that_is_a_file_is_explained(tmp_path):
    (tmp_path / "data").touch()
    assert await refusal_of(tmp_path / "data") == "storage.unusable"


async def test_many_first_runs_at_once_all_succeed(tmp_path):
    async def first_run(folder):
        async with open_history(folder) as store:
            return (await save(store)).id

    for attempt in range(5):
        ids = await asyncio.gather(*(first_run(tmp_path / str(attempt)) for _ in range(6)))
        assert sorted(ids) == [1, 2, 3, 4, 5, 6]


async def test_an_urgent_write_goes_ahead_of_those_that_wait(store):
    busy, done = threading.Event(), []
    calls = [store.read(lambda _db: busy.wait())]
    calls += [store.write(lambda _db, n=n: done.append(n)) for n in range(3)]
    calls += [store.urgent.write(lambda _db: done.append("urgent"))]
    all_done = asyncio.gather(*calls)
    await asyncio.sleep(0)
    busy.set()
    await all_done
    assert done == ["urgent", 0, 1, 2]


async def test_a_full_disk_fails_the_whole_change_and_keeps_the_rest(store):
    first = await save(store)
    await store.read(lambda db: db.execute("PRAGMA max_page_count = 1"))  # it cannot grow now
    with pytest.raises(StorageError, match=r"storage\.full"):
        await store.write(history.save, "chat", "author", claim(text="long " * 10_000))
    assert [record.verdict for record in await store.read(history.batch, None, 0)] == [first]
    assert rows(store.path, "SELECT count(*) FROM search") == [(1,)]
    await store.read(lambda db: db.execute("PRAGMA max_page_count = 1000000"))
    assert (await save(store)).id == 2


async def test_a_restored_file_becomes_private_and_a_shared_folder_stays_shared(tmp_path):
    tmp_path.chmod(0o1777)
    (tmp_path / HISTORY_FILE).touch(mode=0o644)
    async with open_history(tmp_path):
        assert {stat.S_IMODE(path.stat().st_mode) for path in tmp_path.iterdir()} == {0o600}
    assert stat.S_IMODE(tmp_path.stat().st_mode) == 0o1777


async def test_backups_taken_among_writes_are_whole_and_private(store, tmp_path):
    await save(store)
    copies = [tmp_path / f"copy-{number}" for number in range(5)]
    async with open_history(store.path.parent) as other:
        await asyncio.gather(
            *(save(store) for _ in range(40)), *(other.read(back_up, copy) for copy in copies)
        )
    for copy in copies:
        assert rows(copy, "PRAGMA integrity_check") == [("ok",)]
        assert rows(copy, "SELECT id FROM verdicts ORDER BY id")[:1] == [(1,)]
        assert rows(copy, "SELECT id FROM verdicts EXCEPT SELECT rowid FROM search") == []
        assert stat.S_IMODE(copy.stat().st_mode) == 0o600


async def test_a_backup_overwrites_nothing_and_needs_a_folder(store, tmp_path):
    (tmp_path / "copy").write_text("yesterday's")
    with pytest.raises(StorageError, match=r"storage\.exists"):
        await store.read(back_up, tmp_path / "copy")
    assert (tmp_path / "copy").read_text() == "yesterday's"
    with pytest.raises(StorageError, match=r"storage\.unusable"):
        await store.read(back_up, tmp_path / "absent" / "copy")


async def test_a_history_damaged_within_is_named_and_gives_no_backup(tmp_path):
    async with open_history(tmp_path / "data") as store:
        await save(store)
    [(page,)] = rows(store.path, "SELECT rootpage FROM sqlite_master WHERE name = 'verdicts'")
    with store.path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)
    async with open_history(tmp_path / "data") as store:
        for step in (store.read(history.load, "chat", 1), store.read(back_up, tmp_path / "copy")):
            with pytest.raises(StorageError, match=r"storage\.damaged") as refusal:
                await step
            assert refusal.value.notice.values == {"path": str(store.path)}
    assert list(tmp_path.iterdir()) == [tmp_path / "data"]
