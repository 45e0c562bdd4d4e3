"""Telegram: updates to neutral events, cards to messages."""

from bot.telegram.lean_import import import_aiogram

import_aiogram()
