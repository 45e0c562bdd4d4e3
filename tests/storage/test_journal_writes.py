import asyncio

import pytest

import storage.journal
from storage.database import StorageError
from storage.journal import open_journal


async def test_replies_that_come_together_are_kept_though_the_one_writing_is_cancelled(tmp_path):
    async with open_journal(tmp_path) as journal:
        notes = await journal.of("job")
        first, writing, *rest = (asyncio.create_task(notes.put(f"{n}", "reply")) for n in range(9))
        await first
        writing.cancel()
        await asyncio.gather(*rest)
        rerun = await journal.of("job")
        assert [await rerun.get(f"{n}") for n in range(2, 9)] == ["reply"] * 7


def writes_of(monkeypatch, *faults):
    """The jobs in each write. The first writes fail with `faults`."""
    writes, real, left = [], storage.journal._put, list(faults)

    def put(db, entries):
        writes.append({job for job, _, _ in entries})
        if left:
            raise left.pop(0)
        real(db, entries)

    monkeypatch.setattr(storage.journal, "_put", put)
    return writes


async def test_two_jobs_share_a_write_and_each_keeps_its_own_reply(tmp_path, monkeypatch):
    writes = writes_of(monkeypatch)
    async with open_journal(tmp_path) as journal:
        await asyncio.gather(journal.put("a", "call", '["да"]'), journal.put("b", "call", "007"))
        assert writes == [{"a", "b"}]
        assert [await journal.get(job, "call") for job in "ab"] == ['["да"]', "007"]
        await journal.forget(["a"])
        assert [await journal.get(job, "call") for job in "ab"] == [None, "007"]


async def cancelled_as_it_writes(journal):
    writing = asyncio.create_task(journal.put("job", "call", "reply"))
    await asyncio.sleep(0)
    writing.cancel()  # the write is planned, and has not begun


async def test_a_cancelled_write_does_not_bring_back_what_was_forgotten(tmp_path):
    async with open_journal(tmp_path) as journal:
        await cancelled_as_it_writes(journal)
        await journal.forget(["job"])
    async with open_journal(tmp_path) as journal:
        assert await journal.get("job", "call") is None


async def test_a_cancelled_write_is_there_for_a_job_that_was_put_back(tmp_path):
    async with open_journal(tmp_path) as journal:
        await cancelled_as_it_writes(journal)
        assert await (await journal.of("job")).get("call") == "reply"


async def test_a_cancelled_write_is_there_after_a_restart(tmp_path):
    async with open_journal(tmp_path) as journal:
        await cancelled_as_it_writes(journal)
    async with open_journal(tmp_path) as journal:
        assert await journal.get("job", "call") == "reply"


async def test_a_full_disk_fails_no_check_and_no_later_write(tmp_path, monkeypatch):
    writes_of(monkeypatch, StorageError("storage.full", path="journal"))
    async with open_journal(tmp_path) as journal:
        await journal.put("job", "lost", "reply")
        await journal.put("job", "kept", "reply")
        assert [await journal.get("job", key) for key in ("lost", "kept")] == [None, "reply"]


async def test_an_unexpected_error_in_a_write_stops_neither_forgetting_nor_closing(
    tmp_path, monkeypatch
):
    async with open_journal(tmp_path) as journal:
        await journal.put("deleted", "call", "reply")
        writes_of(monkeypatch, MemoryError())
        with pytest.raises(MemoryError):
            await journal.put("another", "call", "reply")
        await journal.forget(["deleted"])
        assert await journal.get("deleted", "call") is None
