"""Who takes part in a debate: the agents, and the people whose answers join it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from engine.intake.types import Offer
from engine.models.base import Model
from engine.run import Run


@dataclass(frozen=True, eq=False)
class Agent:
    id: str  # what other agents call it, so that a model's name carries no weight with them
    name: str
    model: Model
    role: str
    strategy: str

    @property
    def manner(self) -> dict[str, str]:
        return {"strategy": self.strategy} | ({"role": self.role} if self.role else {})


@dataclass(frozen=True, eq=False)
class Person:
    id: str
    offer: Offer


def seat_agents(run: Run) -> list[Agent]:
    members = [run.panel[seat % len(run.panel)] for seat in range(run.options.agents)]
    names = [member.model.name for member in members]
    roles = run.options.roles
    return [
        Agent(
            id=f"A{seat + 1}",
            name=name if names.count(name) == 1 else f"{name} ({names[: seat + 1].count(name)})",
            model=member.model,
            role=roles[seat % len(roles)] if roles else member.role,
            strategy=_strategies()[seat],
        )
        for seat, (member, name) in enumerate(zip(members, names, strict=True))
    ]


def seat_people(offers: Sequence[Offer]) -> list[Person]:
    """Ordered by content and stripped of labels: no prompt depends on who wrote first."""
    ordered = sorted(offers, key=lambda offer: (offer.text, offer.label))
    return [Person(f"P{n}", offer) for n, offer in enumerate(ordered, 1)]


@cache
def _strategies() -> list[str]:
    return (files("engine.truemad") / "prompts" / "strategies.txt").read_text("utf-8").splitlines()
