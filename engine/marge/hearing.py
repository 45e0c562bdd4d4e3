"""The calls that grow one claim's tree, each started as early as its inputs allow."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Coroutine, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

from engine.base_verdict import Absence
from engine.cancel import cancel_all
from engine.marge.mesh import merge
from engine.marge.nominate import MAX_PAIRS, Camp, Pair, Remembering, nominate
from engine.marge.opinion import Opinion, Point, Reader
from engine.marge.score import Scorer
from engine.marge.seats import Seat, take_seats
from engine.marge.verdict import Argument
from engine.models.ask import attempt
from engine.models.base import ModelError
from engine.models.embeddings import EmbeddingError
from engine.notice import Notice
from engine.progress import Progress, Stage, told_if_slow
from engine.run import Run

Points = Sequence[tuple[str, Point]]  # each with its parent's text

# An argument can repeat one of each other seat's, and not all do. Less is sooner, for more calls.
_PAIRS_A_POINT = 1.5
_BURST = 0.05  # seconds: lines that come this close together are looked at once


@dataclass(frozen=True)
class Draft:
    """A point, its author and its place in the tree."""

    id: str
    point: Point
    seat: Seat
    role: str
    about: str  # the parent's text
    parent: str | None = None

    def scored(self, score: float) -> Argument:
        return Argument(
            id=self.id,
            parent=self.parent,
            stance=self.point.stance,
            text=self.point.text,
            models=[self.seat.model.name],
            roles=[self.role] if self.role else [],
            score=score,
            source=self.point.source,
            premise=self.point.premise,
            settled_by=self.point.settled_by,
        )


class Hearing:
    """Streamed lines only start calls early. Results are read from whole replies, in seat order."""

    def __init__(self, claim: str, run: Run, place: str) -> None:
        self.claim = claim
        self.run = run
        self.seats = take_seats(run)
        self.scorer = Scorer(run, place)
        self.failures: list[ModelError] = []
        self.unscored: list[str] = []
        self.notices: list[Notice] = []
        self._place = place
        self._embedder = Remembering(run.embedder) if run.embedder else None
        self._background: list[asyncio.Task[Any]] = []
        self._comparing: dict[object, asyncio.Task[dict[Pair, bool]]] = {}

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_error: object) -> None:
        await cancel_all([*self._background, *self.scorer.started.values()])

    @property
    def missing(self) -> list[Absence]:
        causes = {error.model: error.cause for error in reversed(self.failures)}
        return [Absence(model=model, cause=causes[model]) for model in sorted(causes)]

    def note(self, caveat: Notice) -> None:
        if caveat not in self.notices:
            self.notices.append(caveat)

    def beside[T](self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        """Run `work` until it ends or the hearing does."""
        self._background.append(task := asyncio.create_task(work))
        return task

    async def argue(self, reader: Reader, *, eager: bool) -> list[Opinion | ModelError]:
        """Each seat's opinion of the claim. `eager` scores each argument as it streams in."""
        eager = eager and self.run.options.takes_shortcuts
        heard: dict[int, list[Point]] = {seat.number: [] for seat in self.seats}
        writing = set(heard)

        def so_far() -> tuple[Points, int]:
            to_come = sum(reader.breadth - len(heard[number]) for number in writing)
            return [(self.claim, point) for each in heard.values() for point in each], to_come

        def hear(number: int, points: Sequence[Point], is_all: bool) -> None:
            heard[number] = list(points)
            if is_all:
                writing.discard(number)
            if not eager:
                return
            for point in points:
                self.scorer.score(self.claim, point)
            if not writing:
                self._compare(so_far()[0])
            elif self.run.options.merges_paraphrases:
                self.beside(self._compare_ahead(so_far))

        async def argue(seat: Seat) -> Opinion | ModelError:
            def on_point(point: Point) -> None:
                points = [*heard[seat.number], point]
                hear(seat.number, points, len(points) == reader.breadth)

            reply = await attempt(seat.argue(f"{self._place}/argue", reader, on_point))
            hear(seat.number, () if isinstance(reply, ModelError) else reply.points, True)
            return reply

        return await self._count("arguing", [self.beside(argue(seat)) for seat in self.seats])

    async def argue_again(self, reader: Reader) -> list[Opinion | ModelError]:
        """The same, over what a search has found."""
        place = f"{self._place}/search"
        calls = [attempt(seat.argue(place, reader, lambda _point: None)) for seat in self.seats]
        return await asyncio.gather(*calls)

    async def examine(self, targets: Sequence[tuple[str, str, Seat]]) -> list[Draft]:
        """Arguments about each target: its id, its text and the seat that is to examine it."""

        def on_point(about: str, point: Point) -> None:
            if self.run.options.takes_shortcuts:
                self.scorer.score(about, point)

        place = f"{self._place}/examine"
        calls = [
            attempt(seat.examine(f"{place}/{id_}", self.claim, text, partial(on_point, text)))
            for id_, text, seat in targets
        ]
        drafts = []
        replies = await self._count("deepening", [self.beside(call) for call in calls])
        for (id_, text, seat), points in zip(targets, replies, strict=True):
            if isinstance(points, ModelError):
                self.failures.append(points)
                continue
            for index, point in enumerate(points):
                drafts.append(Draft(f"{id_}.{index}", point, seat, seat.role, text, id_))
        return drafts

    async def score(self, drafts: Sequence[Draft]) -> list[Argument]:
        """Score and mesh. An argument that the scorer fails on is left out, never guessed at."""
        calls = [self.scorer.score(draft.about, draft.point) for draft in drafts]
        comparing = self._compare([(draft.about, draft.point) for draft in drafts])
        arguments = []
        for draft, score in zip(drafts, await self._count("scoring", calls), strict=True):
            if isinstance(score, ModelError):
                self.failures.append(score)
                self.unscored.append(draft.point.text)
            else:
                arguments.append(draft.scored(score))
        if not self.run.options.takes_shortcuts:
            return arguments
        with told_if_slow("comparing", self.run.report):
            return merge(arguments, await comparing if comparing else None)

    def _compare(self, points: Points) -> asyncio.Task[dict[Pair, bool]] | None:
        if not self.run.options.merges_paraphrases:
            return None
        key = frozenset((parent, point.stance, point.text) for parent, point in points)
        if key not in self._comparing:
            self._comparing[key] = self.beside(self._confirm(points))
        return self._comparing[key]

    async def _compare_ahead(self, so_far: Callable[[], tuple[Points, int]]) -> None:
        """Ask now about the pairs that the arguments still to come will hardly displace."""
        await asyncio.sleep(_BURST)
        points, to_come = so_far()
        if to_come and (safe := MAX_PAIRS - int(_PAIRS_A_POINT * to_come)) > 0:
            for pair in (await self._nominate(points))[:safe]:
                self.scorer.same(*pair)

    async def _nominate(self, points: Points) -> list[Pair]:
        texts = defaultdict(list)
        for parent, point in points:
            texts[parent, point.stance].append(point.text)
        camps: list[Camp] = [(parent, camp) for (parent, _), camp in texts.items()]
        try:
            return await nominate(camps, self._embedder) if self._embedder else []
        except EmbeddingError as error:
            self.note(error.notice)
            return []

    async def _confirm(self, points: Points) -> dict[Pair, bool]:
        pairs = await self._nominate(points)
        answers = await asyncio.gather(*(self.scorer.same(*pair) for pair in pairs))
        return {pair: answer is True for pair, answer in zip(pairs, answers, strict=True)}

    async def _count[T](self, stage: Stage, calls: Sequence[asyncio.Task[T]]) -> list[T]:
        done = 0

        def count(call: asyncio.Future[T]) -> None:
            nonlocal done
            if not call.cancelled():
                done += 1
                self.run.report(Progress(stage=stage, done=done, total=len(calls)))

        if calls:
            self.run.report(Progress(stage=stage, total=len(calls)))
        for call in calls:
            call.add_done_callback(count)
        return await asyncio.gather(*calls)
