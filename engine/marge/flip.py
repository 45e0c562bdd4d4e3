"""The smallest change to a tree that would move its verdict."""

from engine.marge.labels import LABELS
from engine.marge.semantics import Tree
from engine.marge.sides import SIGN, sides
from engine.marge.verdict import ClaimVerdict, Flip

MAX_CANDIDATES = 100  # above any tree that a check grows; bounds the work on a file's tree


def smallest_flip(tree: Tree, verdict: ClaimVerdict, side: int) -> Flip | None:
    """One argument moved to the nearest label that does it; failing that, the fewest struck."""
    threshold = verdict.options.threshold
    candidates = verdict.arguments[:MAX_CANDIDATES]
    if not candidates:
        return None
    edits = [(argument.id, score) for argument in candidates for score in LABELS.values()]
    moved = (sides(tree.rescored(edits).root, threshold) != side).nonzero()[0].tolist()
    if moved:
        scores = {argument.id: argument.score for argument in candidates}
        id_, score = min(
            (edits[index] for index in moved),
            key=lambda edit: round(abs(edit[1] - scores[edit[0]]), 9),
        )
        return Flip(action="reweigh", arguments=[id_], score=score)

    # Striking a side's strongest arguments first takes the fewest. A tie can lose either side.
    strikes = [[argument.id] for argument in candidates]
    for sign in (side,) if side else (1, -1):
        camp = [each for each in verdict.arguments if not each.parent and SIGN[each.stance] == sign]
        ids = [each.id for each in sorted(camp, key=lambda each: -each.strength)]
        strikes += [ids[:count] for count in range(2, len(ids) + 1)]
    moved = (sides(tree.without(strikes).root, threshold) != side).nonzero()[0].tolist()
    if not moved:
        return None
    return Flip(action="strike", arguments=min((strikes[index] for index in moved), key=len))
