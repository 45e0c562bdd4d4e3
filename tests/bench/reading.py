"""How well the reader does on recorded solutions and word problems, and how fast it refuses.

python -m tests.bench.reading DATA_FOLDER [--misses]
"""

import argparse
import json
import random
import re
import time
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

from engine.arithmetic import FUNCTION_NAMES, FormulaError, evaluate
from engine.intake.reader import read
from engine.intake.types import Offer
from engine.notice import ArbiterError
from engine.request import MAX_TEXT, Request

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


def solutions(folder, show):
    tally = Counter()
    for problem in map(json.loads, lines(folder / "recorded_solutions.jsonl")):
        for solution in problem["solutions"].values():
            text, recorded = solution["text"], solution["answer"]
            whole = offer(problem["problem"], text)
            group = "correct" if solution["correct"] else "wrong"
            tally.update({group: 1, f"{group} with slip": bool(whole.slips)})
            if whole.slips:
                show(group, whole.slips)
            if recorded == "?":
                continue
            working = ANSWER_LINE.sub("", text)
            for name, read_as in {
                "whole": whole,
                "cut": offer(problem["problem"], working),
            }.items():
                right = is_recorded(read_as.number, recorded)
                tally.update({name: 1, f"{name} read": right})
                if not right:
                    show(
                        name,
                        recorded,
                        read_as.number and read_as.number.text,
                        repr(read_as.text[-150:]),
                    )
    print("final number read as recorded:", share(tally["whole read"], tally["whole"]))
    print("the same with the `Answer:` line cut off:", share(tally["cut read"], tally["cut"]))
    for group in ("correct", "wrong"):
        print(f"{group} solutions with a slip:", share(tally[f"{group} with slip"], tally[group]))


def sorting(folder, show):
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
        print(f"{name}: {dict(kinds.most_common())}")
        usual = Counter(intake.kind for intake in intakes).most_common(1)[0][0]
        for intake in intakes:
            if intake.kind != usual or intake.offers or intake.run_on:
                show(intake.kind, intake.run_on, len(intake.offers), intake.text)


def milliseconds(function, *arguments):
    """Processor time. A refusal is a result; any other exception ends the run."""
    start = time.process_time()
    with suppress(FormulaError, ArbiterError):
        function(*arguments)
    return (time.process_time() - start) * 1000


def limits(rounds):
    for name, formula in {
        "9**9**9": "9**9**9",
        "brackets": "(" * 10_000 + "1" + ")" * 10_000,
    }.items():
        print(f"refusing {name}: {milliseconds(evaluate, formula, {}):.2f} ms")
    for size in (MAX_TEXT // 4, MAX_TEXT):
        texts = {piece: (piece * size)[: size - 2] + " 1" for piece in REPEATED}
        took, piece = max(
            (milliseconds(read, Request(text=text, answers=(text,))), piece)
            for piece, text in texts.items()
        )
        print(f"slowest text and answer of {size} characters: {took:.0f} ms ({piece!r} repeated)")
    chance = random.Random(0)
    values = {"x": Fraction(-7, 3), "column": [Fraction(0), Fraction(5, 2)]}
    slowest = 0
    for _ in range(rounds):
        formula = "".join(chance.choices(FORMULA_PIECES, k=chance.randint(1, 9)))
        slowest = max(slowest, milliseconds(evaluate, formula, values))
        text = "".join(chance.choices(TEXT_PIECES, k=chance.randint(1, 30)))
        milliseconds(read, Request(text=text, answers=(text,) * chance.randint(0, 1)))
    print(f"{rounds} random formulas and texts: no crash; slowest formula {slowest:.1f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--misses", action="store_true", help="print what was misread")
    parser.add_argument("--fuzz", type=int, default=50_000, help="rounds of random input")
    arguments = parser.parse_args()
    show = print if arguments.misses else lambda *_: None
    solutions(arguments.data, show)
    sorting(arguments.data, show)
    limits(arguments.fuzz)


if __name__ == "__main__":
    main()
