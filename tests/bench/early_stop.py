"""How often stopping on first-round agreement is wrong, on real models' recorded solutions.

python -m tests.bench.early_stop DATA/recorded_solutions.jsonl
"""

import argparse
import json
from collections import Counter
from itertools import combinations
from pathlib import Path

from engine.intake.numbers import find_numbers
from engine.truemad.compare import same_value
from engine.truemad.givens import plain
from engine.truemad.verdict import Reading


def reading(answer):
    numbers = find_numbers(answer or "", "en")
    return Reading(label="", value=plain(numbers[0].value) if numbers else None)


def measure(problems, agents):
    """Every choice of `agents` recorded models is one panel on that problem."""
    tally, misled = Counter(), set()
    for problem in problems:
        target = reading(problem["target"])
        answers = [reading(each["answer"]) for each in problem["solutions"].values()]
        for first, *others in combinations(answers, agents):
            tally["panels"] += 1
            if all(same_value(first, other) for other in others):
                tally["stopped"] += 1
                if not same_value(first, target):
                    tally["wrong"] += 1
                    misled.add(problem["problem"])
    return tally, len(misled)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    problems = list(map(json.loads, parser.parse_args().file.read_text("utf-8").splitlines()))
    print(f"{len(problems)} problems")
    for agents in (2, 3, 4):
        tally, misled = measure(problems, agents)
        panels, stopped, wrong = tally["panels"], tally["stopped"], tally["wrong"]
        print(
            f"{agents} agents: {panels} panels, {stopped} stop ({stopped / panels:.1%}), "
            f"{wrong} of those wrong ({wrong / stopped:.1%}), on {misled} problems"
        )


if __name__ == "__main__":
    main()
