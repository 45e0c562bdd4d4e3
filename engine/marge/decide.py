"""From a scored tree to an outcome. No model is asked."""

from collections.abc import Sequence

from engine.marge.assumptions import find_assumptions
from engine.marge.flip import smallest_flip
from engine.marge.labels import NEUTRAL, STRONG
from engine.marge.rank import rank
from engine.marge.semantics import Result, Tree, shift
from engine.marge.sides import SIGN, panel_sides, sides
from engine.marge.verdict import Argument, ClaimOutcome, ClaimVerdict, Reservation

UNDECIDABLE = ("unreliable", "not_checkable")  # no change to the tree lifts these

_FIRM: dict[int, ClaimOutcome] = {1: "true", -1: "false", 0: "disputed"}
_LEANING: dict[int, ClaimOutcome] = {1: "leans_true", -1: "leans_false"}


def decide(draft: ClaimVerdict) -> ClaimVerdict:
    """A copy of `draft` with everything that follows from its arguments' scores."""
    tree = Tree(draft.base_score, draft.arguments)
    ids = [argument.id for argument in tree.arguments]
    removals = tree.without([(), *((id_,) for id_ in ids)])
    verdict = draft.model_copy(
        update={"arguments": rank(tree, removals), "strength": float(removals.root[0])}
    )
    verdict.agreeing, verdict.reservations, verdict.flip, verdict.assumptions = 0, [], None, []
    if draft.outcome in UNDECIDABLE:
        return verdict

    side, *sides_without = sides(removals.root, draft.options.threshold).tolist()
    pivotal = {id_ for id_, other in zip(ids, sides_without, strict=True) if other != side}
    # The models' memory alone cannot settle a claim that needs a source.
    barred = [each for each in (1, -1) if verdict.needs_source and not _grounds(verdict, each)]
    if side in barred:
        side, pivotal = 0, set()
    else:
        verdict.flip = smallest_flip(tree, verdict, side, barred)
    taken = list(panel_sides(verdict).values())
    verdict.agreeing = taken.count(side) if side else max(taken.count(1), taken.count(-1))
    if side:
        fragile = bool(pivotal) or _hangs_on_one_model(tree, verdict, side)
        verdict.reservations = _reservations(verdict, side, fragile, _arguments_side(removals))
    verdict.outcome = _LEANING[side] if verdict.reservations else _FIRM[side]
    verdict.assumptions = find_assumptions(verdict, pivotal)
    return verdict


def overall(parts: Sequence[ClaimVerdict]) -> ClaimOutcome:
    """One word for a message of several claims. It is firm only where they all are."""
    outcomes = {part.outcome for part in parts}
    if len(outcomes) == 1:
        return outcomes.pop()
    for side, leaning in _LEANING.items():
        if outcomes == {_FIRM[side], leaning}:
            return leaning
    return "not_checkable" if outcomes <= set(UNDECIDABLE) else "disputed"


def _grounds(verdict: ClaimVerdict, side: int) -> list[Argument]:
    """The arguments that can carry the claim to `side`."""
    return [
        argument
        for argument in verdict.arguments
        if argument.parent is None
        and SIGN[argument.stance] == side
        and (argument.source or not verdict.needs_source)
    ]


def _reservations(
    verdict: ClaimVerdict, side: int, fragile: bool, arguments_side: int
) -> list[Reservation]:
    panel = panel_sides(verdict)
    # The score counts beside the strength, or weak supporters could make a weak argument strong.
    strong = [
        argument
        for argument in _grounds(verdict, side)
        if round(min(argument.score, argument.strength), 9) >= STRONG
    ]
    agreeing = {model for model, taken in panel.items() if taken == side}
    convincing = {model for argument in strong for model in argument.models}
    lost_the_rest = bool(verdict.missing) and len(verdict.judgements) < 2
    found: dict[Reservation, bool] = {
        "forecast": verdict.forecast,
        "members_missing": bool(verdict.missing),
        "panel_divided": len(agreeing) < len(panel),
        "one_model": len(panel) == 1 and not lost_the_rest,
        "no_authors": not panel and not verdict.models,
        "weak_arguments": not strong or not agreeing <= convincing,
        "fragile": fragile,
        # The scorer is one model too: the side must hold without its estimate, and not defy it.
        "estimate_decides": arguments_side != side,
        "scorer_dissents": round(NEUTRAL - side * (verdict.base_score - NEUTRAL), 9) >= STRONG,
    }
    return [reservation for reservation, holds in found.items() if holds]


def _arguments_side(removals: Result) -> int:
    """Where the arguments would take a claim that started at one half."""
    neutral = NEUTRAL + shift(NEUTRAL, removals.support_left[:1], removals.attack_left[:1])
    return int(sides(neutral, NEUTRAL)[0])


def _hangs_on_one_model(tree: Tree, verdict: ClaimVerdict, side: int) -> bool:
    threshold = verdict.options.threshold
    own: dict[str, list[str]] = {}
    for argument in tree.arguments:
        if len(set(argument.models)) == 1:
            own.setdefault(argument.models[0], []).append(argument.id)
    if len(verdict.models) < 2 or not own:
        return False
    return bool((sides(tree.without(list(own.values())).root, threshold) != side).any())
