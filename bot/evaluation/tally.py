"""Add attempts up. Every share is of all the examples, so that silence earns nothing."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist
from typing import get_args

from bot.evaluation.methods import Attempt, Method
from engine.request import Kind

_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Tally:
    kind: Kind
    method: Method
    items: int
    right: int
    wrong: int
    abstained: int
    failed: int
    incomplete: int  # reached with a part of the panel missing
    accuracy: float
    interval: tuple[float, float]
    firm: float
    firm_wrong: float
    calls: int
    input_tokens: int
    output_tokens: int
    seconds: float
    cost: float | None


def tallies(attempts: Mapping[tuple[Kind, Method], Sequence[Attempt]]) -> list[Tally]:
    return [
        _tally(kind, method, attempts[kind, method])
        for kind in get_args(Kind)
        for method in get_args(Method)
        if (kind, method) in attempts
    ]


def wilson(right: int, total: int) -> tuple[float, float]:
    """The 95% Wilson score interval."""
    centre = (right + _Z**2 / 2) / (total + _Z**2)
    margin = _Z * sqrt(right * (total - right) / total + _Z**2 / 4) / (total + _Z**2)
    return abs(round(centre - margin, 6)), round(centre + margin, 6)


def _tally(kind: Kind, method: Method, attempts: Sequence[Attempt]) -> Tally:
    marks, total = Counter(each.mark for each in attempts), len(attempts)
    firm = [each.mark for each in attempts if each.firm]
    spent = [each.usage for each in attempts]
    costs = [each.cost for each in spent if each.cost is not None]
    return Tally(
        kind,
        method,
        items=total,
        right=marks["right"],
        wrong=marks["wrong"],
        abstained=marks["abstained"],
        failed=marks["failed"],
        incomplete=sum(bool(each.problem) for each in attempts) - marks["failed"],
        accuracy=marks["right"] / total,
        interval=wilson(marks["right"], total),
        firm=len(firm) / total,
        firm_wrong=firm.count("wrong") / total,
        calls=sum(each.calls for each in spent),
        input_tokens=sum(each.input_tokens for each in spent),
        output_tokens=sum(each.output_tokens for each in spent),
        seconds=round(sum(each.seconds for each in spent), 3),
        cost=sum(costs) if costs else None,
    )
