"""Delete verdicts, with everything else that holds their text."""

import json
import time
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from sqlite_utils import Database

from storage import search

_DAY = 86_400
_IN_IDS = "IN (SELECT value FROM json_each(?))"


@dataclass(frozen=True)
class Erased:
    count: int
    jobs: list[str]  # deleted with them; the caller stops those that are running


def verdict(db: Database, chat: str, id_: int) -> Erased:
    return _erase(db, "chat = ? AND id = ?", [chat, id_])


def chat_history(db: Database, chat: str) -> Erased:
    jobs = db.execute("DELETE FROM jobs WHERE chat = ? RETURNING id", [chat]).fetchall()
    db.execute("DELETE FROM queries WHERE chat = ?", [chat])
    return Erased(_erase(db, "chat = ?", [chat]).count, [id_ for (id_,) in jobs])


def expired(db: Database, retention_days: int | None) -> Erased:
    now = time.time()
    # No messenger redelivers an event after a day.
    db.execute("DELETE FROM inbox WHERE event IS NULL AND received_at < ?", [now - 2 * _DAY])
    short_lived = now - min(retention_days or 7, 7) * _DAY
    db.execute("DELETE FROM jobs WHERE state = 'failed' AND created_at < ?", [short_lived])
    db.execute("DELETE FROM queries WHERE asked_at < ?", [short_lived])
    db.execute("DELETE FROM invites WHERE expires_at < ?", [now])
    if retention_days is None:
        return Erased(0, [])
    cutoff = (datetime.now(UTC) - timedelta(days=retention_days)).isoformat()
    # A revision lives out its own days.
    db.execute(
        "UPDATE verdicts SET revises = NULL"
        " WHERE revises IN (SELECT id FROM verdicts WHERE created_at < ?)",
        [cutoff],
    )
    return _erase(db, "created_at < ?", [cutoff])


def _erase(db: Database, where: str, values: list[str | int]) -> Erased:
    """Revisions repeat their original's text, so they go with it."""
    rows = db.execute(
        f"WITH RECURSIVE doomed (id) AS (SELECT id FROM verdicts WHERE {where}"
        " UNION SELECT verdicts.id FROM verdicts JOIN doomed ON revises = doomed.id)"
        " SELECT id FROM doomed",
        values,
    )
    ids = [id_ for (id_,) in rows]
    if not ids:
        return Erased(0, [])
    listed = json.dumps(ids)
    jobs = db.execute(
        f"DELETE FROM jobs WHERE revises {_IN_IDS} OR verdict {_IN_IDS} OR state = 'failed'"
        f" AND (chat, fingerprint) IN (SELECT chat, fingerprint FROM verdicts WHERE id {_IN_IDS})"
        " RETURNING id",
        [listed] * 3,
    ).fetchall()
    db.execute(
        f"DELETE FROM queries WHERE chat IN (SELECT chat FROM verdicts WHERE id {_IN_IDS})",
        [listed],
    )
    db.execute(f"DELETE FROM verdicts WHERE id {_IN_IDS}", [listed])
    search.remove(db, ids)
    return Erased(len(ids), [id_ for (id_,) in jobs])
