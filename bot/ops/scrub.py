"""Deleted text lingers in SQLite's write-ahead logs until they are emptied."""

import asyncio
from pathlib import Path

from storage.database import empty_log


async def scrub(folder: Path, after: float = 0) -> None:
    await asyncio.sleep(after)
    await asyncio.to_thread(_empty_logs, folder)


def _empty_logs(folder: Path) -> None:
    for path in folder.glob("*.sqlite3"):
        empty_log(path)
