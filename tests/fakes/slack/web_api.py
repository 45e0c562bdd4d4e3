"""The side of the fake that the bot calls: the Web API, response URLs and the file host."""

import json
import time
from collections import Counter, defaultdict, deque
from itertools import count
from xml.sax.saxutils import unescape

from aiohttp import web

from bot.slack.manifest import SCOPES
from tests.fakes.chat import FakeChat, Shown
from tests.fakes.slack.block_kit import PING, RefusedError, Screen, require, view_screen
from tests.fakes.slack.delivery import Delivery

BOT_TOKEN, APP_TOKEN = "xoxb-fake-bot-token", "xapp-fake-app-token"
TEAM, BOT_USER, BOT = "T0HOME", "U0ARBITER", "B0ARBITER"
_HISTORY = {"C": "channels:history", "G": "groups:history", "D": "im:history"}
_METHODS = {  # the scope that each needs, and its calls a minute
    "apps.connections.open": (None, 100),
    "auth.test": (None, 100),
    "chat.postEphemeral": ("chat:write", 100),
    "chat.postMessage": ("chat:write", 60),
    "chat.update": ("chat:write", 50),
    "conversations.history": (None, 50),
    "conversations.replies": (None, 50),
    "files.completeUploadExternal": ("files:write", 100),
    "files.getUploadURLExternal": ("files:write", 100),
    "files.info": ("files:read", 100),
    "users.info": ("users:read", 100),
    "views.open": (None, 100),
    "views.publish": (None, 100),
    "views.update": (None, 100),
}


class WebApi(FakeChat):
    def __init__(self, rate_limits):
        super().__init__()
        self.url = None
        self.scopes = set(SCOPES)
        self.calls = Counter()
        self.throttled = []  # calls over a rate limit, where those are enforced
        self.down = False
        self.users = {}
        self.absent = set()  # channels that the bot is not in
        self.files = {}  # id -> (description, content)
        self.homes = {}  # user -> view
        self.forms = {}  # user -> view
        self.delivery = Delivery(self.changed)
        self._rate_limits = rate_limits
        self._recent = defaultdict(deque)
        self._faults = defaultdict(deque)
        self._messages = {}  # (channel, ts) -> as Slack stores it
        self._displayed = {}  # ts -> (Shown, Screen)
        self._triggers = {}  # unused id -> user
        self._responses = {}
        self._sockets_issued = set()
        self._numbers = count(1)

    def _app(self):
        app = web.Application(client_max_size=100_000_000)
        app.router.add_route("*", "/api/{method}", self._serve_api)
        app.router.add_get("/socket/{ticket}", self._serve_socket)
        app.router.add_post("/respond/{id}", self._serve_response)
        app.router.add_post("/upload/{id}", self._serve_upload)
        app.router.add_get("/files/{id}", self._serve_file)
        return app

    def _new_id(self, prefix):
        return f"{prefix}{next(self._numbers):06}"

    def _store(self, channel, thread=None, **message):
        message |= {"type": "message", "ts": self._new_id("1800000000.")}
        if thread:
            message["thread_ts"] = thread
            self._messages.get((channel, thread), {})["thread_ts"] = thread
        self._messages[channel, message["ts"]] = message
        return message

    async def _serve_api(self, request):
        method = request.match_info["method"]
        is_json = request.content_type == "application/json"
        arguments = {**request.query, **await (request.json() if is_json else request.post())}
        self.calls[method] += 1
        if self.down:
            return web.Response(status=503, text="Service Unavailable")
        status, wait = self._fault(method, arguments)
        if status == 429:
            limited = {"ok": False, "error": "ratelimited"}
            return web.json_response(limited, status=429, headers={"Retry-After": str(wait)})
        if status:
            return web.Response(status=status, text="<h1>Error</h1>", content_type="text/html")
        try:
            self._authorize(method, request.headers.get("Authorization"))
            reply = {"ok": True, **getattr(self, "_" + method.lower().replace(".", "_"))(arguments)}
        except RefusedError as error:
            reply = self._refuse(method, error)
        self.changed()
        return web.json_response(reply, headers={"x-oauth-scopes": ",".join(self.scopes)})

    def _refuse(self, method, error):
        if error.fault:
            self.refused.append(f"{method}: {error.code}: {error.fault}")
        return {"ok": False, "error": error.code}

    def _fault(self, method, arguments):
        if self._faults[method]:
            return self._faults[method].popleft()
        if self._rate_limits and method in _METHODS:
            recent = self._recent[method, method == "chat.postMessage" and arguments["channel"]]
            now = time.monotonic()
            while recent and recent[0] <= now - 60:
                recent.popleft()
            if len(recent) >= _METHODS[method][1]:
                self.throttled.append(method)
                return 429, int(recent[0] + 61 - now)
            recent.append(now)
        return None, None

    def _authorize(self, method, header):
        require(method in _METHODS, method, "unknown_method")
        token = APP_TOKEN if method == "apps.connections.open" else BOT_TOKEN
        require(header == f"Bearer {token}", None, "invalid_auth")
        self._need(_METHODS[method][0])

    def _need(self, scope):
        require(scope is None or scope in self.scopes, scope, "missing_scope")

    def _joined(self, channel):
        require(channel[:1] in _HISTORY, channel, "channel_not_found")
        code = "not_in_channel" if channel.startswith("C") else "channel_not_found"
        require(channel not in self.absent, None, code)
        return channel

    def _screen(self, arguments):
        text = arguments.get("text", "")
        require(len(text.encode()) <= 4000, "text over 4000", "msg_too_long")
        screen = Screen(_parsed(arguments.get("blocks", [])))
        require(text or screen.text or screen.buttons, "nothing to show", "no_text")
        screen.text = screen.text or unescape(text)
        self.pings += screen.pings + PING.findall(text)
        return screen

    def _show(self, channel, thread, screen, *, user=BOT_USER, **more):
        """What comes through a response URL has no `user`."""
        author = {"user": user} if user else {"subtype": "bot_message"}
        message = self._store(channel, thread, bot_id=BOT, text=screen.text, **author)
        shown = Shown(message["ts"], f"slack:{channel}", screen.text, thread=thread, **more)
        shown.buttons = {label: button["value"] for label, button in screen.buttons.items()}
        self.shown.append(shown)
        self._displayed[shown.id] = shown, screen
        return message

    def _auth_test(self, _):
        return {
            "user_id": BOT_USER,
            "bot_id": BOT,
            "user": "arbiter",
            "team_id": TEAM,
            "team": "Shop",
        }

    def _apps_connections_open(self, _):
        self._sockets_issued.add(ticket := self._new_id("ticket"))
        return {"url": f"{self.url.replace('http', 'ws')}/socket/{ticket}"}

    def _users_info(self, arguments):
        require(arguments["user"] in self.users, None, "user_not_found")
        user = dict(self.users[arguments["user"]])
        if arguments.get("include_locale") not in ("true", "1"):
            del user["locale"]
        return {"user": user}

    def _chat_postmessage(self, arguments):
        channel = self._joined(arguments["channel"])
        message = self._show(channel, arguments.get("thread_ts"), self._screen(arguments))
        return {"channel": channel, "ts": message["ts"]}

    def _chat_postephemeral(self, arguments):
        channel, person = self._joined(arguments["channel"]), int(arguments["user"][1:])
        screen = self._screen(arguments)
        message = self._show(channel, arguments.get("thread_ts"), screen, only_for=person)
        return {"message_ts": message["ts"]}

    def _chat_update(self, arguments):
        message = self._messages.get((self._joined(arguments["channel"]), arguments["ts"]))
        require(message, None, "message_not_found")
        require(message.get("user") == BOT_USER, None, "cant_update_message")
        shown, _ = self._displayed[message["ts"]]
        require(shown.only_for is None, None, "message_not_found")
        screen = self._screen(arguments)
        shown.earlier.append(shown.text)
        shown.text = message["text"] = screen.text
        shown.buttons = {label: button["value"] for label, button in screen.buttons.items()}
        self._displayed[shown.id] = shown, screen
        return {"ts": shown.id}

    def _conversations_history(self, arguments):
        self._need(_HISTORY[self._joined(arguments["channel"])[0]])
        found = [said for (at, _), said in self._messages.items() if at == arguments["channel"]]
        return {"messages": found[::-1][: int(arguments.get("limit", 100))]}

    def _conversations_replies(self, arguments):
        self._need(_HISTORY[self._joined(arguments["channel"])[0]])
        first = self._messages.get((arguments["channel"], arguments["ts"]))
        require(first, None, "thread_not_found")
        return {"messages": [first]}

    def _view(self, view):
        view = {**_parsed(view), "id": self._new_id("V")}
        self.pings += view_screen(view).pings
        return view

    def _views_publish(self, arguments):
        self.homes[arguments["user_id"]] = self._view(arguments["view"])
        return {}

    def _views_open(self, arguments):
        user = self._triggers.pop(arguments["trigger_id"], None)
        require(user, None, "exchanged_trigger_id")
        self.forms[user] = self._view(arguments["view"])
        return {}

    def _views_update(self, arguments):
        for user, form in self.forms.items():
            if form["id"] == arguments["view_id"]:
                self.forms[user] = self._view(arguments["view"]) | {"id": form["id"]}
                return {}
        raise RefusedError("not_found")

    def _add_file(self, name, size, content=None, **more):
        file_id = self._new_id("F")
        url = f"{self.url}/files/{file_id}"
        file = {"id": file_id, "name": name, "size": size, "url_private": url, **more}
        self.files[file_id] = file, content
        return file

    def _files_info(self, arguments):
        require(arguments["file"] in self.files, None, "file_not_found")
        return {"file": self.files[arguments["file"]][0]}

    def _files_getuploadurlexternal(self, arguments):
        require(int(arguments["length"]) > 0, "empty file", "missing_argument")
        file_id = self._add_file(arguments["filename"], int(arguments["length"]))["id"]
        return {"file_id": file_id, "upload_url": f"{self.url}/upload/{file_id}"}

    def _files_completeuploadexternal(self, arguments):
        channel = self._joined(arguments["channel_id"])
        (entry,) = _parsed(arguments["files"])
        file, content = self.files[entry["id"]]
        require(content and len(content) == file["size"], "not uploaded", "file_not_found")
        screen = Screen(_parsed(arguments.get("blocks", [])))
        self.pings += screen.pings + PING.findall(arguments.get("initial_comment", ""))
        thread = arguments.get("thread_ts")
        self._show(channel, thread, screen, file_name=file["name"], file=content)
        return {"files": [file]}

    async def _serve_upload(self, request):
        file, _ = self.files[request.match_info["id"]]
        self.files[file["id"]] = file, await request.read()
        return web.Response(text=f"OK - {file['size']}")

    async def _serve_file(self, request):
        if request.headers.get("Authorization") != f"Bearer {BOT_TOKEN}":
            return web.Response(text="<h1>Sign in</h1>", content_type="text/html")
        return web.Response(body=self.files[request.match_info["id"]][1])

    async def _serve_socket(self, request):
        if request.match_info["ticket"] not in self._sockets_issued:
            raise web.HTTPUnauthorized
        self._sockets_issued.remove(request.match_info["ticket"])
        return await self.delivery.serve_socket(request)

    def _response_url(self, channel, person):
        name = self._new_id("R")
        expires = time.monotonic() + 1800
        self._responses[name] = {"channel": channel, "person": person, "uses": 0, "ends": expires}
        return f"{self.url}/respond/{name}"

    async def _serve_response(self, request):
        grant, body = self._responses[request.match_info["id"]], await request.json()
        grant["uses"] += 1
        try:
            require(grant["uses"] <= 5, "over five uses", "used_url")
            require(time.monotonic() < grant["ends"], None, "expired_url")
            # Left out, Slack replaces the message whose button was pressed.
            require(body.get("replace_original") is False, "would replace a message")
            only_for = None if body.get("response_type") == "in_channel" else grant["person"]
            screen, thread = self._screen(body), body.get("thread_ts")
            self._show(grant["channel"], thread, screen, user=None, only_for=only_for)
        except RefusedError as error:
            status = 404 if error.code.endswith("_url") else 400
            return web.json_response(self._refuse("response_url", error), status=status)
        finally:
            self.changed()
        return web.json_response({"ok": True})


def _parsed(value):
    return json.loads(value) if isinstance(value, str) else value
