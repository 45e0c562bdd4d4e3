from datetime import UTC, datetime, timedelta

from engine.base_verdict import Revision
from storage import erase, history, inbox, jobs
from tests.verdicts import claim


def save(store, days_ago, **fields):
    made = datetime.now(UTC) - timedelta(days=days_ago)
    return store.write(history.save, "chat", "author", claim(created_at=made, **fields))


async def kept(store):
    return [record.verdict.id for record in await store.read(history.batch, None, 0)]


async def test_nothing_expires_by_default(store):
    await save(store, 10_000)
    await store.write(erase.expired, None)
    assert await kept(store) == [1]


async def test_each_verdict_lives_out_its_own_days(store):
    old = await save(store, 30.1)
    recent = await save(store, 29.9)
    revision = await save(store, 1, revision=Revision(of=old.id, changes=[], outcome_before="true"))
    assert (await store.write(erase.expired, 30)).count == 1
    assert await kept(store) == [recent.id, revision.id]


async def test_work_that_is_still_open_never_expires(store):
    for name in ("open", "failed"):
        await store.write(jobs.admit, jobs.Job(name, "chat", "{}"), "person", {}, 10)
    await store.write(jobs.keep_for_retry, "failed")
    await store.write(inbox.put, "id", "an event")
    await store.write(lambda db: db.execute("UPDATE jobs SET created_at = 0"))
    await store.write(lambda db: db.execute("UPDATE inbox SET received_at = 0"))
    await store.write(erase.expired, 1)
    assert await store.read(jobs.load, "open")
    assert not await store.read(jobs.load, "failed")
    assert await store.read(inbox.unhandled) == ["an event"]
