"""A long history: its pages and searches, and the commands that must start at once."""

import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from storage import erase, history, search
from storage.database import open_history
from storage.history import Query
from tests.bench.figures import duration, row, target
from tests.bench.service import seconds_of_command
from tests.bench.stored import fill

_CHAT = "telegram:1"
# Each with its offset. The verdicts share few words, so a common word is in most of them.
_PAGES = [
    (Query(), 0),
    (Query(), 500),
    (Query(outcome="disputed"), 0),
    (Query(kind="calculation"), 0),
]
_SEARCHES = [
    (Query("statistics"), 0),
    (Query("statistics"), 500),
    (Query("бесплатной доставки"), 0),
    (Query("zeppelin"), 0),
    (Query("statistics статистика"), 0),  # both common, and never together
    (Query("delivery", outcome="true"), 0),
]
_COMMANDS = {
    "--help": ["--help"],
    "history": ["history"],
    "--dry-run": [
        "verify",
        "--dry-run",
        "Цена 1 890 ₽, комиссия 19%. Сколько выйдет? 1530 или 1500",
    ],
}


async def _slowest(store, queries):
    async def seconds(query, offset):
        started = time.perf_counter()
        await store.read(history.page, _CHAT, query, 6, offset)
        return time.perf_counter() - started

    return max([median([await seconds(*query) for _ in range(9)]) for query in queries])


async def _similar_and_delete(store, newest):
    text = (await store.read(history.load, _CHAT, newest)).verdict.text
    started = time.perf_counter()
    await store.read(search.similar, _CHAT, text, newest)
    looked = time.perf_counter()
    await store.write(erase.verdict, _CHAT, newest)
    return looked - started, time.perf_counter() - looked


async def section(flags):
    count = round(100_000 * flags.scale)
    with TemporaryDirectory() as temporary:
        folder = Path(temporary, "data")
        async with open_history(folder) as store:
            await store.write(fill, _CHAT, count)
            slowest = [await _slowest(store, queries) for queries in (_PAGES, _SEARCHES)]
            upkeep = await _similar_and_delete(store, count)
        starts = [
            median([await seconds_of_command(words, folder) for _ in range(7)])
            for words in _COMMANDS.values()
        ]
    yield target(
        f"History page / search at {count:,} verdicts",
        "under 20 ms",
        " / ".join(map(duration, slowest)),
        max(slowest) < 0.02,
    )
    measure = f"Finding a similar verdict / deleting one, at {count:,}"
    yield row("Parts", measure, " / ".join(map(duration, upkeep)))
    yield target(
        " / ".join(f"`{name}`" for name in _COMMANDS),
        "under 0.5 s each",
        " / ".join(map(duration, starts)),
        max(starts) < 0.5,
    )
