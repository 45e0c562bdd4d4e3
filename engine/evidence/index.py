"""A document's sentences: some embedded by the model, and the rest estimated from those."""

import numpy as np
from numpy.typing import NDArray

from engine.evidence.sketch import Sketch, Whitening, standard
from engine.models.encoder import Pieces, Vectors

_RIDGE = 0.5
_SKETCH_WEIGHT = 0.5


class Index:
    def __init__(self, sentences: list[str], pieces: Pieces) -> None:
        self.sentences = sentences
        self._sketch = Sketch(pieces)
        self._vectors = np.zeros_like(self._sketch.vectors)
        self._embedded = np.zeros(len(sentences), dtype=bool)
        self.tokens = int(self._sketch.lengths.sum())
        self.size = 3 * self._vectors.nbytes + pieces.vectors.nbytes

    def wanting(self, tokens: int, scores: NDArray[np.floating] | None = None) -> NDArray[np.intp]:
        """Sentences not yet embedded, up to `tokens`: the best by `scores`, or from all over."""
        if scores is None:
            scores = np.random.default_rng(0).random(len(self.sentences))
        order: NDArray[np.intp] = np.argsort(-scores)
        order = order[~self._embedded[order]]
        return order[np.cumsum(self._sketch.lengths[order]) <= tokens]

    def add(self, places: NDArray[np.intp], vectors: Vectors) -> None:
        self._vectors[places] = vectors
        self._embedded[places] = True  # last, since another thread may be ranking

    def closeness(self, asked: Vectors, pieces: Pieces) -> NDArray[np.floating]:
        vectors = self._estimated()
        whiten = Whitening(vectors)
        cosines = whiten(vectors) @ whiten(asked)
        return standard(standard(cosines) + _SKETCH_WEIGHT * self._sketch.closeness(pieces))

    def _estimated(self) -> Vectors:
        """Ridge regression from sketches to embeddings, fitted on the sentences that have both."""
        known = self._embedded.copy()
        true = self._vectors[known]
        sketches = self._sketch.vectors - self._sketch.vectors[known].mean(axis=0)
        seen = sketches[known]
        damped = seen.T @ seen + _RIDGE * np.eye(seen.shape[1], dtype=np.float32)
        vectors: Vectors = sketches @ np.linalg.solve(damped, seen.T @ true) + true.mean(axis=0)
        vectors[known] = true
        return vectors
