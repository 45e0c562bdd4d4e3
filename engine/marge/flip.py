"""The smallest change to a tree that would move its verdict."""

from collections.abc import Collection
from typing import Literal

from engine.marge.labels import LABELS
from engine.marge.semantics import Result, Tree
from engine.marge.sides import SIGN, sides
from engine.marge.verdict import ClaimVerdict, Flip

MAX_CANDIDATES = 100  # above any tree that a check grows; bounds the work on a file's tree

_NAMES: dict[int, Literal["true", "false", "disputed"]] = {1: "true", -1: "false", 0: "disputed"}


def smallest_flip(
    tree: Tree, verdict: ClaimVerdict, side: int, barred: Collection[int]
) -> Flip | None:
    """One argument moved to the nearest label that does it; failing that, the fewest struck.

    A verdict that would fall on a `barred` side is disputed instead.
    """

    def moves(variants: Result) -> dict[int, int]:
        reached = sides(variants.root, verdict.options.threshold)
        for each in barred:
            reached[reached == each] = 0
        return {index: to for index, to in enumerate(reached.tolist()) if to != side}

    candidates = verdict.arguments[:MAX_CANDIDATES]
    if not candidates:
        return None
    edits = [(argument.id, score) for argument in candidates for score in LABELS.values()]
    if moved := moves(tree.rescored(edits)):
        scores = {argument.id: argument.score for argument in candidates}
        least = min(moved, key=lambda at: round(abs(edits[at][1] - scores[edits[at][0]]), 9))
        id_, score = edits[least]
        return Flip(action="reweigh", arguments=[id_], score=score, to=_NAMES[moved[least]])

    # Striking a side's strongest arguments first takes the fewest. A tie can lose either side.
    strikes = [[argument.id] for argument in candidates]
    for sign in (side,) if side else (1, -1):
        camp = [each for each in verdict.arguments if not each.parent and SIGN[each.stance] == sign]
        ids = [each.id for each in sorted(camp, key=lambda each: -each.strength)]
        strikes += [ids[:count] for count in range(2, len(ids) + 1)]
    if not (moved := moves(tree.without(strikes))):
        return None
    least = min(moved, key=lambda at: len(strikes[at]))
    return Flip(action="strike", arguments=strikes[least], to=_NAMES[moved[least]])
