"""Slack as a Messenger."""

import asyncio
from collections.abc import Sequence
from typing import Literal

from aiohttp import web
from pydantic import SecretStr

from bot.chat.events import Command, Person, Place
from bot.chat.messenger import Desk, Rate, RetryLaterError, UndeliverableError
from bot.settings.app import Settings
from bot.slack.api import Api, log, plain_errors
from bot.slack.commands import Commands
from bot.slack.inbound import Inbound
from bot.slack.manifest import PATH, SCOPES
from bot.slack.outbound import Outbound
from bot.slack.transport import Socket, http_handler
from bot.slack.workspace import Identity, Workspace, untagged
from engine.cancel import cancel_all
from engine.notice import ArbiterError, Notice, notice

_GREETING_SECONDS = 10
_LONGEST_PAUSE = 60


class SlackMessenger(Outbound):
    name = "slack"

    def __init__(self, settings: Settings) -> None:
        super().__init__(Api(settings))
        self._commands = Commands(settings.slack_commands)
        self._workspace = Workspace(self._api)
        self._app_token = _revealed(settings.slack_app_token)
        self._signing_secret = _revealed(settings.slack_signing_secret)
        if not self._app_token and not self._signing_secret:
            raise ArbiterError("slack.no_way_in")
        self._socket: Socket | None = None
        self._connecting: asyncio.Task[None] | None = None

    async def start(self, desk: Desk, routes: web.UrlDispatcher) -> None:
        try:
            greeting = await self._greet()
        except RetryLaterError:
            greeting = None
        except ArbiterError:
            await self._api.close()
            raise
        app = Inbound(self._api, self._workspace, self._commands, desk).app(self._signing_secret)
        if self._app_token:
            self._socket = Socket(self._api, self._app_token, app)
        else:
            routes.add_post(PATH, http_handler(app))
        self._connecting = asyncio.create_task(self._connect(greeting))

    async def stop(self) -> None:
        if self._connecting:
            await cancel_all([self._connecting])
        if self._socket:
            await self._socket.close()  # type: ignore[no-untyped-call]
        await self._api.close()

    async def diagnose(self) -> Notice:
        try:
            me, _ = await self._greet()
        except RetryLaterError:
            raise ArbiterError("slack.unreachable") from None
        finally:
            if not self._connecting:
                await self._api.close()
        return notice("slack.ready", name=me.name, team=me.team_name)

    async def is_admin(self, place: Place, person: Person) -> bool:
        return place.private or (await self._workspace.profile(untagged(person.id))).admin

    def rates(self, place: Place, action: Literal["send", "edit"]) -> Sequence[Rate]:
        if action == "edit":
            return [Rate("slack edits", 50, 60)]
        return [Rate(f"{place.chat} posts", 60, 60)]

    def spell(self, command: Command) -> str:
        return self._commands.spell(command)

    async def _greet(self) -> tuple[Identity, str | None]:
        """Try both tokens: who the bot is, and the socket's address."""
        try:
            async with asyncio.timeout(_GREETING_SECONDS):
                return await self._identify(), await self._socket_address()
        except TimeoutError:
            raise RetryLaterError from None

    async def _identify(self) -> Identity:
        self._workspace.identity.cache_clear()
        try:
            me = await self._workspace.identity()
        except UndeliverableError as error:
            raise ArbiterError("slack.bot_token_refused", reason=str(error)) from None
        if not me.bot and not str(self._api.client.token).startswith("xoxb-"):
            raise ArbiterError("slack.bot_token_refused", reason="not_a_bot_token")
        if me.scopes and (missing := sorted(set(SCOPES) - me.scopes)):
            raise ArbiterError("slack.missing_scopes", scopes=", ".join(missing))
        return me

    async def _socket_address(self) -> str | None:
        if not self._app_token:
            return None
        try:
            with plain_errors():
                opened = await self._api.client.apps_connections_open(app_token=self._app_token)
        except UndeliverableError as error:
            raise ArbiterError("slack.app_token_refused", reason=str(error)) from None
        return str(opened["url"])

    async def _connect(self, greeting: tuple[Identity, str | None] | None) -> None:
        pause = 0.5
        while not greeting:
            log.warning("slack_not_connected", retry_in=pause)
            await asyncio.sleep(pause)
            try:
                greeting = await self._greet()
            except RetryLaterError as error:
                pause = error.seconds or min(pause * 2, _LONGEST_PAUSE)
            except ArbiterError as error:
                log.error(error.notice.key, **error.notice.values)
                pause = _LONGEST_PAUSE
        me, address = greeting
        if self._socket:
            await self._socket.open(address)
        log.info("slack_listening", team=me.team)


def _revealed(secret: SecretStr | None) -> str:
    return secret.get_secret_value().strip() if secret else ""
