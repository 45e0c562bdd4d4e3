"""`verify` and `calc`."""

import asyncio

from bot.settings.app import Settings, load_settings
from bot.terminal.panel import open_panel, showing_progress
from bot.terminal.results import Form
from bot.terminal.screen import Screen
from bot.terminal.stored import deliver
from engine.options import Profile
from engine.request import Request


def verify(screen: Screen, request: Request, profile: Profile | None, form: Form) -> None:
    settings = load_settings(profile=profile) if profile else load_settings()
    request = request.model_copy(update={"options": settings.options()})
    asyncio.run(_verify(screen, settings, request, form))


async def _verify(screen: Screen, settings: Settings, request: Request, form: Form) -> None:
    async with open_panel(screen, settings) as engine:
        with screen.waiting(screen.t("terminal.asking")):
            verdict = await engine.check(request, showing_progress(screen))
        await deliver(screen, settings, verdict, form)
