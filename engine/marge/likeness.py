"""How far arguments about one claim say the same thing, beyond being about that claim."""

from collections.abc import Sequence

import numpy as np

from engine.models.encoder import Vectors, Words

_CROWDING = 0.18  # each further sibling accounts for some of any pair's likeness
_BY_CHANCE = 0.18  # longer sentences share more, and with few siblings nothing else shows it
_USUAL_LENGTH = 20  # word pieces
_THROUGH_A_THIRD = 0.95
# Both keep a matrix of near copies from being inverted into noise.
_CLAIM_RIDGE = 0.5
_SIBLING_RIDGE = 0.3
_TINY = 1e-6


def closeness(arguments: Sequence[Words], claim: Words) -> Vectors:
    """For each pair: how alike they are, plus how much of that the others do not share."""
    likeness = _likeness(arguments, claim)
    near = likeness + _between_themselves(likeness) * (1 + _CROWDING * (len(arguments) - 2))
    excess = np.log([len(argument.vectors) / _USUAL_LENGTH for argument in arguments])
    near -= _BY_CHANCE * np.add.outer(excess, excess) / len(arguments)
    # Where three make one point, the third hides what the other two have in common.
    np.fill_diagonal(near, 0)
    through_a_third: Vectors = np.minimum(near[:, None], near[None]).max(axis=2)
    closest: Vectors = np.maximum(near, _THROUGH_A_THIRD * through_a_third)
    return closest


def _likeness(arguments: Sequence[Words], claim: Words) -> Vectors:
    """Half by their words one by one, and half as wholes."""
    weights = [_weights(argument, claim) for argument in arguments]
    vectors = [argument.vectors for argument in arguments]
    by_word = _word_for_word(vectors, weights, claim.vectors)
    return (by_word + _as_wholes(vectors, weights, claim.vectors)) / 2


def _between_themselves(likeness: Vectors) -> Vectors:
    """Partial correlations: what is left of each pair's likeness after all that others share."""
    spread, axes = np.linalg.eigh(likeness)
    precision = axes / (np.maximum(spread, 0) + _SIBLING_RIDGE) @ axes.T
    scale = np.sqrt(precision.diagonal())
    partial: Vectors = -precision / np.outer(scale, scale)
    return partial


def _weights(argument: Words, claim: Words) -> Vectors:
    """A word counts for little if it is common, or only repeats the claim."""
    news = np.maximum(1 - (argument.vectors @ claim.vectors.T).max(axis=1), _TINY)
    weights: Vectors = news * argument.rarity / (news @ argument.rarity)
    return weights


def _word_for_word(texts: list[Vectors], weights: list[Vectors], claim: Vectors) -> Vectors:
    """How well the words of one find their like in the other, the claim's topic aside."""
    starts = np.cumsum([0, *map(len, texts[:-1])])
    words, topic = np.concatenate(texts), _unit(claim.mean(axis=0))
    words = _unit(words - (words @ topic)[:, None] * topic)
    best = np.maximum.reduceat(words @ words.T, starts, axis=1)
    found: Vectors = np.add.reduceat(best * np.concatenate(weights)[:, None], starts)
    return (found + found.T) / 2


def _as_wholes(texts: list[Vectors], weights: list[Vectors], claim: Vectors) -> Vectors:
    """Cosines of the weighted means, less what the claim's words account for."""
    means = np.array([weight @ text for weight, text in zip(weights, texts, strict=True)])
    overlap = claim @ claim.T + _CLAIM_RIDGE * np.eye(len(claim))
    rest = _unit(means - np.linalg.solve(overlap, claim @ means.T).T @ claim)
    cosines: Vectors = rest @ rest.T
    return cosines


def _unit(vectors: Vectors) -> Vectors:
    unit: Vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), _TINY)
    return unit
