"""Where the panel stands after a round."""

from collections.abc import Mapping

from engine.intake.types import Offer
from engine.truemad.agents import Agent
from engine.truemad.compare import matches, same_conclusion
from engine.truemad.solution import Solution

Standing = Mapping[Agent, Solution]


def camps(standing: Standing) -> list[list[Agent]]:
    """Agents that agree with each other, the largest camp first."""
    found: list[list[Agent]] = []
    for agent, solution in standing.items():
        joined = next((c for c in found if standing[c[0]].agrees_with(solution)), None)
        if joined is None:
            found.append([agent])
        else:
            joined.append(agent)
    return sorted(found, key=len, reverse=True)


def bears_out(solution: Solution, offer: Offer) -> bool:
    if offer.number and matches(offer.number, solution.computed):
        return True
    return bool(solution.conclusion) and same_conclusion(solution.conclusion, offer.text)


def settles(solution: Solution, offer: Offer) -> bool:
    """True where there is nothing to refute: the agent holds this answer, or holds it as good."""
    equals = (each.result for each in solution.alternatives if each.variant.equal)
    return bears_out(solution, offer) or any(
        offer.number and matches(offer.number, result) for result in equals
    )
