"""The one message that shows how far a check is, and then becomes its answer."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from bot.cards.card import Button, Card, line
from bot.cards.status import progress_line
from bot.chat.courier import Courier
from bot.chat.messenger import RetryLaterError
from bot.chat.ticket import Ticket
from bot.jobs.dispatcher import Watch
from locales.translator import Translator

_LOOK_EVERY = 0.5


async def show_progress(
    courier: Courier,
    job: str,
    ticket: Ticket,
    watch: Watch,
    message: str | None,
    on_sent: Callable[[str], Awaitable[None]],
) -> str | None:
    """Return the message's id once there is a result and no edit is still on its way."""
    t, place = Translator(ticket.language), ticket.place

    def card() -> Card:
        if watch.position:
            stage = t("chat.waiting.queued", position=watch.position)
        elif watch.status and watch.status.progress:
            stage = progress_line(watch.status.progress, t)
        else:
            stage = t("chat.waiting.started")
        return Card([line(stage)], [[Button(t("chat.button.cancel"), f"cancel:{job}")]])

    shown = None  # a message that is there already may say anything, such as why a check failed
    with courier.owing(place):
        while not watch.result.done():
            now = card()
            if message is None and not ticket.overheard:
                with suppress(RetryLaterError):
                    message, shown = await courier.send_if_spare(place, now) or "", now
                    await on_sent(message)
            elif message and now != shown and await courier.edit_if_spare(place, message, now):
                shown = now
            await asyncio.wait([watch.result], timeout=_LOOK_EVERY)
    return message or None
