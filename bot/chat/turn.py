"""One event being answered: who asked, where, in what language, and the ways to reply."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from bot.cards.card import Card, line
from bot.chat.access import Access
from bot.chat.checks import Checks
from bot.chat.courier import Courier
from bot.chat.events import Command, Person, Place, Press
from bot.chat.messenger import RetryLaterError, UndeliverableError
from bot.settings.app import Settings
from engine.notice import ArbiterError
from engine.options import Options
from engine.request import File, Language
from locales.translator import Translator
from storage import chats, history
from storage.database import Store


@dataclass(frozen=True)
class Services:
    settings: Settings
    store: Store
    access: Access
    courier: Courier
    checks: Checks


@dataclass
class Turn:
    services: Services
    id: str
    place: Place
    person: Person
    choices: dict[str, Any]  # the chat's own settings
    language: Language
    press: Press | None = None
    _acknowledged: bool = False

    @property
    def store(self) -> Store:
        return self.services.store

    @property
    def t(self) -> Translator:
        return Translator(self.language)

    @property
    def options(self) -> Options:
        levers = {name: value for name, value in self.choices.items() if name != "language"}
        return Options(**self.services.settings.options().model_dump() | levers)

    @property
    def is_owner(self) -> bool:
        return self.services.access.is_owner(self.person.id)

    @property
    def how_to_reply(self) -> str:
        return self.t(f"chat.how_to_reply.{self.place.messenger}")

    def speak(self, language: Language) -> None:
        """Answer in the language of the request, unless the chat has chosen one."""
        self.language = self.choices.get("language", language)

    def spell(self, command: Command) -> str:
        return self.services.courier.messenger(self.place).spell(command)

    async def require_admin(self, refusal: str = "chat.admins_only") -> None:
        if self.is_owner or self.place.private:
            return
        messenger = self.services.courier.messenger(self.place)
        try:
            is_admin = await messenger.is_admin(self.place, self.person)
        except RetryLaterError, UndeliverableError:
            raise ArbiterError("chat.admin_unknown") from None
        if not is_admin:
            raise ArbiterError(refusal)

    async def record(self, id_: int) -> history.Record:
        """The only way to a stored verdict: ids can be guessed, and button data forged."""
        record = await self.store.read(history.load, self.place.chat, id_)
        if record is None:
            raise ArbiterError("chat.not_found")
        self.speak(record.verdict.language)
        return record

    async def send(self, card: Card, about: int | None = None) -> str | None:
        """A new message. A reply to it will be taken to be about the verdict `about`."""
        await self.acknowledge()
        message = await self.services.courier.send(self.place, card)
        if about:
            await self.remember(chats.Subject(verdict=about), message)
        return message

    async def send_card(self, card: Card, about: int | None) -> None:
        """In a thread, no reply can point at one message, so the whole thread is about it."""
        await self.remember(chats.Subject(verdict=about), await self.send(card), self.place.thread)

    async def remember(self, subject: chats.Subject, *messages: str | None) -> None:
        for message in filter(None, messages):
            await self.store.write(chats.set_subject, self.place.chat, message, subject)

    async def show(self, card: Card) -> None:
        """In place of the message whose button was pressed, where there is one."""
        await self.acknowledge()
        message = self.press.message if self.press else None
        await self.services.courier.replace(self.place, message, card)

    async def send_file(self, file: File, caption: str, about: int | None = None) -> None:
        await self.acknowledge()
        message = await self.services.courier.send_file(self.place, file, caption)
        if about:
            await self.remember(chats.Subject(verdict=about), message)

    async def tell(self, text: str) -> None:
        """A short remark; after a press, for the one who pressed."""
        if self.press and not self._acknowledged:
            await self.acknowledge(text)
        else:
            await self.send(Card([line(text)]))

    async def acknowledge(self, text: str = "") -> None:
        if self.press and not self._acknowledged:
            self._acknowledged = True
            with suppress(RetryLaterError, UndeliverableError):  # a spinner ends by itself
                await self.services.courier.messenger(self.place).acknowledge(self.press, text)
