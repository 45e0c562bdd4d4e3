"""A chat's own settings: by buttons where there is a list, by a reply where it is free text."""

from typing import Literal, get_args

from pydantic import BaseModel, ValidationError

from bot.cards.card import Button, Card, bold, line
from bot.chat.card_buttons import in_rows
from bot.chat.events import Message
from bot.chat.turn import Turn
from engine.notice import ArbiterError
from engine.options import Options, Profile
from locales.translator import LANGUAGES
from storage import chats

Name = Literal[
    "language",
    "profile",
    "depth",
    "breadth",
    "threshold",
    "agents",
    "rounds",
    "roles",
    "criteria",
    "context",
]

_LISTS: dict[str, tuple[str | float, ...]] = {
    "language": LANGUAGES,
    "profile": get_args(Profile),
    "depth": (1, 2),
    "breadth": (1, 2, 3),
    "threshold": (0.5, 0.55, 0.6, 0.7, 0.8),
    "agents": (2, 3, 4, 5, 6),
    "rounds": (1, 2, 3, 4, 5),
}
_SHOWN_TEXT = 200


class _Prompt(BaseModel):
    name: Name
    admin: str
    message: str | None


async def command(turn: Turn, message: Message) -> None:
    """`settings context we sell on Wildberries` works too, where a reply cannot reach the bot."""
    await turn.require_admin()
    name, *text = message.text.split(maxsplit=1) or [""]
    if text and name.lower() in get_args(Name):
        await _set_typed(turn, name.lower(), text[0])
    await turn.send(_overview(turn))


async def took_reply(turn: Turn, stored: str, message: Message) -> bool:
    """A prompt takes one reply, and only from the admin who opened it: people talk on."""
    prompt = _Prompt.model_validate_json(stored)
    # An anonymous admin presses under their own name, and writes as the group.
    if message.command or not message.text or turn.person.id not in (prompt.admin, turn.place.chat):
        return False
    await turn.require_admin()
    await _set_typed(turn, prompt.name, message.text)
    await _close_prompt(turn, prompt.message)
    await turn.send(_overview(turn))
    if prompt.message:
        saved = Card([line(turn.t("chat.settings.saved"))])
        await turn.services.courier.replace(turn.place, prompt.message, saved)
    return True


async def _close_prompt(turn: Turn, message: str | None) -> None:
    if message:
        await turn.store.write(chats.close_prompt, turn.place.chat, message, turn.place.thread)


async def show_all(turn: Turn) -> None:
    await turn.require_admin()
    await _back_to_overview(turn)


async def _back_to_overview(turn: Turn) -> None:
    await _close_prompt(turn, turn.press.message if turn.press else None)
    await turn.show(_overview(turn))


async def show_one(turn: Turn, name: Name) -> None:
    await turn.require_admin()
    t = turn.t
    lines = [
        line(bold(t(f"chat.setting.{name}")), f": {_shown(turn, name, _current(turn, name))}"),
        line(t(f"chat.about.{name}")),
    ]
    leave = [
        Button(t("chat.button.default"), f"set:{name}:"),
        Button(t("chat.button.back"), "settings"),
    ]
    if name in _LISTS:
        values = [Button(_shown(turn, name, v), f"set:{name}:{v}") for v in _LISTS[name]]
        await turn.show(Card(lines, [*in_rows(values, 2 if name == "profile" else 5), leave]))
    else:
        command = f"{turn.spell('settings')} {name}"
        how = line(t("chat.settings.reply", reply=turn.how_to_reply, command=command))
        message = await turn.send(Card([*lines, how], [leave]))
        prompt = _Prompt(name=name, admin=turn.person.id, message=message).model_dump_json()
        await turn.remember(chats.Subject(setting=prompt), message, turn.place.thread)


async def choose(turn: Turn, name: Name, word: str) -> None:
    await turn.require_admin()
    await _store(turn, name, _listed(name, word) if word else None)
    await _back_to_overview(turn)


def _listed(name: str, word: str) -> str | float:
    values = {str(value): value for value in _LISTS.get(name, ())}
    if word not in values:
        raise ArbiterError("chat.settings.not_listed", values=", ".join(values))
    return values[word]


async def _set_typed(turn: Turn, name: str, text: str) -> None:
    value: object = text.strip()
    if name in _LISTS:
        value = _listed(name, text.strip().lower().replace(",", "."))
    elif name != "context":
        value = [part.strip() for part in text.replace(";", "\n").splitlines() if part.strip()]
    if name not in _LISTS:
        try:
            Options.model_validate({name: value})
        except ValidationError:
            raise ArbiterError("chat.settings.too_long") from None
    await _store(turn, name, value or None)


async def _store(turn: Turn, name: str, value: object) -> None:
    await turn.store.write(chats.choose, turn.place.chat, name, value)
    turn.choices = await turn.store.read(chats.choices, turn.place.chat)
    turn.speak(turn.person.language)


def _current(turn: Turn, name: str) -> object:
    return turn.choices.get(name) if name == "language" else getattr(turn.options, name)


def _shown(turn: Turn, name: str, value: object) -> str:
    if value is None:
        return turn.t("chat.value.auto")
    if name in ("language", "profile"):
        return turn.t(f"chat.value.{value}")
    if isinstance(value, int | float):
        return turn.t.number(value)
    text = "; ".join(value) if isinstance(value, tuple) else str(value)
    return (text[:_SHOWN_TEXT] + "…" if len(text) > _SHOWN_TEXT else text) or "—"


def _overview(turn: Turn) -> Card:
    labels = {name: turn.t(f"chat.setting.{name}") for name in get_args(Name)}
    lines = [line(f"{labels[name]}: {_shown(turn, name, _current(turn, name))}") for name in labels]
    buttons = [Button(label, f"setting:{name}") for name, label in labels.items()]
    return Card([line(bold(turn.t("chat.settings.title"))), *lines], in_rows(buttons, 2))
