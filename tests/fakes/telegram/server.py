"""The Bot API as the bot meets it."""

import asyncio
import json
import math
from collections import Counter, defaultdict, deque
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from time import monotonic, time

from aiohttp import web

from tests.fakes.chat import FakeChat, Shown
from tests.fakes.telegram import rules
from tests.fakes.telegram.rules import RefusalError
from tests.fakes.telegram.updates import Updates

TOKEN = "424242:fake-token_of-the-tests"
BOT = {"id": 424242, "is_bot": True, "first_name": "Arbiter", "username": "arbiter_test_bot"}
ACTIONS = {
    "sendMessage": "send",
    "sendPhoto": "send",
    "sendDocument": "send",
    "editMessageText": "edit",
}


def user(person, language="en"):
    name = f"Person {person}"
    return {"id": 1000 + person, "is_bot": False, "first_name": name, "language_code": language}


@dataclass
class Chat:
    id: int
    messages: dict = field(default_factory=dict)  # id -> the message in the Bot API's JSON
    topics: set = field(default_factory=set)
    moved_to: int | None = None
    has_bot: bool = True

    def json(self):
        if self.id > 0:
            return {"id": self.id, "type": "private"}
        kind = "supergroup" if self.id < -(10**12) else "group"
        return {"id": self.id, "type": kind, "title": "Team"}


class BotApi(FakeChat):
    def __init__(self, flood_limits):
        super().__init__()
        self.updates = Updates(self.changed)
        self.calls = Counter()  # by method
        self.menus = {}  # language ("" for any) -> command -> description
        self.live_commands = []  # in the bot's messages, that a tap would send
        self.previews = []  # messages whose links Telegram was free to fetch
        self.throttled = 0  # calls answered with 429 under `flood_limits`
        self.unanswered = {}  # presses that still spin: id -> (person, chat)
        self.chats, self.files = {}, {}
        self.ids = count(1)
        self._flood_limits = flood_limits
        self._recent = defaultdict(deque)
        self._faults = defaultdict(deque)
        self._written = {}  # message id -> its Shown, and the markup that made it

    async def __aenter__(self):
        app = web.Application(client_max_size=50 * 2**20)
        app.router.add_post("/bot{token}/{method}", self._serve)
        app.router.add_get(f"/file/bot{TOKEN}/files/{{id}}", self._serve_file)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        self._pusher = asyncio.create_task(self.updates.push_forever())
        return self

    async def __aexit__(self, *_):
        self._pusher.cancel()
        with suppress(asyncio.CancelledError):
            await self._pusher
        self.updates.end_poll()
        await self._runner.cleanup()

    def fail(self, action, status, times=1, retry_after=1):
        """`action` may also be "download" or a method's name, and `status` 409."""
        extra = {"retry_after": retry_after} if status == 429 else {}
        words = {429: f"Too Many Requests: retry after {retry_after}", 409: "Conflict"}
        for _ in range(times):
            fault = RefusalError(words.get(status, "Bad Gateway"), status, malformed=False, **extra)
            self._faults[action].append(fault)

    def store(self, chat, sender, thread=None, reply_to=None, **fields):
        message = {"message_id": next(self.ids), "date": int(time()), "chat": chat.json()}
        message |= {"from": sender, **fields}
        if thread:
            message |= {"message_thread_id": thread, "is_topic_message": True}
        if original := chat.messages.get(reply_to or thread):
            message["reply_to_message"] = {
                key: value for key, value in original.items() if key != "reply_to_message"
            }
            message.setdefault("message_thread_id", original["message_id"])
        chat.messages[message["message_id"]] = message
        return message

    async def _serve(self, request):
        method = request.match_info["method"]
        try:
            form = await request.post()
        except ConnectionError:  # the bot was killed halfway through
            return web.Response(status=400)
        self.calls[method] += 1
        try:
            if request.match_info["token"] != TOKEN:
                raise RefusalError("Unauthorized", 401, malformed=False)
            if faults := self._faults[ACTIONS.get(method, method)]:
                raise faults.popleft()
            return web.json_response({"ok": True, "result": await self._call(method, form)})
        except RefusalError as refusal:
            if refusal.malformed:
                self.refused.append(f"{method}: {refusal.description}")
            body = {"ok": False, "error_code": refusal.status, "description": refusal.description}
            extra = {"parameters": refusal.parameters} if refusal.parameters else {}
            return web.json_response(body | extra, status=refusal.status)
        finally:
            self.changed()

    async def _serve_file(self, request):
        if faults := self._faults["download"]:
            return web.Response(status=faults.popleft().status)
        return web.Response(body=self.files[request.match_info["id"]])

    async def _call(self, method, form):
        if method == "getUpdates":
            defaults = {"offset": 0, "limit": 100, "timeout": 0}
            return await self.updates.poll(*(int(form.get(*each)) for each in defaults.items()))
        handlers = {
            "getMe": lambda _: BOT,
            "setWebhook": self._set_webhook,
            "deleteWebhook": self._set_webhook,
            "setMyCommands": self._set_commands,
            "sendMessage": self._send_message,
            "sendPhoto": lambda form: self._send_file(form, "photo"),
            "sendDocument": lambda form: self._send_file(form, "document"),
            "editMessageText": self._edit,
            "answerCallbackQuery": self._answer_press,
            "getChatAdministrators": self._admins,
            "getFile": self._get_file,
        }
        if method not in handlers:
            raise RefusalError("Not Found", 404)
        return handlers[method](form)

    def _set_webhook(self, form):
        self.updates.set_webhook(form.get("url"), form.get("secret_token"))
        if form.get("drop_pending_updates") == "true":
            self.updates.pending.clear()
        return True

    def _set_commands(self, form):
        commands = json.loads(form["commands"])
        rules.check_commands(commands)
        menu = {each["command"]: each["description"] for each in commands}
        self.menus[form.get("language_code", "")] = menu
        return True

    def _send_message(self, form):
        parsed, buttons = _read_text(form)
        return self._show(form, parsed, {"text": parsed.text}, buttons=buttons)

    def _send_file(self, form, kind):
        upload = form[form[kind].removeprefix("attach://")]
        with upload.file:
            content = upload.file.read()
        if not content:
            raise RefusalError("file must be non-empty")
        file = {"file_id": "sent", "file_unique_id": "sent"}
        if kind == "photo":
            rules.check_photo(content)
            file = [file | {"width": 1, "height": 1}]
        parsed = rules.parse(form.get("caption", ""), form.get("parse_mode"), 1024)
        fields = {kind: file, "caption": parsed.text}
        return self._show(form, parsed, fields, file_name=upload.filename, file=content)

    def _show(self, form, parsed, fields, **seen):
        chat = self._open_chat(form)
        thread = int(form.get("message_thread_id", 0))
        if thread and thread not in chat.topics:
            raise RefusalError("message thread not found")
        reply = json.loads(form.get("reply_parameters", "{}"))
        original = reply.get("message_id")
        if reply and original not in chat.messages and not reply.get("allow_sending_without_reply"):
            raise RefusalError("message to be replied not found")
        self._spend(chat)
        message = self.store(chat, BOT, thread, original, **fields)
        shown = Shown(
            str(message["message_id"]),
            f"telegram:{chat.id}",
            parsed.text,
            thread=str(thread) if thread else None,
            reply_to=str(original) if original else None,
            **seen,
        )
        self.shown.append(shown)
        self._note(shown, form, parsed)
        return message

    def _edit(self, form):
        chat = self._open_chat(form)
        parsed, buttons = _read_text(form)
        message = chat.messages.get(int(form["message_id"]))
        if message is None:
            raise RefusalError("message to edit not found", malformed=False)
        if message["from"] != BOT:
            raise RefusalError("message can't be edited")
        if "text" not in message:
            raise RefusalError("there is no text in the message to edit")
        self._spend(chat)
        shown, markup = self._written[form["message_id"]]
        if markup == (form["text"], form.get("reply_markup")):
            # No mistake: after a crash the bot cannot know that its last edit arrived.
            raise RefusalError("message is not modified: it is exactly the same", malformed=False)
        shown.earlier.append(shown.text)
        shown.text = message["text"] = parsed.text
        shown.buttons = buttons
        self._note(shown, form, parsed)
        return message

    def _note(self, shown, form, parsed):
        self._written[shown.id] = shown, (form.get("text"), form.get("reply_markup"))
        for live in parsed.live:
            (self.live_commands if live.startswith("/") else self.pings).append(live)
        options = json.loads(form.get("link_preview_options", "{}"))
        linked = parsed.links or rules.ADDRESS.search(parsed.text)
        if "text" in form and linked and not options.get("is_disabled"):
            self.previews.append(shown)

    def _answer_press(self, form):
        if rules.units(text := form.get("text", "")) > 200:
            raise RefusalError("MESSAGE_TOO_LONG")
        if form["callback_query_id"] not in self.unanswered:
            raise RefusalError("query is too old and response timeout expired", malformed=False)
        person, chat = self.unanswered.pop(form["callback_query_id"])
        if text:
            self.shown.append(Shown(form["callback_query_id"], chat, text, only_for=person))
        return True

    def _admins(self, form):
        if self._open_chat(form).id > 0:
            raise RefusalError("there are no administrators in the private chat")
        return [{"status": "creator", "user": user(1), "is_anonymous": False}]

    def _get_file(self, form):
        name = form["file_id"]
        if name not in self.files:
            raise RefusalError("invalid file_id")
        if len(self.files[name]) > 20 * 2**20:
            raise RefusalError("file is too big", malformed=False)
        return {"file_id": name, "file_unique_id": name, "file_path": f"files/{name}"}

    def _open_chat(self, form):
        chat = self.chats.get(int(form["chat_id"]))
        if chat is None:
            raise RefusalError("chat not found")
        if chat.moved_to:
            words = "group chat was upgraded to a supergroup chat"
            raise RefusalError(words, malformed=False, migrate_to_chat_id=chat.moved_to)
        if not chat.has_bot:
            raise RefusalError("Forbidden: bot was kicked from the chat", 403, malformed=False)
        return chat

    def _spend(self, chat):
        if not self._flood_limits:
            return
        now = monotonic()
        windows = [(None, 30, 1), (chat.id, 3, 3), *([(chat.id, 20, 60)] if chat.id < 0 else [])]
        for window in windows:
            _, allowed, seconds = window
            recent = self._recent[window]
            # A tenth of a second is allowed for calls that were delayed unequally on the way.
            while recent and recent[0] <= now - seconds + 0.1:
                recent.popleft()
            if len(recent) >= allowed:
                self.throttled += 1
                wait = math.ceil(recent[0] + seconds - now)
                raise RefusalError("Too Many Requests", 429, malformed=False, retry_after=wait)
        for window in windows:
            self._recent[window].append(now)


def _read_text(form):
    parsed = rules.parse(form.get("text", ""), form.get("parse_mode"), 4096)
    if not parsed.text:
        raise RefusalError("message text is empty")
    return parsed, rules.read_buttons(json.loads(form.get("reply_markup", "{}")))
