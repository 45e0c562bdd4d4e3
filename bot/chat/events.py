"""What happens in a chat, in terms that belong to no messenger."""

from typing import Literal, get_args

from pydantic import BaseModel

from engine.request import Language

Command = Literal[
    "verify", "calc", "history", "settings", "usage", "help", "export", "start", "allow", "deny"
]
COMMANDS: dict[str, Command] = {name: name for name in get_args(Command)}


class Place(BaseModel, frozen=True):
    """Where an answer goes."""

    chat: str  # "telegram:-100123", "slack:C123"
    private: bool = False  # one person and the bot
    thread: str | None = None  # a forum topic, or a Slack thread
    reply_to: str | None = None  # the message being answered
    fallback: str | None = None  # the adapter's own other way in: Slack's response_url

    @property
    def messenger(self) -> str:
        return self.chat.partition(":")[0]


class Person(BaseModel, frozen=True):
    id: str  # "telegram:55", "slack:U123"
    name: str = ""
    language: Language = "en"  # of their app
    # Whether the messenger itself vouches for them, or rules them out, as a workspace does.
    standing: Literal["member", "outsider", "unknown"] = "unknown"


class Attachment(BaseModel, frozen=True):
    handle: str  # what the adapter needs to download it
    name: str
    media_type: str = ""
    size: int = 0


class BaseEvent(BaseModel, frozen=True):
    id: str  # the same when the messenger delivers it again; unique across messengers
    place: Place
    person: Person


class Message(BaseEvent, frozen=True):
    type: Literal["message"] = "message"
    command: Command | None = None
    text: str = ""  # without the command, the bot's name or the messenger's markup
    addressed: bool = True  # False: overheard, and of use only as a further part or a reply
    answers: tuple[str, ...] = ()  # from a form
    links: tuple[str, ...] = ()  # hidden behind words
    attachments: tuple[Attachment, ...] = ()  # its own, and those of the message it replies to
    replies_to: str | None = None  # that message's id; in Slack, the thread's first message
    quoted: str = ""  # the part picked from that message, or its text unless it is the bot's
    quoted_person: str | None = None  # that message's author
    forwarded: bool = False
    album: str | None = None
    cut: bool = False  # so long that the messenger may have split it
    full: bool = False  # as long as a message can be, so it may end inside a word
    wait: float = 0  # how many seconds a further part may take to arrive


class Press(BaseEvent, frozen=True):
    type: Literal["press"] = "press"
    action: str
    message: str | None  # the one that holds the button; None where it cannot be edited
    handle: str = ""  # what the adapter needs to acknowledge it


Event = Message | Press
