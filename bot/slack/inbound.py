"""The Bolt app: hands each payload to the desk, and only then lets Slack know it arrived."""

import re

from slack_bolt import BoltResponse
from slack_bolt.async_app import AsyncAck, AsyncApp
from slack_bolt.authorization import AuthorizeResult
from slack_sdk.web.async_client import AsyncWebClient

from bot.chat.events import Message, Person, Place, Press
from bot.chat.messenger import Desk, RetryLaterError, UndeliverableError
from bot.slack import views
from bot.slack.api import Api, Json, library_log, log
from bot.slack.commands import Commands
from bot.slack.manifest import SHORTCUT
from bot.slack.messages import MessageReader
from bot.slack.workspace import Workspace, tagged
from locales.translator import Translator

_ANY = re.compile(".*")


class Inbound:
    def __init__(self, api: Api, workspace: Workspace, commands: Commands, desk: Desk) -> None:
        self._api = api
        self._workspace = workspace
        self._reader = MessageReader(api, workspace, commands)
        self._desk = desk

    def app(self, signing_secret: str) -> AsyncApp:
        app = AsyncApp(
            name="arbiter",
            client=AsyncWebClient(logger=library_log),  # unused: calls go through Api
            authorize=lambda: self._authorize(),  # Bolt would take a method's self for an argument
            signing_secret=signing_secret,
            # Otherwise Bolt confirms an event before its listener has stored it.
            process_before_response=True,
            logger=library_log,
        )
        app.event(_ANY)(self._event)
        app.command(_ANY)(self._command)
        app.message_shortcut(SHORTCUT)(self._shortcut)
        app.action(_ANY)(self._button)
        app.view(_ANY)(self._form)
        app.error(self._failed)
        return app

    async def _authorize(self) -> AuthorizeResult:
        me = await self._workspace.identity()
        return AuthorizeResult(
            enterprise_id=None, team_id=me.team, bot_user_id=me.user, bot_id=me.bot
        )

    async def _failed(self, error: Exception) -> BoltResponse:
        reason = str(error) if isinstance(error, UndeliverableError) else type(error).__name__
        log.error("slack_event_unconfirmed", reason=reason)
        return BoltResponse(status=500)

    async def _event(self, event: Json) -> None:
        if event["type"] == "app_home_opened" and event.get("tab") == "home":
            await self._show_home(event["user"], event["channel"])
        elif event["type"] in ("message", "app_mention") and (
            message := await self._reader.written(event)
        ):
            await self._desk.receive(message)

    async def _command(self, body: Json, ack: AsyncAck) -> None:
        message = await self._reader.slash(body)
        bare_calc = message.command == "calc" and not message.text
        if not (bare_calc and await self._open_form(body, message.place, message.person)):
            await self._desk.receive(message)
        # Slack hides a command unless asked, and the others would see an answer to nothing.
        asks = message.command in ("verify", "calc") and message.text and not message.place.private
        await ack({"response_type": "in_channel"} if asks else "")

    async def _shortcut(self, body: Json, ack: AsyncAck) -> None:
        await self._desk.receive(await self._reader.shortcut(body))
        await ack()

    async def _form(self, body: Json, view: Json, ack: AsyncAck) -> None:
        problem, answers = views.filled_in(view)
        await self._desk.receive(
            Message(
                id=tagged(view["id"]),
                place=views.place_of(view),
                person=await self._reader.person(body["user"]["id"]),
                command="calc",
                text=problem,
                answers=answers,
            )
        )
        await ack()

    async def _button(self, body: Json, action: Json, ack: AsyncAck) -> None:
        person = await self._reader.person(body["user"]["id"])
        place = await self._place_of_button(body)
        name = action["action_id"].partition(":")[0]
        if name == views.OPEN_FORM:
            await self._open_form(body, place, person)
        elif name == views.ADD_ANSWER:
            longer = views.form(place, Translator(person.language), int(action["value"]))
            await self._api.call("views.update", view_id=body["view"]["id"], view=longer)
        else:
            await self._desk.receive(
                Press(
                    id=tagged(body["trigger_id"]),
                    place=place,
                    person=person,
                    action=action.get("value", ""),
                    message=_editable(body.get("message")),
                )
            )
        await ack()

    async def _place_of_button(self, body: Json) -> Place:
        if "view" in body:
            return views.place_of(body["view"])
        message = body.get("message") or body["container"]
        # A thread's first message names its own thread, but stands in the channel.
        thread = message.get("thread_ts") if message.get("thread_ts") != message.get("ts") else None
        return await self._reader.place(body["channel"]["id"], thread, body.get("response_url"))

    async def _open_form(self, body: Json, place: Place, person: Person) -> bool:
        if person.standing == "outsider":
            return False
        form = views.form(place, Translator(person.language))
        try:
            await self._api.call("views.open", trigger_id=body["trigger_id"], view=form)
        except (RetryLaterError, UndeliverableError) as error:
            log.warning("slack_form_not_opened", reason=repr(error))
            return False
        return True

    async def _show_home(self, user: str, channel: str) -> None:
        person = await self._reader.person(user)
        place = Place(chat=tagged(channel), private=True)
        card = await self._desk.home(place, person)
        t = Translator(person.language)
        page = views.home(card, place, t, with_form=person.standing != "outsider")
        await self._api.call("views.publish", user_id=user, view=page)


def _editable(message: Json | None) -> str | None:
    """An ephemeral message is not sent along, and one made by a response URL has no author."""
    return message["ts"] if message and message.get("user") else None
