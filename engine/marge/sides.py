"""Which side a strength is on, and which side each model takes."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from engine.marge.semantics import Floats
from engine.marge.verdict import ClaimVerdict, Stance

NEAR_TIE = 0.05  # six arguments for and three against, all at 0.8, give 0.504

SIGN: dict[Stance | None, int] = {"for": 1, "against": -1, None: 0}


def sides(strengths: Floats, threshold: float) -> NDArray[np.int_]:
    """1 on the true side, -1 on the false side, 0 where disputed."""
    # Rounded, so that a tree and its mirror image fall alike at a boundary.
    margins = np.round(strengths - 0.5, 9)
    clear = (np.abs(margins) > round(threshold - 0.5, 9)) & (np.abs(margins) >= NEAR_TIE)
    return np.where(clear, np.sign(margins), 0).astype(np.int_)


def panel_sides(verdict: ClaimVerdict) -> dict[str, int]:
    """A model takes a side where what it said, in every role, and its own arguments agree."""
    left: defaultdict[str, dict[Stance, float]] = defaultdict(lambda: {"for": 1, "against": 1})
    for argument in verdict.arguments:
        if argument.parent is None:
            for model in argument.models:
                left[model][argument.stance] *= 1 - argument.strength
    signs: defaultdict[str, set[int]] = defaultdict(set)
    for judgement in verdict.judgements:
        signs[judgement.model].add(SIGN[judgement.side])
    for model, own in left.items():
        balance = round(own["against"] - own["for"], 12)
        if balance or model not in signs:
            signs[model].add((balance > 0) - (balance < 0))
    return {model: min(taken) if len(taken) == 1 else 0 for model, taken in signs.items()}
