"""Hand a check to the queue, files and all, once its chat has a seat free."""

import asyncio
from collections import Counter
from contextlib import nullcontext
from weakref import WeakValueDictionary

from bot.chat.attachments import fetched
from bot.chat.courier import Courier
from bot.chat.ticket import Ticket
from bot.failure import for_chat
from bot.jobs.dispatcher import Dispatcher, Watch
from bot.jobs.order import Order, Result
from engine.notice import ArbiterError
from storage import history
from storage.database import Store
from storage.jobs import Job

_CHAT_SHARE = 4  # one chat may run a quarter of the checks that can run at once
_WITH_FILES = 2  # orders in the making; each holds several copies of its files


class Submitter:
    def __init__(self, store: Store, dispatcher: Dispatcher, courier: Courier, seats: int) -> None:
        self._store = store
        self._dispatcher = dispatcher
        self._courier = courier
        self._share = max(1, seats // _CHAT_SHARE)
        self._open_by_chat: Counter[str] = Counter()
        self._seats: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()
        self._with_files = asyncio.Semaphore(_WITH_FILES)

    async def run(self, job: Job, ticket: Ticket, watch: Watch, resumed: bool) -> None:
        """Keeps its seat until `watch` has a result. An error becomes that result."""
        seats = self._seats.setdefault(job.chat, asyncio.Semaphore(self._share))
        self._open_by_chat[job.chat] += 1
        ahead = self._open_by_chat[job.chat]
        watch.position = max(0, ahead - self._share)
        try:
            async with seats:
                watch.position = 0
                if not (resumed and await self._dispatcher.queue.holds(job.id)):
                    async with self._with_files if ticket.question.attachments else nullcontext():
                        # A chat's first check goes ahead of a busy chat's tenth.
                        await self._submit(job, ticket, priority=ahead)
                await asyncio.shield(watch.result)
        except Exception as error:
            if not watch.result.done():
                watch.result.set_result(Result(failure=for_chat(error)))
        finally:
            self._open_by_chat -= Counter([job.chat])

    async def _submit(self, job: Job, ticket: Ticket, priority: int) -> None:
        request = await fetched(self._courier.messenger(ticket.place), ticket.question)
        order = Order(request=request, author=ticket.person.name, chat=job.chat)
        if job.revises:
            if not (record := await self._store.read(history.load, job.chat, job.revises)):
                raise ArbiterError("chat.not_found")
            order.revises = record.verdict
        write = order.model_dump_json
        written = await asyncio.to_thread(write) if request.files else write()
        del request, order, write  # they may hold megabytes of files
        await self._dispatcher.submit(job.id, written, priority)
