"""`serve` and `worker`: run until told to stop, and then stop in time."""

import os
import signal
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
lazy import asyncio

from bot.ops.interpreter import exit_within, prepare_for_service, tune_for_service
from bot.terminal.screen import Screen
lazy from bot.ops.logs import configure_logs
lazy from bot.serve import serving, until_stopped, working
lazy from bot.settings.app import load_settings

_STOPS = (signal.SIGINT, signal.SIGTERM)
_GRACE = 8.0  # of the ten seconds that Docker allows; open checks go on at the next start


def run_service(screen: Screen, *, is_worker: bool) -> None:
    # The lazy imports take a second or two, and nothing is open yet.
    before = {number: signal.signal(number, lambda *_: os._exit(0)) for number in _STOPS}
    try:
        prepare_for_service()
        settings = load_settings()
        configure_logs(settings.log_level)
        running = (working if is_worker else serving)(settings, screen.announce)
        asyncio.run(until_stopped(_stopping_in_time(running)))
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


@asynccontextmanager
async def _stopping_in_time(running: AbstractAsyncContextManager[None]) -> AsyncIterator[None]:
    """The event loop still hears the signals, through its wake-up socket."""
    for number in _STOPS:
        signal.signal(number, lambda *_: exit_within(_GRACE))
    async with running:
        tune_for_service()
        yield
