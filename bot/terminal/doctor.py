"""`doctor`: try everything that is set up, and name the fix for whatever fails."""

import asyncio
from collections.abc import AsyncIterator, Awaitable

from bot.cards.card import worded
from bot.chat.messenger import Messenger
from bot.doctor import Finding, examine
from bot.messengers import configured_messengers
from bot.ops.logs import configure_logs
from bot.settings.app import Settings, load_settings
from bot.terminal.panel import self_checks
from bot.terminal.screen import Screen
from engine.notice import ArbiterError, Notice, notice
from storage.database import is_whole, open_history
from storage.journal import open_journal
lazy from bot.jobs.queue import open_queue


def diagnose(screen: Screen) -> None:
    if problems := asyncio.run(_report(screen, load_settings())):
        raise ArbiterError("terminal.doctor.problems", count=problems)


async def _report(screen: Screen, settings: Settings) -> int:
    problems = 0
    with screen.waiting(screen.t("terminal.doctor.working")):
        async for ok, news in _findings(screen, settings):
            screen.say(f"{'✓' if ok else '✗'} {worded(news, screen.t)}")
            problems += not ok
    return problems


async def _findings(screen: Screen, settings: Settings) -> AsyncIterator[Finding]:
    yield True, notice("terminal.doctor.settings")
    yield await _finding(_storage(settings))
    try:
        messengers = configured_messengers(settings)
    except ArbiterError as error:
        yield False, error.notice
    else:
        if not messengers:
            yield True, notice("terminal.doctor.no_messenger")
        for messenger in messengers.values():
            yield await _finding(_tokens(messenger))
    if settings.queue_url:
        yield await _finding(_queue(settings))
    async with self_checks(settings) as memory:
        async for finding in examine(settings, memory, screen.announce):
            yield finding


async def _finding(probe: Awaitable[Notice]) -> Finding:
    try:
        return True, await probe
    except ArbiterError as error:
        return False, error.notice


async def _storage(settings: Settings) -> Notice:
    async with open_history(settings.data_dir) as store, open_journal(settings.data_dir):
        await store.write(lambda _db: None)
        if not await store.read(is_whole):
            raise ArbiterError("storage.damaged", path=str(store.path))
    return notice("terminal.doctor.storage", path=str(settings.data_dir))


async def _tokens(messenger: Messenger) -> Notice:
    try:
        return await messenger.diagnose()
    finally:
        await messenger.stop()


async def _queue(settings: Settings) -> Notice:
    configure_logs("critical")  # DBOS's own log lines may quote the URL
    async with open_queue(settings, None) as queue:
        await queue.holds("")
    return notice("terminal.doctor.queue")
