"""A consistent copy of the history, taken while others write to it."""

from pathlib import Path

from sqlite_utils import Database

from storage.database import StorageError, explained


def back_up(db: Database, target: Path) -> None:
    if target.exists():
        raise StorageError("storage.exists", path=str(target))
    with explained(target):
        target.touch(mode=0o600)
        try:
            db.conn.execute("VACUUM INTO ?", [str(target)])
        except BaseException:
            target.unlink()  # half a backup would pass for a whole one
            raise
