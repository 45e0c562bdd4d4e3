"""The child's side: answer calls to a checker until `serve` is gone."""

import asyncio
import os
import signal
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from socket import socket
from typing import Any

from bot.jobs.apart.link import CANCEL, NEWS, Link
from bot.ops.interpreter import exit_within, prepare_for_service, tune_for_service
from engine.notice import ArbiterError
lazy from bot.failure import for_chat
lazy from bot.jobs.checker import Checker, open_checker
lazy from bot.ops.logs import configure_logs
lazy from bot.tasks import Tasks

_GRACE = 5.0
_THREADS = 16  # slow name look-ups must not use them all up


def main() -> None:
    # A service manager signals the whole family, and it is for `serve` to stop it in order.
    signal.signal(signal.SIGTERM, lambda *_: None)
    prepare_for_service()
    asyncio.run(_live(socket(fileno=int(sys.argv[1]))))


async def _live(end: socket) -> None:
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(_THREADS))
    link = await Link.over(end)
    calls = link.messages()
    async for opening, _, (settings,) in calls:
        configure_logs(settings.log_level)
        try:
            async with open_checker(settings, partial(link.send, NEWS)) as checker:
                tune_for_service()
                link.send(opening, None)
                await _answer(calls, checker, link)
        except ArbiterError as error:
            link.send(opening, error)
        break
    os._exit(0)  # an orderly exit waits for other threads, and crashes one that is loading a model


async def _answer(calls: AsyncIterator[Any], checker: Checker, link: Link) -> None:
    running: dict[int, asyncio.Task[object]] = {}

    def reply(number: int, task: asyncio.Task[object]) -> None:
        del running[number]
        link.send(number, None if task.cancelled() else task.result())

    async with Tasks() as tasks:
        async for number, method, arguments in calls:
            if method != CANCEL:
                running[number] = tasks.spawn(_outcome(getattr(checker, method), arguments))
                running[number].add_done_callback(partial(reply, number))
            elif number in running:
                running[number].cancel()
            del arguments  # an order may hold megabytes of files
        exit_within(_GRACE)


async def _outcome(method: Callable[..., Awaitable[object]], arguments: tuple[object]) -> object:
    try:
        return await method(*arguments)
    except ArbiterError as error:
        return error
    except Exception as error:  # logged here, where its trace is
        return ArbiterError(for_chat(error).key)
