"""Turn orders into results, with the engine and a journal of its calls."""

from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from functools import partial
from typing import Protocol

from bot.failure import for_chat
from bot.jobs.order import Order, Result, Status
from bot.settings.app import Settings
from engine.notice import Notice
from storage.journal import Journal, open_journal
lazy from bot.wiring import open_engine
lazy from engine.check import Engine, Hooks

Announce = Callable[[Notice], None]


class Checker(Protocol):
    async def check(self, job: str, order: str) -> str:
        """An Order in and a Result out, as JSON. A check that fails has a result too."""

    async def statuses(self) -> dict[str, Status]:
        """Of the checks that are running."""

    async def forget(self, jobs: set[str]) -> None:
        """Drop what was journalled for these."""

    async def keep_only(self, jobs: set[str], as_of: float) -> None:
        """Drop what was journalled before `as_of` for any other."""


OpenChecker = Callable[[Settings, Announce], AbstractAsyncContextManager[Checker]]


class _Here:
    def __init__(self, engine: Engine, journal: Journal) -> None:
        self._engine = engine
        self._journal = journal
        self._statuses: dict[str, Status] = {}

    async def check(self, job: str, order: str) -> str:
        status = self._statuses[job] = Status()
        try:
            result = await self._check(job, Order.model_validate_json(order), status)
        except Exception as error:
            result = Result(failure=for_chat(error), usage=status.usage)
        finally:
            self._statuses.pop(job, None)
        return result.model_dump_json()

    async def _check(self, job: str, order: Order, status: Status) -> Result:
        hooks = Hooks(
            report=partial(setattr, status, "progress"),
            journal=await self._journal.of(job),
            on_usage=partial(setattr, status, "usage"),
            party=order.chat,
        )
        if order.revises:
            text = order.request.text
            verdict = await self._engine.revise(order.revises, text, order.author, hooks)
        else:
            verdict = await self._engine.check(order.request, hooks)
        return Result(verdict=verdict, usage=verdict.usage)

    async def statuses(self) -> dict[str, Status]:
        return dict(self._statuses)

    async def forget(self, jobs: set[str]) -> None:
        await self._journal.forget(jobs)

    async def keep_only(self, jobs: set[str], as_of: float) -> None:
        await self._journal.keep_only(jobs, as_of)


@asynccontextmanager
async def open_checker(settings: Settings, announce: Announce) -> AsyncIterator[Checker]:
    """In this process."""
    async with (
        open_journal(settings.data_dir) as journal,
        open_engine(settings, journal.self_checks, announce) as engine,
    ):
        if engine.embedder and settings.options().merges_paraphrases:
            engine.embedder.warm()  # or the first claim waits seconds for it
        yield _Here(engine, journal)
