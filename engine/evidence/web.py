"""Download a link, never from a private address that the operator has not listed."""

import asyncio
import errno
import socket
from collections.abc import Collection, Mapping
from pathlib import PurePosixPath

import aiohttp
from yarl import URL

from engine.evidence.addresses import is_listed, is_public
from engine.evidence.document import SourceError
from engine.evidence.kinds import enforce_size, kind_of, type_of
from engine.request import File

DOWNLOAD_SECONDS = 20
MAX_REDIRECTS = 5

_REDIRECTS = (301, 302, 303, 307, 308)
_USER_AGENT = "ArbiterBot/0.1 (self-hosted claim checker) aiohttp"


class _PrivateAddressError(OSError):
    pass


def _public_socket(address: aiohttp.AddrInfoType) -> socket.socket:
    """The check is made on the address being dialled, so no DNS answer or spelling avoids it."""
    family, kind, protocol, _, (host, *_) = address
    if not is_public(str(host)):
        raise _PrivateAddressError(errno.EACCES, "not a public address")
    return socket.socket(family, kind, protocol)


def _session(connector: aiohttp.TCPConnector) -> aiohttp.ClientSession:
    # A shared cookie jar would carry one chat's session into another's request.
    return aiohttp.ClientSession(
        connector=connector,
        cookie_jar=aiohttp.DummyCookieJar(),
        headers={"User-Agent": _USER_AGENT},
    )


class Web:
    def __init__(self, listed_hosts: Collection[str] = (), seconds: float = DOWNLOAD_SECONDS):
        self._listed_hosts = listed_hosts
        self._seconds = seconds
        self._guarded = _session(aiohttp.TCPConnector(socket_factory=_public_socket))
        self._trusted = _session(aiohttp.TCPConnector())

    async def close(self) -> None:
        await self._guarded.close()
        await self._trusted.close()

    async def download(self, link: str) -> File:
        """Fetch a link that a person or a search result gave."""
        return await self._get(link, {}, self._listed_hosts)

    async def ask_service(self, url: str, query: Mapping[str, str]) -> bytes:
        """Fetch from a service named in the settings, which may well be private."""
        return (await self._get(url, query, [URL(url).host or ""])).content

    async def _get(self, link: str, query: Mapping[str, str], hosts: Collection[str]) -> File:
        try:
            async with asyncio.timeout(self._seconds):
                return await self._follow(URL(link).extend_query(query), hosts)
        except TimeoutError:
            raise SourceError("source.no_answer") from None
        except ValueError:
            raise SourceError("source.bad_link") from None
        except (aiohttp.ClientError, OSError) as error:
            private = isinstance(error.__cause__, _PrivateAddressError)
            raise SourceError("source.private" if private else "source.unreachable") from None

    async def _follow(self, url: URL, hosts: Collection[str]) -> File:
        for _ in range(MAX_REDIRECTS + 1):
            if url.scheme not in ("http", "https") or not url.host:
                raise SourceError("source.bad_link")
            session = self._trusted if is_listed(url, hosts) else self._guarded
            async with session.get(url, allow_redirects=False) as response:
                if response.status not in _REDIRECTS or "Location" not in response.headers:
                    return await _file(response)
                url = url.join(URL(response.headers["Location"]))
        raise SourceError("source.redirects")


async def _file(response: aiohttp.ClientResponse) -> File:
    if response.status in (401, 403):
        raise SourceError("source.closed", status=response.status)
    if response.status != 200:
        raise SourceError("source.status", status=response.status)
    disposition = response.content_disposition
    name = PurePosixPath((disposition and disposition.filename) or response.url.name).name
    # A page that shows report.pdf is still a page: the name counts only where the type is vague.
    media_type = response.content_type
    if media_type == "text/plain" or kind_of(media_type) is None:
        media_type = type_of(name, media_type)
    if kind_of(media_type) is None:
        raise SourceError("source.unsupported")
    content = bytearray()
    async for chunk in response.content.iter_chunked(1 << 16):
        content += chunk
        enforce_size(max(len(content), response.content_length or 0))
    return File(name=name, content=bytes(content), media_type=media_type)
