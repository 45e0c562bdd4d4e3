"""Cards and files as Bot API calls."""

import re
import struct
from typing import Any

from aiogram import methods, types

from bot.cards.card import Card, plain_text
from bot.chat.events import Place, Press
from bot.telegram.ids import telegram_id
from bot.telegram.markup import clipped, inert, to_html
from engine.request import File
from locales.translator import Translator

_CAPTION_LIMIT = 1024
_TOAST_LIMIT = 200
_PNG_SIZE = re.compile(rb"\x89PNG.{8}IHDR(.{8})", re.DOTALL)
# A scheme, a domain or an IP address. Some Bot API servers refuse the option that stops a
# preview, so it is sent only where there could be one.
_MAY_LINK = re.compile(r"://|\.[^\W\d]|\.\d+\.\d")
_MENU = ("verify", "calc", "history", "settings", "usage", "export", "help")


def new_message(place: Place, card: Card) -> methods.SendMessage:
    return methods.SendMessage(**_destination(place), **_body(card))


def changed_message(place: Place, message: str, card: Card) -> methods.EditMessageText:
    return methods.EditMessageText(
        chat_id=telegram_id(place.chat), message_id=int(message), **_body(card)
    )


def new_file(place: Place, file: File, caption: str) -> methods.TelegramMethod[types.Message]:
    # aiogram writes the name into a header as it is.
    upload = types.BufferedInputFile(file.content, re.sub(r'[\x00-\x1f"\\/]', "_", file.name))
    fields = _destination(place)
    fields["caption"] = clipped(inert(caption), _CAPTION_LIMIT)
    if _fits_as_photo(file.content):
        return methods.SendPhoto(photo=upload, **fields)
    return methods.SendDocument(document=upload, **fields)


def toast(press: Press, text: str) -> methods.AnswerCallbackQuery:
    return methods.AnswerCallbackQuery(
        callback_query_id=press.handle, text=clipped(text, _TOAST_LIMIT)
    )


def menu(language: str) -> methods.SetMyCommands:
    """English is for every language that has no menu of its own."""
    t = Translator(language)
    return methods.SetMyCommands(
        commands=[
            types.BotCommand(command=name, description=t(f"telegram.menu_{name}")) for name in _MENU
        ],
        language_code=None if language == "en" else language,
    )


def _destination(place: Place) -> dict[str, Any]:
    fields: dict[str, Any] = {"chat_id": telegram_id(place.chat)}
    if place.thread:
        fields["message_thread_id"] = int(place.thread)
    if place.reply_to:
        fields["reply_parameters"] = types.ReplyParameters(
            message_id=int(place.reply_to), allow_sending_without_reply=True
        )
    return fields


def _body(card: Card) -> dict[str, Any]:
    rows = [
        [types.InlineKeyboardButton(text=each.label, callback_data=each.action) for each in row]
        for row in card.buttons
        if row
    ]
    html = to_html(card.lines)
    may_link = _MAY_LINK.search(html) or _MAY_LINK.search(plain_text(card.lines))
    return {
        "text": html,
        "parse_mode": "HTML",
        "link_preview_options": types.LinkPreviewOptions(is_disabled=True) if may_link else None,
        "reply_markup": types.InlineKeyboardMarkup(inline_keyboard=rows) if rows else None,
    }


def _fits_as_photo(content: bytes) -> bool:
    header = _PNG_SIZE.match(content)
    if header is None or len(content) > 10_000_000:
        return False
    short, long = sorted(map(int, struct.unpack(">II", header[1])))
    return short + long <= 10_000 and long <= 20 * short
