"""Progress messages that did not become an answer, until they have been edited to say so."""

from dataclasses import astuple, dataclass

from sqlite_utils import Database


@dataclass(frozen=True)
class Leftover:
    place: str  # as the bot wrote it
    message: str
    text: str  # the bot's own words, never a person's


def add(db: Database, leftover: Leftover) -> None:
    db.execute("INSERT OR REPLACE INTO leftovers VALUES (?, ?, ?)", astuple(leftover))


def pending(db: Database) -> list[Leftover]:
    return [Leftover(*row) for row in db.execute("SELECT * FROM leftovers ORDER BY rowid")]


def remove(db: Database, leftover: Leftover) -> None:
    db.execute(
        "DELETE FROM leftovers WHERE place = ? AND message = ?", [leftover.place, leftover.message]
    )
