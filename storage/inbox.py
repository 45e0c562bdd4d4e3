"""Events, kept from their arrival until they are handled; then only their ids."""

import time
from collections.abc import Sequence

from sqlite_utils import Database


def put(db: Database, id_: str, event: str) -> bool:
    """False for an event that came before."""
    cursor = db.execute("INSERT OR IGNORE INTO inbox VALUES (?, ?, ?)", [id_, time.time(), event])
    return bool(cursor.rowcount)


def unhandled(db: Database) -> list[str]:
    rows = db.execute("SELECT event FROM inbox WHERE event IS NOT NULL ORDER BY received_at")
    return [event for (event,) in rows]


def finish(db: Database, ids: Sequence[str]) -> None:
    db.conn.executemany("UPDATE inbox SET event = NULL WHERE id = ?", [(id_,) for id_ in ids])
