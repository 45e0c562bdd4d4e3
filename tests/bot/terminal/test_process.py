"""What only a process of its own can show: signals, pipes, exit and imports."""

import asyncio
import os
import signal
import sys
from asyncio.subprocess import PIPE

import pytest

from tests.engine.engines import CLAIM
from tests.fakes.faults import Fault
from tests.fakes.slack import FakeSlack
from tests.process import ARBITER, PATIENCE, Process, settings_for

_ENDLESS_THREAD = """
import threading
from bot.terminal.main import main
threading.Thread(target=threading.Event().wait).start()
main()
"""
_STUCK_WORKER = """
import asyncio, contextlib, threading
from bot.terminal import service
from bot.terminal.main import main

@contextlib.asynccontextmanager
async def working(settings, announce):
    asyncio.get_running_loop().run_in_executor(None, threading.Event().wait)
    try:
        print("ready")
        yield
    finally:
        print("closed")

service.working, service._GRACE = working, 3
main()
"""


async def start(*command, stdout=PIPE, **environment):
    return await asyncio.create_subprocess_exec(
        *command, stdout=stdout, stderr=PIPE, env=os.environ | {"LANGUAGE": "en"} | environment
    )


async def ended(child):
    try:
        out, err = await asyncio.wait_for(child.communicate(), PATIENCE)
    finally:
        if child.returncode is None:
            child.kill()
    return child.returncode, (out or b"").decode(), err.decode()


async def test_ctrl_c_ends_a_check_quietly(models):
    asked = asyncio.Event()
    models.script("*", lambda _call: asked.set() or Fault.hang(PATIENCE))
    child = await start(ARBITER, "verify", CLAIM)
    await asyncio.wait_for(asked.wait(), PATIENCE)
    child.send_signal(signal.SIGINT)
    assert await ended(child) == (130, "", "")


async def test_a_closed_pipe_gives_no_traceback():
    reading, writing = os.pipe()
    os.close(reading)
    child = await start(ARBITER, "verify", CLAIM, "--dry-run", "--json", stdout=writing)
    os.close(writing)
    assert await ended(child) == (141, "", "")


async def test_exit_waits_for_no_thread():
    code, out, _ = await ended(await start(sys.executable, "-c", _ENDLESS_THREAD, "--version"))
    assert (code, out.split()[0]) == (0, "arbiter")


async def test_sigterm_closes_a_service_and_outlasts_a_stuck_thread():
    child = await start(sys.executable, "-c", _STUCK_WORKER, "worker")
    assert await child.stdout.readline() == b"ready\n"
    child.terminate()
    assert await ended(child) == (0, "closed\n", "")


async def test_serve_tells_the_operator_what_to_do_next(models, tmp_path, monkeypatch):
    monkeypatch.setenv("LANGUAGE", "en")
    async with (
        FakeSlack() as slack,
        Process("serve", tmp_path / "data", **settings_for(models.url, slack)) as process,
    ):
        assert await process.stop() == 0
    assert "arbiter invite" in process.output


async def test_help_follows_the_locale():
    _, out, _ = await ended(await start(ARBITER, "--help", LANGUAGE="ru"))
    assert "Проверить утверждение" in out


@pytest.mark.parametrize("arguments", [["--help"], ["history"], ["verify", "2+2=5", "--dry-run"]])
async def test_quick_commands_import_nothing_heavy(arguments):
    code, _, err = await ended(await start(ARBITER, *arguments, PYTHONPROFILEIMPORTTIME="1"))
    imported = {line.rpartition("|")[2].strip() for line in err.splitlines()}
    assert (code, "typer" in imported) == (0, True)
    assert not imported & {"numpy.lib", "openai", "aiohttp", "aiogram", "dbos", "torch", "rich"}
    assert not imported & {"engine.verdict", "http.client"}


async def test_a_time_zone_that_does_not_exist_is_no_obstacle():
    code, _, err = await ended(await start(ARBITER, "--help", TZ="Europe"))
    assert (code, err) == (0, "")
