"""The default profile against `paper`: the same requests, panel and endpoint, in virtual time."""

import asyncio
import time
from collections import deque
from dataclasses import replace
from functools import cache
from itertools import cycle, islice
from random import Random
from statistics import fmean, median

from engine.intake.numbers import find_numbers
from engine.models.encoder import embeddings_installed, load_encoder
from engine.options import Options
from engine.request import Request
from tests.bench.endpoint import STALL, Streaming
from tests.bench.figures import duration, percentile, row, target
from tests.bench.panel import MODELS, SimulatedPanel, read_lines
from tests.bench.virtual_time import run_in_virtual_time
from tests.bench.wording import sentence
from tests.engine.engines import engine_on
from tests.fakes.models import FakeModels

CHECKS = 200
STALLING = 0.02
SPEED_UPS = {"claims": 2, "calculations": 3, "calculations with answers to refute": 1.6}

_AT_ONCE = 10


class _Embedder:
    """The real model. The time that it first took on a batch is charged as a wait."""

    def __init__(self):
        encode = load_encoder().words

        @cache
        def timed(texts):
            wall, processor = time.perf_counter(), time.process_time()
            vectors = encode(list(texts))
            # On a busy machine the processor's time is the nearer to the truth.
            return vectors, min(time.perf_counter() - wall, time.process_time() - processor)

        self._timed = timed

    def warm(self):
        pass

    async def words(self, texts):
        vectors, seconds = self._timed(tuple(texts))
        await asyncio.sleep(seconds)
        return vectors


def requests_from(data, count):
    """Half of each kind are in Russian. The recordings hold no Russian claims."""
    chance = Random(0)

    def mixed(english, russian):
        pools = [chance.sample(pool, len(pool)) for pool in (english, russian)]
        return list(islice(cycle(t for pair in zip(*pools, strict=False) for t in pair), count))

    def with_numbers(problems, language):
        return [problem for problem in problems if find_numbers(problem, language)]

    questions = [f"{each['question']}?" for each in read_lines(data / "panel_answers.jsonl")]
    claims = mixed(questions, [sentence("claim", "ru", chance) for _ in questions])
    english = [each["problem"] for each in read_lines(data / "recorded_solutions.jsonl")]
    russian = [
        line.split("\t")[0] for line in (data / "mgsm_ru.tsv").read_text("utf-8").split("\n")
    ]
    problems = mixed(with_numbers(english, "en"), with_numbers(russian, "ru"))
    offers = [chance.sample(range(1001, 9999), chance.randint(1, 3)) for _ in problems]
    return [
        [Request(text=text) for text in claims],
        [Request(text=text) for text in problems],
        [Request(text=t, answers=map(str, o)) for t, o in zip(problems, offers, strict=True)],
    ]


async def verdicts_of(requests, profile, panel, pace, embedder):
    options, waiting, verdicts = Options(profile=profile), iter(requests), []
    async with (
        FakeModels(pace=pace) as fake,
        # No call ever waits for a slot, so that every stage of `paper` is fully parallel.
        engine_on(fake, models=MODELS, endpoint_concurrency=10_000) as engine,
    ):
        fake.calls = deque(maxlen=0)
        fake.script("*", panel)
        engine = replace(engine, embedder=embedder)

        async def ask_in_turn():
            for request in waiting:
                verdicts.append(await engine.check(request.model_copy(update={"options": options})))

        await asyncio.gather(*(ask_in_turn() for _ in range(_AT_ONCE)))
    assert not any(verdict.missing or verdict.outcome == "unreliable" for verdict in verdicts)
    return verdicts


class Measured:
    def __init__(self, requests, profile, panel, embedder):
        calm, stalled = (
            run_in_virtual_time(verdicts_of(requests, profile, panel, Streaming(share), embedder))
            for share in (0, STALLING)
        )
        self.went_on = fmean(map(_went_on, calm))
        self.median = median(verdict.usage.seconds for verdict in calm)
        self.tail, self.stalled_tail = (
            percentile([verdict.usage.seconds for verdict in run], 95) for run in (calm, stalled)
        )
        self.calls, self.stalled_calls = (
            fmean(verdict.usage.calls for verdict in run) for run in (calm, stalled)
        )
        self.tokens = fmean(each.usage.input_tokens + each.usage.output_tokens for each in calm)

    @property
    def cells(self):
        times = map(duration, (self.median, self.tail, self.stalled_tail))
        return f"{self.went_on:.0%}", *times, f"{self.calls:.1f}", f"{self.tokens:,.0f}"


def _went_on(verdict):
    if verdict.kind == "claim":
        return any(argument.parent for argument in verdict.arguments)
    return len(verdict.rounds) > 1


def section(flags):
    panel, embedder = SimulatedPanel(flags.data), _Embedder() if embeddings_installed() else None
    batches = requests_from(flags.data, round(CHECKS * flags.scale))
    for (kind, wanted), requests in zip(SPEED_UPS.items(), batches, strict=True):
        ours, paper = (Measured(requests, name, panel, embedder) for name in ("standard", "paper"))
        yield row("Against paper", f"{kind.capitalize()}, default", *ours.cells)
        yield row("Against paper", f"{kind.capitalize()}, `paper`", *paper.cells)
        faster = paper.median / ours.median
        yield target(
            f"Median time against `paper`: {kind}",
            f"{wanted}× faster",
            f"{faster:.2f}×",
            faster >= wanted,
        )
        share = ours.tokens / paper.tokens
        yield target(
            f"Mean tokens against `paper`: {kind}", "half or less", f"{share:.2f}", share <= 0.5
        )
        faster, more = paper.stalled_tail / ours.stalled_tail, ours.stalled_calls / ours.calls - 1
        yield target(
            f"95th percentile when {STALLING:.0%} of calls stall {STALL} s: {kind}",
            "2× faster, at most 10% more calls",
            f"{faster:.2f}×, {more:.1%} more",
            faster >= 2 and more <= 0.1,
        )
    yield _with_rewriting(flags.data, batches[1])


def _with_rewriting(data, requests):
    """Arbiter's prompt lets an agent answer `keep`, which shortens the baseline's revisions."""
    panel = SimulatedPanel(data, rewrites=True)
    runs = (
        run_in_virtual_time(verdicts_of(requests, profile, panel, Streaming(), None))
        for profile in ("standard", "paper")
    )
    ours, paper = (median(verdict.usage.seconds for verdict in run) for run in runs)
    return row(
        "Parts",
        "Median calculation if every revision wrote its sheet out again: default / `paper`",
        f"{duration(ours)} / {duration(paper)}, {paper / ours:.2f}×",
    )
