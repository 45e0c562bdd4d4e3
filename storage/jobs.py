"""Checks from admission to delivery. This table is the truth; the queue is refilled from it."""

import time
from collections.abc import Mapping
from dataclasses import astuple, dataclass, fields
from typing import Literal

from sqlite_utils import Database

from engine.notice import ArbiterError, Notice
from storage import usage

# waiting: no result yet; decided: a result to deliver; failed: delivered, and kept for Retry.
State = Literal["waiting", "decided", "failed"]


@dataclass(frozen=True)
class Job:
    id: str
    chat: str
    ticket: str  # the request and where to answer it, as the bot wrote them
    fingerprint: str | None = None
    revises: int | None = None
    state: State = "waiting"
    message: str | None = None
    verdict: int | None = None
    failure: str | None = None


_COLUMNS = ", ".join(field.name for field in fields(Job))


def admit(
    db: Database,
    job: Job,
    person: str,
    daily: Mapping[usage.Scope, int],
    queue_limit: int,
    *,
    once: bool = False,
) -> bool:
    """Count and store in one transaction, so limits hold. False if it was admitted before."""
    if usage.is_known(db, job.id):
        return False
    if once and _is_waiting(db, job):
        raise ArbiterError("storage.already_running")
    for scope, limit in daily.items():
        if usage.checks_today(db, scope, person if scope == "person" else job.chat) >= limit:
            raise ArbiterError(f"storage.limit.{scope}", limit=limit)
    if db.execute("SELECT count(*) FROM jobs WHERE state = 'waiting'").fetchone()[0] >= queue_limit:
        raise ArbiterError("storage.queue_full", limit=queue_limit)
    usage.start(db, job.id, job.chat, person)
    values = (*astuple(job), time.time())
    db.execute(
        f"INSERT INTO jobs ({_COLUMNS}, created_at) VALUES ({', '.join('?' * len(values))})", values
    )
    return True


def load(db: Database, id_: str) -> Job | None:
    row = db.execute(f"SELECT {_COLUMNS} FROM jobs WHERE id = ?", [id_]).fetchone()
    return Job(*row) if row else None


def unfinished(db: Database) -> list[Job]:
    rows = db.execute(f"SELECT {_COLUMNS} FROM jobs WHERE state != 'failed' ORDER BY created_at")
    return [Job(*row) for row in rows]


def _is_waiting(db: Database, job: Job) -> bool:
    row = db.execute(
        "SELECT 1 FROM jobs WHERE chat = ? AND fingerprint = ? AND state = 'waiting'",
        [job.chat, job.fingerprint],
    ).fetchone()
    return row is not None


def set_message(db: Database, id_: str, message: str) -> None:
    db.execute("UPDATE jobs SET message = ? WHERE id = ?", [message, id_])


def decide(db: Database, id_: str, verdict: int | None, failure: Notice | None) -> None:
    db.execute(
        "UPDATE jobs SET state = 'decided', verdict = ?, failure = ? WHERE id = ?",
        [verdict, failure and failure.model_dump_json(), id_],
    )


def keep_for_retry(db: Database, id_: str) -> None:
    db.execute("UPDATE jobs SET state = 'failed' WHERE id = ?", [id_])


def remove(db: Database, id_: str) -> None:
    db.execute("DELETE FROM jobs WHERE id = ?", [id_])
