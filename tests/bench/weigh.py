"""How long `weigh` takes on random trees, from a line of JSON to a line of JSON."""

import json
import random
import time

from engine.marge.labels import LABELS
from engine.marge.weigh import weigh
from engine.options import Options
from tests.bench.figures import duration, row


def random_tree(chance, size):
    """A quarter of the arguments are about the claim; each of the rest is about an earlier one."""
    arguments = [
        {
            "id": number,
            "parent": chance.randrange(number) if number > size // 4 else None,
            "stance": chance.choice(["for", "against"]),
            "text": f"Argument number {number} about the claim.",
            "models": [chance.choice("abc")],
            "score": chance.choice(list(LABELS.values())),
        }
        for number in range(size)
    ]
    return json.dumps({"text": "A claim", "base_score": 0.5, "arguments": arguments})


def section(_flags):
    chance, options = random.Random(0), Options(merge="union")
    lines = [random_tree(chance, 40) for _ in range(1000)]
    started = time.perf_counter()
    for line in lines:
        weigh(json.loads(line), options).model_dump_json()
    seconds = time.perf_counter() - started
    yield row("Parts", "`weigh` of 1,000 trees of 40 arguments", duration(seconds))
