"""`serve` and `worker`: run until told to stop, and then stop in time."""

import gc
import os
import signal
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager

from bot.terminal.screen import Screen

_GRACE = 8.0  # of the ten seconds that Docker allows; open checks go on at the next start
# After each SQLite call, its thread waits this long for a busy event loop to give up the GIL.
_SWITCH_INTERVAL = 0.0005
# A collection stops every chat, and checks leave it little to find: small ones, and few full ones.
_GC_THRESHOLDS = (5000, 0, 200)


def run_service(screen: Screen, *, is_worker: bool) -> None:
    # The imports take seconds, and nothing is open yet.
    before = signal.signal(signal.SIGTERM, lambda *_: os._exit(0))
    try:
        import asyncio

        from bot.ops.logs import configure_logs
        from bot.serve import serving, until_stopped, working
        from bot.settings.app import load_settings

        settings = load_settings()
        configure_logs(settings.log_level)
        sys.setswitchinterval(_SWITCH_INTERVAL)
        running = (working if is_worker else serving)(settings, screen.announce)
        asyncio.run(until_stopped(_stopping_in_time(running)))
    finally:
        signal.signal(signal.SIGTERM, before)


@asynccontextmanager
async def _stopping_in_time(running: AbstractAsyncContextManager[None]) -> AsyncIterator[None]:
    """The event loop still hears the signals, through its wake-up socket."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _start_countdown)
    async with running:
        gc.collect()
        gc.freeze()  # or each full collection stops every chat to walk the libraries' objects
        gc.set_threshold(*_GC_THRESHOLDS)
        yield


def _start_countdown(*_: object) -> None:
    countdown = threading.Timer(_GRACE, os._exit, [0])
    countdown.daemon = True
    countdown.start()
