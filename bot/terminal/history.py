"""`history` and `export`, over every chat."""

import asyncio
from collections.abc import Sequence
from typing import get_args

from bot.cards.listing import ICONS, entry_line
from bot.settings.app import load_settings
from bot.terminal.parsing import choice
from bot.terminal.screen import Screen
from engine.request import Kind
from storage import history
from storage.database import open_history
from storage.history import Query, Record
lazy from bot.cards.history_csv import history_csv


def query(words: Sequence[str], kind: str | None, outcome: str | None) -> Query:
    return Query(
        " ".join(words),
        choice("--kind", kind, get_args(Kind)),
        choice("--outcome", outcome, tuple(ICONS)),
    )


def list_verdicts(screen: Screen, wanted: Query, limit: int, as_json: bool) -> None:
    asyncio.run(_list(screen, wanted, limit, as_json))


def export_verdicts(screen: Screen, as_csv: bool) -> None:
    asyncio.run(_export(screen, as_csv))


async def _list(screen: Screen, wanted: Query, limit: int, as_json: bool) -> None:
    async with open_history(load_settings().data_dir) as store:
        entries = await store.read(history.page, None, wanted, limit + 1)
        if as_json:
            for entry in entries[:limit]:
                if record := await store.read(history.load, None, entry.id):
                    _emit(screen, record)
        elif entries:
            screen.show(entry_line(entry, screen.t) for entry in entries[:limit])
        else:
            screen.note(
                screen.t("terminal.no_history" if wanted == Query() else "terminal.no_match")
            )
        if len(entries) > limit:
            screen.note(screen.t("terminal.older", limit=limit))


async def _export(screen: Screen, as_csv: bool) -> None:
    header = history_csv([], screen.t) if as_csv else b""
    async with open_history(load_settings().data_dir) as store:
        screen.write(header)
        after = 0
        while records := await store.read(history.batch, None, after):
            if as_csv:
                table = history_csv((record.verdict for record in records), screen.t)
                screen.write(table.removeprefix(header))
            else:
                for record in records:
                    _emit(screen, record)
            after = records[-1].verdict.id or 0


def _emit(screen: Screen, record: Record) -> None:
    screen.emit(record.verdict.model_dump() | {"chat": record.chat})
