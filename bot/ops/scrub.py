"""Deleted text lingers in SQLite's write-ahead logs until they are emptied."""

import asyncio
from pathlib import Path

from bot.jobs.queue import QUEUE_FILE
from storage.database import HISTORY_FILE, empty_log
from storage.journal import JOURNAL_FILE


async def scrub(folder: Path, after: float = 0) -> None:
    await asyncio.sleep(after)
    await asyncio.to_thread(_empty_logs, folder)


def _empty_logs(folder: Path) -> None:
    for name in (HISTORY_FILE, JOURNAL_FILE, QUEUE_FILE):
        if (folder / name).exists():
            empty_log(folder / name)
