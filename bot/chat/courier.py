"""Get messages through: past outages, rate limits, deleted messages and chats that moved."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Literal

import structlog

from bot.cards.card import Card
from bot.chat.access import Access
from bot.chat.events import Place
from bot.chat.messenger import (
    ChatMovedError,
    MessageGoneError,
    Messenger,
    Rate,
    RetryLaterError,
    UndeliverableError,
)
from bot.chat.pacer import Pacer
from bot.ops import metrics
from engine.request import File

_FIRST_PAUSE = 0.25
_LONGEST_PAUSE = 30
_LAST_SENDS = 2  # seconds

log = structlog.get_logger()


class Courier:
    """Its calls last until the message is through, or raise UndeliverableError."""

    def __init__(self, messengers: Mapping[str, Messenger], access: Access) -> None:
        self.messengers = messengers
        self.pacer = Pacer()
        self._access = access
        self._sends: set[asyncio.Future[None]] = set()
        self._closed = False

    async def close(self) -> None:
        """Send no more, and see through what is on its way, or a restart would send it again."""
        self._closed = True
        if self._sends:
            await asyncio.wait(self._sends, timeout=_LAST_SENDS)

    def messenger(self, place: Place) -> Messenger:
        return self.messengers[place.messenger]

    async def send(self, place: Place, card: Card) -> str | None:
        return await self._insist(place, "send", lambda at: self._send_once(at, card))

    async def send_file(self, place: Place, file: File, caption: str) -> str | None:
        return await self._insist(
            place, "send", lambda at: self.messenger(at).send_file(at, file, caption)
        )

    async def replace(self, place: Place, message: str | None, card: Card) -> str | None:
        """Edit the message, or send a new one where that cannot be done soon. Return its id."""

        async def attempt(at: Place) -> str | None:
            if at.chat != place.chat or not message:
                raise MessageGoneError  # a chat that moved has none of its old message ids
            await self.messenger(at).edit(at, message, card)
            return message

        if message and not self._only_edits_are_spent(place):
            with suppress(MessageGoneError):
                return await self._insist(place, "edit", attempt)
        return await self.send(place, card)

    def owing(self, place: Place) -> AbstractContextManager[None]:
        return self.pacer.owing(self.messenger(place).rates(place, "edit"))

    async def send_if_spare(self, place: Place, card: Card) -> str | None:
        """One try, and only with allowance that no answer needs. RetryLaterError if it failed."""
        place = self._access.relocated(place)
        messenger = self.messenger(place)
        try:
            with self._spare(messenger.rates(place, "send"), share=1):
                return await self._send_once(place, card)
        except ChatMovedError as moved:
            await self._access.chat_moved(place.chat, moved.chat)
            raise RetryLaterError from None

    async def edit_if_spare(self, place: Place, message: str, card: Card) -> bool:
        """The same for an edit, within half of the allowance. False if worth another try."""
        messenger = self.messenger(place)
        try:
            with (
                suppress(MessageGoneError, UndeliverableError, ChatMovedError),
                self._spare(messenger.rates(place, "edit"), share=0.5),
            ):
                await messenger.edit(place, message, card)
        except RetryLaterError:
            return False
        return True

    async def _send_once(self, place: Place, card: Card) -> str | None:
        ended: asyncio.Future[None] = asyncio.Future()
        if self._closed:
            await ended  # which is never: the caller is about to be cancelled
        self._sends.add(ended)
        try:
            return await self.messenger(place).send(place, card)
        finally:
            self._sends.remove(ended)
            ended.set_result(None)

    @contextmanager
    def _spare(self, rates: Sequence[Rate], share: float) -> Iterator[None]:
        if not self.pacer.take_spare(rates, share):
            raise RetryLaterError
        try:
            yield
        except RetryLaterError as error:
            if error.seconds is not None:
                self.pacer.refused(rates, error.seconds)
            raise

    def _only_edits_are_spent(self, place: Place) -> bool:
        messenger = self.messenger(place)
        shared = messenger.rates(place, "send")
        return self.pacer.is_spent([r for r in messenger.rates(place, "edit") if r not in shared])

    async def _insist[T](
        self, place: Place, action: Literal["send", "edit"], call: Callable[[Place], Awaitable[T]]
    ) -> T:
        pause = _FIRST_PAUSE
        while True:
            place = self._access.relocated(place)
            rates = self.messenger(place).rates(place, action)
            await self.pacer.take(rates)
            try:
                return await call(place)
            except ChatMovedError as moved:
                await self._access.chat_moved(place.chat, moved.chat)
            except RetryLaterError as error:
                metrics.DELIVERY_RETRIES.labels(place.messenger).inc()
                log.info("delivery_delayed", chat=place.chat, retry_after=error.seconds)
                if error.seconds is not None:
                    self.pacer.refused(rates, error.seconds)
                if action == "edit" and self._only_edits_are_spent(place):
                    raise MessageGoneError from error
                await asyncio.sleep(max(pause, error.seconds or 0))
                pause = min(pause * 2, _LONGEST_PAUSE)
