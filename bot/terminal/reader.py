"""Read the history without a Store, whose libraries take longer to import than a listing runs."""

import asyncio
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Concatenate, ParamSpec, TypeVar, cast

from bot.terminal.lean_import import import_without
from storage import migrations
from storage.database import HISTORY_FILE, create_privately, explained, open_history

if TYPE_CHECKING:
    from sqlite_utils import Database

P = ParamSpec("P")
T = TypeVar("T")


class Reader:
    def __init__(self, connection: sqlite3.Connection, path: Path) -> None:
        self._db = cast("Database", connection)  # the history's queries only call `execute`
        self._path = path

    def read(
        self, query: Callable[Concatenate["Database", P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        with explained(self._path):
            return query(self._db, *args, **kwargs)


@contextmanager
def open_reader(folder: Path) -> Iterator[Reader]:
    path = folder / HISTORY_FILE
    with explained(path):
        create_privately(path)
        if not _is_current(path):
            import_without("sqlite_utils", "numpy")
            asyncio.run(_migrate_or_refuse(folder))
        connection = sqlite3.connect(path, timeout=30)
    with closing(connection):
        yield Reader(connection, path)


def _is_current(path: Path) -> bool:
    # The file may be a later release's, which must stay as it is, along with a crash's log.
    mode = "ro" if Path(f"{path}-wal").exists() else "rw"
    connection = sqlite3.connect(f"{path.resolve().as_uri()}?mode={mode}", uri=True, timeout=30)
    with closing(connection):
        return migrations.history.applied(connection) == migrations.history.steps.keys()


async def _migrate_or_refuse(folder: Path) -> None:
    async with open_history(folder):
        pass
