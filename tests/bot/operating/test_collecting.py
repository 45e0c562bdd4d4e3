import asyncio

import pytest

from bot.jobs.queue import Queue


@pytest.mark.parametrize("turns", range(3))
async def test_a_stop_is_not_lost_when_a_check_ends_at_that_moment(tmp_path, turns):
    ended = asyncio.Event()
    queue = Queue(print, "local", ended, tmp_path)

    async def collect():
        await queue.some_may_have_ended()
        await asyncio.Future()

    collecting = asyncio.create_task(collect())
    await asyncio.sleep(0.01)
    ended.set()
    for _ in range(turns):
        await asyncio.sleep(0)
    collecting.cancel()
    await asyncio.wait([collecting], timeout=5)
    assert collecting.cancelled()
