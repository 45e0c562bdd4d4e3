"""The schemas. Append only: a released migration is never edited or renamed."""

from sqlite_utils import Database, Migrations

history = Migrations("history")
journal = Migrations("journal")


def is_newer(db: Database, schema: Migrations) -> bool:
    """Whether a later release has applied a migration that this one does not know."""
    if not db.table(schema.migrations_table).exists():
        return False
    applied = {row["name"] for row in db.table(schema.migrations_table).rows}
    known = {migration.name for migration in schema.pending(Database(memory=True))}
    return bool(applied - known)


def _run(db: Database, script: str) -> None:
    # executescript would commit the migration's transaction.
    for statement in script.split(";"):
        db.execute(statement)


@history()
def m001_first_tables(db: Database) -> None:
    _run(
        db,
        """
        CREATE TABLE verdicts (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            chat TEXT NOT NULL,
            author TEXT NOT NULL,
            created_at TEXT NOT NULL,
            kind TEXT NOT NULL,
            outcome TEXT NOT NULL,
            fingerprint TEXT,
            revises INTEGER REFERENCES verdicts ON DELETE CASCADE,
            text TEXT NOT NULL,
            request TEXT,
            document TEXT NOT NULL
        );
        CREATE INDEX verdicts_by_chat ON verdicts (chat);
        CREATE INDEX verdicts_by_kind ON verdicts (chat, kind);
        CREATE INDEX verdicts_by_outcome ON verdicts (chat, outcome);
        CREATE INDEX verdicts_by_fingerprint ON verdicts (chat, fingerprint);
        CREATE INDEX verdicts_by_original ON verdicts (revises);
        CREATE INDEX verdicts_by_age ON verdicts (created_at);
        CREATE VIRTUAL TABLE search USING fts5 (
            scope, words, detail = column, tokenize = 'unicode61 remove_diacritics 0'
        );
        CREATE TABLE queries (
            chat TEXT NOT NULL,
            token TEXT NOT NULL,
            words TEXT NOT NULL,
            asked_at REAL NOT NULL,
            PRIMARY KEY (chat, token)
        );
        CREATE TABLE marks (
            verdict INTEGER NOT NULL REFERENCES verdicts ON DELETE CASCADE,
            person TEXT NOT NULL,
            is_right INTEGER NOT NULL,
            PRIMARY KEY (verdict, person)
        );
        CREATE TABLE subjects (
            chat TEXT NOT NULL,
            message TEXT NOT NULL,
            verdict INTEGER REFERENCES verdicts ON DELETE CASCADE,
            setting TEXT,
            PRIMARY KEY (chat, message)
        );
        CREATE INDEX subjects_by_verdict ON subjects (verdict);
        CREATE TABLE chats (chat TEXT PRIMARY KEY, choices TEXT NOT NULL);
        CREATE TABLE moves (old TEXT PRIMARY KEY, new TEXT NOT NULL);
        CREATE TABLE grants (subject TEXT PRIMARY KEY, role TEXT NOT NULL);
        CREATE TABLE invites (digest TEXT PRIMARY KEY, expires_at REAL NOT NULL);
        CREATE TABLE inbox (id TEXT PRIMARY KEY, received_at REAL NOT NULL, event TEXT);
        CREATE INDEX inbox_unhandled ON inbox (received_at) WHERE event IS NOT NULL;
        CREATE TABLE jobs (
            id TEXT PRIMARY KEY,
            chat TEXT NOT NULL,
            created_at REAL NOT NULL,
            state TEXT NOT NULL,
            fingerprint TEXT,
            revises INTEGER REFERENCES verdicts ON DELETE CASCADE,
            ticket TEXT NOT NULL,
            message TEXT,
            verdict INTEGER REFERENCES verdicts ON DELETE CASCADE,
            failure TEXT
        );
        CREATE TABLE usage (
            job TEXT PRIMARY KEY,
            day TEXT NOT NULL,
            chat TEXT NOT NULL,
            person TEXT NOT NULL,
            counted INTEGER NOT NULL DEFAULT 1,
            calls INTEGER NOT NULL DEFAULT 0,
            input_tokens INTEGER NOT NULL DEFAULT 0,
            output_tokens INTEGER NOT NULL DEFAULT 0,
            cost REAL
        );
        CREATE INDEX usage_by_day ON usage (day, counted);
        CREATE INDEX usage_by_chat ON usage (chat, day, counted);
        CREATE INDEX usage_by_person ON usage (person, day, counted)
        """,
    )


@history()
def m002_leftovers(db: Database) -> None:
    db.execute(
        "CREATE TABLE leftovers"
        " (place TEXT NOT NULL, message TEXT NOT NULL, text TEXT NOT NULL,"
        " PRIMARY KEY (place, message))"
    )


@journal()
def m001_entries(db: Database) -> None:
    _run(
        db,
        """
        CREATE TABLE entries (
            scope TEXT NOT NULL,
            key TEXT NOT NULL,
            value TEXT NOT NULL,
            written_at REAL NOT NULL,
            PRIMARY KEY (scope, key)
        )
        """,
    )
