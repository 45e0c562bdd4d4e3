"""Build the library of sources from the settings."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bot.settings.app import Settings
from engine.evidence.library import Library
from engine.evidence.meaning import Meaning
from engine.evidence.parser import Parser
from engine.evidence.picker import Picker
from engine.evidence.reader import Reader
from engine.evidence.search import SearchService, Searxng, Wikipedia
from engine.evidence.web import Web
from engine.models.embeddings import SentenceEmbedder


@asynccontextmanager
async def open_library(
    settings: Settings, embedder: SentenceEmbedder | None
) -> AsyncIterator[Library]:
    meaning = Meaning(embedder) if embedder else None
    web = Web(settings.source_hosts)
    parser = Parser()
    services: list[SearchService] = []
    # Search sends the claim outside, so no chat's options can switch it on against the owner.
    if settings.search:
        if settings.searxng_url:
            services.append(Searxng(settings.searxng_url, Reader(web, parser)))
        services.append(Wikipedia(settings.wikipedia_url, web))
    try:
        yield Library(Reader(web, parser), Picker(meaning), services)
    finally:
        await web.close()
        if meaning:
            await meaning.close()
