"""How well the reader does on recorded solutions and word problems, and how fast it refuses."""

import json
import random
import re
import time
from collections import Counter
from contextlib import suppress
from fractions import Fraction

from engine.arithmetic import FUNCTION_NAMES, FormulaError, evaluate
from engine.intake.reader import read
from engine.intake.types import Offer
from engine.notice import ArbiterError
from engine.request import MAX_TEXT, Request
from tests.bench.figures import duration, row

ANSWER_LINE = re.compile(r"\n.*(?:Answer|Ответ)\**:[\s\S]*")
FORMULA_PIECES = [
    *(f"{name}(" for name in FUNCTION_NAMES),
    *"()))+-*/^%,<[].",
    *["0", "1", "9", "0.5", "400", "1e99", "1e-99", "x", "column", "**", " if ", " else ", "not "],
]
TEXT_PIECES = [
    *"0159 ,.\n=+-−*/^()%$₽?:{}½кkx",
    *["000", " млн", " или ", " vs ", "A: ", "Б) ", "- ", "Ответ: ", "\\frac{", "\\boxed{", "two "],
]
REPEATED = [
    "1",
    "1 ",
    "1,",
    "1.",
    "(",
    "1+",
    "1+1=3 ",
    "a) ",
    "- 1\n",
    "$",
    "\\frac{",
    " ",
    "\n",
    "a",
]
REPEATED += ["1 or ", "я: 1\n", "1=", "Answer: ", "two ", "a.", "1. A", "?", "- 1\n- 2\nx\n", "*"]


def lines(path):
    return path.read_text(encoding="utf-8").splitlines()


def share(part, whole):
    return f"{part} of {whole} ({part / whole:.1%})"


def offer(problem, answer):
    offers = read(Request(text=problem, answers=(answer,))).offers
    return offers[-1] if offers else Offer(label="", text="")


def is_recorded(number, recorded):
    return bool(number) and abs(Fraction(number.value) - Fraction(recorded)) < 1e-9


def solutions(folder):
    tally = Counter()
    for problem in map(json.loads, lines(folder / "recorded_solutions.jsonl")):
        for solution in problem["solutions"].values():
            text, recorded = solution["text"], solution["answer"]
            whole = offer(problem["problem"], text)
            group = "correct" if solution["correct"] else "wrong"
            tally.update({group: 1, f"{group} with slip": bool(whole.slips)})
            if recorded == "?":
                continue
            working = ANSWER_LINE.sub("", text)
            for name, read_as in {
                "whole": whole,
                "cut": offer(problem["problem"], working),
            }.items():
                right = is_recorded(read_as.number, recorded)
                tally.update({name: 1, f"{name} read": right})
    yield row(
        "Accuracy", "final number read as recorded", share(tally["whole read"], tally["whole"])
    )
    yield row(
        "Accuracy",
        "the same with the `Answer:` line cut off",
        share(tally["cut read"], tally["cut"]),
    )
    for group in ("correct", "wrong"):
        yield row(
            "Accuracy",
            f"{group} solutions with a slip",
            share(tally[f"{group} with slip"], tally[group]),
        )


def sorting(folder):
    def field(name, key):
        return [json.loads(line)[key] for line in lines(folder / name)]

    sets = {
        "English problems": field("recorded_solutions.jsonl", "problem"),
        "Russian problems": [line.split("\t")[0] for line in lines(folder / "mgsm_ru.tsv")],
        "yes/no questions": [text + "?" for text in field("panel_answers.jsonl", "question")],
    }
    for name, texts in sets.items():
        intakes = [read(Request(text=text)) for text in texts]
        kinds = Counter(
            intake.kind + " with answers" * bool(intake.offers) + ", run-on" * intake.run_on
            for intake in intakes
        )
        yield row("Accuracy", f"Sorting of {name}", str(dict(kinds.most_common())))


def seconds(function, *arguments):
    """Processor time. A refusal is a result; any other exception ends the run."""
    start = time.process_time()
    with suppress(FormulaError, ArbiterError):
        function(*arguments)
    return time.process_time() - start


def limits(flags):
    for name, formula in {
        "`9**9**9`": "9**9**9",
        "10,000 nested brackets": "(" * 10_000 + "1" + ")" * 10_000,
    }.items():
        yield row("Parts", f"Refusing {name}", duration(seconds(evaluate, formula, {})))
    for size in (MAX_TEXT // 4, MAX_TEXT):
        texts = [(piece * size)[: size - 2] + " 1" for piece in REPEATED]
        took = max(seconds(read, Request(text=text, answers=(text,))) for text in texts)
        measure = f"Reading the slowest text and answer of {size:,} characters"
        yield row("Parts", measure, duration(took))
    chance, rounds = random.Random(0), round(50_000 * flags.scale)
    values = {"x": Fraction(-7, 3), "column": [Fraction(0), Fraction(5, 2)]}
    slowest = 0
    for _ in range(rounds):
        formula = "".join(chance.choices(FORMULA_PIECES, k=chance.randint(1, 9)))
        slowest = max(slowest, seconds(evaluate, formula, values))
        text = "".join(chance.choices(TEXT_PIECES, k=chance.randint(1, 30)))
        seconds(read, Request(text=text, answers=(text,) * chance.randint(0, 1)))
    yield row("Parts", f"The slowest of {rounds:,} random formulas", duration(slowest))


def accuracy(flags):
    yield from solutions(flags.data)
    yield from sorting(flags.data)
