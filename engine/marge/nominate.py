"""Pick the few pairs of arguments that are worth the scorer's time as possible paraphrases.

A sentence is as close to its negation as to a paraphrase, so nothing is merged on this alone.
"""

import asyncio
from collections.abc import Collection, Sequence
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from engine.marge.wording import numbers_in, plain, sentence_key
from engine.run import Embedder

# Both are set on the pairs in tests/cases: python -m tests.bench meshing
ALIKE = 0.43
SHARED_WORDS_WEIGHT = 0.5
MAX_PAIRS = 9  # three points, each made by three models

_STEM = 4  # letters: enough to see through Russian and English endings

Pair = tuple[str, str]  # two texts, in sorted order
Camp = tuple[str, Collection[str]]  # a parent's text, and its arguments of one stance


class Remembering:
    """Embeds each text once, however often it is asked for."""

    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._vectors: dict[str, NDArray[np.float32]] = {}
        self._turn = asyncio.Lock()

    async def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        async with self._turn:
            if new := [text for text in texts if text not in self._vectors]:
                self._vectors.update(zip(new, await self._embedder.embed(new), strict=True))
        return np.array([self._vectors[text] for text in texts])


async def nominate(camps: Sequence[Camp], embedder: Embedder) -> list[Pair]:
    """The likeliest paraphrases, each within one camp."""
    candidates = sorted(
        (parent, a, b)
        for parent, camp in camps
        for a, b in combinations(sorted(set(camp)), 2)
        if sentence_key(a) != sentence_key(b) and not _quantities_differ(a, b)
    )
    texts = sorted({text for candidate in candidates for text in candidate})
    if not texts:
        return []
    vectors = dict(zip(texts, await embedder.embed(texts), strict=True))
    likeness = {}
    for parent, a, b in candidates:
        # All arguments about one claim sound alike, so what they share with it is taken out.
        meaning = _beyond(vectors[a], vectors[parent]) @ _beyond(vectors[b], vectors[parent])
        words = _overlap(_stems(a) - _stems(parent), _stems(b) - _stems(parent))
        # Rounded, because a vector's last digits depend on what else was in its batch.
        likeness[a, b] = round(float(meaning) + SHARED_WORDS_WEIGHT * words, 3)
    close = [pair for pair, value in likeness.items() if value >= ALIKE]
    return sorted(close, key=lambda pair: (-likeness[pair], pair))[:MAX_PAIRS]


def _beyond(vector: NDArray[np.float32], topic: NDArray[np.float32]) -> NDArray[np.float32]:
    rest: NDArray[np.float32] = vector - (vector @ topic) * topic
    return rest / max(float(np.linalg.norm(rest)), 1e-3)


def _stems(text: str) -> set[str]:
    return {word[:_STEM] for word in plain(text).split() if len(word) >= _STEM}


def _overlap(first: set[str], second: set[str]) -> float:
    return 2 * len(first & second) / max(len(first) + len(second), 1)


def _quantities_differ(first: str, second: str) -> bool:
    a, b = numbers_in(first), numbers_in(second)
    return bool(a - b and b - a)
