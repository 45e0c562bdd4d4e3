"""Stored verdicts. Every function takes the chat, so that no id opens another chat's verdict.

A chat of None means all of them. It is for the operator's terminal, which has the file anyway.
"""

from __future__ import annotations

import json
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from sqlite_utils import Database

from engine.request import Language
from storage import search
lazy from engine.verdict import (
    Verdict,
    verdict_from_json,  # slow to import, and a listing does without it
)

LARGEST_ID = 2**63 - 1


class Record(NamedTuple):
    """A dataclass would look `Verdict` up, and so load its models for a mere listing."""

    verdict: Verdict
    chat: str
    author: str
    request: str | None  # what its caller stored in order to ask again


@dataclass(frozen=True)
class Entry:
    id: int
    outcome: str
    text: str
    created_at: datetime


@dataclass(frozen=True)
class Query:
    words: str = ""
    kind: str | None = None
    outcome: str | None = None


def save(
    db: Database,
    chat: str,
    author: str,
    verdict: Verdict,
    *,
    request: str | None = None,
    fingerprint: str | None = None,
) -> Verdict:
    """Return the verdict with its id. One saved with a fingerprint may be given again."""
    cursor = db.execute(
        "INSERT INTO verdicts"
        " (chat, author, created_at, kind, outcome, fingerprint, revises, text, request, document)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [
            chat,
            author,
            verdict.created_at.isoformat(),
            verdict.kind,
            verdict.outcome,
            fingerprint,
            verdict.revision.of if verdict.revision else None,
            verdict.text,
            request,
            verdict.model_dump_json(exclude={"id"}),
        ],
    )
    saved = verdict.model_copy(update={"id": cursor.lastrowid})
    search.index(db, chat, saved)
    return saved


def _where(**wanted: str | None) -> str:
    return " AND ".join(f"{name} = :{name}" for name in wanted if wanted[name] is not None) or "1"


def _records(db: Database, chat: str | None, clause: str, **values: object) -> list[Record]:
    rows = db.execute(
        "SELECT id, document, chat, author, request FROM verdicts"
        f" WHERE {_where(chat=chat)} AND {clause}",
        {"chat": chat, **values},
    )
    records = []
    for id_, document, *rest in rows:
        verdict = verdict_from_json(document)
        verdict.id = id_
        records.append(Record(verdict, *rest))
    return records


def load(db: Database, chat: str | None, id_: int) -> Record | None:
    if not 0 < id_ <= LARGEST_ID:
        return None
    return next(iter(_records(db, chat, "id = :id", id=id_)), None)


def earlier(db: Database, chat: str, fingerprint: str) -> Record | None:
    clause = "fingerprint = :fingerprint ORDER BY id DESC LIMIT 1"
    return next(iter(_records(db, chat, clause, fingerprint=fingerprint)), None)


def newest(db: Database, chat: str) -> Record | None:
    return next(iter(_records(db, chat, "1 ORDER BY id DESC LIMIT 1")), None)


def language(db: Database, chat: str, person: str) -> Language | None:
    """That of the person's last verdict among the chat's recent ones, else of the chat's last."""
    row = db.execute(
        "SELECT json_extract(document, '$.language') FROM verdicts WHERE id = ("
        " SELECT id FROM (SELECT id, author FROM verdicts WHERE chat = ? ORDER BY id DESC LIMIT 20)"
        " ORDER BY author = ? DESC, id DESC LIMIT 1)",
        [chat, person],
    ).fetchone()
    return row[0] if row else None


def page(db: Database, chat: str | None, query: Query, limit: int, offset: int = 0) -> list[Entry]:
    """Newest first."""
    select = "SELECT id, outcome, text, created_at FROM verdicts"
    if query.words.strip():
        ids = search.find(db, chat, query.words, (query.kind, query.outcome), limit, offset)
        rows = db.execute(
            f"{select} WHERE id IN (SELECT value FROM json_each(?)) ORDER BY id DESC",
            [json.dumps(ids)],
        )
    else:
        wanted = {"chat": chat, "kind": query.kind, "outcome": query.outcome}
        rows = db.execute(
            f"{select} WHERE {_where(**wanted)} ORDER BY id DESC LIMIT :limit OFFSET :offset",
            {**wanted, "limit": limit, "offset": offset},
        )
    return [
        Entry(id_, outcome, text, datetime.fromisoformat(at)) for id_, outcome, text, at in rows
    ]


def batch(db: Database, chat: str | None, after: int, limit: int = 100) -> list[Record]:
    """Oldest first, a few at a time, so that an export holds up nothing else."""
    return _records(db, chat, "id > :after ORDER BY id LIMIT :limit", after=after, limit=limit)


def mark(db: Database, id_: int, person: str, is_right: bool) -> None:
    db.execute("INSERT OR REPLACE INTO marks VALUES (?, ?, ?)", [id_, person, is_right])


def marks(db: Database, chat: str) -> tuple[int, int]:
    """How many times this chat's verdicts were marked right, and wrong."""
    right, total = db.execute(
        "SELECT total(is_right), count(*) FROM marks"
        " CROSS JOIN verdicts ON verdicts.id = marks.verdict WHERE chat = ?",
        [chat],
    ).fetchone()
    return int(right), total - int(right)
