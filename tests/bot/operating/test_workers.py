import asyncio
import json
from contextlib import AsyncExitStack

import pytest

from bot.cards.status import progress_line
from bot.serve import working
from bot.settings.app import load_settings
from engine.notice import ArbiterError
from engine.progress import Progress
from tests.bot.conversation.team import eventually
from tests.bot.operating.postgres import PASSWORD, Postgres
from tests.bot.operating.steps import become_verdicts, begin, until_health_is

TELLING_PART = PASSWORD.partition("@")[0]  # the same whether or not it is percent-encoded
RUNNING = "SELECT executor_id FROM dbos.workflow_status WHERE status = 'PENDING'"


@pytest.fixture
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture
async def cluster(postgres, process):
    """Starts `serve` and some workers all at once, each with a folder of its own."""
    async with AsyncExitStack() as stack:

        async def start(workers, url, **settings):
            names = ["serve", *(f"worker {number}" for number in range(workers))]
            members = [process(name.split()[0], name, queue_url=url, **settings) for name in names]
            for member in members:
                stack.push_async_callback(member.kill)
            await asyncio.gather(*(member.start() for member in members))
            return members

        yield start


async def test_a_dead_workers_checks_are_finished_by_another(team, postgres, cluster):
    serve, doomed, survivor = await cluster(2, postgres.url("postgres"), concurrent_checks=3)
    release = team.hold_models()
    cancelled, *others = [await begin(team, f"{team.claim} {n}", chat=n) for n in range(1, 7)]
    assert len(set(postgres.query(RUNNING))) == 2

    stage = progress_line(Progress(stage="arguing", done=0, total=3), team.t)
    await team.chat.until(lambda: cancelled.text == stage)
    calls = team.models.running
    await team.change(cancelled, team.press(cancelled, "cancel"), team.t("chat.cancelled"))
    await eventually(lambda: team.models.running < calls)

    for (stored,) in postgres.query("SELECT inputs FROM dbos.workflow_input"):
        assert team.claim in str(json.loads(stored))  # a pickle would not be JSON

    await doomed.kill()
    release.set()
    await become_verdicts(team, *others)
    assert len(team.chat.shown) == 6
    assert "worker_lost" in serve.output
    spent = "SELECT count(*) FROM usage WHERE calls > 0 AND input_tokens > 0 AND output_tokens > 0"
    assert serve.query(spent) == [(5,)]
    await eventually(lambda: not postgres.query("SELECT 1 FROM dbos.workflow_input"))
    assert await asyncio.gather(serve.stop(), survivor.stop()) == [0, 0]


async def test_a_postgres_restart_loses_nothing(team, postgres, cluster):
    serve, worker = await cluster(1, postgres.url(), log_level="debug")
    release = team.hold_models()
    before = await begin(team, team.claim)
    await asyncio.to_thread(postgres.stop)
    release.set()
    during = await team.answer(team.command("calc", team.sum), button="cancel")
    await until_health_is(serve, 503)
    await asyncio.to_thread(postgres.start)
    await become_verdicts(team, before, during)
    await until_health_is(serve, 200)

    await asyncio.to_thread(postgres.stop)
    await until_health_is(worker, 503)
    assert await asyncio.gather(serve.stop(), worker.stop()) == [0, 0]
    for member in (serve, worker):
        assert "OperationalError" in member.output
        assert TELLING_PART not in member.output
        assert team.claim not in member.output


async def test_a_check_that_is_wiped_from_the_queue_offers_retry(postgres, team):
    await team.restart(queue_url=postgres.url())
    progress = await team.answer(team.command("verify", team.claim), button="cancel")
    await team.chat.sees(team.t("chat.waiting.queued", position=1))
    postgres.query("DELETE FROM dbos.workflow_status RETURNING 1")
    await team.chat.until(lambda: team.label("retry") in progress.buttons)


async def test_a_refused_or_absent_postgres_is_named_without_the_password(team, postgres, process):
    worker = process("worker", queue_url=postgres.url(password=f"{PASSWORD}-wrong"))
    assert await worker.run() == 1
    assert team.t("serve.postgres_refused") in worker.output
    postgres.stop()
    assert await worker.run() == 1
    assert team.t("serve.postgres_unusable") in worker.output
    assert TELLING_PART not in worker.output


@pytest.mark.parametrize(
    "url",
    [
        "sqlite:///queue.db",
        "mysql://me:secret@127.0.0.1:1/queue",
        "postgresql://me:secret@127.0.0.1:1",
        "postgresql://me:secret@127.0.0.1:port/queue",
        "secret",
    ],
)
async def test_any_other_url_is_refused(team, url):
    with pytest.raises(ArbiterError, match=r"serve\.not_postgres"):
        await team.restart(queue_url=url)


async def test_a_worker_needs_postgres():
    with pytest.raises(ArbiterError, match=r"serve\.needs_postgres"):
        async with working(load_settings(), print):
            pass
