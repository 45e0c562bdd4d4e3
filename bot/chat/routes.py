"""Which function answers which command, and which button."""

from collections.abc import Awaitable, Callable
from inspect import signature

from pydantic import TypeAdapter, ValidationError

from bot.chat.commands import asking, deleting, exporting, history, owner, settings, verdicts
from bot.chat.commands.help import explain
from bot.chat.commands.replying import on_words
from bot.chat.commands.usage import show_usage
from bot.chat.events import Command, Message
from bot.chat.turn import Turn
from engine.notice import ArbiterError

_COMMANDS: dict[Command | None, Callable[[Turn, Message], Awaitable[None]]] = {
    None: on_words,
    "verify": on_words,
    "calc": on_words,
    "history": history.look_up,
    "settings": settings.command,
    "usage": show_usage,
    "help": explain,
    "start": explain,
    "export": exporting.command,
    "allow": owner.admit,
    "deny": owner.admit,
}

# A button's action is a verb and its arguments, joined by colons: "details:42:3".
_BUTTONS: dict[str, Callable[..., Awaitable[None]]] = {
    "cancel": asking.cancel,
    "retry": asking.retry,
    "again": asking.again,
    "deeper": asking.deeper,
    "open": verdicts.open_card,
    "card": verdicts.restore_card,
    "more": verdicts.more,
    "details": verdicts.show_details,
    "debate": verdicts.show_debate,
    "picture": verdicts.send_picture,
    "contest": verdicts.invite_contest,
    "right": verdicts.mark_right,
    "wrong": verdicts.mark_wrong,
    "report": exporting.send_report,
    "export": exporting.send_history,
    "delete": deleting.confirm_one,
    "erase": deleting.erase_one,
    "clear": deleting.confirm_all,
    "wipe": deleting.erase_all,
    "history": history.turn_page,
    "filters": history.show_filters,
    "settings": settings.show_all,
    "setting": settings.show_one,
    "set": settings.choose,
}


async def on_message(turn: Turn, message: Message) -> None:
    await _COMMANDS[message.command](turn, message)


async def on_press(turn: Turn, action: str) -> None:
    verb, *words = action.split(":")
    try:
        handler = _BUTTONS[verb]
        parameters = list(signature(handler).parameters.values())[1:]
        signature(handler).bind(turn, *words)
        arguments = [
            TypeAdapter(parameter.annotation).validate_python(word)
            for parameter, word in zip(parameters, words, strict=False)
        ]
    except KeyError, TypeError, ValidationError:
        raise ArbiterError("chat.stale_button") from None
    await handler(turn, *arguments)
