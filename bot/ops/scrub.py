"""Deleted text lingers in SQLite's write-ahead logs until they are emptied."""

import asyncio
from pathlib import Path

from storage.database import empty_log


async def scrub(folder: Path, after: float = 0) -> None:
    await asyncio.sleep(after)
    await asyncio.to_thread(lambda: [empty_log(path) for path in folder.glob("*.sqlite3")])
