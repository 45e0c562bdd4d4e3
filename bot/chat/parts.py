"""Join what a person sent as one: a long paste, an album, a forward and its comment."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass

from bot.chat.events import Message

_Sender = tuple[str, str | None, str]
_ASKING = (None, "verify", "calc")


@dataclass
class _Pending:
    parts: list[Message]
    timer: asyncio.TimerHandle


def _sender(message: Message) -> _Sender:
    return message.place.chat, message.place.thread, message.person.id


class Joiner:
    def __init__(self, whole: Callable[[list[Message]], object]) -> None:
        self._whole = whole
        self._pending: dict[_Sender, _Pending] = {}

    def continues(self, message: Message) -> bool:
        pending = self._pending.get(_sender(message))
        if not pending or not {message.command, pending.parts[0].command} <= set(_ASKING):
            return False
        last = pending.parts[-1]
        return (
            message.forwarded
            or (last.cut and not message.command)
            or (message.album is not None and message.album == last.album)
            or all(part.forwarded for part in pending.parts)
        )

    def add(self, message: Message) -> None:
        sender = _sender(message)
        parts = self._take(sender) if self.continues(message) else []
        self._finish(sender)
        parts.append(message)
        if message.wait:
            timer = asyncio.get_running_loop().call_later(message.wait, self._finish, sender)
            self._pending[sender] = _Pending(parts, timer)
        else:
            self._whole(parts)

    def close(self) -> None:
        """The parts are in the inbox, and are joined again at the next start."""
        for sender in list(self._pending):
            self._take(sender)

    def _take(self, sender: _Sender) -> list[Message]:
        if not (pending := self._pending.pop(sender, None)):
            return []
        pending.timer.cancel()
        return pending.parts

    def _finish(self, sender: _Sender) -> None:
        if parts := self._take(sender):
            self._whole(parts)


def joined(parts: list[Message]) -> Message:
    """What was forwarded comes first, so that either order of arrival gives one text."""
    ordered = sorted(parts, key=lambda part: not part.forwarded)
    lead = next((part for part in parts if part.command), parts[0])
    return lead.model_copy(
        update={
            "text": "\n".join(part.text for part in ordered if part.text),
            "links": tuple(dict.fromkeys(link for part in ordered for link in part.links)),
            "attachments": tuple(dict.fromkeys(a for part in ordered for a in part.attachments)),
            "addressed": any(part.addressed for part in parts),
        }
    )
