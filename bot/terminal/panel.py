"""The engine, for the length of one command."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from bot.cards.status import progress_line
from bot.settings.app import Settings
from bot.terminal.screen import Screen
from bot.wiring import open_engine
from engine.check import Engine, Hooks
from engine.models.base import Memory
from storage.database import StorageError
from storage.journal import open_journal


class _NoMemory:
    async def get(self, key: str) -> str | None:
        return None

    async def put(self, key: str, value: str) -> None:
        pass


@asynccontextmanager
async def self_checks(settings: Settings) -> AsyncIterator[Memory]:
    """Without the data folder the self-check is only run again, which is no reason to stop."""
    async with AsyncExitStack() as stack:
        memory: Memory
        try:
            memory = (await stack.enter_async_context(open_journal(settings.data_dir))).self_checks
        except StorageError:
            memory = _NoMemory()
        yield memory


@asynccontextmanager
async def open_panel(screen: Screen, settings: Settings) -> AsyncIterator[Engine]:
    async with (
        self_checks(settings) as memory,
        open_engine(settings, memory, screen.announce) as engine,
    ):
        yield engine


def showing_progress(screen: Screen) -> Hooks:
    return Hooks(report=lambda progress: screen.update(progress_line(progress, screen.t)))
