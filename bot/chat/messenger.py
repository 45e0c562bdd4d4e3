"""The two sides of an adapter: what it offers the conversation, and what it may call there."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from aiohttp import web

from bot.cards.card import Card
from bot.chat.events import Attachment, Command, Event, Person, Place, Press
from engine.notice import Notice
from engine.request import File


class RetryLaterError(Exception):
    """An outage, or with `seconds` a rate limit."""

    def __init__(self, seconds: float | None = None) -> None:
        super().__init__(seconds)
        self.seconds = seconds


class MessageGoneError(Exception):
    """The message was deleted or can no longer be edited."""


class UndeliverableError(Exception):
    """Trying again will not help. Its text is the messenger's error code, safe to log."""


class ChatMovedError(Exception):
    def __init__(self, chat: str) -> None:
        super().__init__(chat)
        self.chat = chat


@dataclass(frozen=True)
class Rate:
    """At most `count` calls in `seconds`, among all calls that name the same `bucket`."""

    bucket: str
    count: int
    seconds: float


class Desk(Protocol):
    async def receive(self, event: Event) -> None:
        """Return as soon as the event is safe. If this raises, do not confirm the event."""

    async def chat_moved(self, old: str, new: str) -> None: ...

    async def home(self, place: Place, person: Person) -> Card:
        """A person's own page. `place` is their private chat with the bot."""


class Messenger(Protocol):
    """Calls are made once, never retried, and fail only with this module's errors."""

    name: str

    async def start(self, desk: Desk, routes: web.UrlDispatcher) -> None:
        """Connect and listen in the background; add a route where events come over HTTP.

        A refused token raises ArbiterError. An outage does not: the adapter keeps trying.
        """

    async def stop(self) -> None: ...

    async def diagnose(self) -> Notice:
        """Try the tokens without listening: say who the bot is, or raise ArbiterError."""

    async def send(self, place: Place, card: Card) -> str | None:
        """Return the message's id, or None where it cannot be edited later."""

    async def edit(self, place: Place, message: str, card: Card) -> None: ...

    async def send_file(self, place: Place, file: File, caption: str) -> str | None:
        """A PNG is shown as a picture. Return the message's id, where the messenger tells it."""

    async def acknowledge(self, press: Press, text: str = "") -> None:
        """End the button's spinner; `text` is seen only by the person who pressed."""

    async def download(self, attachment: Attachment, limit: int) -> bytes:
        """Stop reading once past `limit` bytes, and return what was read."""

    async def is_admin(self, place: Place, person: Person) -> bool: ...

    def rates(self, place: Place, action: Literal["send", "edit"]) -> Sequence[Rate]: ...

    def spell(self, command: Command) -> str:
        """The command as a person types it here: "/settings", "/arbiter settings"."""
