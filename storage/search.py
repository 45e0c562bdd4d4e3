"""The full-text index. Its `scope` column keeps a query inside one chat."""

import hashlib
import json
import re
from collections.abc import Sequence
from itertools import combinations

from sqlite_utils import Database

from engine.stems import fold, stem
lazy from engine.verdict import Verdict

_WORD = re.compile(r"[^\W_]+")
_MOST_WORDS = 30
_SIMILAR_SHARE = 0.6


def _stems(text: str) -> list[str]:
    """Each once, in the order of the text."""
    return list(dict.fromkeys(map(stem, _WORD.findall(fold(text)))))


def _chat_token(chat: str) -> str:
    return "c" + hashlib.sha256(chat.encode()).hexdigest()[:24]


def _scope(chat: str | None, *filters: str | None) -> list[str]:
    tokens = [name.replace("_", "") for name in filters if name]
    return tokens if chat is None else [_chat_token(chat), *tokens]


def _all_of(column: str, tokens: Sequence[str]) -> str:
    # Tokens hold only letters and digits, so quoting them leaves no query syntax.
    return " AND ".join(f'{column}:"{token}"' for token in tokens)


def index(db: Database, chat: str, verdict: Verdict) -> None:
    texts = [verdict.text]
    if verdict.kind == "claim":
        texts += [verdict.claim, *(argument.text for argument in verdict.arguments)]
    else:
        texts += [verdict.label, verdict.conclusion, *(answer.text for answer in verdict.answers)]
    scope = _scope(chat, verdict.kind, verdict.outcome)
    db.execute(
        "INSERT INTO search (rowid, scope, words) VALUES (?, ?, ?)",
        [verdict.id, " ".join(scope), " ".join(_stems(" ".join(texts)))],
    )


def find(
    db: Database,
    chat: str | None,
    words: str,
    filters: Sequence[str | None],
    limit: int,
    offset: int,
) -> list[int]:
    wanted = _stems(words)[:_MOST_WORDS]
    if not wanted:
        return []
    terms = (_all_of("scope", _scope(chat, *filters)), _all_of("words", wanted))
    return _newest(db, " AND ".join(filter(None, terms)), limit, offset)


def similar(db: Database, chat: str, text: str, before: int) -> int | None:
    """The newest earlier verdict whose request shares most of this text's words."""
    wanted = set(_stems(text))
    telling = sorted(wanted, key=lambda word: (-len(word), word))[:4]
    pairs = " OR ".join(f"({_all_of('words', pair)})" for pair in combinations(telling, 2))
    if not pairs:
        return None
    candidates = _newest(db, f"{_all_of('scope', _scope(chat))} AND ({pairs})", 20, 0)
    for id_, earlier in db.execute(
        "SELECT id, text FROM verdicts WHERE id IN (SELECT value FROM json_each(?))"
        " AND id < ? ORDER BY id DESC",
        [json.dumps(candidates), before],
    ).fetchall():
        theirs = set(_stems(earlier))
        if len(wanted & theirs) >= _SIMILAR_SHARE * len(wanted | theirs):
            return int(id_)
    return None


def _newest(db: Database, query: str, limit: int, offset: int) -> list[int]:
    rows = db.execute(
        "SELECT rowid FROM search WHERE search MATCH ? ORDER BY rowid DESC LIMIT ? OFFSET ?",
        [query, limit, offset],
    )
    return [id_ for (id_,) in rows]


def move(db: Database, old: str, new: str) -> None:
    db.execute(
        "UPDATE search SET scope = replace(scope, ?, ?)"
        " WHERE rowid IN (SELECT id FROM verdicts WHERE chat = ?)",
        [_chat_token(old), _chat_token(new), old],
    )


def remove(db: Database, ids: Sequence[int]) -> None:
    db.execute(
        "DELETE FROM search WHERE rowid IN (SELECT value FROM json_each(?))", [json.dumps(ids)]
    )
    # A delete only marks the words; rewriting the index takes them off the disk.
    db.execute("INSERT INTO search (search) VALUES ('optimize')")
