"""Telegram's updates as neutral events."""

import re
from dataclasses import dataclass
from typing import Any

from aiogram import types

from bot.chat.events import COMMANDS, Attachment, Event, Message, Person, Place, Press
from bot.telegram.content import attachments_of, links_of, text_of, unjoined
from bot.telegram.ids import neutral_id

# Seconds until the next part, which the sender's app sends by itself.
COMMENT_WAIT = 0.7
ALBUM_WAIT = 1.0
PASTE_WAIT = 2.0

# An app cuts a long paste at a paragraph or a sentence, in the second half of 4,096 UTF-16 units.
_LONGEST = 4096
_SHORTEST_CUT = _LONGEST // 2
_CHECKS = ("verify", "calc")
_COMMAND = re.compile(r"/([A-Za-z]\w*+)(?:@(\w++))?+(?!/):?", re.ASCII)
_POINTS_AHEAD = re.compile(r":$|\b(?:this|these|below|эт[оиау]\w{0,2}|ниже|тут|здесь)\b", re.I)


@dataclass(frozen=True)
class Move:
    """A group has become a supergroup."""

    old: str
    new: str


@dataclass(frozen=True)
class _Reply:
    message: str | None = None
    text: str = ""
    person: str | None = None
    links: tuple[str, ...] = ()
    attachments: tuple[Attachment, ...] = ()


def read_update(raw: dict[str, Any], me: types.User) -> Event | Move | None:
    """None for all that is not for Arbiter, edits included."""
    # Each bot counts its own updates, and a new token may meet an old database.
    event_id = f"{neutral_id(me.id)}:{raw['update_id']}"
    if "callback_query" in raw:
        return _press(event_id, types.CallbackQuery.model_validate(raw["callback_query"]))
    if "message" not in raw:
        return None
    message = types.Message.model_validate(raw["message"])
    if message.migrate_to_chat_id:
        return Move(neutral_id(message.chat.id), neutral_id(message.migrate_to_chat_id))
    if message.migrate_from_chat_id:
        return Move(neutral_id(message.migrate_from_chat_id), neutral_id(message.chat.id))
    return _message(event_id, message, me)


def _press(event_id: str, query: types.CallbackQuery) -> Press | None:
    if query.message is None or query.data is None:
        return None
    editable = isinstance(query.message, types.Message) and query.message.text
    return Press(
        id=event_id,
        place=_place(query.message),
        person=_user(query.from_user),
        action=query.data,
        message=str(query.message.message_id) if editable else None,
        handle=query.id,
    )


def _message(event_id: str, message: types.Message, me: types.User) -> Message | None:
    person = _author(message)
    written, attachments = text_of(message), tuple(attachments_of(message))
    if person is None or not (written or attachments):
        return None
    place = _place(message)
    forwarded = message.forward_origin is not None
    text, mentioned = _without_mention(written, me)
    command = None
    if forwarded:
        text, mentioned = _without_check_command(text), False
    elif typed := _COMMAND.match(text):
        name, bot = typed[1].lower(), typed[2]
        for_another_bot = bot and bot.lower() != (me.username or "").lower()
        if for_another_bot or not (name in COMMANDS or bot or place.private):
            return None
        command, text = COMMANDS.get(name, "help"), text[typed.end() :].strip()
    reply = _reply(message, me)
    length = len((message.text or "").encode("utf-16-le")) // 2
    event = Message(
        id=event_id,
        place=place,
        person=person,
        command=command,
        text=text,
        addressed=place.private or mentioned or command is not None,
        links=tuple(dict.fromkeys((*links_of(message), *reply.links))),
        attachments=attachments + reply.attachments,
        replies_to=reply.message,
        quoted=reply.text,
        quoted_person=reply.person,
        forwarded=forwarded,
        album=message.media_group_id,
        cut=length >= _SHORTEST_CUT,
        full=length >= _LONGEST,
    )
    return event.model_copy(update={"wait": _wait(event)})


def _wait(message: Message) -> float:
    if message.command not in (None, *_CHECKS):
        return 0
    if message.cut:
        return PASTE_WAIT
    if message.album:
        return ALBUM_WAIT
    return COMMENT_WAIT if message.forwarded or _may_be_comment(message) else 0


def _may_be_comment(message: Message) -> bool:
    """Whether a forward could belong with it. A comment is bare text, and never a reply."""
    if message.replies_to or message.quoted or message.attachments or not message.addressed:
        return False
    if message.command is None and message.place.private:
        return True
    return len(message.text.split()) <= 3 or bool(_POINTS_AHEAD.search(message.text))


def _reply(message: types.Message, me: types.User) -> _Reply:
    picked = unjoined(message.quote.text) if message.quote else None
    if message.external_reply:  # its id means nothing in this chat
        return _Reply(text=picked or "", attachments=tuple(attachments_of(message.external_reply)))
    original = message.reply_to_message
    # In a topic, a message that answers nothing comes as a reply to the topic's creation.
    if original is None or original.forum_topic_created:
        return _Reply()
    author = original.sender_chat or original.from_user
    if author and author.id == me.id:  # the bot's own words are no claim, and its links no sources
        return _Reply(message=str(original.message_id), text=picked or "")
    return _Reply(
        message=str(original.message_id),
        text=picked or _without_check_command(_without_mention(text_of(original), me)[0]),
        person=neutral_id(author.id) if author else None,
        links=tuple(links_of(original, picked)),
        attachments=tuple(attachments_of(original)),
    )


def _without_mention(text: str, me: types.User) -> tuple[str, bool]:
    text, count = re.subn(rf"(?<![\w/])@{me.username}\b[,:]? ?", "", text, flags=re.I)
    return text.strip(), count > 0


def _without_check_command(text: str) -> str:
    typed = _COMMAND.match(text)
    return text[typed.end() :].strip() if typed and typed[1].lower() in _CHECKS else text


def _place(message: types.Message | types.InaccessibleMessage) -> Place:
    thread = None
    # Any chain of replies has a thread id, but only a topic's may be sent back.
    if isinstance(message, types.Message) and message.is_topic_message:
        thread = message.message_thread_id
    return Place(
        chat=neutral_id(message.chat.id),
        private=message.chat.type == "private",
        thread=str(thread) if thread else None,
        reply_to=str(message.message_id),
    )


def _author(message: types.Message) -> Person | None:
    # For an anonymous admin or a channel, `from_user` is a placeholder that every group shares.
    if chat := message.sender_chat:
        return Person(id=neutral_id(chat.id), name=message.author_signature or chat.title or "")
    user = message.from_user
    return _user(user) if user and not user.is_bot else None


def _user(user: types.User) -> Person:
    russian = (user.language_code or "").partition("-")[0] == "ru"
    return Person(id=neutral_id(user.id), name=user.full_name, language="ru" if russian else "en")
