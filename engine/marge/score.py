"""The scorer's calls: one statement, one argument or one pair at a time."""

import asyncio
from collections.abc import Callable, Mapping
from datetime import date
from hashlib import sha256
from typing import Any

from engine.marge import tasks
from engine.marge.labels import LABELS, read_choice, read_estimate, read_score
from engine.marge.opinion import Point
from engine.marge.wording import sentence_key
from engine.models.ask import ask, attempt
from engine.models.base import Call, Model, ModelError
from engine.run import Run


async def rate_statement(scorer: Model, statement: str, place: str, today: date) -> float:
    """The scorer's own estimate that a statement is true. Raises ModelError."""
    call = tasks.ESTIMATE.call(place, {"today": today.isoformat(), "statement": statement})
    return await ask(scorer, call, read_estimate)


def scoring_call(run: Run, place: str, parent: str, point: Point) -> Call:
    data = tasks.setting(run)
    if run.options.criteria:
        data["criteria"] = run.options.criteria
    data |= {"claim": parent, "stance": point.stance, "argument": point.text}
    if point.source is None:
        return tasks.SCORE.call(place, data)
    source = ", ".join(filter(None, (point.source.title, point.source.url, point.source.date)))
    call = tasks.SCORE.call(place, {**data, "source": source, "quote": point.source.quote})
    return tasks.extended(call, tasks.QUOTED)


async def _circular() -> float:
    """A claim is no reason for itself, however true the scorer would find the sentence."""
    return LABELS["uncertain"]


class Scorer:
    """Starts each distinct call once, so that work begun on a streamed line is found later.

    A call's place is a digest of what it asks, which no order of arrival can change.
    """

    def __init__(self, run: Run, place: str) -> None:
        self._run = run
        self._place = place
        self.started: dict[str, asyncio.Task[Any]] = {}
        self._scores: dict[tuple[str, Point], asyncio.Task[float | ModelError]] = {}

    def estimate(
        self, claim: str, passages: Mapping[str, object]
    ) -> asyncio.Task[float | ModelError]:
        data = {**tasks.setting(self._run), **passages, "statement": claim}
        return self._start(tasks.ESTIMATE.call(f"{self._place}/estimate", data), read_estimate)

    def score(self, parent: str, point: Point) -> asyncio.Task[float | ModelError]:
        if (parent, point) not in self._scores:
            self._scores[parent, point] = self._score(parent, point)
        return self._scores[parent, point]

    def _score(self, parent: str, point: Point) -> asyncio.Task[float | ModelError]:
        place = self._place_of("score", parent, point.stance, point.text, repr(point.source))
        if point.source is None and sentence_key(point.text) == sentence_key(parent):
            return asyncio.create_task(_circular())
        return self._start(scoring_call(self._run, place, parent, point), read_score)

    def same(self, first: str, second: str) -> asyncio.Task[bool | ModelError]:
        a, b = sorted((first, second))
        call = tasks.COMPARE.call(self._place_of("compare", a, b), {"a": a, "b": b})
        return self._start(call, lambda reply: read_choice(reply, ("same", "different")) == "same")

    def _place_of(self, kind: str, *texts: str) -> str:
        return f"{self._place}/{kind}/{sha256(ascii(texts).encode()).hexdigest()[:16]}"

    def _start[T](self, call: Call, read: Callable[[str], T]) -> asyncio.Task[T | ModelError]:
        async def answer() -> T | ModelError:
            return await attempt(ask(self._run.scorer, call, read))

        if call.place not in self.started:
            self.started[call.place] = asyncio.create_task(answer())
        return self.started[call.place]
