"""Rank passages by meaning, with sentence embeddings."""

import hashlib
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from engine.evidence.recent import Recent
from engine.run import Embedder


class Meaning:
    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._recent = Recent[NDArray[np.float32]](lambda vectors: vectors.nbytes, 50_000_000)

    async def blend(
        self, word_scores: NDArray[np.float64], passages: Sequence[str], question: str
    ) -> NDArray[np.float64]:
        key = hashlib.sha256("\0".join(passages).encode()).digest()
        vectors = await self._recent.get(key, lambda: self._embedder.embed(passages))
        (asked,) = await self._embedder.embed([question])
        blended: NDArray[np.float64] = vectors @ asked + 0.2 * word_scores / (
            word_scores.max() or 1
        )
        return blended
