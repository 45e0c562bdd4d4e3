"""The side of the fake that tests call: what people do in Slack."""

import asyncio
import mimetypes
import re
from xml.sax.saxutils import escape

from aiohttp import web
from aiohttp.test_utils import unused_port

from bot.slack.manifest import EVENTS, PATH, SHORTCUT
from tests.fakes.chat import Shown
from tests.fakes.slack.block_kit import view_screen
from tests.fakes.slack.delivery import SIGNING_SECRET
from tests.fakes.slack.web_api import APP_TOKEN, BOT_TOKEN, BOT_USER, TEAM, WebApi

_LOCALES = {"en": "en-US", "ru": "ru-RU"}
_KINDS = {"C": ("channel", "channels"), "G": ("group", "groups"), "D": ("im", "im")}
_SOMEONE_ELSE = 99


class Markup(str):
    """Text that is already as Slack sends it."""


def _as_sent(text):
    if isinstance(text, Markup):
        return text
    return re.sub(r"https?://[^\s|]*[^\s|.,!?)]", r"<\g<0>>", escape(text))


def _user(person):
    return f"U{person:04}"


def _channel(chat, person):
    return f"D{person:04}" if chat is None else f"C{abs(chat):04}"


class FakeSlack(WebApi):
    """Each action is queued and returns at once, so people can write while the bot is down."""

    name = "slack"

    def __init__(self, *, http=False, rate_limits=False):
        super().__init__(rate_limits)
        self.webhook_port = unused_port() if http else None
        self._last = []

    async def __aenter__(self):
        self._runner = web.AppRunner(self._app(), access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        if self.webhook_port:
            self.delivery.url = f"http://127.0.0.1:{self.webhook_port}{PATH}"
        self._delivering = asyncio.create_task(self.delivery.run())
        return self

    async def __aexit__(self, *_):
        self._delivering.cancel()
        await asyncio.wait([self._delivering])
        await self._runner.cleanup()

    def settings(self):
        both = {"slack_bot_token": BOT_TOKEN, "slack_api_url": f"{self.url}/api/"}
        if self.webhook_port:
            return both | {
                "slack_signing_secret": SIGNING_SECRET,
                "webhook_port": self.webhook_port,
            }
        return both | {"slack_app_token": APP_TOKEN}

    def chat_id(self, chat=None, person=1):
        return f"slack:{_channel(chat, person)}"

    def person_id(self, person):
        return f"slack:{_user(person)}"

    async def command(self, name, text="", *, chat=None, person=1, language="en"):
        if name not in ("verify", "calc", "history"):
            name, text = "arbiter", type(text)(f"{name} {text}".strip())
        await self.slash(f"/{name}", text, _channel(chat, person), person=person, language=language)

    async def say(self, text, *, chat=None, person=1, language="en", files=(), to_bot=True):
        self.profile(person, language)
        self._write(
            _channel(chat, person), person, text, files, mention=to_bot and chat is not None
        )

    async def ask_about(self, text, *, chat, person=1, files=()):
        channel = _channel(chat, person)
        message = self._write(channel, _SOMEONE_ELSE, text, files)
        self._interact("message_action", person, channel, callback_id=SHORTCUT, message=message)

    async def ask_in_thread(self, text, *, chat, person=1, first="Let's talk", files=()):
        channel = _channel(chat, person)
        thread = self._write(channel, _SOMEONE_ELSE, first, files)["ts"]
        self._write(channel, person, text, thread=thread, mention=True)
        return thread

    async def reply(self, shown, text, *, person=1, mention=False, files=()):
        channel, thread = shown.chat.removeprefix("slack:"), shown.thread or shown.id
        self._write(channel, person, text, files, thread=thread, mention=mention)

    async def verify_in_reply(self, shown, text):
        await self.reply(shown, f"verify {text}", mention=True)

    async def press(self, shown, label=None, *, person=1, action=None):
        if shown.id.startswith("V"):
            view = next(view for view in self.homes.values() if view["id"] == shown.id)
            self._press(view_screen(view), label, action, person, None, view=view)
            return
        channel = shown.chat.removeprefix("slack:")
        container = {"type": "message", "message_ts": shown.id, "channel_id": channel}
        container["is_ephemeral"] = shown.only_for is not None
        if shown.thread:
            container["thread_ts"] = shown.thread
        where = {"container": container}
        if shown.only_for is None:
            where["message"] = self._messages[channel, shown.id]
        self._press(self._displayed[shown.id][1], label, action, person, channel, **where)

    async def redeliver(self):
        self._deliver(*self._last)

    def delete(self, shown):
        del self._messages[shown.chat.removeprefix("slack:"), shown.id]

    def fail(self, action, status, times=1, retry_after=1):
        """`action` may also be any method's name."""
        method = {"send": "chat.postMessage", "edit": "chat.update"}.get(action, action)
        self._faults[method].extend([(status, retry_after)] * times)

    # What only Slack has.

    async def confirmed(self):
        """Wait until the bot has confirmed everything sent to it."""
        await self.until(lambda: not self.delivery.pending)

    def profile(self, person, language=None):
        """As users.info gives it. The bot remembers it, so settle it before the person writes."""
        user = self.users.setdefault(
            _user(person),
            {
                "id": _user(person),
                "team_id": TEAM,
                "name": f"person{person}",
                "profile": {"display_name": "", "real_name": f"Person {person}"},
                "is_admin": person == 1,
                "locale": "en-US",
            },
        )
        if language:
            user["locale"] = _LOCALES.get(language, language)
        return user

    def outsider(self, person):
        self.profile(person)["team_id"] = "T0OTHER"

    def guest(self, person):
        self.profile(person)["is_restricted"] = True

    def without_bot(self, chat):
        self.absent.add(_channel(chat, None))

    async def slash(self, name, text, channel, *, person=1, language=None):
        self.profile(person, language)
        payload = {
            "team_id": TEAM,
            "channel_id": channel,
            "user_id": _user(person),
            "command": name,
            "text": str(_as_sent(text)),
            "trigger_id": self._trigger(person),
            "response_url": self._response_url(channel, person),
        }
        self._deliver(("slash_commands", payload))

    async def event(self, **event):
        self._deliver(self._event(event))

    async def open_home(self, person=1, language=None):
        """Return the Home tab, whose buttons `press` takes."""
        user = self.profile(person, language)["id"]
        self.homes.pop(user, None)
        channel = _channel(None, person)
        await self.event(type="app_home_opened", user=user, channel=channel, tab="home")
        view = await self.until(lambda: self.homes.get(user))
        screen = view_screen(view)
        buttons = {label: button["value"] for label, button in screen.buttons.items()}
        return Shown(view["id"], f"slack:{channel}", screen.text, buttons, only_for=person)

    async def fill_form(self, problem, answers=(), *, person=1):
        """Wait for the form, add fields until the answers fit, and submit it."""
        user = _user(person)
        view = await self.until(lambda: self.forms.get(user))
        while len((screen := view_screen(view)).fields) <= len(answers):
            self._press(screen, "", None, person, None, view=view)
            view = await self.until(lambda old=view: self.forms[user] != old and self.forms[user])
        typed = iter((problem, *answers))
        values = {
            field["block_id"]: {field["element"]["action_id"]: {"value": next(typed, "") or None}}
            for field in screen.fields.values()
        }
        del self.forms[user]
        self._interact("view_submission", person, None, view=view | {"state": {"values": values}})

    def _write(self, channel, person, text, files=(), thread=None, mention=False):
        text = f"<@{BOT_USER}> {_as_sent(text)}".strip() if mention else str(_as_sent(text))
        message = self._store(channel, thread, user=self.profile(person)["id"], text=text)
        if files:
            message["subtype"] = "file_share"
            message["files"] = [
                self._add_file(name, len(body), body, mimetype=mimetypes.guess_type(name)[0] or "")
                for name, body in files
            ]
        kind, subscription = _KINDS[channel[0]]
        events = {f"message.{subscription}": {**message, "channel": channel, "channel_type": kind}}
        if mention and kind != "im":
            events["app_mention"] = {**message, "channel": channel, "type": "app_mention"}
        if channel not in self.absent:
            self._deliver(*(self._event(event) for name, event in events.items() if name in EVENTS))
        return dict(message)

    def _event(self, event):
        payload = {
            "type": "event_callback",
            "team_id": TEAM,
            "event_id": self._new_id("Ev"),
            "event": event,
            "authorizations": [{"team_id": TEAM, "user_id": BOT_USER, "is_bot": True}],
        }
        return "events_api", payload

    def _press(self, screen, label, action, person, channel, **where):
        if action is None:
            found = [button for text, button in screen.buttons.items() if label in text]
            assert found, f"no button {label!r} among {list(screen.buttons)}"
        else:
            found = [{"type": "button", "action_id": "forged", "value": action}]
        pressed = [{**found[0], "block_id": "row"}]
        self._interact("block_actions", person, channel, actions=pressed, **where)

    def _interact(self, kind, person, channel, **payload):
        user = self.profile(person)
        payload |= {
            "type": kind,
            "team": {"id": TEAM},
            "user": {"id": user["id"], "team_id": user["team_id"]},
            "trigger_id": self._trigger(person),
        }
        if channel:
            payload["channel"] = {"id": channel}
            payload["response_url"] = self._response_url(channel, person)
        self._deliver(("interactive", payload))

    def _trigger(self, person):
        self._triggers[trigger := self._new_id("trigger.")] = _user(person)
        return trigger

    def _deliver(self, *envelopes):
        self._last = envelopes
        for kind, payload in envelopes:
            self.delivery.queue(kind, payload)
