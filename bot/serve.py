"""Put the parts together for `arbiter serve` and `arbiter worker`."""

import asyncio
import signal
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import (
    AbstractAsyncContextManager,
    AsyncExitStack,
    asynccontextmanager,
    contextmanager,
)

from aiohttp import web
from filelock import FileLock, Timeout

from bot.chat.access import Access
from bot.chat.checks import Checks
from bot.chat.courier import Courier
from bot.chat.desk import FrontDesk
from bot.chat.turn import Services
from bot.jobs.apart.parent import open_checker_apart
from bot.jobs.checker import Announce, Checker, OpenChecker, open_checker
from bot.jobs.dispatcher import Dispatcher
from bot.jobs.queue import Queue, open_queue
from bot.jobs.worker import open_worker
from bot.messengers import configured_messengers
from bot.ops.scrub import scrub
from bot.ops.web import listen, serve_health
from bot.settings.app import Settings
from bot.tasks import Tasks
from engine.notice import ArbiterError, notice
from storage import erase
from storage.database import create_privately, explained, open_history, try_writing

_HOUSEKEEPING_EVERY = 600


@asynccontextmanager
async def serving(
    settings: Settings, announce: Announce, open_checker: OpenChecker = open_checker_apart
) -> AsyncIterator[None]:
    """Keep the chats and the history; and, with no Postgres queue, do the checks too."""
    messengers = configured_messengers(settings)
    if not messengers:
        raise ArbiterError("serve.no_messenger")
    async with AsyncExitStack() as stack:
        enter = stack.enter_async_context
        stack.enter_context(_alone(settings))
        store = await enter(open_history(settings.data_dir))
        checker = None if settings.queue_url else await enter(open_checker(settings, announce))
        queue = await enter(_checking(settings, checker) if checker else open_queue(settings, None))
        tasks = await enter(Tasks())
        access = await Access.load(store, settings.allow)
        courier = Courier(messengers, access)
        dispatcher = Dispatcher(queue)
        checks = Checks(settings, store, dispatcher, courier, tasks)
        desk = FrontDesk(Services(settings, store, access, courier, checks), tasks)
        stack.callback(desk.close)

        async def keep_house() -> None:
            courier.pacer.forget_idle()
            erased = await store.write(erase.expired, settings.retention_days)
            if erased.count:
                await checks.purge(erased)

        async def probe() -> None:
            await asyncio.gather(store.write(try_writing), queue.holds(""))
            if checker:
                await checker.statuses()

        await checks.resume()
        await desk.resume()
        dispatcher.start(tasks)
        tasks.every(_HOUSEKEEPING_EVERY, keep_house)
        webhooks = web.Application()
        for messenger in messengers.values():
            stack.push_async_callback(messenger.stop)
            await messenger.start(desk, webhooks.router)
        stack.push_async_callback(store.read, lambda _db: None)  # for the last ids to be stored
        stack.push_async_callback(courier.close)
        if webhooks.router.routes():
            await enter(listen(webhooks, settings.webhook_host, settings.webhook_port))
        await enter(serve_health(settings, probe))
        announce(notice("serve.ready", messengers=", ".join(map(str.title, messengers))))
        if settings.queue_url:
            announce(notice("serve.needs_workers"))
        if not access.has_owner:
            announce(notice("serve.no_owner"))
        yield


@asynccontextmanager
async def working(settings: Settings, announce: Announce) -> AsyncIterator[None]:
    if not settings.queue_url:
        raise ArbiterError("serve.needs_postgres")
    async with (
        open_checker(settings, announce) as checker,
        _checking(settings, checker) as queue,
        serve_health(settings, queue.taken),
    ):
        announce(notice("serve.worker_ready"))
        yield


async def until_stopped(running: AbstractAsyncContextManager[None]) -> None:
    """SIGTERM and Ctrl-C end it, during start-up too. Open checks go on at the next start."""
    task = asyncio.current_task()
    assert task
    loop = asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        loop.add_signal_handler(number, lambda: task.cancelling() or task.cancel())
    try:
        async with running:
            await asyncio.Future()
    except asyncio.CancelledError:
        task.uncancel()


@asynccontextmanager
async def _checking(settings: Settings, checker: Checker) -> AsyncIterator[Queue]:
    async with open_worker(settings, checker) as queue, Tasks() as tasks:

        async def keep_house() -> None:
            now = time.time()
            await checker.keep_only({entry.job for entry in await queue.active()}, as_of=now)
            await scrub(settings.data_dir)

        tasks.every(_HOUSEKEEPING_EVERY, keep_house)
        yield queue


@contextmanager
def _alone(settings: Settings) -> Iterator[None]:
    """A second `serve` on one folder would answer everything twice."""
    path = settings.data_dir / "serve.lock"
    lock = FileLock(path, blocking=False, mode=0o600)
    with explained(settings.data_dir):
        create_privately(path)
        try:
            lock.acquire()
        except Timeout:
            raise ArbiterError("serve.already_running", path=str(settings.data_dir)) from None
    try:
        yield
    finally:
        lock.release()
