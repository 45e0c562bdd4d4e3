"""Put a price on each disputed assumption: the result both ways."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction

from engine.arithmetic import decimal_text
from engine.truemad.agents import Agent
from engine.truemad.compare import in_unit, same_value
from engine.truemad.debate import Debate
from engine.truemad.draft import read_variant
from engine.truemad.sheet import figures_of
from engine.truemad.solution import Alternative, Solution
from engine.truemad.verdict import PricedAssumption, Reading


def priced_readings(debate: Debate, camp: Sequence[Agent]) -> list[PricedAssumption]:
    """The other readings that the camp named, or found behind people's answers."""
    held = [debate.standing[agent] for agent in camp]
    lead = held[0]
    earlier = [each for turn in reversed(debate.turns) for each in turn.standing.values()]
    named = [
        alternative
        for solution in (*held, *earlier)
        if same_value(solution.result, lead.result)
        for alternative in solution.alternatives
    ]
    found = [
        review.reading
        for turn in debate.turns
        for review in turn.reviews
        if review.reading and same_value(review.held.result, lead.result)
    ]
    return [_price(lead, each, held) for each in (*named, *found)]


def _price(lead: Solution, other: Alternative, held: Sequence[Solution]) -> PricedAssumption:
    backers = sum(s.holds_equal(other.result) or same_value(s.result, other.result) for s in held)
    taken = other.variant.taken or lead.result.label
    return PricedAssumption(
        text=other.variant.topic or other.variant.other,
        taken=lead.result.model_copy(update={"label": taken}),
        other=other.result,
        effect=None,
        equal=2 * backers >= len(held),
        sheet=other.sheet,
    )


def priced_divide(
    debate: Debate, leader: Agent, rival: Agent, split: bool
) -> PricedAssumption | None:
    """The assumption that parts two camps: as one of them names it, or else as code finds it."""
    ours, theirs = debate.standing[leader], debate.standing[rival]
    topic, taken, other = _dividing(debate, leader, rival)
    if not (topic and ours.is_an_answer and theirs.is_an_answer):
        return None
    return PricedAssumption(
        text=topic,
        taken=ours.result.model_copy(update={"label": taken or ours.result.label}),
        other=theirs.result.model_copy(update={"label": other or theirs.result.label}),
        effect=None,
        sheet=None if theirs.conclusion else theirs.sheet,
        defensible=split,
    )


def _dividing(debate: Debate, leader: Agent, rival: Agent) -> tuple[str, str, str]:
    ours, theirs = debate.standing[leader], debate.standing[rival]
    for alternative in theirs.alternatives:
        if same_value(alternative.result, ours.result):
            variant = alternative.variant
            return variant.topic or variant.other, variant.other, variant.taken
    for agent in (rival, leader):
        if (rethink := debate.turns[-1].rethinks.get(agent)) and rethink.divide:
            said = read_variant(rethink.divide)
            own, others = (said.taken, said.other) if said.topic else ("", "")
            topic = said.topic or said.taken or said.other
            return (topic, others, own) if agent is rival else (topic, own, others)
    return _first_difference(theirs, ours) or _first_difference(ours, theirs), "", ""


def _first_difference(one: Solution, other: Solution) -> str:
    """The first assumed input or step of one sheet whose figure is nowhere in the other."""
    if one.sheet is None or other.sheet is None:
        return ""
    shared = figures_of(other.sheet)
    rows = [(each.label, each.value) for each in one.sheet.inputs if each.origin == "assumed"]
    rows += [(step.label or step.name, step.value) for step in one.sheet.steps]
    return next((label for label, value in rows if Decimal(value) not in shared), "")


def ranked(assumptions: Iterable[PricedAssumption]) -> list[PricedAssumption]:
    """With their effects, largest first; one for each result, and none that changes nothing."""
    kept: list[PricedAssumption] = []
    for each in assumptions:
        if not any(same_value(each.other, seen) for seen in (each.taken, *(k.other for k in kept))):
            kept.append(each.model_copy(update={"effect": _effect(each.taken, each.other)}))
    return sorted(kept, key=lambda each: -abs(Decimal(each.effect or 0)))


def _effect(taken: Reading, other: Reading) -> str | None:
    values = in_unit(other, taken.unit)
    if taken.value is None or not values:
        return None
    return decimal_text(Fraction(values[0]) - Fraction(taken.value))
