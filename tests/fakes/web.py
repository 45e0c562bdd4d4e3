"""A loopback site that also answers as SearXNG and as Wikipedia's API."""

import asyncio

from aiohttp import web
from aiohttp.test_utils import TestServer


class FakeWeb:
    """`requests` holds every request that arrived."""

    def __init__(self):
        self.requests = []
        self.results = []  # SearXNG's: dicts of url, title, content, publishedDate
        self.articles = {}  # Wikipedia's: title -> text
        self._routes = {"/search": self._searxng, "/w/api.php": self._wikipedia}
        application = web.Application()
        application.router.add_get("/{path:.*}", self._answer)
        self._server = TestServer(application, host="127.0.0.1")

    async def __aenter__(self):
        await self._server.start_server()
        self.host = f"127.0.0.1:{self._server.port}"  # for ARBITER_SOURCE_HOSTS
        self.url = f"http://{self.host}"
        return self

    async def __aexit__(self, *_):
        await self._server.close()

    def route(self, path, handler):
        self._routes[path] = handler
        return self.url + path

    def serve(self, path, body=b"", content_type="text/plain", status=200, headers=None):
        async def handler(_request):
            content = body.encode() if isinstance(body, str) else body
            return web.Response(
                body=content, status=status, content_type=content_type, headers=headers
            )

        return self.route(path, handler)

    def page(self, path, title, *paragraphs, date=None):
        meta = f'<meta property="article:published_time" content="{date}">' if date else ""
        article = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
        return self.serve(
            path,
            f"<html><head><title>{title}</title>{meta}<script>track()</script></head><body>"
            f'<nav><a href="/">Home</a></nav><article>{article}</article></body></html>',
            "text/html",
        )

    def redirect(self, path, target):
        return self.serve(path, status=302, headers={"Location": target})

    def endless(self, path):
        async def handler(request):
            response = web.StreamResponse(headers={"Content-Type": "text/plain"})
            await response.prepare(request)
            while True:
                await response.write(b"more " * 20_000)
                await asyncio.sleep(0)

        return self.route(path, handler)

    def silent(self, path):
        return self.route(path, lambda _request: asyncio.Event().wait())

    async def _answer(self, request):
        self.requests.append(request)
        if request.path not in self._routes:
            raise web.HTTPNotFound
        return await self._routes[request.path](request)

    async def _searxng(self, request):
        if not request.query.get("q"):
            return web.json_response({"error": "No query"}, status=400)
        if request.query.get("format") != "json":
            return web.Response(text="<html></html>", content_type="text/html")
        return web.json_response({"query": request.query["q"], "results": self.results})

    async def _wikipedia(self, request):
        query = request.query
        if request.headers.get("User-Agent", "Python").startswith("Python"):
            raise web.HTTPForbidden
        wanted = {"action": "query", "format": "json", "formatversion": "2"}
        if wanted.items() - query.items() or len(query.get("srsearch", "")) > 300:
            return web.json_response({"error": {"code": "badvalue"}})
        found = self._hits(query) if query.get("list") == "search" else self._article(query)
        return web.json_response({"batchcomplete": True, "query": found})

    def _hits(self, query):
        """Words side by side must all be there; OR gives alternatives."""
        alternatives = [part.split() for part in query["srsearch"].split(" OR ")]
        hits = [
            {"ns": 0, "pageid": number, "title": title}
            for number, (title, text) in enumerate(self.articles.items(), 1)
            if any(set(words) <= set(text.lower().split()) for words in alternatives)
        ]
        return {"search": hits[: int(query.get("srlimit", 10))]}

    def _article(self, query):
        number = int(query["pageids"])
        title, text = list(self.articles.items())[number - 1]
        page = {"pageid": number, "ns": 0, "title": title}
        parts = query["prop"].split("|")
        if "extracts" in parts:
            page["extract"] = text if "explaintext" in query else f"<p>{text}</p>"
        if "info" in parts and query.get("inprop") == "url":
            page["fullurl"] = f"{self.url}/wiki/{title.replace(' ', '_')}"
        if "revisions" in parts:
            page["revisions"] = [{"timestamp": "2026-05-04T10:00:00Z"}]
        return {"pages": [page]}
