"""The one message that shows how far a check is, and then becomes its answer."""

import asyncio
from collections.abc import Awaitable, Callable

from bot.cards.card import Button, Card, line
from bot.cards.status import progress_line
from bot.chat.courier import Courier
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
    t = Translator(ticket.language)

    def card() -> Card:
        if watch.position:
            stage = t("chat.waiting.queued", position=watch.position)
        elif watch.status and watch.status.progress:
            stage = progress_line(watch.status.progress, t)
        else:
            stage = t("chat.waiting.started")
        return Card([line(stage)], [[Button(t("chat.button.cancel"), f"cancel:{job}")]])

    shown = card()
    if message is None and not ticket.overheard:
        message = await courier.send_unless(ticket.place, shown, watch.result.done)
        await on_sent(message or "")
    while message and not (await asyncio.wait([watch.result], timeout=_LOOK_EVERY))[0]:
        if (now := card()) != shown and await courier.edit_if_spare(ticket.place, message, now):
            shown = now
    return message or None
