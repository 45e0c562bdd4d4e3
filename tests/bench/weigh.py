"""How long `weigh` takes on random trees, from a line of JSON to a line of JSON.

python -m tests.bench.weigh [--trees 1000] [--arguments 40]
"""

import argparse
import json
import random
import time

from engine.marge.labels import LABELS
from engine.marge.weigh import weigh
from engine.options import Options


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


def main(trees, size):
    chance, options = random.Random(0), Options(merge="union")
    lines = [random_tree(chance, size) for _ in range(trees)]
    wall, processor = time.perf_counter(), time.process_time()
    for line in lines:
        weigh(json.loads(line), options).model_dump_json()
    wall, processor = time.perf_counter() - wall, time.process_time() - processor
    print(f"{trees} trees of {size} arguments: {wall:.2f} s ({processor:.2f} s of processor time)")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trees", type=int, default=1000)
    parser.add_argument("--arguments", type=int, default=40)
    flags = parser.parse_args()
    main(flags.trees, flags.arguments)
