"""Give each argument its strength, impact and rebuttal, and put the weightiest first."""

import numpy as np

from engine.marge.semantics import Floats, Result, Tree
from engine.marge.verdict import Argument, Stance

NOTICEABLE = 0.01  # a smaller impact says more about a side's saturation than about the argument


def rank(tree: Tree, removals: Result) -> list[Argument]:
    """`removals` holds the whole tree, then the tree without each argument in turn."""
    strengths = removals.strengths[:, 0].tolist()
    impacts = (removals.shift[0] - removals.shift[1:]).tolist()
    pulls = _pulls(removals).tolist()
    strongest: dict[tuple[str | None, Stance], str] = {}
    for row in sorted(range(len(strengths)), key=lambda row: -strengths[row]):
        argument = tree.arguments[row]
        strongest.setdefault((argument.parent, argument.stance), argument.id)

    def weight(row: int) -> tuple[float, ...]:
        impact = abs(impacts[row])
        return (round(impact, 12) if impact >= NOTICEABLE else 0, pulls[row], strengths[row])

    ranked = []
    for row in sorted(range(len(strengths)), key=weight, reverse=True):
        argument = tree.arguments[row]
        opposite: Stance = "against" if argument.stance == "for" else "for"
        rebuttal = strongest.get(
            (argument.id, "against"), strongest.get((argument.parent, opposite))
        )
        found = {"strength": strengths[row], "impact": impacts[row], "rebuttal": rebuttal}
        ranked.append(argument.model_copy(update=found))
    return ranked


def _pulls(removals: Result) -> Floats:
    """What each removal does to the root's balance on a log scale, which does not saturate."""
    floor = np.finfo(float).tiny
    balance = np.log(removals.attack_left + floor) - np.log(removals.support_left + floor)
    pulls: Floats = np.abs(balance[1:] - balance[0]).round(9)
    return pulls
