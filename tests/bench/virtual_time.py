"""An event loop whose clock moves only while it has nothing to do.

Simulated waits then take no time, and neither a busy machine nor computing can change them.
"""

import asyncio
import selectors
import time
from unittest.mock import patch

TICK = 0.002


class _Clock(selectors.DefaultSelector):
    now = 1.0

    def select(self, timeout=None):
        ready = super().select(0)
        # It never quite stands still, or a wait for a rounding error's length would not end.
        self.now += TICK if not ready and timeout != 0 else 1e-9
        return ready


class _Loop(asyncio.SelectorEventLoop):
    def run_in_executor(self, executor, func, *args):
        """The clock would run on while a thread worked."""

        async def here():
            return func(*args)

        return self.create_task(here())


def run_in_virtual_time(work):
    clock = _Clock()
    with (
        patch.object(time, "monotonic", lambda: clock.now),
        asyncio.Runner(loop_factory=lambda: _Loop(clock)) as runner,
    ):
        return runner.run(work)
