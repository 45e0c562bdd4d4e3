"""How often a firm verdict is wrong, over every panel of three among recorded models.

python -m tests.bench.firmness PANEL_ANSWERS.jsonl
"""

import argparse
import json
from collections import Counter
from functools import cache
from itertools import combinations
from pathlib import Path

from engine.marge.weigh import weigh
from engine.options import Options


@cache
def decided(answers):
    """One answer is one argument, and its confidence, held within .05-.95, is the score."""
    arguments = [
        {
            "id": seat,
            "stance": "for" if answer else "against",
            "models": [f"model {seat}"],
            "score": min(max(confidence, 0.05), 0.95),
        }
        for seat, (answer, confidence) in enumerate(answers)
    ]
    verdict = weigh({"base_score": 0.5, "arguments": arguments}, Options())
    return verdict.outcome, verdict.strength


def main(path):
    tally = Counter()
    for line in path.read_text("utf-8").splitlines():
        question = json.loads(line)
        for panel in combinations(sorted(map(tuple, question["answers"].values())), 3):
            outcome, strength = decided(panel)
            kind = {"true": "firm", "false": "firm", "disputed": "disputed"}.get(outcome, "leans")
            wrong = (strength > 0.5) != question["label"]
            tally.update([kind, "all", *([f"{kind} wrong", "all wrong"] if wrong else [])])
    print(f"{tally['all']} trees; always answering, wrong: {tally['all wrong'] / tally['all']:.2%}")
    print(f"disputed: {tally['disputed'] / tally['all']:.2%} of all")
    for kind in ("firm", "leans"):
        wrong = tally[f"{kind} wrong"]
        print(
            f"{kind}: {tally[kind] / tally['all']:.2%} of all; and wrong: "
            f"{wrong / tally['all']:.2%} of all, {wrong / tally[kind]:.2%} of these"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("answers", type=Path)
    main(parser.parse_args().answers)
