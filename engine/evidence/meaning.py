"""Rank sentences by meaning, embedding only as many as a person can wait for."""

import asyncio
import hashlib
import logging
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from engine.cancel import cancel_all
from engine.evidence.index import Index
from engine.evidence.recent import Recent
from engine.models.embeddings import EmbeddingError, SentenceEmbedder

# A hundred pages hold about 70,000 tokens.
SAMPLE_TOKENS = 3000  # from all over the document, to estimate the rest by
SHORTLIST_TOKENS = 11_000  # the sentences that seem closest to the first claim
SHORTLIST_SHARE = 0.04  # of a document so long that this is more
LATER_TOKENS = 150_000  # embedded while nobody waits, for the claims that follow
LATER_SECONDS = 15  # the first check has the processor until then, and a terminal has exited

_LATER_SLICE = 8  # sentences: all that a claim may have to wait behind
_KEPT_BYTES = 400_000_000

_log = logging.getLogger(__name__)


class Meaning:
    def __init__(self, embedder: SentenceEmbedder) -> None:
        self._embedder = embedder
        self._recent = Recent[Index](lambda index: index.size, _KEPT_BYTES)
        self._later: set[asyncio.Task[None]] = set()
        self._one_at_a_time = asyncio.Lock()

    async def close(self) -> None:
        await cancel_all(list(self._later))

    async def closeness(
        self, sentences: Sequence[str], question: str
    ) -> NDArray[np.floating] | None:
        """None where the model fails; words alone then rank the sentences."""
        # A page's header is embedded once, however many pages there are.
        rows: dict[str, int] = {}
        places = [rows.setdefault(sentence.strip(), len(rows)) for sentence in sentences]
        key = hashlib.sha256("\0".join(rows).encode(errors="replace")).digest()

        async def first_reading() -> Index:
            distinct = list(rows)
            index = await asyncio.to_thread(Index, distinct, await self._embedder.pieces(distinct))
            await self._embed(index, index.wanting(SAMPLE_TOKENS))
            rough = await asyncio.to_thread(index.closeness, asked, pieces)
            tokens = max(SHORTLIST_TOKENS, int(SHORTLIST_SHARE * index.tokens))
            await self._embed(index, index.wanting(tokens, rough))
            later = asyncio.create_task(self._embed_the_rest(key, index))
            self._later.add(later)
            later.add_done_callback(self._later.discard)
            return index

        try:
            (asked,) = await self._embedder.embed([question])
            pieces = await self._embedder.pieces([question])
            index = await self._recent.get(key, first_reading)
        except EmbeddingError:
            _log.warning("the embedding model failed, so passages are ranked by words alone")
            return None
        return (await asyncio.to_thread(index.closeness, asked, pieces))[places]

    async def _embed(self, index: Index, places: NDArray[np.intp]) -> None:
        if len(places):
            index.add(places, await self._embedder.embed([index.sentences[at] for at in places]))

    async def _embed_the_rest(self, key: bytes, index: Index) -> None:
        # Sentences of like length waste the least on padding.
        rest = np.array(sorted(index.wanting(LATER_TOKENS), key=lambda n: len(index.sentences[n])))
        await asyncio.sleep(LATER_SECONDS)
        async with self._one_at_a_time:
            with suppress(EmbeddingError):
                for start in range(0, len(rest), _LATER_SLICE):
                    if self._recent.holds(key, index):
                        await self._embed(index, rest[start : start + _LATER_SLICE])
