"""Set Python up for a process that runs for long, and end one that will not end by itself."""

import gc
import os
import sys
import threading
from contextlib import suppress

lazy import psutil

from bot.lean_import import import_without

# After each SQLite call, its thread waits this long for a busy event loop to give up the GIL.
_SWITCH_INTERVAL = 0.0005
# A collection stops every chat, and checks leave it little to find: small ones, and few full ones.
_GC_THRESHOLDS = (5000, 0, 200)


def load_logging() -> None:
    """Call it before anything logs. The logs are JSON, and rich would take 5 MB to colour them."""
    import_without("structlog", "rich")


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
