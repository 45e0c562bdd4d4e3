"""`serve` from message to card: its own time, its throughput, its first reply and its memory."""

import asyncio
import time
from statistics import median

from engine.models.encoder import embeddings_installed
from tests.bench.endpoint import Streaming, one_second
from tests.bench.figures import duration, percentile, row, target
from tests.bench.service import service, texts
from tests.engine.engines import CALCULATION, CLAIM

RUNNING = 200
_MERGES = {"union": ("by union", 30, 1000), "semantic": ("with embeddings", 6, 300)}
_UNCAPPED = {"endpoint_concurrency": 10_000}
_ARRIVAL = 10  # seconds
_FLAT = 0.05


async def instant(flags):
    for merge, (how, wanted, checks) in _MERGES.items():
        if merge == "semantic" and not embeddings_installed():
            continue
        async with service(flags, merge=merge) as serve:
            serve.texts = texts(claims_only=True) if merge == "semantic" else serve.texts
            medians = [
                median([(await chat.check(next(serve.texts), 1)).seconds for _ in range(100)])
                for chat in serve.chats
            ]
            checks = round(checks * flags.scale)
            started, spent = time.perf_counter(), serve.processor_seconds
            await serve.crowd(40, checks)
            rate = checks / (time.perf_counter() - started)
            spent = (serve.processor_seconds - spent) / checks
        yield target(
            f"Arbiter's own time from message to verdict, {how}: Telegram / Slack",
            "under 200 ms at the median",
            " / ".join(map(duration, medians)),
            max(medians) < 0.2,
        )
        yield target(f"Checks a second, {how}", str(wanted), f"{rate:.1f}", rate >= wanted)
        yield row("Under load", f"Processor time of `serve` a check, {how}", duration(spent))


async def first_reply(flags):
    async def measured(**settings):
        """Of the requests that came once everyone was asking, and of those that came before."""
        async with service(flags, Streaming(), **settings) as serve:
            waits = await serve.crowd(RUNNING, RUNNING + round(400 * flags.scale), _ARRIVAL)
        full = waits[0].started + _ARRIVAL
        later = [wait.first for wait in waits if wait.started > full]
        before = [wait.first for wait in waits if wait.started <= full]
        return [(median(firsts), percentile(firsts, 99)) for firsts in (later, before)]

    (usual, tail), arriving = await measured(merge="semantic")
    measure = f"First reply with {RUNNING} checks running"
    yield target(measure, "under 250 ms at the 99th percentile", duration(tail), tail < 0.25)
    yield row("Under load", f"{measure}: median", duration(usual))
    figures = " / ".join(map(duration, arriving))
    yield row("Under load", "… while those arrive, 20 a second: median / 99th", figures)
    figures = " / ".join(map(duration, (await measured(**_UNCAPPED))[0]))
    yield row("Under load", "… by union, with no cap on calls at once: median / 99th", figures)


async def memory(flags):
    async with service(flags, Streaming(), program=flags.lean, **_UNCAPPED) as serve:
        peak = max(await _megabytes_during(serve, serve.crowd(RUNNING, 2 * RUNNING)))
    checks = round(10_000 * flags.scale)
    async with service(flags, program=flags.lean) as serve:
        sizes = await _megabytes_during(serve, serve.crowd(RUNNING, checks))
    fifth = len(sizes) // 5
    early, late, peak = max(sizes[fifth : 2 * fifth]), max(sizes[-fifth:]), max(peak, *sizes)
    yield target(
        f"Memory of `serve` with {RUNNING} checks running",
        f"under 400 MB, flat over {checks:,} checks",
        f"{peak:.0f} MB at most; {early:.0f} MB early, {late:.0f} MB at the end",
        peak < 400 and late < early * (1 + _FLAT),
    )


async def _megabytes_during(serve, work):
    task, sizes = asyncio.create_task(work), []
    while not (await asyncio.wait([task], timeout=0.5))[0]:
        sizes.append(serve.megabytes)
    task.result()
    return sizes


async def peers(flags):
    """The peers were timed on requests that nobody disputes, so no recordings are dealt here."""
    requests = {
        "an undisputed claim": CLAIM,
        "an undisputed calculation": CALCULATION,
        "a calculation with answers to refute": f"{CALCULATION}\nA: 195\nB: 215",
    }
    async with service(flags._replace(data=None), one_second) as serve:
        for name, text in requests.items():
            seconds = median([(await serve.telegram.check(text, n)).seconds for n in range(1, 4)])
            yield row("Under load", f"Where every call takes 1 s: {name}", duration(seconds))
