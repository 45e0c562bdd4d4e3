"""How often the deciding clause of a long PDF is picked, and what picking costs.

python -m tests.bench.passages [--pages 100] [--filler FILE] [--words-only] [--timing-only]
"""

import argparse
import asyncio
import resource
import tempfile
import time
from pathlib import Path

from bot.settings.app import Settings
from bot.sources import open_library
from engine.models.embeddings import SentenceEmbedder
from engine.request import File, Request
from tests.engine.evidence.agreement import CASES, agreement, holds_clause
from tests.engine.evidence.files import pages_of, pdf


async def timed(work):
    started, spent = time.perf_counter(), time.process_time()
    result = await work
    return (
        result,
        f"{time.perf_counter() - started:.2f} s (CPU {time.process_time() - spent:.2f} s)",
    )


async def measure(settings, embedder, language, arguments):
    filler = arguments.filler and arguments.filler.read_text("utf-8").splitlines()
    pages = pages_of(agreement(language, arguments.pages, filler))
    file = File(name="agreement.pdf", content=pdf(pages))

    def pick(library, claim):
        return timed(library.gather(Request(text=claim, files=[file]), None))

    async with open_library(settings, embedder, None) as library:
        _, first = await pick(library, CASES[0]["restated"][language])
        _, further = await pick(library, CASES[1]["restated"][language])
        print(f"{language}, {len(pages)} pages: first claim {first}, ", end="")
        print(f"a further one {further}", flush=True)
        for kind in () if arguments.timing_only else ("restated", "implied"):
            for asked_in in ("en", "ru"):
                hits = 0
                for case in CASES:
                    evidence, _ = await pick(library, case[kind][asked_in])
                    hits += holds_clause(evidence.passages, case, language)
                print(f"  {kind} claims in {asked_in}: {hits} of {len(CASES)}", flush=True)
    async with open_library(settings, embedder, None) as library:
        _, again = await pick(library, CASES[1]["restated"][language])
        print(f"  with only the vectors on disk: {again}", flush=True)


async def main(arguments):
    embedder = None if arguments.words_only else SentenceEmbedder()
    if embedder:
        _, loading = await timed(embedder.embed(["warm"]))
        print(f"loading the embedding model: {loading}")
    with tempfile.TemporaryDirectory() as folder:
        for language in arguments.languages:
            await measure(Settings(data_dir=folder), embedder, language, arguments)
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=100)
    parser.add_argument("--languages", nargs="+", choices=["en", "ru"], default=["en", "ru"])
    parser.add_argument("--filler", type=Path, help="text to bury the clauses in, by paragraphs")
    parser.add_argument("--words-only", action="store_true", help="without the embedding model")
    parser.add_argument("--timing-only", action="store_true")
    asyncio.run(main(parser.parse_args()))
