"""How often the deciding clause of a long PDF is picked, and what picking costs."""

import resource
import tempfile
import time
from itertools import product
from unittest.mock import patch

from bot.settings.app import Settings
from bot.sources import open_library
from engine.models.embeddings import SentenceEmbedder
from engine.request import File, Request
from tests.bench.figures import duration, row
from tests.bench.wording import LANGUAGES
from tests.engine.evidence.agreement import CASES, agreement, holds_clause
from tests.engine.evidence.files import pages_of, pdf


def _document(language, pages):
    return File(name="agreement.pdf", content=pdf(pages_of(agreement(language, pages))))


async def _timed(work):
    started = time.perf_counter()
    await work
    return duration(time.perf_counter() - started)


async def timing(flags):
    embedder = SentenceEmbedder()
    yield row("Parts", "Loading the embedding model", await _timed(embedder.embed(["warm"])))
    for language, size in (("en", 100), ("ru", 100), ("en", 1000)):
        pages = max(round(size * flags.scale), 10)  # room for every clause
        files = [_document(language, pages)]
        with tempfile.TemporaryDirectory() as folder:
            async with open_library(Settings(data_dir=folder), embedder) as library:
                requests = [Request(text=c["restated"][language], files=files) for c in CASES[:2]]
                times = [await _timed(library.gather(request, None)) for request in requests]
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
        yield row(
            "Parts",
            f"Picking by meaning in {pages:,} pages ({language}): first claim / next / peak memory",
            " / ".join([*times, f"{peak:,} MB"]),
        )


async def accuracy(_flags):
    # The worst case, and a repeatable one: every claim comes before the rest is embedded.
    unhurried = patch("engine.evidence.meaning.LATER_SECONDS", 10**6)
    with unhurried, tempfile.TemporaryDirectory() as folder:
        async with open_library(Settings(data_dir=folder), SentenceEmbedder()) as library:
            for language, kind in product(LANGUAGES, ("restated", "implied")):
                files, hits = [_document(language, 100)], 0
                for case, asked_in in product(CASES, LANGUAGES):
                    request = Request(text=case[kind][asked_in], files=files)
                    evidence = await library.gather(request, None)
                    hits += holds_clause(evidence.passages, case, language)
                measure = f"Deciding clause picked: {kind} claims, document in {language}"
                yield row("Accuracy", measure, f"{hits} of {len(CASES) * len(LANGUAGES)}")
