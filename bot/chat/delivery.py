"""Put a decided check's answer into its chat, and leave no progress message looking busy."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial

import structlog

from bot.cards.card import Card, line
from bot.chat import answer
from bot.chat.courier import Courier
from bot.chat.events import Place
from bot.chat.messenger import UndeliverableError
from bot.chat.ticket import Ticket
from bot.failure import for_chat
from bot.tasks import Tasks
from locales.translator import Translator
from storage import leftovers
from storage.database import StorageError, Store
from storage.jobs import Job
from storage.leftovers import Leftover

_STORAGE_PAUSE = 2
_TIDY_PAUSE = 5

log = structlog.get_logger()


class Delivery:
    def __init__(self, store: Store, courier: Courier, tasks: Tasks) -> None:
        self._store = store.unhurried
        self._courier = courier
        self._tasks = tasks

    async def resume(self) -> None:
        for leftover in await self._store.read(leftovers.pending):
            self._tasks.spawn(self._tidy(leftover))

    async def deliver(self, job: Job, ticket: Ticket, message: str | None) -> None:
        """Into `message`, which has shown the progress, wherever that can be edited soon."""
        try:
            card = await persistently(partial(self._store.read, answer.answer_card, job, ticket))
        except Exception as error:  # a card that cannot be worded must not end in silence
            job = replace(job, verdict=None, failure=for_chat(error).model_dump_json())
            card = await self._store.read(answer.answer_card, job, ticket)
        delivered = leftover = None
        if card:
            try:
                delivered = await self._courier.replace(ticket.place, message, card)
            except UndeliverableError as error:
                log.warning("undeliverable", job=job.id, chat=job.chat, code=str(error))
        elif message:
            await self.withdraw(ticket, message)
        if message and delivered and delivered != message:
            leftover = _leftover(ticket, message, "chat.waiting.below")
        about = [delivered, ticket.place.thread] if job.verdict else []
        keep = bool(job.failure and card and card.buttons)
        # An edit can be made twice, and a new message cannot.
        store = self._store if delivered == message else self._store.urgent
        await persistently(partial(store.write, answer.close, job, about, keep, leftover))
        if leftover:
            self._tasks.spawn(self._tidy(leftover))

    async def withdraw(self, ticket: Ticket, message: str) -> None:
        """The check was deleted on its way."""
        leftover = _leftover(ticket, message, "chat.deleted")
        await persistently(partial(self._store.write, leftovers.add, leftover))
        self._tasks.spawn(self._tidy(leftover))

    async def _tidy(self, leftover: Leftover) -> None:
        place, card = Place.model_validate_json(leftover.place), Card([line(leftover.text)])
        if place.messenger not in self._courier.messengers:
            return
        while not await self._courier.edit_if_spare(place, leftover.message, card):  # noqa: ASYNC110
            await asyncio.sleep(_TIDY_PAUSE)
        await persistently(partial(self._store.write, leftovers.remove, leftover))


def _leftover(ticket: Ticket, message: str, key: str) -> Leftover:
    return Leftover(ticket.place.model_dump_json(), message, Translator(ticket.language)(key))


async def persistently[T](write: Callable[[], Awaitable[T]]) -> T:
    """A verdict has been paid for, so it outwaits a full disk."""
    while True:
        try:
            return await write()
        except StorageError as error:
            log.error("storage_failed", exc_info=error)
            await asyncio.sleep(_STORAGE_PAUSE)
