"""How often stopping on first-round agreement is wrong, on real models' recorded solutions."""

from collections import Counter
from itertools import combinations

from engine.intake.numbers import find_numbers
from engine.truemad.compare import same_value
from engine.truemad.givens import plain
from engine.truemad.verdict import Reading
from tests.bench.figures import row
from tests.bench.panel import read_lines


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


def section(flags):
    problems = read_lines(flags.data / "recorded_solutions.jsonl")
    for agents in (2, 3, 4):
        tally, misled = measure(problems, agents)
        panels, stopped, wrong = tally["panels"], tally["stopped"], tally["wrong"]
        yield row(
            "Accuracy",
            f"Stopping on the agreement of {agents} agents, {len(problems)} problems",
            f"{panels} panels, {stopped} stop ({stopped / panels:.1%}), "
            f"{wrong} of those wrong ({wrong / stopped:.1%}), on {misled} problems",
        )
