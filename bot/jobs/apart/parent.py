"""The side of `serve`: a checker that passes each call to the child, and replaces a lost one."""

import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from itertools import count
from socket import socketpair
from typing import Any, cast

import structlog

from bot.jobs.apart.link import CANCEL, NEWS, OPEN, Link
from bot.jobs.checker import Announce, Checker
from bot.jobs.order import CHECKER_LOST, Status
from bot.settings.app import Settings
from engine.cancel import cancel_all
from engine.notice import ArbiterError

# Not -m: each process that reads a file would then import that module too.
_COMMAND = (sys.executable, "-P", "-c", "from bot.jobs.apart.child import main; main()")
_ATTEMPTS = 3  # a check that itself brings the child down must come to an end
_ASK_EVERY = 2
_HUNG_AFTER = 60  # seconds: on a slow disk, loading torch stalls a healthy child for many

log = structlog.get_logger()


class _DiedError(Exception):
    pass


class _Child:
    def __init__(self, process: asyncio.subprocess.Process, link: Link, announce: Announce) -> None:
        self._process = process
        self._link = link
        self._numbers = count()
        self._replies: dict[int, asyncio.Future[Any]] = {}
        self._listening = asyncio.create_task(self._listen(announce))
        self._watching = asyncio.create_task(self._kill_if_hung())

    @property
    def is_gone(self) -> bool:
        return self._listening.done()

    async def call(self, method: str, *arguments: object) -> Any:
        """As in one process, a call that is cancelled ends only once its work has."""
        if self.is_gone:
            raise _DiedError
        number = next(self._numbers)
        reply = self._replies[number] = asyncio.Future()
        self._link.send(number, method, arguments)
        try:
            outcome = await asyncio.shield(reply)
        except asyncio.CancelledError:
            self._link.send(number, CANCEL, ())
            await asyncio.wait([reply])
            raise
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    async def close(self) -> int:
        self._link.close()
        await asyncio.wait([self._listening])
        await cancel_all([self._watching])
        return await self._process.wait()

    async def _kill_if_hung(self) -> None:
        """Every deadline of a check is kept in the child, so nothing else would end the wait."""
        with suppress(_DiedError):
            while True:
                await asyncio.sleep(_ASK_EVERY)
                deadline = asyncio.get_running_loop().call_later(_HUNG_AFTER, self._kill)
                try:
                    await self.call("statuses")
                finally:
                    deadline.cancel()

    def _kill(self) -> None:
        log.error("checker_hung")
        with suppress(ProcessLookupError):
            self._process.kill()

    async def _listen(self, announce: Announce) -> None:
        try:
            async for number, outcome in self._link.messages():
                if number == NEWS:
                    announce(outcome)
                else:
                    self._replies.pop(number).set_result(outcome)
        finally:
            for reply in self._replies.values():
                reply.set_result(_DiedError())


class _Apart:
    def __init__(self, settings: Settings, announce: Announce) -> None:
        self._settings = settings
        self._announce = announce
        self._child: _Child | None = None
        self._starting: asyncio.Task[_Child] | None = None

    async def check(self, job: str, order: str) -> str:
        return cast(str, await self._call("check", job, order))

    async def statuses(self) -> dict[str, Status]:
        return cast(dict[str, Status], await self._call("statuses"))

    async def forget(self, jobs: set[str]) -> None:
        await self._call("forget", jobs)

    async def keep_only(self, jobs: set[str], as_of: float) -> None:
        await self._call("keep_only", jobs, as_of)

    async def close(self) -> None:
        await cancel_all(filter(None, [self._starting]))
        if self._child:
            await self._child.close()

    async def _call(self, method: str, *arguments: object) -> Any:
        """Any may be made again: a check takes up its journal."""
        for _ in range(_ATTEMPTS):
            with suppress(_DiedError):
                return await (await self._living()).call(method, *arguments)
        raise ArbiterError(CHECKER_LOST)

    async def _living(self) -> _Child:
        if self._starting is None or self._starting.done():
            if self._child and not self._child.is_gone:
                return self._child
            self._starting = asyncio.create_task(self._start())
        return await asyncio.shield(self._starting)

    async def _start(self) -> _Child:
        if self._child:
            log.error("checker_lost", exit_code=await self._child.close())
        ours, theirs = socketpair()
        with theirs:
            process = await asyncio.create_subprocess_exec(
                *_COMMAND,
                str(theirs.fileno()),
                stdin=asyncio.subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # out of Ctrl-C's reach
            )
        self._child = _Child(process, await Link.over(ours), self._announce)
        await self._child.call(OPEN, self._settings)
        return self._child


@asynccontextmanager
async def open_checker_apart(settings: Settings, announce: Announce) -> AsyncIterator[Checker]:
    checker = _Apart(settings, announce)
    try:
        await checker.statuses()  # what stops the child from starting must stop `serve`
        yield checker
    finally:
        await checker.close()
