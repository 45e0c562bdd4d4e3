"""The premises that a verdict hangs on, or that the models and the sources contradict."""

from collections.abc import Collection, Iterator, Sequence
from typing import Literal

from engine.marge.labels import NEUTRAL
from engine.marge.sides import SIGN, panel_sides
from engine.marge.verdict import Argument, Assumption, ClaimVerdict

MAX_ASSUMPTIONS = 3

Why = Literal["pivotal", "contradicted", "source_disagrees"]


def find_assumptions(verdict: ClaimVerdict, pivotal: Collection[str]) -> list[Assumption]:
    """`pivotal` are the arguments without any one of which the side would change."""
    found: dict[str, Assumption] = {}
    for why, argument, *others in _candidates(verdict, pivotal):
        text = argument.premise or argument.text
        if len(found) == MAX_ASSUMPTIONS:
            break
        found.setdefault(
            text or argument.id,
            Assumption(
                text=text,
                arguments=[argument.id, *(other.id for other in others if other)],
                why=why,
                settled_by=argument.settled_by,
            ),
        )
    return list(found.values())


def _candidates(
    verdict: ClaimVerdict, pivotal: Collection[str]
) -> Iterator[tuple[Why, Argument, Argument | None]]:
    strongest_first = sorted(verdict.arguments, key=lambda argument: -argument.strength)
    top = [argument for argument in strongest_first if argument.parent is None]
    sourced = [argument for argument in top if argument.source]
    for argument in top:
        if not argument.source and argument.models and argument.score >= NEUTRAL:
            if opposite := _first_opposite(argument, sourced):
                yield "source_disagrees", argument, opposite
                break

    panel = panel_sides(verdict)
    if {1, -1} <= set(panel.values()):
        held = [
            argument
            for argument in top
            if any(panel[model] == SIGN[argument.stance] for model in argument.models)
        ]
        held.sort(key=lambda argument: not argument.premise)
        for stance in ("for", "against"):
            for argument in [each for each in held if each.stance == stance][:1]:
                yield "contradicted", argument, _first_opposite(argument, held)

    by_id = {argument.id: argument for argument in verdict.arguments}
    for argument in verdict.arguments:
        if argument.id in pivotal:
            yield "pivotal", argument, None
    for attacker in strongest_first:
        if attacker.parent and attacker.stance == "against" and attacker.strength >= NEUTRAL:
            target = by_id[attacker.parent]
            if target.score >= NEUTRAL and set(attacker.models) != set(target.models):
                yield "contradicted", target, attacker

    # A forecast rests on its premises however many arguments back it.
    if verdict.forecast:
        for argument in [each for each in top if each.premise] or top[:1]:
            yield "pivotal", argument, None


def _first_opposite(argument: Argument, others: Sequence[Argument]) -> Argument | None:
    return next((other for other in others if other.stance != argument.stance), None)
