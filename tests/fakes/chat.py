"""What the fake Telegram and the fake Slack share, so one conversation runs over both.

People and chats are small integers. Person 1 is an admin everywhere; the others are not.
`chat=None` is the person's private chat with the bot; any other number is a group that has it.
"""

import asyncio
from abc import ABC, abstractmethod
from dataclasses import dataclass, field


@dataclass
class Shown:
    """One of the bot's messages, as a person sees it now."""

    id: str
    chat: str  # as Place.chat writes it
    text: str  # with the markup read, as on the screen
    buttons: dict = field(default_factory=dict)  # label -> action
    thread: str | None = None
    file_name: str | None = None
    file: bytes | None = None
    only_for: int | None = None  # a toast or an ephemeral message
    earlier: list = field(default_factory=list)  # its texts before each edit
    reply_to: str | None = None  # the id of the message that it answers


class FakeChat(ABC):
    """An async context manager that serves on a free loopback port."""

    name: str
    patience = 60  # seconds; only a failing test waits this long

    def __init__(self):
        self.shown = []
        self.refused = []  # calls that the real service would have refused as malformed
        self.pings = []  # mentions that would have notified someone
        self._changed = asyncio.Event()

    def changed(self):
        self._changed.set()
        self._changed = asyncio.Event()

    async def until(self, find):
        """Wait until `find()` gives something."""
        try:
            async with asyncio.timeout(self.patience):
                while not (found := find()):
                    await self._changed.wait()
        except TimeoutError:
            raise AssertionError(f"never shown; saw {self.shown}, refused {self.refused}") from None
        return found

    async def sees(self, words="", *, button=None, after=0):
        """The newest message with these words and this button, among `shown[after:]`."""

        def find():
            for message in reversed(self.shown[after:]):
                labels = " | ".join(message.buttons)
                if words in message.text and (button is None or button in labels):
                    return message
            return None

        return await self.until(find)

    @abstractmethod
    def settings(self):
        """Settings fields, by name, that point Arbiter at this server."""

    @abstractmethod
    def chat_id(self, chat=None, person=1): ...

    @abstractmethod
    def person_id(self, person): ...

    @abstractmethod
    async def command(self, name, text="", *, chat=None, person=1, language="en"):
        """Type a command, however this messenger spells it."""

    @abstractmethod
    async def say(self, text, *, chat=None, person=1, language="en", files=(), to_bot=True):
        """Write a message; `files` are (name, bytes). In a group, `to_bot` asks for a check."""

    @abstractmethod
    async def ask_about(self, text, *, chat, person=1, files=()):
        """Have someone else write `text`, then ask for a check of that message."""

    @abstractmethod
    async def ask_in_thread(self, text, *, chat, person=1):
        """Ask from a forum topic or a thread, and return its id."""

    @abstractmethod
    async def reply(self, shown, text, *, person=1, mention=False, files=()): ...

    @abstractmethod
    async def verify_in_reply(self, shown, text):
        """Reply with the command for a check, however this messenger allows that."""

    @abstractmethod
    async def press(self, shown, label=None, *, person=1, action=None):
        """Press the button whose label holds `label`, or send `action` as forged data."""

    @abstractmethod
    async def redeliver(self):
        """Deliver the last event again, as the service does when it saw no confirmation."""

    @abstractmethod
    def delete(self, shown): ...

    @abstractmethod
    def fail(self, action, status, times=1, retry_after=1):
        """Answer the next "send" or "edit" calls with 429 or a 5xx."""
