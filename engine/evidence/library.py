"""Turn a request's files and links, or a search, into evidence."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.evidence.document import Document, SourceError
from engine.evidence.links import links_in, without_links
from engine.evidence.picker import Picker, in_turn
from engine.evidence.reader import Reader
from engine.evidence.search import SearchService, Sides, queries
from engine.evidence.types import Evidence, SourceNote
from engine.models.base import Model
from engine.notice import ArbiterError, notice
from engine.request import MAX_SOURCES, Language, Request

SOURCE_TOKENS = 3000
SEARCH_TOKENS = 1500
SEARCH_SECONDS = 10


@dataclass(frozen=True)
class Library:
    reader: Reader
    picker: Picker
    services: Sequence[SearchService] = ()
    search_seconds: float = SEARCH_SECONDS

    async def gather(
        self, request: Request, vision: Model | None, ears: Model | None = None
    ) -> Evidence:
        """A source that cannot be read comes back as a note with a problem."""
        links = list(dict.fromkeys((*request.links, *links_in(request.text))))
        if len(links) + len(request.files) > MAX_SOURCES:
            raise ArbiterError("request.too_many_sources", limit=MAX_SOURCES)
        reader = replace(self.reader, ears=ears)
        readings = await asyncio.gather(
            *(reader.file(file, vision, f"file/{n}") for n, file in enumerate(request.files)),
            *(reader.link(link, vision, f"link/{n}") for n, link in enumerate(links)),
        )
        notes = tuple(reading.note for reading in readings)
        read = [reading.document for reading in readings if reading.document]
        documents = _once_each(read)
        # A voice note or a screenshot with no caption is itself the question.
        question = without_links(request.text) or " ".join(note.transcript for note in notes)
        picked = await self.picker.pick(documents, question.strip(), SOURCE_TOKENS, "P")
        tables = tuple(table for document in documents for table in document.tables)
        scans = (
            notice("source.partly_scanned", name=each.title, pages=each.scanned_pages)
            for each in documents
            if each.scanned_pages
        )
        return Evidence(picked.passages, tables, notes, (*scans, *picked.caveats))

    async def search(self, text: str, language: Language) -> Evidence:
        """Never raises: a service that fails or is late becomes a note with a problem."""
        claim = without_links(text)
        sides = queries(claim, language)
        if not sides:
            return Evidence()
        answers = await asyncio.gather(*(self._find(one, sides, language) for one in self.services))
        documents = _once_each(in_turn([answer or [] for answer in answers]))
        # The pages were found by these very words, and embedding them would miss the deadline.
        picked = await Picker().pick(documents, claim, SEARCH_TOKENS, "S", only_matching=True)
        used = dict.fromkeys((passage.title, passage.url) for passage in picked.passages)
        notes = [SourceNote(title=title, url=url, kind="search") for title, url in used]
        failed = (one.name for one, got in zip(self.services, answers, strict=True) if got is None)
        notes += [
            SourceNote(title=name, kind="search", problem=notice("source.no_search", name=name))
            for name in failed
        ]
        return Evidence(picked.passages, notes=tuple(notes))

    async def _find(
        self, service: SearchService, sides: Sides, language: Language
    ) -> list[Document] | None:
        try:
            async with asyncio.timeout(self.search_seconds):
                return await service.find(sides, language)
        except SourceError, ValueError, TimeoutError:
            return None


def _once_each(documents: Sequence[Document]) -> list[Document]:
    first: dict[str, Document] = {}
    for document in documents:
        first.setdefault(document.text, document)
    return list(first.values())
