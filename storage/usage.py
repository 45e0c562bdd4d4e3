"""What each check spent. It holds no text, so deleting a verdict gives no allowance back."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Literal

from sqlite_utils import Database

from engine.base_verdict import Usage

Scope = Literal["person", "chat", "total"]


@dataclass(frozen=True)
class Spent:
    checks: int
    tokens: int
    cost: float | None


def _first_day(days: int) -> str:
    return (datetime.now(UTC).date() - timedelta(days=days - 1)).isoformat()


def _within(scope: Scope) -> str:
    return "" if scope == "total" else f"AND {scope} = :who"


def checks_today(db: Database, scope: Scope, who: str) -> int:
    (count,) = db.execute(
        f"SELECT count(*) FROM usage WHERE day = :day AND counted = 1 {_within(scope)}",
        {"day": _first_day(1), "who": who},
    ).fetchone()
    return int(count)


def talk_today(db: Database) -> int:
    """Replies that took a model call to read, and were given back as mere talk."""
    (count,) = db.execute(
        "SELECT count(*) FROM usage WHERE day = ? AND counted = 0 AND calls > 0", [_first_day(1)]
    ).fetchone()
    return int(count)


def spent(db: Database, scope: Scope, who: str, days: int) -> Spent:
    checks, tokens, cost = db.execute(
        "SELECT total(counted), total(input_tokens + output_tokens), sum(cost) FROM usage"
        f" WHERE day >= :day {_within(scope)}",
        {"day": _first_day(days), "who": who},
    ).fetchone()
    return Spent(int(checks), int(tokens), cost)


def is_known(db: Database, job: str) -> bool:
    return db.execute("SELECT 1 FROM usage WHERE job = ?", [job]).fetchone() is not None


def start(db: Database, job: str, chat: str, person: str) -> None:
    db.execute(
        "INSERT INTO usage (job, day, chat, person) VALUES (?, ?, ?, ?)",
        [job, _first_day(1), chat, person],
    )


def record(db: Database, job: str, usage: Usage, *, counted: bool) -> None:
    db.execute(
        "UPDATE usage SET counted = ?, calls = ?, input_tokens = ?, output_tokens = ?, cost = ?"
        " WHERE job = ?",
        [counted, usage.calls, usage.input_tokens, usage.output_tokens, usage.cost, job],
    )
