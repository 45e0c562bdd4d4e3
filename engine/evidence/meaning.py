"""Rank sentences by meaning, with sentence embeddings."""

import asyncio
import logging
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.evidence.vectors import VectorStore
from engine.notice import ArbiterError
from engine.run import Embedder

EMBED_SECONDS = 600

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Meaning:
    embedder: Embedder
    store: VectorStore

    async def closeness(
        self, sentences: Sequence[str], question: str
    ) -> NDArray[np.floating] | None:
        """None where the model fails or is too slow; words alone then rank the sentences."""
        # A page's header is embedded once, however many pages there are.
        rows: dict[str, int] = {}
        places = [rows.setdefault(sentence.strip(), len(rows)) for sentence in sentences]
        try:
            async with asyncio.timeout(EMBED_SECONDS):
                (asked,) = await self.embedder.embed([question])
                vectors = await self._vectors(list(rows), len(asked))
        except (ArbiterError, TimeoutError) as error:
            _log.warning("passages are ranked by words alone: %s", type(error).__name__)
            return None
        return (await asyncio.to_thread(_whitened_cosines, vectors, asked))[places]

    async def _vectors(self, sentences: list[str], width: int) -> NDArray[np.float16]:
        vectors = await asyncio.to_thread(self.store.get, sentences, width)
        if vectors is None:
            vectors = (await self.embedder.embed(sentences)).astype(np.float16)
            await asyncio.to_thread(self.store.put, sentences, vectors)
        return vectors


def _whitened_cosines(
    vectors: NDArray[np.float16], asked: NDArray[np.float32]
) -> NDArray[np.float32]:
    """Damp what the whole document is about, so that what sets a sentence apart decides.

    By plain cosine, any claim about a seller is close to every clause of a seller's contract.
    """
    centred = np.vstack([vectors, asked], dtype=np.float32)
    centred -= centred[:-1].mean(axis=0)
    variances, axes = np.linalg.eigh(centred[:-1].T @ centred[:-1])
    white = centred @ (axes / np.sqrt(variances + variances.mean() + 1e-6))
    lengths = np.sqrt(np.einsum("ij,ij->i", white, white)) + 1e-6
    cosines: NDArray[np.float32] = (white @ white[-1] / lengths / lengths[-1])[:-1]
    return cosines
