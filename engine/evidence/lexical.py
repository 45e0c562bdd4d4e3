"""Rank sentences by the words that they share with a question (BM25 over stems)."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from engine.stems import fold, stem

_WORD = re.compile(r"\d+(?:[.,]\d+)?|[^\W\d_]{2,40}")
_SATURATION = 1.2
_LENGTH_WEIGHT = 0.75


def word_scores(sentences: Sequence[str], question: str) -> NDArray[np.float64]:
    wanted = {stem(word) for word in _words(question)}
    # Stemming is the slow part, and a stem begins as its word does.
    openings = {word[:2] for word in wanted}
    hits: dict[str, Counter[int]] = {word: Counter() for word in sorted(wanted)}
    lengths = np.ones(len(sentences))
    for index, sentence in enumerate(sentences):
        words = _words(sentence)
        lengths[index] += len(words)
        for word in words:
            if word[:2] in openings and stem(word) in hits:
                hits[stem(word)][index] += 1

    scores = np.zeros(len(sentences))
    damping = _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * lengths / lengths.mean())
    for counts in filter(None, hits.values()):
        places, times = list(counts), np.array(list(counts.values()))
        rarity = np.log(1 + (len(sentences) - len(places) + 0.5) / (len(places) + 0.5))
        scores[places] += rarity * times / (times + damping[places])
    return scores


def _words(text: str) -> list[str]:
    return _WORD.findall(fold(text).replace(",", "."))
