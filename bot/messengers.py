"""The adapters that the settings switch on. Each is imported only then: aiogram takes seconds."""

from bot.chat.messenger import Messenger
from bot.settings.app import Settings
lazy from bot.slack.messenger import SlackMessenger
lazy from bot.telegram.messenger import TelegramMessenger


def configured_messengers(settings: Settings) -> dict[str, Messenger]:
    messengers: list[Messenger] = []
    if settings.telegram_token:
        messengers.append(TelegramMessenger(settings))
    if settings.slack_bot_token:
        messengers.append(SlackMessenger(settings))
    return {messenger.name: messenger for messenger in messengers}
