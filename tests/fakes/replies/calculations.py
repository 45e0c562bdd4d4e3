"""Agents that agree: on a scripted sheet, or else on the sum of whatever numbers they are given."""

import re
from decimal import Decimal

from engine.intake.language import detect_language
from engine.intake.numbers import find_numbers
from engine.selfcheck import SUMS
from tests.fakes.replies.calculation_cases import script_for, seat

_CONTROL_FORMULAS = (
    "14 * 25",
    "4000 * (1 - 15 / 100)",
    "80 * (1 - 10 / 100) - 30",
    "(5400 + 300) / 3",
)
_CONTROL_SUMS = {
    problem: f"result = {formula}" for problem, formula in zip(SUMS, _CONTROL_FORMULAS, strict=True)
}


def solve(call):
    if script := script_for(call.data["problem"]):
        return script.first_sheet(seat(call))
    return _CONTROL_SUMS.get(call.data["problem"]) or _total_of(call.data)


def _total_of(data):
    for table in data.get("tables", ()):
        if columns := [name for name in table["columns"] if name.count("_") == 1]:
            return f"result = sum({columns[-1]}) | {table['columns'][columns[-1]]}"
    numbers = data["numbers"] or {
        ref: value for each in data.get("passages", ()) for ref, value in each["numbers"].items()
    }
    refs = list(numbers)[:20]
    if not refs:
        return "answer: yes"
    lines = [
        f"input_{letter} = {ref} | {letter}" for ref, letter in zip(refs, _NAMES, strict=False)
    ]
    terms = [
        f"input_{letter} / 100" if numbers[ref].endswith("%") else f"input_{letter}"
        for ref, letter in zip(refs, _NAMES, strict=False)
    ]
    return "\n".join([*lines, f"result = {' + '.join(terms)} | total"])


_NAMES = (  # noqa: SIM905
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma "
    "tau upsilon"
).split()


def advise(call):
    script = script_for(call.data["problem"])
    return script.advice if script else "Your set-up follows the problem's wording."


def review(call):
    script = script_for(call.data["problem"])
    language = detect_language(call.data["problem"])
    figures = [number.value for number in find_numbers(call.data["answer"], language)]
    found = (
        (reply for n, reply in script.reviews.items() if Decimal(n) in figures) if script else ()
    )
    return next(iter(found), "advice: Check each step against the problem's wording.")


def revise(call):
    script = script_for(call.data["problem"])
    voices = [*call.data.get("advice", ()), *call.data.get("people", ())]
    sheet = script.revised_sheet(call.data) if script else None
    persuasive = call.data[script.persuaded_by] if sheet else ()
    accept, reject = "accept | That is what the problem says.", "reject | My set-up stands."
    responses = (f"{voice}: {accept if voice in persuasive else reject}" for voice in voices)
    return "\n".join([*responses, sheet or "keep"])


def sort(call):
    text = call.data["text"]
    refs = re.findall(r"\[(n\d+)\]", text)
    if script := script_for(re.sub(r" \[n\d+\]", "", text)):
        labels = script.run_on_labels
        pointed = zip(refs[len(refs) - len(labels) :], labels, strict=True)
        return "\n".join(["calculation", *(f"{ref} | {label}" for ref, label in pointed)])
    return "calculation" if len(refs) > 2 or (len(refs) > 1 and "?" in text) else "claim"


def change(call):
    """Points the message's first number at the first input that shares a word's start with it."""
    starts = {word[:4] for word in re.findall(r"[^\W\d]{4,}", call.data["message"].lower())}
    for name, described in call.data["inputs"].items():
        if call.data["numbers"] and any(start in described.lower() for start in starts):
            return f"{name} = new1"
    return "none"


REPLIES = {each.__name__: each for each in (solve, advise, review, revise, sort, change)}
