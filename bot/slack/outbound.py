"""Cards and files on their way to Slack, and files on their way from it."""

import json

from yarl import URL

from bot.cards.card import Card, line
from bot.chat.events import Attachment, Place, Press
from bot.chat.messenger import MessageGoneError, UndeliverableError
from bot.slack.api import Api, Json, failure, plain_errors
from bot.slack.blocks import blocks, content
from bot.slack.workspace import untagged
from engine.intake.language import detect_language
from engine.request import File
from locales.translator import Translator

_FILE_HOST = URL("https://files.slack.com")
_ABSENT = {"channel_not_found", "not_in_channel"}
_GONE = {"cant_update_message", "edit_window_closed", "message_not_found", *_ABSENT}


class Outbound:
    def __init__(self, api: Api) -> None:
        self._api = api

    async def send(self, place: Place, card: Card) -> str | None:
        posted = await self._post("chat.postMessage", place, card, "in_channel")
        return str(posted["ts"]) if posted else None

    async def edit(self, place: Place, message: str, card: Card) -> None:
        try:
            await self._api.call(
                "chat.update", channel=untagged(place.chat), ts=message, **content(card)
            )
        except UndeliverableError as error:
            if str(error) in _GONE:
                raise MessageGoneError from None
            raise

    async def acknowledge(self, press: Press, text: str = "") -> None:
        """The spinner ended when the press was confirmed."""
        if text:
            card, user = Card([line(text)]), untagged(press.person.id)
            await self._post("chat.postEphemeral", press.place, card, "ephemeral", user=user)

    async def send_file(self, place: Place, file: File, caption: str) -> None:
        try:
            with plain_errors():
                await self._api.client.files_upload_v2(
                    channel=untagged(place.chat),
                    thread_ts=place.thread,
                    filename=file.name,
                    file=file.content,
                    # An `initial_comment` would be read as markup.
                    blocks=json.dumps(blocks(Card([line(caption)]))) if caption else None,
                )
        except UndeliverableError as error:
            url = _other_way(place, error)
            t = Translator(detect_language(caption))
            await self._respond(url, place, Card([line(t("slack.invite_for_files"))]), "ephemeral")

    async def download(self, attachment: Attachment, limit: int) -> bytes:
        file = (await self._api.call("files.info", file=attachment.handle))["file"]
        client = self._api.client
        with plain_errors():
            url = URL(file.get("url_private_download") or file.get("url_private", ""))
            # A file kept in Google Drive and the like has that service's address here.
            if not url.absolute or url.origin() not in (_FILE_HOST, URL(client.base_url).origin()):
                raise UndeliverableError("external_file")
            # aiohttp drops this header when a redirect leaves the host.
            token = {"Authorization": f"Bearer {client.token}"}
            async with self._api.session.get(url, headers=token) as reply:
                if reply.status != 200:
                    raise failure(reply.status, reply.headers)
                body = bytearray()
                while len(body) <= limit and (chunk := await reply.content.read(65_536)):
                    body += chunk
                return bytes(body)

    async def _post(
        self, method: str, place: Place, card: Card, audience: str, **more: str
    ) -> Json | None:
        where = {"channel": untagged(place.chat), "thread_ts": place.thread}
        try:
            return await self._api.call(method, **where, **content(card), **more)
        except UndeliverableError as error:
            await self._respond(_other_way(place, error), place, card, audience)
            return None

    async def _respond(self, url: str, place: Place, card: Card, audience: str) -> None:
        body = {**content(card), "response_type": audience, "replace_original": False}
        if place.thread:
            body["thread_ts"] = place.thread
        with plain_errors():
            async with self._api.session.post(url, json=body, allow_redirects=False) as reply:
                if reply.status != 200:
                    raise failure(reply.status, reply.headers)


def _other_way(place: Place, error: UndeliverableError) -> str:
    """The response URL, where the trouble is that the bot is not in the conversation."""
    if place.fallback and str(error) in _ABSENT:
        return place.fallback
    raise error
