"""`invite`: a one-time code that makes its user the owner."""

import asyncio
from contextlib import suppress

from bot.settings.app import Settings, load_settings
from bot.slack.commands import Commands
from bot.terminal.screen import Screen
from engine.notice import ArbiterError
from storage import grants
from storage.database import open_history
lazy from bot.telegram.messenger import TelegramMessenger

_USERNAME_SECONDS = 4


def invite_owner(screen: Screen) -> None:
    asyncio.run(_invite(screen, load_settings()))


async def _invite(screen: Screen, settings: Settings) -> None:
    slack = Commands(settings.slack_commands).spell("start")
    async with open_history(settings.data_dir) as store:
        code = await store.write(grants.invite)
    screen.say(screen.t("terminal.invite.about", count=grants.INVITE_HOURS))
    screen.say(f"  Telegram: /start {code}\n  Slack:    {slack} {code}")
    if settings.telegram_token and (username := await _telegram_username(settings)):
        screen.say(screen.t("terminal.invite.link", link=f"https://t.me/{username}?start={code}"))


async def _telegram_username(settings: Settings) -> str | None:
    with suppress(ArbiterError, TimeoutError):
        return await asyncio.wait_for(TelegramMessenger(settings).username(), _USERNAME_SECONDS)
    return None
