"""Set Python up for a process that runs for long, and end one that will not end by itself."""

import ctypes
import gc
import os
import platform
import sys
import threading
from contextlib import suppress

lazy import psutil

from bot.lean_import import import_without

# After each SQLite call, its thread waits this long for a busy event loop to give up the GIL.
_SWITCH_INTERVAL = 0.0005
# A collection stops every chat, and checks leave it little to find: small ones, and few full ones.
_GC_THRESHOLDS = (5000, 0, 200)
_M_ARENA_MAX = -8  # from glibc's malloc.h


def prepare_for_service() -> None:
    """Call it before anything logs or starts a thread. It saves a tenth of the memory."""
    import_without("structlog", "rich")  # the logs are JSON, and need no colours
    if platform.libc_ver()[0] == "glibc":
        # A heap for each thread is of no use where the GIL lets one run at a time.
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def tune_for_service() -> None:
    """Call it once the libraries are loaded."""
    sys.setswitchinterval(_SWITCH_INTERVAL)
    gc.collect()
    gc.freeze()  # or each full collection stops every chat to walk the libraries' objects
    gc.set_threshold(*_GC_THRESHOLDS)


def exit_within(seconds: float) -> None:
    countdown = threading.Timer(seconds, _exit_now)
    countdown.daemon = True
    countdown.start()


def _exit_now() -> None:
    """What is stuck may be a child process, which would then never end."""
    try:
        for child in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                child.kill()
    finally:
        os._exit(0)
