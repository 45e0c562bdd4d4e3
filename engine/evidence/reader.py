"""Read one file or link, and note what became of it."""

from dataclasses import dataclass, replace
from urllib.parse import unquote

from engine.evidence.document import Document, SourceError
from engine.evidence.kinds import enforce_size, kind_of, type_of
from engine.evidence.links import without_password
from engine.evidence.media import hear, read_picture
from engine.evidence.parser import Parser
from engine.evidence.types import SourceNote
from engine.evidence.web import Web
from engine.models.base import Model
from engine.notice import ArbiterError
from engine.request import File
from engine.text import shortened

MAX_TITLE = 120


@dataclass(frozen=True)
class Reading:
    note: SourceNote
    document: Document | None = None


def short_title(text: str) -> str:
    return shortened(" ".join(text.split()), MAX_TITLE)


@dataclass(frozen=True)
class Reader:
    web: Web
    parser: Parser
    ears: Model | None = None

    async def link(self, link: str, vision: Model | None = None, place: str = "") -> Reading:
        url = without_password(link)
        title = short_title(unquote(url.split("://", 1)[-1]).rstrip("/"))
        is_web = url.lower().startswith(("http://", "https://"))
        note = SourceNote(title=title, url=url if is_web else None, kind="link")
        try:
            file = await self.web.download(link)
        except SourceError as error:
            return Reading(note.model_copy(update={"problem": error.about(title)}))
        return await self._read(file, note, vision, place)

    async def file(self, file: File, vision: Model | None, place: str) -> Reading:
        file = file.model_copy(update={"media_type": type_of(file.name, file.media_type)})
        note = SourceNote(title=short_title(file.name), kind="file")
        return await self._read(file, note, vision, place)

    async def _read(
        self, file: File, note: SourceNote, vision: Model | None, place: str
    ) -> Reading:
        kind = kind_of(file.media_type)
        is_media = kind in ("picture", "recording")
        if is_media:
            note = note.model_copy(update={"kind": kind})
        try:
            document = await self._document(file, vision, place)
        except SourceError as error:
            return Reading(note.model_copy(update={"problem": error.about(note.title)}))
        except ArbiterError as error:
            return Reading(note.model_copy(update={"problem": error.notice}))
        # People know a file by its name, and a page by its heading.
        title = short_title(document.title) if note.url and document.title else note.title
        tables = tuple(
            replace(table, title=f"{title}: {table.title}" if table.title else title)
            for table in document.tables
        )
        transcript = document.text if is_media else ""
        return Reading(
            note.model_copy(update={"title": title, "transcript": transcript}),
            replace(document, title=title, url=note.url, tables=tables),
        )

    async def _document(self, file: File, vision: Model | None, place: str) -> Document:
        kind = kind_of(file.media_type)
        if kind is None:
            raise SourceError("source.unsupported")
        if not file.content:
            raise SourceError("source.empty")
        enforce_size(len(file.content))
        if kind == "picture":
            return await read_picture(file, vision, place)
        if kind == "recording":
            return await hear(file, self.ears, place)
        return await self.parser.parse(kind, file.content)
