"""Runs a real messenger against its fake, as `serve` would."""

from contextlib import asynccontextmanager

from aiohttp import web


@asynccontextmanager
async def hosted(messenger, desk, webhook_port):
    app = web.Application()
    await messenger.start(desk, app.router)
    runner = web.AppRunner(app, shutdown_timeout=0.1)
    await runner.setup()
    if webhook_port:
        await web.TCPSite(runner, "127.0.0.1", webhook_port).start()
    try:
        yield messenger
    finally:
        await runner.cleanup()
        await messenger.stop()
