"""See each check through, from its admission to the delivery of its answer."""

import asyncio
import time
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial

import structlog

from bot.chat import answer
from bot.chat.courier import Courier
from bot.chat.delivery import Delivery, persistently
from bot.chat.messenger import UndeliverableError
from bot.chat.pending_replies import PendingReplies
from bot.chat.submitting import Submitter
from bot.chat.ticket import Ticket, job_id_for
from bot.chat.waiting import show_progress
from bot.failure import for_chat
from bot.jobs.dispatcher import Dispatcher, Watch
from bot.jobs.order import CHECKER_LOST, Result
from bot.jobs.queue import LONGEST_BETWEEN_LOOKS
from bot.ops import metrics
from bot.ops.scrub import scrub
from bot.settings.app import Settings
from bot.tasks import Tasks
from engine.base_verdict import Usage
from engine.notice import ArbiterError, notice
from storage import jobs, usage
from storage.database import StorageError, Store
from storage.erase import Erased
from storage.jobs import Job

# One look takes an ended job out of the queue, and at another its worker drops its journal.
_LETTING_GO = 2 * LONGEST_BETWEEN_LOOKS + 1

log = structlog.get_logger()


class Checks:
    def __init__(
        self,
        settings: Settings,
        store: Store,
        dispatcher: Dispatcher,
        courier: Courier,
        tasks: Tasks,
    ) -> None:
        self._settings = settings
        self._store = store
        self._dispatcher = dispatcher
        self._courier = courier
        self._tasks = tasks
        self._submitter = Submitter(store, dispatcher, courier, settings.concurrent_checks)
        self._delivery = Delivery(store, courier, tasks)
        self.replies = PendingReplies()
        self._watches: dict[str, Watch] = {}

    async def resume(self) -> None:
        await self._delivery.resume()
        for job in await self._store.read(jobs.unfinished):
            ticket = Ticket.model_validate_json(job.ticket)
            # The jobs of a messenger that is switched off wait for its return.
            if ticket.place.messenger in self._courier.messengers:
                self._follow(job, ticket, resumed=True)

    async def start(self, job: Job, ticket: Ticket, *, once: bool = False) -> None:
        """Raises ArbiterError at a limit and, with `once`, where the same check is running."""
        daily: dict[usage.Scope, int] = {
            "person": self._settings.daily_per_person,
            "chat": self._settings.daily_per_chat,
            "total": self._settings.daily_total,
        }
        limit = self._settings.queue_limit
        if await self._store.write(jobs.admit, job, ticket.person.id, daily, limit, once=once):
            log.info("check_admitted", job=job.id, chat=job.chat)
            self._follow(job, ticket, resumed=False)

    def cancel(self, job: str) -> bool:
        """False where it has ended already."""
        watch = self._watches.get(job)
        if watch is None or watch.result.done():
            return False
        spent = watch.status.usage if watch.status else Usage()
        watch.result.set_result(Result(failure=notice(answer.CANCELLED), usage=spent))
        return True

    async def purge(self, erased: Erased) -> None:
        """Take deleted text out of the queue, the journal and the files' write-ahead logs."""
        for job in erased.jobs:
            self.cancel(job)
        await self._dispatcher.sweep()
        await scrub(self._settings.data_dir)
        self._tasks.spawn(scrub(self._settings.data_dir, after=_LETTING_GO))

    def _follow(self, job: Job, ticket: Ticket, *, resumed: bool) -> None:
        if job.state == "decided":
            self._tasks.spawn(self._deliver(job, ticket, job.message))
            return
        # Watched from this moment, or the dispatcher would sweep a resumed job away.
        watching = ExitStack()
        watch = self._watches[job.id] = watching.enter_context(self._dispatcher.watch(job.id))
        watching.callback(self._watches.pop, job.id)
        watching.enter_context(metrics.OPEN_CHECKS.track_inprogress())
        delivery = self._tasks.spawn(self._see_through(job, ticket, watch, watching, resumed))
        self.replies.expect(job.chat, job.message, delivery)
        if job.revises:
            self.replies.expect(job.chat, ticket.place.thread, delivery)

    async def _see_through(
        self, job: Job, ticket: Ticket, watch: Watch, watching: ExitStack, resumed: bool
    ) -> None:
        started = time.monotonic()
        showing = self._tasks.spawn(self._show(job, ticket, watch, asyncio.current_task()))
        with watching:
            running = self._tasks.spawn(self._submitter.run(job, ticket, watch, resumed))
            result = await asyncio.shield(watch.result)
            running.cancel()
            decided = await self._settle(job, ticket, result, was_queued=bool(watch.position))
        metrics.count_result(result, time.monotonic() - started)
        log.info("check_ended", job=job.id, **result.for_log())
        message = await showing
        if decided:
            await self._deliver(decided, ticket, message)
        elif message:
            await self._delivery.withdraw(ticket, message)

    async def _settle(
        self, job: Job, ticket: Ticket, result: Result, *, was_queued: bool
    ) -> Job | None:
        # What asked no model is given back; a check that was cut short may have calls in flight.
        cut_short = result.failure in (notice(answer.CANCELLED), notice(CHECKER_LOST))
        counted = bool(result.usage.calls) or (cut_short and not was_queued)

        async def settle(outcome: Result) -> Job | None:
            write = self._store.unhurried.write
            return await persistently(
                lambda: write(answer.settle, job.id, ticket, outcome, counted)
            )

        try:
            return await settle(result)
        except Exception as error:  # a verdict that cannot be stored must not end in silence
            return await settle(Result(failure=for_chat(error), usage=result.usage))

    async def _show(
        self, job: Job, ticket: Ticket, watch: Watch, delivery: asyncio.Task[None] | None
    ) -> str | None:
        async def remember(message: str) -> None:
            self.replies.expect(job.chat, message, delivery)
            with suppress(StorageError):  # without it, a restart only sends a new message
                await self._store.urgent.write(jobs.set_message, job.id, message)

        with suppress(UndeliverableError):
            return await show_progress(self._courier, job.id, ticket, watch, job.message, remember)
        return None

    async def _deliver(self, job: Job, ticket: Ticket, message: str | None) -> None:
        if ticket.may_be_new and answer.is_mere_talk(answer.failure_of(job)):
            try:
                await self._check_by_itself(job, ticket, message)
                return
            except ArbiterError as error:
                job = replace(job, failure=for_chat(error).model_dump_json())
        await self._delivery.deliver(job, ticket, message)

    async def _check_by_itself(self, job: Job, ticket: Ticket, message: str | None) -> None:
        new = ticket.model_copy(update={"may_be_new": False})
        fields = (job_id_for(job.id), job.chat, new.model_dump_json(), job.fingerprint)
        await self.start(Job(*fields, message=message), new)
        await persistently(partial(self._store.write, jobs.remove, job.id))
