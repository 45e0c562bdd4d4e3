"""Claim or calculation, for a text in which no competing answers were found."""

import re
from collections.abc import Sequence
from itertools import groupby

from engine.intake import cues
from engine.intake.answers import asks
from engine.intake.sums import Token, sum_at
from engine.intake.types import Kind, Number

_WORDS_PER_FIGURE = 4  # a list of inputs is about this dense; prose is thinner
_NEAR = 30


def kind_of(
    text: str, numbers: Sequence[Number], tokens: Sequence[Token], *, has_files: bool
) -> Kind:
    count = len(numbers)
    is_command = bool(cues.COMPUTE.search(text))
    is_question = asks(text) and bool(cues.HOW_MUCH.search(text))
    if _has_arithmetic(tokens) or (is_command and (count or has_files)):
        return "calculation"
    if is_question and (count > 1 or (has_files and cues.TOTAL.search(text))):
        return "calculation"
    if is_question and count:
        return "calculation" if numbers[0].unit else "unclear"
    if is_command or (is_question and has_files):
        return "unclear"
    return _kind_of_statement(text, numbers)


def _kind_of_statement(text: str, numbers: Sequence[Number]) -> Kind:
    count = len(numbers)
    if count < 2:
        return "claim"
    premises = _premises(text, numbers)
    if premises > 1 or (count > 3 and _opinions(text, numbers) > 1):
        return "calculation"
    if premises:
        return "unclear"
    if cues.YES_OR_NO.search(text):
        return "claim"
    figures = [number for number in numbers if not _is_year(number)]
    dense = len(re.findall(r"[^\W\d]{2,}", text)) <= _WORDS_PER_FIGURE * len(figures)
    named = sum(bool(cues.INPUT_NAME.search(text, max(n.start - 15, 0), n.start)) for n in figures)
    if "?" in text and (len(figures) > 2 or named > 1):
        return "calculation"
    if "?" in text and dense:
        return "unclear"
    return "unclear" if dense and len(figures) > 2 and named > 1 else "claim"


def may_hide_answers(text: str, numbers: Sequence[Number]) -> bool:
    """Whether someone's result may stand among the inputs of a calculation."""
    if len(numbers) < 2:
        return False
    asked = text.rfind("?")
    if voices_an_answer(text, numbers) or cues.WHO_IS_RIGHT.search(text):
        return True
    if cues.COMPUTE.search(text) or cues.HOW_MUCH.search(text):
        after = [number for number in numbers if 0 <= asked < number.start]
        return 0 < len(after) < len(numbers) or bool(re.search(r"\d\W{0,3}[=≈]\W{0,3}\d", text))
    return bool(
        _premises(text, numbers) or re.search(r"[^\W\d]{3}", text[: numbers[-1].start][-_NEAR:])
    )


def voices_an_answer(text: str, numbers: Sequence[Number]) -> bool:
    return _opinions(text, numbers) > 0


def _opinions(text: str, numbers: Sequence[Number]) -> int:
    """How many numbers somebody is said to have reached: "GPT says 290"."""
    starts = {number.start for number in numbers}
    return sum(
        not starts.isdisjoint(range(cue.end(), cue.end() + _NEAR))
        for cue in cues.OPINION.finditer(text)
    )


def _premises(text: str, numbers: Sequence[Number]) -> int:
    """How many numbers come before a "so" that leads to the last one."""
    last = numbers[-1].start
    cue = cues.INFERENCE.search(text, max(last - 2 * _NEAR, 0), last)
    return (
        sum(number.start < cue.start() and not _is_year(number) for number in numbers) if cue else 0
    )


def _is_year(number: Number) -> bool:
    return bool(re.fullmatch(r"(?:19|20)\d\d", number.text))


def _has_arithmetic(tokens: Sequence[Token]) -> bool:
    """A written-out operation, but not a range, a score, "50/50" or "1920x1080" in a sentence."""
    for is_arithmetic, group in groupby(tokens, key=lambda token: token.kind != "other"):
        run = list(group)
        kinds = [token.kind for token in run]
        if not is_arithmetic or kinds.count("number") < 2 or not set(kinds) & set("+-*/^"):
            continue
        if "=" in kinds or any(token.text in "*^÷" for token in run):
            return True
        if len(run) + 1 >= len(tokens) and sum_at(run, 0).value() is not None:
            return True
    return False
