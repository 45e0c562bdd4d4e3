"""The first round: one agent solves the problem with no one else's answer in sight."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from typing import Protocol

from engine.models.ask import Task, UnreadableError, ask
from engine.models.base import USELESS_REPLY, Call, Model, ModelError, OnLine, Reply
from engine.request import Language
from engine.truemad.draft import read_draft
from engine.truemad.givens import Givens
from engine.truemad.solution import Solution, read_solution

SOLVE = Task(
    "engine.truemad",
    "solve",
    max_tokens=900,
    examples=(
        (
            {
                "language": "English",
                "problem": "We bought 40 mugs at $5 and got 10% off. What did we pay?",
                "numbers": {"n1": "40", "n2": "5 $", "n3": "10 %"},
            },
            "mugs = n1 | mugs\nprice = n2 | price\ndiscount = n3 | discount\n"
            "full = mugs * price | before discount | $\n"
            "result = full * (1 - discount / 100) | paid in all | $",
        ),
    ),
)


class Flawed(Protocol):
    @property
    def flaw(self) -> str: ...


@dataclass(frozen=True)
class _Totalling:
    """Reads each reply in a thread first, so that totals over long tables are ready in time."""

    name: str
    model: Model
    read: Callable[[str], object]

    async def complete(self, call: Call, on_line: OnLine | None = None) -> Reply:
        reply = await self.model.complete(call, on_line)
        with suppress(UnreadableError):
            await asyncio.to_thread(self.read, reply.text)
        return reply


async def ask_to_mend[F: Flawed](
    model: Model, call: Call, givens: Givens, read: Callable[[str], F]
) -> F:
    """A side formula that fails goes back to its author too, but never costs the main answer."""
    usable: list[F] = []
    if givens.tables.columns:
        model = _Totalling(model.name, model, read)

    def strictly(reply: str) -> F:
        usable.append(read(reply))
        if usable[-1].flaw:
            raise UnreadableError(usable[-1].flaw)
        return usable[-1]

    try:
        return await ask(model, call, strictly)
    except ModelError:
        if not usable:
            raise
        return usable[-1]


async def solve(model: Model, givens: Givens, place: str, **manner: str) -> Solution:
    call = SOLVE.call(place, {**givens.data, **manner})
    return await ask_to_mend(
        model, call, givens, lambda reply: read_solution(read_draft(reply), givens)
    )


async def solve_alone(model: Model, problem: str, place: str, language: Language) -> Decimal | None:
    """None where the model cannot write a sheet that gives a number. A failed call raises."""
    try:
        value = (await solve(model, Givens(problem, language), place)).result.value
    except ModelError as error:
        if error.cause not in USELESS_REPLY:
            raise
        return None
    return None if value is None else Decimal(value)
