"""The model that Arbiter runs by itself where none is set, seen from the parent process."""

import asyncio
import os
import sys
from collections.abc import Callable
from contextlib import AsyncExitStack
from importlib.util import find_spec
from pathlib import Path

from engine.cancel import cancel_all
from engine.models.client import Client
from engine.models.endpoint import Endpoint
from engine.models.local_choice import described
from engine.models.panel import Panel, Seat
from engine.models.slots import Slots
from engine.notice import ArbiterError, Notice, notice

# Counted from when a call gets the one slot, and long enough for a slow processor.
SLOW_DEADLINE = 600.0

_NEEDS = ("torch", "transformers", "fastapi", "uvicorn")
_HOST = ("-P", "-m", "engine.models.local_host")


class LocalModel:
    """Starts in the background, and again if the server has died."""

    def __init__(
        self, announce: Callable[[Notice], None], wanted: str = "", deadline: float | None = None
    ) -> None:
        if not all(map(find_spec, _NEEDS)):
            raise ArbiterError("model.local.not_installed")
        announce(notice("model.local.why"))
        self._announce = announce
        self._wanted = wanted
        self._deadline = deadline or SLOW_DEADLINE
        self._opened = AsyncExitStack()
        self._host: asyncio.subprocess.Process | None = None
        self._starting = asyncio.create_task(self._start())

    async def panel(self) -> Panel:
        if self._starting.done() and (self._starting.exception() or not self._is_running):
            self._starting = asyncio.create_task(self._start())
        return await asyncio.shield(self._starting)

    async def close(self) -> None:
        await cancel_all([self._starting])
        await self._opened.aclose()
        if self._host and self._host.stdin:
            self._host.stdin.close()
            await self._host.wait()

    @property
    def _is_running(self) -> bool:
        return self._host is not None and self._host.returncode is None

    async def _start(self) -> Panel:
        """The host ends when its input closes, as it does however this process ends."""
        self._host = await asyncio.create_subprocess_exec(
            sys.executable,
            *_HOST,
            self._wanted,
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.DEVNULL,
            env={**os.environ, "PYTHONPATH": str(Path(__file__).parents[2])},
            start_new_session=True,
        )
        reports = self._host.stdout or asyncio.StreamReader()
        async for line in reports:
            news = Notice.model_validate_json(line)
            if news.key in ("model.local.no_download", "model.local.crashed"):
                raise ArbiterError(news.key, **news.values)
            self._announce(news)
            if news.key == "model.local.ready":
                watching = asyncio.create_task(self._tell_why_it_stops(reports))
                self._opened.push_async_callback(cancel_all, [watching])
                return self._panel_of(str(news.values["model"]), int(news.values["port"]))
        raise ArbiterError("model.local.crashed", reason=f"exit {await self._host.wait()}")

    async def _tell_why_it_stops(self, reports: asyncio.StreamReader) -> None:
        async for line in reports:
            self._announce(Notice.model_validate_json(line))

    def _panel_of(self, name: str, port: int) -> Panel:
        endpoint = Endpoint(f"http://127.0.0.1:{port}/v1", label="local")
        self._opened.push_async_callback(endpoint.close)
        longest = described(name).longest_reply
        seat = Seat(Client(endpoint, name, self._deadline, longest_reply=longest), Slots(1))
        return Panel(members=(seat,), scorers=(seat,))
