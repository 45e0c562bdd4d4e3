"""Put every example to every method, keeping each result so that a rerun goes on from there."""

import asyncio
import hashlib
from collections.abc import AsyncIterator, Callable, Collection, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from importlib.metadata import version

from bot.evaluation.examples import Example
from bot.evaluation.methods import Attempt, Method, try_example
from bot.settings.app import Settings
from engine.cancel import cancel_all
from engine.check import Engine
from engine.models.base import USELESS_REPLY, Memory, ModelError
from engine.models.panel import Panel
from engine.notice import Notice
from engine.options import Options
from engine.request import Kind
from engine.selfcheck import SCORING, SOLVING, Result
from storage import migrations
from storage.database import open_store
from storage.journal import Journal, Notes

RESULTS_FILE = "evaluation.sqlite3"

_SIDE_BY_SIDE = 4
_CALLS_OF_ONE_CHECK = 16


@dataclass
class Evaluation:
    engine: Engine
    panel: Panel
    examples: Sequence[Example]
    methods: dict[Method, Options]
    self_checks: dict[Kind, list[Result]]
    conditions: str  # all that could change a result, beside the example and the method
    results: Memory
    attempts: dict[tuple[Kind, Method], list[Attempt]] = field(default_factory=dict)
    recalled: int = 0

    @property
    def doubts(self) -> list[Notice]:
        failed = (each for own in self.self_checks.values() for each in own if not each.passed)
        return [news for result in failed for news in result.notices]

    @property
    def problems(self) -> list[Notice]:
        return [each.problem for own in self.attempts.values() for each in own if each.problem]

    async def run(self, report: Callable[[int], None]) -> None:
        waiting, done = iter(self.examples), 0

        async def work() -> None:
            nonlocal done
            for example in waiting:
                for method in self.methods:
                    attempt = await self._attempt(example, method)
                    self.attempts.setdefault((example.kind, method), []).append(attempt)
                done += 1
                report(done)

        # Checks that queued for one another's calls would be timed wrongly.
        room = min(seat.slots.size for seat in self.panel.members) // _CALLS_OF_ONE_CHECK
        workers = [asyncio.create_task(work()) for _ in range(max(1, min(room, _SIDE_BY_SIDE)))]
        try:
            await asyncio.gather(*workers)
        finally:
            await cancel_all(workers)

    async def _attempt(self, example: Example, method: Method) -> Attempt:
        options = self.methods[method]
        trusted = [result.passed for result in self.self_checks[example.kind]]
        subject = (self.conditions, trusted, method, options.model_dump_json(), example)
        key = hashlib.sha256(ascii(subject).encode()).hexdigest()
        if known := await self.results.get(key):
            self.recalled += 1
            return Attempt.model_validate_json(known)
        attempt = await try_example(self.engine, method, example, options)
        if not attempt.problem:
            await self.results.put(key, attempt.model_dump_json())
        return attempt


@asynccontextmanager
async def open_evaluation(
    settings: Settings, engine: Engine, examples: Sequence[Example], *, fresh: bool
) -> AsyncIterator[Evaluation]:
    path = settings.data_dir / RESULTS_FILE
    async with open_store(path, migrations.journal, survives_power_loss=False) as store:
        panel = await engine.panel()
        # The settings do not say which local model was taken.
        names = [seat.name for seat in panel.members]
        conditions = (settings.panel_fingerprint(), names, bool(engine.embedder))
        yield Evaluation(
            engine,
            panel,
            examples,
            _methods(settings.options()),
            await _self_checks(engine, panel, {example.kind for example in examples}),
            conditions=f"{version('arbiter-bot')} {conditions}",
            results=Notes(Journal(store), "eval", fresh=fresh),
        )


def _methods(own: Options) -> dict[Method, Options]:
    """The baselines take no options, so trying another profile does not pay for them again."""
    paper = own.model_copy(update={"profile": "paper", "depth": None, "rounds": None})
    methods: dict[Method, Options] = {"arbiter": own, "alone": Options(), "vote": Options()}
    return methods if own == paper else methods | {"paper": paper}


async def _self_checks(
    engine: Engine, panel: Panel, kinds: Collection[Kind]
) -> dict[Kind, list[Result]]:
    """Raises where a model cannot be reached: a part of the panel is not what is to be measured."""
    exams = {"claim": (panel.scorers[:1], SCORING), "calculation": (panel.members, SOLVING)}
    results: dict[Kind, list[Result]] = {}
    for kind in sorted(kinds, reverse=True):
        seats, exam = exams[kind]
        results[kind] = await asyncio.gather(*(engine.self_check.start(s, exam) for s in seats))
        for result in results[kind]:
            if result.obstacle and result.obstacle not in USELESS_REPLY:
                raise ModelError(result.model, result.obstacle)
    return results
