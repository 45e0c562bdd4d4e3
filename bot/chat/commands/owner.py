"""The owner lets people and groups in, and shuts them out."""

import re

from bot.chat.events import Message
from bot.chat.turn import Turn
from engine.notice import ArbiterError

_ID = re.compile(r"telegram:-?\d{1,20}|slack:[A-Z][A-Z0-9]{1,30}")


async def admit(turn: Turn, message: Message) -> None:
    if not turn.is_owner:
        raise ArbiterError("chat.owner_only")
    subject = _subject(turn, message)
    if turn.services.access.is_owner(subject):
        raise ArbiterError("chat.grant.is_owner")
    allowing = message.command == "allow"
    await turn.services.access.grant(subject, "allowed" if allowing else "denied")
    who = turn.t("chat.grant.this_chat") if subject == turn.place.chat else subject
    await turn.tell(turn.t("chat.grant.allowed" if allowing else "chat.grant.denied", who=who))


def _subject(turn: Turn, message: Message) -> str:
    """An id, else the author of the message replied to, else the group itself."""
    if typed := message.text.strip().lstrip("@"):
        subject = typed if ":" in typed else f"{turn.place.messenger}:{typed}"
        if _ID.fullmatch(subject):
            return subject
    elif not turn.place.private:
        return message.quoted_person or turn.place.chat
    raise ArbiterError("chat.grant.how", command=turn.spell(message.command or "allow"))
