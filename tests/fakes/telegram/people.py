"""Telegram as people use it. A method that writes returns the id of the (first) message.

Further keywords go into the message as the Bot API's own fields: `quote=`, `entities=`.
"""

import mimetypes

from aiohttp.test_utils import unused_port

from tests.fakes.telegram import rules
from tests.fakes.telegram.server import BOT, TOKEN, BotApi, Chat, user

ANONYMOUS = {"id": 1087968824, "is_bot": True, "first_name": "Group"}


class FakeTelegram(BotApi):
    """Without `privacy` the bot hears all of a group's talk, as it does when it is an admin."""

    name = "telegram"
    username = BOT["username"]
    token = TOKEN

    def __init__(self, *, webhook=False, webhook_port=None, flood_limits=False, privacy=False):
        super().__init__(flood_limits)
        self.webhook_port = (webhook_port or unused_port()) if webhook else None
        self.privacy = privacy
        self._languages = {}  # of each person's app, as they last wrote

    def settings(self):
        fields = {"telegram_token": TOKEN, "telegram_api_url": self.url}
        if self.webhook_port:
            fields["webhook_port"] = self.webhook_port
            fields["telegram_webhook_url"] = f"http://127.0.0.1:{self.webhook_port}/telegram"
        return fields

    def chat_id(self, chat=None, person=1):
        return f"telegram:{self._chat(chat, person).id}"

    def person_id(self, person):
        return f"telegram:{user(person)['id']}"

    async def command(self, name, text="", *, chat=None, person=1, language="en", **fields):
        typed = f"/{name}" if chat is None else f"/{name}@{self.username}"
        return await self.write(
            f"{typed} {text}", chat=chat, person=person, language=language, **fields
        )

    async def say(self, text, *, chat=None, to_bot=True, **fields):
        if chat is not None and to_bot:
            return await self.command("verify", text, chat=chat, **fields)
        return await self.write(text, chat=chat, **fields)

    async def ask_about(self, text, *, chat, person=1, files=(), **fields):
        author = person if chat is None else person + 100
        [original, *_] = self._compose(self._chat(chat, person), user(author), text, files)
        reply_to = original["message_id"]
        return await self.command("verify", chat=chat, person=person, reply_to=reply_to, **fields)

    async def ask_in_thread(self, text, *, chat, person=1):
        room = self._chat(chat, person)
        created = {"name": "Prices", "icon_color": 7322096}
        topic = self.store(room, user(1), forum_topic_created=created)["message_id"]
        room.topics.add(topic)
        await self.command("verify", text, chat=chat, person=person, thread=topic)
        return str(topic)

    async def reply(self, shown, text, *, person=1, mention=False, **fields):
        room = self._chat_of(shown)
        text = f"@{self.username} {text}" if mention else text
        sender = user(person, self._languages.get(person, "en"))
        return self._post(room, sender, text, thread=shown.thread, reply_to=shown.id, **fields)

    async def verify_in_reply(self, shown, text):
        return await self.reply(shown, f"/verify@{self.username} {text}")

    async def press(self, shown, label=None, *, person=1, action=None):
        if action is None:
            matching = [data for words, data in shown.buttons.items() if label in words]
            assert matching, f"no button {label!r} among {list(shown.buttons)}"
            action = shown.buttons.get(label, matching[0])
        room = self._chat_of(shown)
        inaccessible = {"chat": room.json(), "message_id": int(shown.id), "date": 0}
        query = {
            "id": f"press-{next(self.ids)}",
            "from": user(person, self._languages.get(person, "en")),
            "message": dict(room.messages.get(int(shown.id), inaccessible)),
            "chat_instance": str(room.id),
            "data": action,
        }
        self.unanswered[query["id"]] = person, shown.chat
        self.updates.add({"callback_query": query})

    async def redeliver(self):
        self.updates.repeat_last()

    def delete(self, shown):
        del self._chat_of(shown).messages[int(shown.id)]

    async def write(self, text, *, chat=None, person=1, language="en", anonymous=False, **fields):
        """Exactly this text. Too long a one is cut in parts, and several `files` are an album."""
        room = self._chat(chat, person)
        if anonymous:
            return self._post(room, ANONYMOUS, text, sender_chat=room.json(), **fields)
        self._languages[person] = language
        return self._post(room, user(person, language), text, **fields)

    async def forward(self, text, **fields):
        origin = {"type": "hidden_user", "date": 1, "sender_user_name": "Someone"}
        return await self.write(text, forward_origin=origin, **fields)

    async def edit(self, message, text, *, chat=None, person=1):
        edited = self._chat(chat, person).messages[int(message)] | {"text": text, "edit_date": 1}
        self.updates.add({"edited_message": edited})

    async def migrate(self, chat):
        """Make the group a supergroup; `chat_id(chat)` gives its new id from then on."""
        old = self._chat(chat)
        old.moved_to = old.id - 10**12
        new = self._chat(chat)
        self.updates.add({"message": self.store(old, user(1), migrate_to_chat_id=new.id)})
        self.updates.add({"message": self.store(new, user(1), migrate_from_chat_id=old.id)})

    def kick(self, chat=None, person=1):
        """Remove the bot from a group, or block it."""
        self._chat(chat, person).has_bot = False

    async def raw(self, update):
        self.updates.add(update)

    async def confirmed(self):
        """Wait until the bot has confirmed every update."""
        await self.until(lambda: not self.updates.pending)

    def _chat(self, chat, person=1):
        number = user(person)["id"] if chat is None else -5000 - chat
        room = self.chats.setdefault(number, Chat(number))
        return self.chats.setdefault(room.moved_to, Chat(room.moved_to)) if room.moved_to else room

    def _chat_of(self, shown):
        return self.chats[int(shown.chat.partition(":")[2])]

    def _post(self, room, sender, text, files=(), thread=None, reply_to=None, **fields):
        fields |= {"thread": int(thread or 0), "reply_to": int(reply_to or 0)}
        messages = self._compose(room, sender, text, files, **fields)
        for message in messages:
            if room.id > 0 or not self.privacy or _passes_privacy(message):
                self.updates.add({"message": message})
        return str(messages[0]["message_id"])

    def _compose(self, room, sender, text, files, **fields):
        if files:
            parts = [self._upload(name, content) for name, content in files]
            if text.strip():
                parts[0] |= _words(text.strip(), "caption", "caption_entities")
            if len(parts) > 1:
                fields["media_group_id"] = f"album-{next(self.ids)}"
        else:
            parts = [_words(part, "text", "entities") for part in _cut(text.strip())] or [{}]
        return [self.store(room, sender, **(part | fields)) for part in parts]

    def _upload(self, name, content):
        handle = f"file-{next(self.ids)}"
        self.files[handle] = content
        file = {"file_id": handle, "file_unique_id": handle, "file_size": len(content)}
        media_type = mimetypes.guess_type(name)[0] or "application/octet-stream"
        if media_type.startswith("image/"):
            thumbnail = {"file_id": "thumbnail", "file_unique_id": "t", "width": 90, "height": 60}
            return {"photo": [thumbnail, file | {"width": 1280, "height": 853}]}
        if name.endswith(".ogg"):
            return {"voice": file | {"duration": 3, "mime_type": "audio/ogg"}}
        return {"document": file | {"file_name": name, "mime_type": media_type}}


def _cut(text):
    while len(text) > 4096:
        end = max(text.rfind("\n", 2048, 4096), 0) or max(text.rfind(" ", 2048, 4096), 0) or 4096
        yield text[:end].strip()
        text = text[end:].strip()
    if text:
        yield text


def _words(text, key, entities_key):
    entities = [
        {"type": kind, "offset": rules.units(text[: found.start()]), "length": len(found[0])}
        for kind, pattern in (("bot_command", rules.COMMAND), ("mention", rules.MENTION))
        for found in pattern.finditer(text)
    ]
    return {key: text, entities_key: entities} if entities else {key: text}


def _passes_privacy(message):
    command = rules.COMMAND.match(message.get("text") or message.get("caption") or "")
    for_bot = command and command[0].endswith(f"@{BOT['username']}")
    return for_bot or message.get("reply_to_message", {}).get("from") == BOT
