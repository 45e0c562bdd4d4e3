"""Look a claim up in SearXNG and Wikipedia."""

import asyncio
import re
from dataclasses import dataclass, replace
from typing import Protocol

from pydantic import BaseModel, Field

from engine.evidence.document import Document
from engine.evidence.picker import in_turn
from engine.evidence.reader import Reader, short_title
from engine.evidence.web import Web
from engine.request import Language

RESULTS_PER_QUERY = 3
PAGE_SECONDS = 6

Sides = list[list[str]]  # the words of each query

_MAX_QUERY = 280  # Wikipedia refuses more than 300 characters
_DOUBT: dict[Language, str] = {"en": "myth criticism", "ru": "миф опровержение"}


class SearchService(Protocol):
    @property
    def name(self) -> str: ...

    async def find(self, sides: Sides, language: Language) -> list[Document]:
        """The best pages, best first. Raises SourceError, or ValueError for an odd reply."""


def queries(claim: str, language: Language) -> Sides:
    """One for each side. Bare words, since both services read signs and capitals as operators."""
    words = re.findall(r"\w+(?:[-.,]\w+)*", claim.lower())
    return [words, [*_DOUBT[language].split(), *words]] if words else []


def _joined(words: list[str], separator: str) -> str:
    query = separator.join(words)
    return query if len(query) <= _MAX_QUERY else query[:_MAX_QUERY].rsplit(separator, 1)[0]


class _Result(BaseModel):
    url: str | None = None
    title: str | None = None
    content: str | None = None
    published: str | None = Field(None, alias="publishedDate")


class _Results(BaseModel):
    results: list[_Result]


@dataclass(frozen=True)
class Searxng:
    url: str
    reader: Reader
    name: str = "SearXNG"

    async def find(self, sides: Sides, language: Language) -> list[Document]:
        found = await asyncio.gather(*(self._excerpts(words, language) for words in sides))
        by_link = {excerpt.url: excerpt for excerpt in in_turn(found)}
        return await asyncio.gather(*map(self._whole, by_link.values()))

    async def _excerpts(self, words: list[str], language: Language) -> list[Document]:
        reply = await self.reader.web.ask_service(
            self.url.rstrip("/").removesuffix("/search") + "/search",
            {"q": _joined(words, " "), "format": "json", "language": language},
        )
        excerpts = [
            Document(
                text=result.content or "",
                title=short_title(result.title or result.url),
                url=result.url,
                date=result.published[:10] if result.published else None,
            )
            for result in _Results.model_validate_json(reply).results
            if result.url and result.url.startswith(("http://", "https://"))
        ]
        return excerpts[:RESULTS_PER_QUERY]

    async def _whole(self, excerpt: Document) -> Document:
        """The search engine's excerpt stands in for a page that cannot be read in time."""
        try:
            async with asyncio.timeout(PAGE_SECONDS):
                page = (await self.reader.link(excerpt.url or "")).document
        except TimeoutError:
            return excerpt
        return replace(excerpt, text=page.text, date=excerpt.date or page.date) if page else excerpt


class _Revision(BaseModel):
    timestamp: str


class _Page(BaseModel):
    pageid: int
    title: str
    extract: str = ""
    fullurl: str | None = None
    revisions: list[_Revision] = []


class _Found(BaseModel):
    search: list[_Page] = []
    pages: list[_Page] = []


class _Answer(BaseModel):
    query: _Found


@dataclass(frozen=True)
class Wikipedia:
    url: str  # may hold {language}
    web: Web
    name: str = "Wikipedia"

    async def find(self, sides: Sides, language: Language) -> list[Document]:
        found = await asyncio.gather(*(self._hits(words, language) for words in sides))
        # A request gives the whole text of one article only.
        page_ids = dict.fromkeys(in_turn(found))
        return await asyncio.gather(*(self._article(page_id, language) for page_id in page_ids))

    async def _hits(self, words: list[str], language: Language) -> list[int]:
        # Without OR, an article has to hold every word of the claim.
        query = _joined(words, " OR ")
        found = await self._ask(
            language, list="search", srsearch=query, srlimit=str(RESULTS_PER_QUERY)
        )
        return [hit.pageid for hit in found.search]

    async def _article(self, page_id: int, language: Language) -> Document:
        found = await self._ask(
            language,
            pageids=str(page_id),
            prop="extracts|info|revisions",
            explaintext="1",
            exsectionformat="plain",
            inprop="url",
            rvprop="timestamp",
        )
        (page,) = found.pages
        edited = page.revisions[0].timestamp[:10] if page.revisions else None
        return Document(page.extract, short_title(page.title), page.fullurl, edited)

    async def _ask(self, language: Language, /, **query: str) -> _Found:
        reply = await self.web.ask_service(
            self.url.replace("{language}", language).rstrip("/") + "/w/api.php",
            {"action": "query", "format": "json", "formatversion": "2", **query},
        )
        return _Answer.model_validate_json(reply).query
