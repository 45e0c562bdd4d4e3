"""Join what a person sent as one: a long paste, an album, a forward and its comment."""

import asyncio
import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

from bot.chat.events import Message

_Sender = tuple[str, str | None, str]
_ASKING = (None, "verify", "calc")
_CUT_DECIMAL = re.compile(r"\d[.,]\n\d++(?![.)]\s)")  # but not before a list's "2. "
_LAST_LINES = 300  # characters in which an app looks for a line break to cut at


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
    written = [part for part in ordered if part.text]
    lead = next((part for part in parts if part.command), parts[0])
    return lead.model_copy(
        update={
            "text": "".join(part.text for part in written[:1])
            + "".join(_seam(before, part) + part.text for before, part in pairwise(written)),
            "cut": parts[-1].cut and not parts[-1].forwarded,
            "links": tuple(dict.fromkeys(link for part in ordered for link in part.links)),
            "attachments": tuple(dict.fromkeys(a for part in ordered for a in part.attachments)),
            "addressed": any(part.addressed for part in parts),
        }
    )


def _seam(before: Message, after: Message) -> str:
    """What an app dropped where it cut a paste. A wrong guess makes two numbers of "1 890"."""
    if not before.cut or before.forwarded != after.forwarded:
        return "\n"
    end, start = before.text[-1], after.text[0]
    if _CUT_DECIMAL.match(f"{before.text[-2:]}\n{after.text[:20]}"):
        return ""
    if end in ".!?…" or (start.isupper() and not end.isupper()):
        return "\n"
    if before.full:
        return ""
    return "\n" if "\n" in before.text[-_LAST_LINES:] else " "
