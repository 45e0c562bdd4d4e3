"""How often the real embedding model nominates paraphrases, and unrelated arguments."""

import json
from collections import Counter, defaultdict
from itertools import combinations
from pathlib import Path
from random import Random

from engine.marge.nominate import Remembering, nominate
from engine.models.embeddings import SentenceEmbedder
from tests.bench.figures import row

CASES = Path(__file__).parents[1] / "cases"
TUNED = "merge_pairs*.jsonl"  # the method and its cut-offs were chosen on these
# Tuning on these would spoil their figures.
PLAIN, LOOSE = "unseen_plain_pairs.jsonl", "unseen_loose_pairs.jsonl"

_DRAWS = 10


def _read(files):
    paths = sorted(CASES.glob(files))
    return [json.loads(line) for path in paths for line in path.read_text("utf-8").splitlines()]


def _wordings(case):
    return [case[key] for key in "abc" if key in case]


def sides(cases):
    """Each has its shape, its claim, and its arguments with the point that each one makes."""
    chance, by_claim = Random(0), defaultdict(list)
    for case in cases:
        if not case["same"]:
            yield "look-alikes", "", {case["a"]: 0, case["b"]: 1}
            continue
        yield "one point", case.get("claim", ""), dict.fromkeys(_wordings(case), 0)
        if "claim" in case:
            by_claim[case["claim"]].append(_wordings(case))
    for claim, points in by_claim.items():
        numbers, seats = range(len(points)), len(points[0])
        for _ in range(_DRAWS * (len(points) > 1)):
            written = {
                points[number][seat]: number
                for seat in range(seats)
                for number in chance.sample(numbers, min(len(points), chance.choice((2, 3, 3))))
            }
            yield "panel", claim, written
            some = chance.sample(numbers, chance.randint(2, len(points)))
            yield "no repeats", claim, {chance.choice(points[n]): n for n in some}


async def measure(embedder, files):
    """The share of pairs nominated, and how many there were, by shape and whether they match."""
    cases, known = _read(files), Remembering(embedder)
    await known.words([text for case in cases for text in _wordings(case)])  # in batches: quicker
    asked, nominated = Counter(), Counter()
    for shape, claim, side in sides(cases):
        found = await nominate([(claim, side)], known)
        for a, b in combinations(sorted(side), 2):
            kind = "paraphrases" if side[a] == side[b] else "unrelated"
            for key in [(shape, kind)] + [("all", kind)] * (shape != "look-alikes"):
                asked[key] += 1
                nominated[key] += (a, b) in found
    return {key: (nominated[key] / pairs, pairs) for key, pairs in sorted(asked.items())}


async def section(_flags):
    embedder = SentenceEmbedder()
    for files, mark in ((TUNED, "tuned"), (PLAIN, "plain"), (LOOSE, "loose")):
        for (shape, kind), (share, pairs) in (await measure(embedder, files)).items():
            yield row("Accuracy", f"Nominated, {mark}: {shape}, {kind}", f"{share:.1%} of {pairs}")
