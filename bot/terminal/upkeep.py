"""`delete` and `backup`."""

import asyncio
from pathlib import Path

from bot.ops.scrub import scrub
from bot.settings.app import Settings, load_settings
from bot.terminal.screen import Screen
from bot.terminal.stored import find
from engine.notice import ArbiterError
from storage import erase
from storage.backup import back_up
from storage.database import HISTORY_FILE, open_history


def delete_verdict(screen: Screen, id_: str) -> None:
    count = asyncio.run(_delete(load_settings(), id_))
    if count > 1:
        screen.say(screen.t("terminal.deleted_with_revisions", count=count - 1))
    else:
        screen.say(screen.t("terminal.deleted"))


def copy_history(screen: Screen, name: str) -> None:
    folder = load_settings().data_dir
    # A wrong data folder would otherwise give an empty copy that passes for a backup.
    if not (folder / HISTORY_FILE).exists():
        raise ArbiterError("terminal.nothing_to_copy", path=str(folder))
    asyncio.run(_copy(folder, Path(name)))
    screen.say(screen.t("terminal.saved", path=name))


async def _delete(settings: Settings, id_: str) -> int:
    record = await find(settings, id_)
    async with open_history(settings.data_dir) as store:
        erased = await store.write(erase.verdict, record.chat, record.verdict.id or 0)
    await scrub(settings.data_dir)
    return erased.count


async def _copy(folder: Path, target: Path) -> None:
    async with open_history(folder) as store:
        await store.read(back_up, target)
