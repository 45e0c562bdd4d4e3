"""Build the library of sources from the settings."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bot.settings.app import Settings
from engine.evidence.library import Library
from engine.evidence.meaning import Meaning
from engine.evidence.parser import Parser
from engine.evidence.picker import Picker
from engine.evidence.reader import Reader
from engine.evidence.search import SearchService, Searxng, Wikipedia
from engine.evidence.vectors import VectorStore
from engine.evidence.web import Web
from engine.models.embeddings import MODEL
from engine.run import Embedder


@asynccontextmanager
async def open_library(settings: Settings, embedder: Embedder | None) -> AsyncIterator[Library]:
    store = VectorStore(settings.data_dir / "vectors", MODEL)
    await asyncio.to_thread(store.prune)
    web = Web(settings.source_hosts)
    parser = Parser()
    services: list[SearchService] = []
    # Search sends the claim outside, so no chat's options can switch it on against the owner.
    if settings.search:
        if settings.searxng_url:
            services.append(Searxng(settings.searxng_url, Reader(web, parser)))
        services.append(Wikipedia(settings.wikipedia_url, web))
    try:
        picker = Picker(Meaning(embedder, store) if embedder else None)
        yield Library(Reader(web, parser), picker, services)
    finally:
        await web.close()
