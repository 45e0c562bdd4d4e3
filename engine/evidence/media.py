"""Turn a picture or a recording into text."""

from dataclasses import replace

from engine.evidence.document import Document, SourceError
from engine.models.ask import Task, ask
from engine.models.base import Call, Model
from engine.request import File

READ_PICTURE = Task("engine.evidence", "read_picture", max_tokens=2000)
_TRANSCRIPT_TOKENS = 2000


async def read_picture(picture: File, vision: Model | None, place: str) -> Document:
    if vision is None:
        raise SourceError("source.cannot_see")
    text = await ask(vision, replace(READ_PICTURE.call(place, {}), image=picture), str.strip)
    if text.strip("`*\"'.") in ("", "NO_TEXT"):
        raise SourceError("source.no_text")
    return Document(text)


async def hear(recording: File, ears: Model | None, place: str) -> Document:
    if ears is None:
        raise SourceError("source.cannot_hear")
    text = (await ears.complete(Call(place, (), _TRANSCRIPT_TOKENS, recording=recording))).text
    if not any(map(str.isalnum, text)):
        raise SourceError("source.no_speech")
    return Document(text)
