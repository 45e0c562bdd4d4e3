"""How often a firm verdict is wrong, over every panel of three among recorded models."""

from collections import Counter
from functools import cache
from itertools import combinations

from engine.marge.weigh import weigh
from engine.options import Options
from tests.bench.figures import row
from tests.bench.panel import read_lines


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


def section(flags):
    tally = Counter()
    for question in read_lines(flags.data / "panel_answers.jsonl"):
        for panel in combinations(sorted(map(tuple, question["answers"].values())), 3):
            outcome, strength = decided(panel)
            kind = {"true": "firm", "false": "firm", "disputed": "disputed"}.get(outcome, "leans")
            wrong = (strength > 0.5) != question["label"]
            tally.update([kind, "all", *([f"{kind} wrong", "all wrong"] if wrong else [])])
    trees = tally["all"]
    yield row(
        "Accuracy", f"Always answering {trees} trees", f"{tally['all wrong'] / trees:.2%} wrong"
    )
    yield row("Accuracy", "Verdict: disputed", f"{tally['disputed'] / trees:.2%} of all")
    for kind in ("firm", "leans"):
        wrong = tally[f"{kind} wrong"]
        yield row(
            "Accuracy",
            f"Verdict: {kind}",
            f"{tally[kind] / trees:.2%} of all; and wrong: "
            f"{wrong / trees:.2%} of all, {wrong / tally[kind]:.2%} of these",
        )
