"""Read files in child processes, which can be killed and whose memory is capped."""

import asyncio
import hashlib
import os
import pickle
import sys

from anyio import BrokenWorkerProcess, to_process

from engine.evidence.document import Document, SourceError
from engine.evidence.kinds import Kind
from engine.evidence.recent import Recent

PARSE_SECONDS = 60
MAX_MEMORY = 1_500_000_000

_KEPT_BYTES = 60_000_000
_BYTES_PER_CELL = 200


class Parser:
    """A process reads one file at a time, which is also all that pdfium allows."""

    def __init__(self, seconds: float = PARSE_SECONDS) -> None:
        self._seconds = seconds
        self._turns = asyncio.Semaphore(min(4, os.cpu_count() or 1))
        self._recent = Recent(_size, _KEPT_BYTES)

    async def parse(self, kind: Kind, content: bytes) -> Document:
        digest = await asyncio.to_thread(hashlib.sha256, content)
        return await self._recent.get(
            kind.encode() + digest.digest(), lambda: self._in_child(kind, content)
        )

    async def _in_child(self, kind: Kind, content: bytes) -> Document:
        try:
            async with self._turns, asyncio.timeout(self._seconds):
                packed = await to_process.run_sync(_parse, kind, content, cancellable=True)
        except TimeoutError, BrokenWorkerProcess:
            raise SourceError("source.too_heavy") from None
        # Unpacking a large table takes long enough to stall every chat.
        result: Document | SourceError = await asyncio.to_thread(pickle.loads, packed)
        if isinstance(result, SourceError):
            raise result
        return result


def _size(document: Document) -> int:
    cells = sum(len(table.rows) * len(table.columns) for table in document.tables)
    return 1000 + sys.getsizeof(document.text) + cells * _BYTES_PER_CELL


def _parse(kind: Kind, content: bytes) -> bytes:
    from engine.evidence.formats.read import read

    if sys.platform == "linux":
        import resource

        _, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if not 0 <= hard < MAX_MEMORY:
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, hard))
    try:
        return pickle.dumps(read(kind, content))
    except SourceError as error:
        return pickle.dumps(error)
    except MemoryError:
        return pickle.dumps(SourceError("source.too_heavy"))
    except Exception:  # on a damaged file, each library fails in ways of its own
        return pickle.dumps(SourceError("source.damaged"))
