"""The app manifest that a person pastes into Slack."""

from typing import Any

from bot.settings.app import Settings
from bot.slack.commands import Commands
from engine.notice import ArbiterError
from locales.translator import Translator

PATH = "/slack/events"
SHORTCUT = "verify_message"
SCOPES = (
    "app_mentions:read",
    "channels:history",
    "chat:write",
    "commands",
    "files:read",
    "files:write",
    "groups:history",
    "im:history",
    "mpim:history",
    "users:read",
)
EVENTS = (
    "app_home_opened",
    "app_mention",
    "message.channels",
    "message.groups",
    "message.im",
    "message.mpim",
)


def manifest(settings: Settings, url: str | None = None, language: str = "en") -> dict[str, Any]:
    """`url` is the server's public address, for HTTP; without it the app uses Socket Mode."""
    t = Translator(language)
    commands = Commands(settings.slack_commands)
    if url and not url.startswith("https://"):
        raise ArbiterError("slack.bad_url")
    address = url and url.rstrip("/").removesuffix(PATH) + PATH
    request_url = {"request_url": address} if address else {}
    described = [
        (commands.spell("verify"), t("slack.verify_about"), t("slack.verify_hint")),
        (commands.spell("calc"), t("slack.calc_about"), t("slack.calc_hint")),
        (commands.spell("history"), t("slack.history_about"), t("slack.history_hint")),
        (commands.main, t("slack.main_about"), "settings | usage | export | help"),
    ]
    return {
        "display_information": {"name": "Arbiter", "description": t("slack.app_about")},
        "features": {
            "app_home": {
                "home_tab_enabled": True,
                "messages_tab_enabled": True,
                "messages_tab_read_only_enabled": False,
            },
            "bot_user": {"display_name": "Arbiter", "always_online": True},
            "shortcuts": [
                {
                    "name": t("slack.shortcut"),
                    "type": "message",
                    "callback_id": SHORTCUT,
                    "description": t("slack.verify_about"),
                }
            ],
            "slash_commands": [
                {"command": name, "description": about, "usage_hint": hint, "should_escape": True}
                | ({"url": address} if address else {})
                for name, about, hint in described
            ],
        },
        "oauth_config": {"scopes": {"bot": list(SCOPES)}},
        "settings": {
            "event_subscriptions": {"bot_events": list(EVENTS), **request_url},
            "interactivity": {"is_enabled": True, **request_url},
            "org_deploy_enabled": False,
            "socket_mode_enabled": not address,
            "token_rotation_enabled": False,
        },
    }
