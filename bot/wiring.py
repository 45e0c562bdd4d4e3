"""Build the engine from the settings."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from urllib.parse import urlsplit

from bot.settings.app import Settings
from bot.sources import open_library
from engine.cancel import cancel_all
from engine.check import Engine
from engine.models.base import Memory
from engine.models.client import DEADLINE, Client
from engine.models.embeddings import SentenceEmbedder
from engine.models.encoder import embeddings_installed, load_encoder
from engine.models.endpoint import OPENAI_URL, Endpoint
from engine.models.local import SLOW_DEADLINE, LocalModel
from engine.models.meter import Price
from engine.models.panel import Panel, Seat
from engine.models.slots import Slots
from engine.notice import ArbiterError, Notice
from engine.selfcheck import SelfCheck

_CONCURRENCY = 64
_OLLAMA_PORT = 11434


class Seats:
    """Each named model once; models at one address share its cap on concurrent calls."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._endpoints: dict[tuple[str, str, str | None], Endpoint] = {}
        self._slots: dict[str, Slots] = {}
        self._seats: dict[str, Seat] = {}

    def of(self, name: str) -> Seat:
        if name not in self._seats:
            self._seats[name] = self._make(name)
        return self._seats[name]

    def panel(self) -> Panel:
        settings = self._settings
        if not settings.members:
            raise ArbiterError("model.none_named")
        return Panel(tuple(map(self.of, settings.members)), tuple(map(self.of, settings.scorers)))

    async def open(self) -> None:
        for endpoint in list(self._endpoints.values()):
            await endpoint.open()

    async def close(self) -> None:
        for endpoint in self._endpoints.values():
            await endpoint.close()

    def _make(self, name: str) -> Seat:
        settings, table = self._settings, self._settings.table_of(name)
        url, key, _ = route = settings.url_of(name), settings.key_of(name), settings.proxy_of(name)
        if url == OPENAI_URL and not key:
            raise ArbiterError("model.no_endpoint", model=name)
        endpoint = self._endpoints.setdefault(route, Endpoint(*route))
        slots = self._slots.setdefault(url, Slots(self._concurrency(url)))
        usual = SLOW_DEADLINE if _is_ollama(url) else DEADLINE
        client = Client(endpoint, name, settings.model_deadline or usual, table.reasoning_effort)
        price = None
        if table.input_price is not None and table.output_price is not None:
            price = Price(table.input_price, table.output_price)
        return Seat(client, slots, table.role, price)

    def _concurrency(self, url: str) -> int:
        settings = self._settings
        caps = [
            table.concurrency
            for name, table in settings.model.items()
            if table.concurrency and settings.url_of(name) == url
        ]
        usual = 1 if _is_ollama(url) else _CONCURRENCY
        return min(caps, default=settings.endpoint_concurrency or usual)


@asynccontextmanager
async def open_engine(
    settings: Settings, memory: Memory, announce: Callable[[Notice], None]
) -> AsyncIterator[Engine]:
    """A local model starts in the background, and the first check waits for it."""
    async with AsyncExitStack() as stack:
        seats = Seats(settings)
        stack.push_async_callback(seats.close)
        vision = seats.of(settings.picture_reader) if settings.picture_reader else None
        ears = seats.of(settings.transcriber) if settings.transcriber else None
        panel: Callable[[], Awaitable[Panel]]
        if settings.uses_local_model:
            local = LocalModel(announce, settings.local_model, settings.model_deadline)
            stack.push_async_callback(local.close)
            panel = local.panel
        else:
            panel = _ready(seats.panel())
        stack.push_async_callback(cancel_all, [asyncio.create_task(seats.open())])
        embedder = _embedder(announce) if embeddings_installed() else None
        library = await stack.enter_async_context(open_library(settings, embedder))
        self_check = SelfCheck(memory)
        stack.push_async_callback(self_check.close)
        yield Engine(panel, library, self_check, settings.token_cap, embedder, vision, ears)


def _is_ollama(url: str) -> bool:
    """It answers one request at a time, often on a processor, and loads a model within a call."""
    return urlsplit(url).port == _OLLAMA_PORT


def _embedder(announce: Callable[[Notice], None]) -> SentenceEmbedder:
    loop = asyncio.get_running_loop()

    def from_its_thread(news: Notice) -> None:
        loop.call_soon_threadsafe(announce, news)

    return SentenceEmbedder(partial(load_encoder, announce=from_its_thread))


def _ready(panel: Panel) -> Callable[[], Awaitable[Panel]]:
    async def give() -> Panel:
        return panel

    return give
