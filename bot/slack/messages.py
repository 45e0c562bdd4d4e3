"""What people write in Slack, as neutral messages."""

import asyncio
import re
from xml.sax.saxutils import escape

from bot.chat.events import Attachment, Command, Message, Person, Place
from bot.chat.messenger import UndeliverableError
from bot.slack import markup
from bot.slack.api import Api, Json, log
from bot.slack.commands import Commands
from bot.slack.workspace import Workspace, tagged

_WRITTEN = (None, "file_share", "thread_broadcast", "me_message")  # not edits, joins and the like
_MAX_NAMES = 10
# "Is this true?" says nothing of its own: it points at the message that it follows.
_POINTING = re.compile(
    "is|this|that|it|so|true|right|correct|really|check|can|you|please|pls|the|above"
    "|а|это|так|ли|правда|верно|правильно|точно|проверь|проверьте|проверить|пожалуйста|выше"
)


class MessageReader:
    def __init__(self, api: Api, workspace: Workspace, commands: Commands) -> None:
        self._api = api
        self._workspace = workspace
        self._commands = commands

    async def slash(self, body: Json) -> Message:
        command, rest = self._commands.slash(body["command"], body.get("text", "").strip())
        place = await self.place(body["channel_id"], None, body.get("response_url"))
        text, links = await self._read(rest, command)
        return Message(
            id=tagged(body["trigger_id"]),
            place=place,
            person=await self.person(body["user_id"]),
            command=command,
            text=text,
            links=links,
        )

    async def shortcut(self, body: Json) -> Message:
        about = body["message"]
        asked = Message(
            id=tagged(body["trigger_id"]),
            place=await self.place(
                body["channel"]["id"], about.get("thread_ts"), body.get("response_url")
            ),
            person=await self.person(body["user"]["id"]),
            command="verify",
            replies_to=about["ts"],
        )
        return await self._quoting(asked, about)

    async def written(self, event: Json) -> Message | None:
        """A `message` or `app_mention` event; None where it is nothing to Arbiter."""
        if not _by_a_person(event):
            return None
        me = (await self._workspace.identity()).user
        rest, mentions = _without_mention(event, me)
        direct = event["channel"].startswith("D")
        # Outside direct messages, Slack sends a mention as both kinds of event.
        if (event["type"] == "app_mention") != bool(mentions and not direct):
            return None
        thread = event.get("thread_ts")
        addressed = direct or bool(mentions)
        if not addressed and not thread:
            return None
        command, rest = self._commands.leading(rest.strip()) if addressed else (None, rest)
        text, links = await self._read(rest, command) if addressed else markup.read(rest, {})
        message = Message(
            id=tagged(f"{event['channel']}:{event['ts']}"),
            place=Place(chat=tagged(event["channel"]), private=direct, thread=thread),
            person=await self.person(event["user"]),
            command=command,
            text=text,
            addressed=addressed,
            links=links,
            attachments=_attachments(event),
            replies_to=thread,
        )
        return await self._with_subject(message, event) if addressed else message

    async def person(self, user: str) -> Person:
        return (await self._workspace.profile(user)).person

    async def place(self, channel: str, thread: str | None, response_url: str | None) -> Place:
        private = await self._workspace.is_private(channel)
        return Place(chat=tagged(channel), private=private, thread=thread, fallback=response_url)

    async def _with_subject(self, message: Message, event: Json) -> Message:
        """Add the message that this one forwards or, having no words of its own, points at."""
        for shared in event.get("attachments", ()):
            if shared.get("is_share"):
                return await self._quoting(message, {**shared, "user": shared.get("author_id")})
        points = all(map(_POINTING.fullmatch, re.findall(r"\w+", message.text.lower())))
        if not points or message.attachments or message.command not in (None, "verify", "calc"):
            return message
        # In a direct message's thread, "right" may as well be an answer to the card above.
        if message.text and not (message.replies_to and event["type"] == "app_mention"):
            return message
        message = message.model_copy(update={"command": message.command or "verify", "text": ""})
        if not message.replies_to:
            return message
        try:
            thread = await self._api.call(
                "conversations.replies", channel=event["channel"], ts=message.replies_to, limit=1
            )
        except UndeliverableError as error:
            log.warning("slack_thread_unread", reason=str(error))
            return message
        return await self._quoting(message, thread["messages"][0])

    async def _quoting(self, message: Message, about: Json) -> Message:
        me = await self._workspace.identity()
        if about.get("user") == me.user or (me.bot and about.get("bot_id") == me.bot):
            return message  # the bot's own words are no claim, and its pictures no sources
        said = _without_mention(about, me.user)[0]
        if said.startswith("/"):
            said = self._commands.leading(said)[1]
        quoted, links = await self._read(said)
        return message.model_copy(
            update={
                "quoted": quoted,
                "quoted_person": tagged(about["user"]) if about.get("user") else None,
                "links": message.links + links,
                "attachments": message.attachments + _attachments(about),
            }
        )

    async def _read(self, text: str, command: Command | None = None) -> tuple[str, tuple[str, ...]]:
        if command in ("allow", "deny"):
            text = markup.with_ids(text)
        users = markup.unnamed_people(text)[:_MAX_NAMES]
        people = await asyncio.gather(*map(self.person, users), return_exceptions=True)
        names = {
            user: escape(person.name)
            for user, person in zip(users, people, strict=True)
            if isinstance(person, Person)
        }
        return markup.read(text, names)


def _without_mention(message: Json, me: str) -> tuple[str, int]:
    """Its text, and how many times it mentioned the bot."""
    styled = markup.without_styles(message.get("text", ""), message.get("blocks", ()))
    return re.subn(rf"<@{me}(?:\|[^<>]*)?>[,:]? ?", "", styled)


def _by_a_person(event: Json) -> bool:
    other = event.get("bot_id") or event.get("edited") or event.get("user") in (None, "USLACKBOT")
    return event.get("subtype") in _WRITTEN and not other


def _attachments(message: Json) -> tuple[Attachment, ...]:
    return tuple(
        Attachment(
            handle=file["id"],
            name=file.get("name") or file["id"],
            media_type=file.get("mimetype", ""),
            size=file.get("size", 0),
        )
        for file in message.get("files", ())
        if file.get("mode") != "tombstone"
    )
