"""The premises that a verdict hangs on, or that the models and the sources contradict."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Literal

from engine.marge.labels import NEUTRAL
from engine.marge.sides import SIGN, panel_sides
from engine.marge.verdict import Argument, Assumption, ClaimVerdict

MAX_ASSUMPTIONS = 3

Why = Literal["pivotal", "contradicted", "source_disagrees"]
Candidate = tuple[Why, Argument, Argument | None]  # the doubted argument, and what opposes it


def find_assumptions(verdict: ClaimVerdict, pivotal: Collection[str]) -> list[Assumption]:
    """`pivotal` are the arguments without any one of which the side would change."""
    strongest_first = sorted(verdict.arguments, key=lambda argument: -argument.strength)
    top = [argument for argument in strongest_first if argument.parent is None]
    hinges = [argument for argument in verdict.arguments if argument.id in pivotal]
    # A forecast rests on its premises however many arguments back it.
    premises = ([each for each in top if each.premise] or top[:1]) if verdict.forecast else []
    candidates: list[Candidate] = [
        *_memory_against_source(top),
        *_model_against_model(top, panel_sides(verdict)),
        *(("pivotal", argument, None) for argument in hinges),
        *(("pivotal", argument, None) for argument in premises),
        *_rebutted(strongest_first),
    ]
    found: dict[str, Assumption] = {}
    for why, argument, opponent in candidates:
        text = argument.premise or argument.text
        if len(found) < MAX_ASSUMPTIONS and (text or argument.id) not in found:
            ids = [argument.id, opponent.id] if opponent else [argument.id]
            found[text or argument.id] = Assumption(
                text=text, arguments=ids, why=why, settled_by=argument.settled_by
            )
    return list(found.values())


def _memory_against_source(top: Sequence[Argument]) -> Iterator[Candidate]:
    sourced = [argument for argument in top if argument.source]
    for argument in top:
        remembered = argument.models and not argument.source and argument.score >= NEUTRAL
        if remembered and (opposite := _first_opposite(argument, sourced)):
            yield "source_disagrees", argument, opposite
            return


def _model_against_model(top: Sequence[Argument], panel: Mapping[str, int]) -> Iterator[Candidate]:
    """Each camp's chief premise, where the panel has two camps."""
    held = [each for each in top if any(panel[name] == SIGN[each.stance] for name in each.models)]
    held.sort(key=lambda argument: not argument.premise)
    if held and (opposite := _first_opposite(held[0], held)):
        yield "contradicted", held[0], opposite
        yield "contradicted", opposite, held[0]


def _rebutted(arguments: Sequence[Argument]) -> Iterator[Candidate]:
    """Sound arguments that someone else has soundly attacked."""
    by_id = {argument.id: argument for argument in arguments}
    for attacker in arguments:
        if attacker.parent and attacker.stance == "against" and attacker.strength >= NEUTRAL:
            target = by_id[attacker.parent]
            if target.score >= NEUTRAL and set(attacker.models) != set(target.models):
                yield "contradicted", target, attacker


def _first_opposite(argument: Argument, others: Sequence[Argument]) -> Argument | None:
    return next((other for other in others if other.stance != argument.stance), None)
