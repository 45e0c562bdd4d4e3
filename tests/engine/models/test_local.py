import sys
import textwrap
from subprocess import PIPE, Popen

import psutil
import pytest

from engine.models import local, local_choice
from engine.models.local import LocalModel
from engine.models.local_choice import CANDIDATES, Candidate, choose, fits
from engine.notice import ArbiterError

BEST, MIDDLE, SMALL, LAST_RESORT = (model.name for model in CANDIDATES)

# The real host, with a bare listener in place of the download and of `transformers serve`.
HOST = """
import sys
from engine.models import local_host
local_host.choose = lambda _tell, wanted: {model!r}
local_host.SERVER = [sys.executable, "-c", {server!r}]
local_host.main()
"""
LISTENER = (
    "import sys, uvicorn; port = int(sys.argv[sys.argv.index('--port') + 1]);"
    "uvicorn.run(lambda: None, port=port, lifespan='off')"
)


def host(server):
    return ("-c", HOST.format(model=LAST_RESORT, server=server))


@pytest.mark.parametrize(
    ("cached", "gigabytes", "offered", "taken"),
    [
        ((), 64, (BEST, MIDDLE, SMALL, LAST_RESORT), BEST),
        ((), 8, (BEST, MIDDLE, SMALL, LAST_RESORT), MIDDLE),
        ((BEST,), 8, (MIDDLE,), BEST),
        ((LAST_RESORT,), 4, (SMALL,), SMALL),
        ((), 64, (LAST_RESORT,), LAST_RESORT),
        ((SMALL,), 64, (), SMALL),
        ((), 64, (), None),
    ],
)
def test_the_first_model_that_is_cached_or_fits_and_downloads_is_taken(
    monkeypatch, cached, gigabytes, offered, taken
):
    def download(name, _announce):
        if name not in offered:
            raise OSError

    monkeypatch.setattr(local_choice, "is_cached", cached.__contains__)
    monkeypatch.setattr(local_choice, "fits", lambda model: model.gigabytes <= gigabytes)
    monkeypatch.setattr(local_choice, "download", download)
    if taken:
        assert choose(lambda _news: None) == taken
    else:
        with pytest.raises(ArbiterError, match="no_download"):
            choose(lambda _news: None)


def test_memory_and_cores_decide_what_fits():
    assert fits(Candidate("any"))
    assert not fits(Candidate("huge", gigabytes=1e6))
    assert not fits(Candidate("slow", cores=10**6))


async def test_without_the_extra_the_message_says_so(monkeypatch):
    monkeypatch.setattr(local, "find_spec", lambda _name: None)
    with pytest.raises(ArbiterError, match="not_installed"):
        LocalModel(print)


async def test_a_server_that_cannot_start_gives_its_reason(monkeypatch):
    monkeypatch.setattr(local, "_HOST", host("raise MemoryError('too large')"))
    model = LocalModel(print)
    with pytest.raises(ArbiterError, match="crashed") as failure:
        await model.panel()
    await model.close()
    assert "too large" in failure.value.notice.values["reason"]


async def test_the_model_is_named_started_again_after_a_crash_and_stopped(monkeypatch):
    monkeypatch.setattr(local, "_HOST", host(LISTENER))
    others = set(psutil.Process().children())
    news = []
    model = LocalModel(news.append)

    async def processes():
        (seat,) = (await model.panel()).members
        assert seat.name == news[-1].values["model"] == LAST_RESORT
        (keeper,) = set(psutil.Process().children()) - others
        (server,) = keeper.children()
        assert f":{server.net_connections()[0].laddr.port}/" in seat.client.endpoint.url
        return server

    first = await processes()
    first.kill()
    await model._host.wait()
    second = await processes()
    await model.close()
    assert first != second
    assert [each.key.rpartition(".")[2] for each in news[:4]] == ["why", "tiny", "ready", "crashed"]
    assert have_ended([second])


def test_the_server_ends_when_its_parent_is_killed(pytestconfig):
    program = f"""
        import asyncio
        from engine.models import local
        local._HOST = {host(LISTENER)!r}
        async def main():
            await local.LocalModel(lambda _news: None).panel()
            print("ready", flush=True)
            await asyncio.sleep(120)
        asyncio.run(main())
    """
    command = [sys.executable, "-c", textwrap.dedent(program)]
    with Popen(command, stdout=PIPE, cwd=pytestconfig.rootpath) as parent:
        parent.stdout.readline()
        family = psutil.Process(parent.pid).children(recursive=True)
        parent.kill()
    assert len(family) == 2
    assert have_ended(family)


def have_ended(processes):
    """In a container, nothing may be there to collect a process that has ended."""
    for _ in range(100):
        _, processes = psutil.wait_procs(processes, timeout=0.1)
        if all(process.status() == psutil.STATUS_ZOMBIE for process in processes):
            return True
    return False
