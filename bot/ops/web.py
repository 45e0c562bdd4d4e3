"""The two HTTP listeners: webhooks for the messengers, and health for the operator."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager

import structlog
from aiohttp import web
from prometheus_client.aiohttp import make_aiohttp_handler

from bot.settings.app import Settings
from engine.notice import ArbiterError

_PROBE_SECONDS = 3

log = structlog.get_logger()


@asynccontextmanager
async def listen(app: web.Application, host: str, port: int) -> AsyncIterator[None]:
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=2)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError:
            raise ArbiterError("serve.port_taken", address=f"{host}:{port}") from None
        yield
    finally:
        await runner.cleanup()


@asynccontextmanager
async def serve_health(
    settings: Settings, probe: Callable[[], Awaitable[object]]
) -> AsyncIterator[None]:
    probing: asyncio.Future[object] | None = None

    async def healthz(_request: web.Request) -> web.Response:
        # A probe of a lost database keeps a thread until its return, so only one is ever out.
        nonlocal probing
        if probing is None or probing.done():
            probing = asyncio.ensure_future(probe())
        try:
            await asyncio.wait_for(asyncio.shield(probing), _PROBE_SECONDS)
        except Exception:
            log.exception("unhealthy")
            return web.Response(status=503, text="failing\n")
        return web.Response(text="ok\n")

    app = web.Application()
    app.add_routes([web.get("/healthz", healthz), web.get("/metrics", make_aiohttp_handler())])
    async with AsyncExitStack() as stack:
        try:
            await stack.enter_async_context(listen(app, settings.health_host, settings.health_port))
        except ArbiterError:
            # Several workers may share a machine; that is no reason to stop one.
            log.warning("health_port_taken", port=settings.health_port)
        yield
