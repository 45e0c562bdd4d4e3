"""The real `arbiter` command as a child process, pointed at the fakes."""

import asyncio
import json
import os
import signal
import sqlite3
import sys
from contextlib import closing, suppress
from pathlib import Path

import aiohttp
import psutil
from aiohttp.test_utils import unused_port
from prometheus_client.parser import text_string_to_metric_families

from storage.database import HISTORY_FILE

ARBITER = str(Path(sys.executable).with_name("arbiter"))
PATIENCE = 120  # seconds; only a failing test waits this long


def settings_for(models_url, *chats, people=(1, 2, 3)):
    """Settings fields that join Arbiter to these fakes."""
    fields = {
        "openai_base_url": models_url,
        "models": "one,two,three",
        "scorer": "judge",
        "merge": "union",
        "allow": ",".join(chat.person_id(person) for chat in chats for person in people),
    }
    for chat in chats:
        fields |= chat.settings()
    return fields


class Process:
    """`async with Process("serve", folder, **settings)` is ready on entry and dead on exit."""

    def __init__(self, command, data_dir, **settings):
        self.program = ARBITER
        self.arguments = command.split()
        self.data_dir = Path(data_dir)
        self.settings = {"data_dir": data_dir, "health_port": unused_port(), **settings}
        self.output = ""  # stdout and stderr of every run
        self._child = self._reading = None

    async def __aenter__(self):
        try:
            await self.start()
        except BaseException:
            await self.kill()
            raise
        return self

    async def __aexit__(self, *_):
        await self.kill()

    @property
    def pid(self):
        return self._child.pid

    @property
    def family(self):
        """It and every process that it has started."""
        return [parent := psutil.Process(self.pid), *parent.children(recursive=True)]

    @property
    def logs(self):
        return [json.loads(line) for line in self.output.splitlines() if line.startswith("{")]

    async def spawn(self):
        self.data_dir.parent.mkdir(parents=True, exist_ok=True)
        self._child = await asyncio.create_subprocess_exec(
            self.program,
            *self.arguments,
            env=_environment(self.settings),
            cwd=self.data_dir.parent,  # away from a developer's .env
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
        )
        self._reading = asyncio.create_task(self._read(self._child.stdout))

    async def start(self):
        await self.spawn()
        await self.ready()

    async def ready(self):
        async with asyncio.timeout(PATIENCE):
            while not self._reading.done():
                with suppress(aiohttp.ClientConnectionError):
                    return await self.get("/healthz")
                await asyncio.sleep(0.05)
        raise AssertionError(f"it ended with {await self.ended()}: {self.output}")

    async def run(self):
        """For a command that ends by itself. Gives the exit code."""
        await self.spawn()
        try:
            return await self.ended()
        finally:
            await self.kill()

    async def ended(self):
        async with asyncio.timeout(PATIENCE):
            await asyncio.shield(self._reading)
            return await self._child.wait()

    async def stop(self, number=signal.SIGTERM):
        if self._child.returncode is None:
            with suppress(ProcessLookupError):
                self._child.send_signal(number)
        return await self.ended()

    async def kill(self):
        if self._child:
            await self.stop(signal.SIGKILL)

    async def get(self, path):
        """The status and the text of a page on the health port."""
        url = f"http://127.0.0.1:{self.settings['health_port']}{path}"
        async with aiohttp.request("GET", url) as response:
            return response.status, await response.text()

    async def metric(self, name):
        """Summed over its labels."""
        families = text_string_to_metric_families((await self.get("/metrics"))[1])
        return sum(s.value for family in families for s in family.samples if s.name == name)

    def query(self, sql, file=HISTORY_FILE):
        address = f"{(self.data_dir / file).as_uri()}?mode=ro"
        with closing(sqlite3.connect(address, uri=True)) as connection:
            return connection.execute(sql).fetchall()

    async def _read(self, stream):
        async for line in stream:
            self.output += line.decode()


def _environment(settings):
    ours = ("ARBITER_", "OPENAI_", "SLACK_")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    return kept | {
        (name if name.startswith("openai_") else f"arbiter_{name}").upper(): str(value)
        for name, value in settings.items()
    }
