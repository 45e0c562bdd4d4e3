"""A consistent copy of the history, taken while others write to it."""

from pathlib import Path
from tempfile import TemporaryDirectory

from sqlite_utils import Database

from storage.database import StorageError, explained, is_whole


def back_up(db: Database, target: Path) -> None:
    if target.exists():
        raise StorageError("storage.exists", path=str(target))
    # Checked first, so that the error names the history and not its copy.
    if not is_whole(db):
        _, _, source = db.execute("PRAGMA database_list").fetchone()
        raise StorageError("storage.damaged", path=source)
    # Half a backup would pass for a whole one, so it gets its name last.
    with explained(target), TemporaryDirectory(prefix=".backup-", dir=target.parent) as folder:
        draft = Path(folder, "draft")
        draft.touch(mode=0o600)
        db.conn.execute("VACUUM INTO ?", [str(draft.resolve())])
        draft.rename(target)
