"""DF-QuAD, over many variants of one tree at once."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.marge.verdict import Argument

Floats = NDArray[np.float64]


def by_level(arguments: Sequence[Argument]) -> list[list[Argument]]:
    """From the root down, in an order of its own. What the root does not reach is left out."""
    children = defaultdict(list)
    for argument in sorted(arguments, key=lambda each: (each.stance == "against", each.id)):
        children[argument.parent].append(argument)
    levels = []
    level = children[None]
    while level:
        levels.append(level)
        level = [child for parent in level for child in children[parent.id]]
    return levels


@dataclass(frozen=True)
class Result:
    """One column a variant."""

    strengths: Floats  # one row an argument
    # The root's shift from its base score is kept apart: where both sides saturate it is too
    # small to survive being added.
    shift: Floats
    root: Floats
    support_left: Floats  # 1 - F(the root's supporters)
    attack_left: Floats  # 1 - F(the root's attackers)


class Tree:
    def __init__(self, base_score: float, arguments: Sequence[Argument]) -> None:
        levels = by_level(arguments)
        self.base_score = base_score
        self.arguments = [argument for level in levels for argument in level]
        self.row = {argument.id: row for row, argument in enumerate(self.arguments)}
        self._scores = np.array([argument.score for argument in self.arguments], dtype=float)
        self._levels = []
        start = 0
        for level in levels:
            firsts: dict[int, int] = {}  # where each camp begins
            for index, argument in enumerate(level):
                firsts.setdefault(self._camp(argument), index)
            self._levels.append((slice(start, start + len(level)), [*firsts], [*firsts.values()]))
            start += len(level)

    def _camp(self, argument: Argument) -> int:
        """Each node has two camps, its supporters and its attackers. The root's come last."""
        parent = len(self.arguments) if argument.parent is None else self.row[argument.parent]
        return 2 * parent + (argument.stance == "against")

    def without(self, variants: Sequence[Collection[str]]) -> Result:
        """Each variant leaves out the arguments that it names, and all below them."""
        kept = np.ones((len(self.arguments), len(variants)))
        for column, ids in enumerate(variants):
            for id_ in ids:
                kept[self.row[id_], column] = 0
        return self._propagate(self._scores[:, None], kept)

    def rescored(self, variants: Sequence[tuple[str, float]]) -> Result:
        """Each variant gives one argument another score."""
        scores = np.repeat(self._scores[:, None], len(variants), axis=1)
        rows = [self.row[id_] for id_, _ in variants]
        scores[rows, range(len(variants))] = [score for _, score in variants]
        return self._propagate(scores, np.ones_like(scores))

    def _propagate(self, scores: Floats, kept: Floats) -> Result:
        strengths = np.empty_like(kept)
        left = np.ones((2 * len(self.arguments) + 2, kept.shape[1]))
        support_left, attack_left = left[0::2], left[1::2]
        for rows, camps, firsts in reversed(self._levels):
            moved = scores[rows] + shift(scores[rows], support_left[rows], attack_left[rows])
            strengths[rows] = moved * kept[rows]
            left[camps] = np.multiply.reduceat(1 - strengths[rows], firsts, axis=0)
        moves = shift(self.base_score, support_left[-1], attack_left[-1])
        return Result(strengths, moves, self.base_score + moves, support_left[-1], attack_left[-1])


def shift(base: Floats | float, support_left: Floats, attack_left: Floats) -> Floats:
    """How far a node's children move it from its base score."""
    balance = attack_left - support_left
    room: Floats = np.where(balance > 0, 1 - base, base)
    return room * balance
