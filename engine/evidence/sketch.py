"""A rough likeness of sentences from their word pieces alone, at next to no cost."""

import numpy as np
from numpy.typing import NDArray

from engine.models.encoder import Pieces, Vectors

_SHARPNESS = 12  # how much more a close piece counts than a loosely related one


class Sketch:
    def __init__(self, pieces: Pieces) -> None:
        self._pieces = pieces
        self._flat = np.concatenate(pieces.rows)
        self.lengths = np.array([len(rows) for rows in pieces.rows])
        holders = np.bincount(np.concatenate([np.unique(rows) for rows in pieces.rows]))
        rarity = np.log((len(pieces.rows) + 2) / (holders + 1)).astype(np.float32)
        self._rarity = dict(zip(pieces.ids, rarity, strict=True))
        self.vectors = unit(np.array([rarity[rows] @ pieces.vectors[rows] for rows in pieces.rows]))
        self._whiten = Whitening(self.vectors)
        self._white = self._whiten(self.vectors)

    def closeness(self, question: Pieces) -> NDArray[np.floating]:
        """As a whole and piece by piece, in standard deviations."""
        unseen = np.log(len(self.lengths) + 2)
        rarity = np.array([self._rarity.get(id_, unseen) for id_ in question.ids], np.float32)
        whole = self._white @ self._whiten(unit(rarity @ question.vectors))
        starts = np.cumsum(self.lengths) - self.lengths
        matched = np.zeros(len(starts))
        for likeness in question.vectors @ self._pieces.vectors.T:
            best = np.exp(_SHARPNESS * np.maximum.reduceat(likeness[self._flat], starts))
            matched += np.log1p(best / best.mean())  # a match that all sentences have is no news
        return standard(standard(whole) + standard(matched))


class Whitening:
    """Damp what the whole document is about, so that what sets a sentence apart decides.

    By plain cosine, any claim about a seller is close to every clause of a seller's contract.
    """

    def __init__(self, vectors: Vectors) -> None:
        self._centre = vectors.mean(axis=0)
        centred = vectors - self._centre
        variances, axes = np.linalg.eigh(centred.T @ centred)
        self._axes = axes / np.sqrt(variances + variances.mean() + 1e-6)

    def __call__(self, vectors: Vectors) -> Vectors:
        return unit((vectors - self._centre) @ self._axes)


def unit(vectors: Vectors) -> Vectors:
    scaled: Vectors = vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-6)
    return scaled


def standard(scores: NDArray[np.floating]) -> NDArray[np.floating]:
    scaled: NDArray[np.floating] = (scores - scores.mean()) / (scores.std() + 1e-6)
    return scaled
