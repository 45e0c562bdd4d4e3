"""Embeddings from a local model, kept off the event loop."""

import asyncio
import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, Literal

import numpy as np

from engine.models.encoder import Encoder, Pieces, Vectors, Words, load_encoder
from engine.notice import ArbiterError

SLICE = 32  # texts of one job at one go: the longest that a short job waits behind a long one
PATIENCE = 90.0  # seconds from the start of loading; then checks go on without it until it is there

# Each step of a pass waits for the GIL, so a backlog goes through in few, large passes.
_MOST_AT_ONCE = 4 * SLICE
_LINGER = 60  # seconds: a new thread would have to fill torch's caches again

_Reading = Literal["sentences", "words"]

_log = logging.getLogger(__name__)


class EmbeddingError(ArbiterError):
    """The model cannot be loaded or run. Callers go on without it."""

    def __init__(self) -> None:
        super().__init__("claim.no_embeddings")


@dataclass
class _Slice:
    reading: _Reading
    texts: list[str]
    encoded: Future[list[Any]] = field(default_factory=Future)


class SentenceEmbedder:
    """One thread owns the model and encodes what concurrent checks have queued in one batch."""

    def __init__(self, load: Callable[[], Encoder] = load_encoder) -> None:
        self._load = load
        self._encoder: Encoder | None = None
        self._waiting: deque[_Slice] = deque()
        self._lock = threading.Condition()
        self._tried = False
        self._working = False
        self._expected_by: float | None = None

    def warm(self) -> None:
        """Start loading the model, and return at once."""
        with self._lock:
            self._lock.notify()
            if not self._working:
                self._working = True
                self._expected_by = self._expected_by or time.monotonic() + PATIENCE
                # A daemon, so that a command which never needed the model does not wait for it.
                threading.Thread(target=self._work, name="embeddings", daemon=True).start()

    async def embed(self, texts: Sequence[str]) -> Vectors:
        """One unit vector a text. Raises EmbeddingError."""
        return np.array(await self._encode("sentences", texts), dtype=np.float32)

    async def words(self, texts: Sequence[str]) -> list[Words]:
        """Raises EmbeddingError."""
        return await self._encode("words", texts)

    async def pieces(self, texts: Sequence[str]) -> Pieces:
        """A hundred times cheaper than `embed`, which must have answered once."""
        if self._encoder is None:
            raise EmbeddingError
        return await asyncio.to_thread(self._encoder.pieces, texts)

    async def _encode(self, reading: _Reading, texts: Sequence[str]) -> list[Any]:
        ordered = sorted(dict.fromkeys(texts), key=len)  # like lengths waste the least on padding
        done: dict[str, Any] = {}
        for start in range(0, len(ordered), SLICE):
            # The next slice joins the back of the queue only now, so short jobs get their turn.
            piece = _Slice(reading, ordered[start : start + SLICE])
            self._waiting.append(piece)
            self.warm()
            done.update(zip(piece.texts, await self._result(piece), strict=True))
        return [done[text] for text in texts]

    async def _result(self, piece: _Slice) -> list[Any]:
        loading = None if self._tried else self._expected_by
        try:
            async with asyncio.timeout(loading and loading - time.monotonic()):
                return await asyncio.wrap_future(piece.encoded)
        except TimeoutError:
            raise EmbeddingError from None

    def _work(self) -> None:
        if not self._tried:
            try:
                self._encoder = self._load()
            except Exception as error:  # a missing package, no network, a damaged download
                _log.info("the embedding model did not load: %s", type(error).__name__)
            self._tried = True
        while batch := self._next_batch():
            try:
                encoded = iter(self._run(batch))
            except Exception:
                for piece in batch:
                    piece.encoded.set_exception(EmbeddingError())
                continue
            for piece in batch:
                piece.encoded.set_result(list(islice(encoded, len(piece.texts))))

    def _run(self, batch: list[_Slice]) -> Sequence[object]:
        if self._encoder is None:
            raise EmbeddingError
        encode = self._encoder.words if batch[0].reading == "words" else self._encoder.sentences
        return encode([text for piece in batch for text in piece.texts])

    def _next_batch(self) -> list[_Slice]:
        batch: list[_Slice] = []
        with self._lock:
            while sum(len(piece.texts) for piece in batch) < _MOST_AT_ONCE:
                if not self._lock.wait_for(lambda: self._waiting, 0 if batch else _LINGER):
                    break
                if batch and self._waiting[0].reading != batch[0].reading:
                    break
                piece = self._waiting.popleft()
                if piece.encoded.set_running_or_notify_cancel():
                    batch.append(piece)
            self._working = bool(batch)
        return batch
