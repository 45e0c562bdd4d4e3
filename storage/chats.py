"""What is kept about a chat: its choices, what its messages are about, and where it moved."""

import hashlib
import json
import time
from dataclasses import dataclass
from typing import Any

from sqlite_utils import Database

from storage import search


@dataclass(frozen=True)
class Subject:
    """What a reply to one of the bot's messages is about."""

    verdict: int | None = None
    setting: str | None = None


def choices(db: Database, chat: str) -> dict[str, Any]:
    row = db.execute("SELECT choices FROM chats WHERE chat = ?", [chat]).fetchone()
    return dict(json.loads(row[0])) if row else {}


def choose(db: Database, chat: str, name: str, value: object) -> None:
    """None goes back to the default."""
    chosen = {**choices(db, chat), name: value}
    kept = {key: choice for key, choice in chosen.items() if choice is not None}
    db.execute("INSERT OR REPLACE INTO chats VALUES (?, ?)", [chat, json.dumps(kept)])


def set_subject(db: Database, chat: str, message: str, about: Subject) -> None:
    db.execute(
        "INSERT OR REPLACE INTO subjects SELECT :chat, :message, :verdict, :setting"
        " WHERE :verdict IS NULL OR EXISTS (SELECT 1 FROM verdicts WHERE id = :verdict)",
        {"chat": chat, "message": message, "verdict": about.verdict, "setting": about.setting},
    )


def close_prompt(db: Database, chat: str, message: str, thread: str | None) -> None:
    db.execute(
        "DELETE FROM subjects WHERE chat = ? AND message IN (?, ?) AND setting IS NOT NULL",
        [chat, message, thread],
    )


def subject(db: Database, chat: str, message: str) -> Subject | None:
    row = db.execute(
        "SELECT verdict, setting FROM subjects WHERE chat = ? AND message = ?", [chat, message]
    ).fetchone()
    return Subject(*row) if row else None


def keep_query(db: Database, chat: str, words: str) -> str:
    """Return a token that stands for the words: a button has no room for them."""
    token = hashlib.sha256(words.encode()).hexdigest()[:12]
    db.execute(
        "INSERT OR REPLACE INTO queries VALUES (?, ?, ?, ?)", [chat, token, words, time.time()]
    )
    return token


def query(db: Database, chat: str, token: str) -> str | None:
    row = db.execute(
        "SELECT words FROM queries WHERE chat = ? AND token = ?", [chat, token]
    ).fetchone()
    return str(row[0]) if row else None


def moves(db: Database) -> dict[str, str]:
    return dict(db.execute("SELECT old, new FROM moves").fetchall())


def move(db: Database, old: str, new: str) -> None:
    db.execute("INSERT OR REPLACE INTO moves VALUES (?, ?)", [old, new])
    search.move(db, old, new)
    # Message ids start afresh in the new chat.
    db.execute("DELETE FROM subjects WHERE chat = ?", [old])
    db.execute("UPDATE jobs SET message = NULL WHERE chat = ?", [old])
    for table in ("verdicts", "queries", "chats", "jobs", "usage"):
        db.execute(f"UPDATE OR IGNORE {table} SET chat = ? WHERE chat = ?", [new, old])
    db.execute("UPDATE OR IGNORE grants SET subject = ? WHERE subject = ?", [new, old])
