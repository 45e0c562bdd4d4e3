"""Who was let in from chat, and the one-time codes that make an owner."""

import hashlib
import secrets
import time
from typing import Literal

from sqlite_utils import Database

Role = Literal["owner", "allowed", "denied"]

INVITE_HOURS = 24


def roles(db: Database) -> dict[str, Role]:
    return dict(db.execute("SELECT subject, role FROM grants").fetchall())


def grant(db: Database, subject: str, role: Role) -> None:
    db.execute("INSERT OR REPLACE INTO grants VALUES (?, ?)", [subject, role])


def _digest(code: str) -> str:
    return hashlib.sha256(code.strip().lower().encode()).hexdigest()


def invite(db: Database) -> str:
    code = secrets.token_hex(12)
    expires_at = time.time() + INVITE_HOURS * 3600
    db.execute("INSERT INTO invites VALUES (?, ?)", [_digest(code), expires_at])
    return code


def use_up(db: Database, code: str) -> bool:
    cursor = db.execute(
        "DELETE FROM invites WHERE digest = ? AND expires_at > ?", [_digest(code), time.time()]
    )
    return bool(cursor.rowcount)


def redeem(db: Database, code: str, person: str) -> bool:
    if valid := use_up(db, code):
        grant(db, person, "owner")
    return valid
