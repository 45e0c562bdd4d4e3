"""How often the real embedding model nominates paraphrases, and unrelated arguments."""

import json
from itertools import combinations, product
from pathlib import Path
from typing import NamedTuple

from engine.marge.nominate import Remembering, nominate
from engine.models.embeddings import SentenceEmbedder
from tests.bench.figures import row

CASES = Path(__file__).parents[1] / "cases"
TUNED = "merge_pairs*.jsonl"  # the cut-off was chosen on these
UNSEEN = "unseen_merge_pairs.jsonl"  # written afterwards; tuning on them would spoil the figure


class Count(NamedTuple):
    nominated: int
    pairs: int

    @property
    def share(self):
        return self.nominated / self.pairs


def pair_sets(files):
    """Two different points made about one claim, in any of their wordings, are unrelated."""
    rows = [
        json.loads(line)
        for path in sorted(CASES.glob(files))
        for line in path.read_text("utf-8").splitlines()
    ]
    points = [row for row in rows if row["same"] and "claim" in row]
    return {
        "paraphrases": [(row.get("claim", ""), row["a"], row["b"]) for row in rows if row["same"]],
        "unrelated": [
            (first["claim"], first[one], second[other])
            for first, second in combinations(points, 2)
            if first["claim"] == second["claim"]
            for one, other in product("ab", "ab")
        ],
        "look-alikes": [("", row["a"], row["b"]) for row in rows if not row["same"]],
    }


async def measure(embedder, files=TUNED):
    sets = pair_sets(files)
    texts = sorted({text for pairs in sets.values() for pair in pairs for text in pair})
    known = Remembering(embedder)
    await known.embed(texts)  # in batches, which is quicker
    counts = {}
    for name, pairs in sets.items():
        found = [await nominate([(claim, (a, b))], known) for claim, a, b in pairs]
        counts[name] = Count(sum(map(len, found)), len(pairs))
    return {name: count for name, count in counts.items() if count.pairs}


async def section(_flags):
    embedder = SentenceEmbedder()
    for files, mark in ((TUNED, "tuned"), (UNSEEN, "unseen")):
        for name, count in (await measure(embedder, files)).items():
            figure = f"{count.nominated} of {count.pairs} ({count.share:.1%})"
            yield row("Accuracy", f"Nominated: {name}, {mark}", figure)
