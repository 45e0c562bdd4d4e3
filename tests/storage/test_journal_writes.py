import asyncio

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
