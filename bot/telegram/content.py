"""The words, hidden links and files of one Telegram message."""

from collections.abc import Iterator
from typing import Any

from aiogram.types import ExternalReplyInfo, Message

from bot.chat.events import Attachment
from bot.telegram.markup import JOINER
from bot.telegram.rich import RAW_KEY, rich_nodes, rich_text

# The name and type of a file that comes with none. Video is passed on although nothing reads it,
# so that the person is told, and its caption is not judged in its place.
_MEDIA = {
    "document": ("document", ""),
    "photo": ("photo.jpg", "image/jpeg"),
    "voice": ("voice.ogg", "audio/ogg"),
    "voice_note": ("voice.ogg", "audio/ogg"),
    "audio": ("audio.mp3", "audio/mpeg"),
    "video": ("video.mp4", "video/mp4"),
    "video_note": ("video.mp4", "video/mp4"),
}


def text_of(message: Message) -> str:
    return unjoined(message.text or message.caption or rich_text(_rich(message)))


def unjoined(text: str) -> str:
    """People copy from the bot's own cards."""
    return text.replace(JOINER, "")


def links_of(message: Message, within: str | None = None) -> Iterator[str]:
    """With `within`, only the links whose words are in that part of the message."""
    text = message.text or message.caption or ""
    links = [
        (entity.extract_from(text), entity.url)
        for entity in message.entities or message.caption_entities or ()
        if entity.url
    ]
    links += [
        (rich_text(node), node["url"])
        for node in rich_nodes(_rich(message))
        if node.get("type") == "url"
    ]
    for words, url in links:
        if url.lower().startswith(("http://", "https://")) and (within is None or words in within):
            yield url


def attachments_of(message: Message | ExternalReplyInfo) -> Iterator[Attachment]:
    for holder in (message.model_dump(include=set(_MEDIA)), *rich_nodes(_rich(message))):
        for kind, (name, media_type) in _MEDIA.items():
            if not (file := holder.get(kind)):
                continue
            if kind == "photo":
                file = max(file, key=lambda size: size["width"])
            yield Attachment(
                handle=file["file_id"],
                name=file.get("file_name") or name,
                media_type=file.get("mime_type") or media_type,
                size=file.get("file_size") or 0,
            )


def _rich(message: Message | ExternalReplyInfo) -> Any:
    return (message.model_extra or {}).get(RAW_KEY)
