"""The generators: who sits on the panel, and what each is asked."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from engine.evidence.types import Passage
from engine.marge import tasks
from engine.marge.opinion import Opinion, Point, Reader
from engine.models.ask import ask
from engine.models.base import Model, OnLine
from engine.run import Run

ANGLES = ("evidence and data", "causes and mechanisms", "exceptions and practice")

OnPoint = Callable[[Point], None]


@dataclass(frozen=True)
class Seat:
    number: int
    model: Model
    role: str  # empty where the model is to name its own
    run: Run

    async def argue(self, place: str, reader: Reader, on_point: OnPoint) -> Opinion:
        data = {**tasks.brief(self.run), **quoted(reader.passages), **self._standpoint}
        call = tasks.ARGUE.call(f"{place}/{self.number}", {**data, "claim": reader.subject})
        if reader.passages:
            call = tasks.extended(call, tasks.FROM_SOURCES)
        return await ask(self.model, call, reader.opinion, _listen(reader, on_point))

    async def examine(
        self, place: str, claim: str, argument: str, on_point: OnPoint
    ) -> tuple[Point, ...]:
        """Treat an argument as a claim in turn."""
        reader = Reader(argument, self.run.options.breadth)
        data = {**tasks.brief(self.run), "claim": claim, **self._standpoint, "argument": argument}
        call = tasks.EXAMINE.call(place, data)
        return await ask(self.model, call, reader.points, _listen(reader, on_point))

    @property
    def _standpoint(self) -> dict[str, object]:
        angle = ANGLES[(self.number - 1) % len(ANGLES)]
        return {"seat": self.number, **({"role": self.role} if self.role else {"angle": angle})}


def take_seats(run: Run) -> list[Seat]:
    """Three, or as many as there are models or roles. The chat's roles come before the panel's."""
    roles = run.options.roles
    seats = []
    for index in range(max(len(ANGLES), len(run.panel), len(roles))):
        member = run.panel[index % len(run.panel)]
        own = member.role if index < len(run.panel) else ""
        seats.append(
            Seat(index + 1, member.model, roles[index] if index < len(roles) else own, run)
        )
    return seats


def quoted(passages: Sequence[Passage]) -> dict[str, object]:
    """Passages as a call's data. Links stay out: code attaches them to the quotes it finds."""
    shown = [
        {"id": each.id, "title": each.title, **({"date": each.date} if each.date else {})}
        | {"text": each.text}
        for each in passages
    ]
    return {"passages": shown} if shown else {}


def _listen(reader: Reader, on_point: OnPoint) -> OnLine:
    heard: set[Point] = set()

    def on_line(line: str) -> None:
        if len(heard) < reader.breadth and (point := reader.point(line)) and point not in heard:
            heard.add(point)
            on_point(point)

    return on_line
