"""Fetch a question's files from the messenger that holds them."""

import asyncio
from contextlib import suppress

from bot.chat.events import Attachment
from bot.chat.messenger import Messenger, RetryLaterError, UndeliverableError
from bot.chat.ticket import Question
from engine.notice import ArbiterError
from engine.request import MAX_FILE_BYTES, File, Request

_PAUSES = (0.5, 2, 8, 0)


async def fetched(messenger: Messenger, question: Question) -> Request:
    files = await asyncio.gather(*(_fetch(messenger, each) for each in question.attachments))
    return question.request.model_copy(update={"files": tuple(files)})


async def _fetch(messenger: Messenger, attachment: Attachment) -> File:
    with suppress(UndeliverableError):
        for pause in _PAUSES:
            try:
                content = await messenger.download(attachment, MAX_FILE_BYTES)
            except RetryLaterError:
                await asyncio.sleep(pause)
            else:
                return File(name=attachment.name, content=content, media_type=attachment.media_type)
    raise ArbiterError("chat.download_failed", name=attachment.name)
