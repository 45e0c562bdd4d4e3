"""The adapters that the settings switch on. Each is imported only then: aiogram takes seconds."""

from bot.chat.messenger import Messenger
from bot.settings.app import Settings


def configured_messengers(settings: Settings) -> dict[str, Messenger]:
    messengers: list[Messenger] = []
    if settings.telegram_token:
        from bot.telegram.messenger import TelegramMessenger

        messengers.append(TelegramMessenger(settings))
    if settings.slack_bot_token:
        from bot.slack.messenger import SlackMessenger

        messengers.append(SlackMessenger(settings))
    return {messenger.name: messenger for messenger in messengers}
