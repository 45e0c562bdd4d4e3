"""Claim or calculation, for a text in which no competing answers were found."""

import re
from collections.abc import Sequence
from itertools import groupby

from engine.intake import cues
from engine.intake.measures import measure_at
from engine.intake.sums import Token, sum_at
from engine.intake.types import Kind, Number
from engine.intake.units import unit_named

_WORDS_PER_FIGURE = 4  # a list of inputs is about this dense; prose is thinner
_NEAR = 30
_WORD = re.compile(r"[^\W\d]{2,}")
_YEAR = re.compile(r"\b(?:in|from|to|of|and|by|в|с|до|и|к) (?:1[6-9]|20)\d\d\Z", re.IGNORECASE)
_WORDS_AROUND_A_RESULT = 5
_SENTENCE_BREAK = re.compile(r"[.!]\s+\w|\n")
_BARE_QUESTION = re.compile(r"[.,;\n]\s*[^\d.,;\n]{1,60}\?+\Z")  # "... Runway?"
_SPEAKS_FIRST = re.compile(rf"\W*{cues.SPEAKER.pattern}: [~≈$]?\d", re.IGNORECASE)
_CONVERSION = re.compile(
    r"\W?\d\S* (?:\S+ ){0,4}(?:in|to|into|в) (?P<target>[^\s\d?]{1,12})(?: (?:at|по) \S+)?\W*",
    re.IGNORECASE,
)
_FUNCTION = re.compile(
    r"(?:(?:sqrt|ln|log|√|корень из) ?\(?\d[\d ,.]*\)?|\d+!)[ =?]*", re.IGNORECASE
)
_STATES = re.compile(r"\b(?:is|are|was|were|ha[sd]|have|\w{2,}ed|это)\b|[—=]")
_OPERATES = re.compile(r"\d\S* (?:минус|плюс|без|с НДС|minus|plus|times)\b| per \w+\W*\Z")
_TERSE = 50
_EQUATION = re.compile(r"\d\W{0,3}[=≈]\W{0,3}\d")


def kind_of(
    text: str, numbers: Sequence[Number], tokens: Sequence[Token], *, has_files: bool
) -> Kind:
    figures = [number for number in numbers if not _is_year(text, number)]
    if _has_arithmetic(text, tokens):
        return "calculation"
    if cues.COMPUTE.search(text):
        return "calculation" if numbers or has_files else "unclear"
    if figures and (kind := _kind_of_fragment(text, figures[0])):
        return kind
    if not cues.wants_a_figure(text) or cues.YES_OR_NO.match(text):
        return _kind_of_statement(text, figures, numbers)
    if has_files and cues.TOTAL.search(text):
        return "calculation"
    sentences = len(_SENTENCE_BREAK.findall(text)) + 1
    if not figures:
        return "unclear" if has_files or sentences > 2 or len(numbers) > 1 else "claim"
    return "calculation" if len(numbers) > 1 or figures[0].unit or sentences > 1 else "unclear"


def _kind_of_fragment(text: str, first: Number) -> Kind | None:
    """As typed into a search box: "1 mile in km" states nothing, so it is no claim."""
    if len(text) > _TERSE or _STATES.search(text) or cues.wants_a_figure(text):
        return None
    if _FUNCTION.fullmatch(text) or ("^" in text and first.text == text.rstrip(" ?")):
        return "calculation"
    if conversion := _CONVERSION.fullmatch(text):
        target = conversion["target"].rstrip(".")
        is_plain = unit_named(target) or (first.measure and measure_at(target, 0))
        return "calculation" if is_plain else "unclear"
    return "unclear" if not first.start and _OPERATES.search(text) else None


def _kind_of_statement(text: str, figures: Sequence[Number], numbers: Sequence[Number]) -> Kind:
    if not figures or len(numbers) < 2:
        return "claim"
    if premises := _premises(text, figures):
        return "calculation" if premises > 1 else "unclear"
    dense = len(_WORD.findall(text)) <= _WORDS_PER_FIGURE * len(figures)
    named = sum(bool(cues.INPUT_NAME.search(text, max(n.start - 15, 0), n.start)) for n in figures)
    if len(numbers) > 3 and opinions(text, numbers) > 1:
        return "calculation" if named > 1 else "unclear"
    if cues.YES_OR_NO.search(text):
        return "claim"
    if dense and len(figures) > 2 and opinions(text, figures[-1:]):
        return "unclear"
    if "?" not in text:
        return "unclear" if dense and len(figures) > 2 and named > 1 else "claim"
    set_apart = _BARE_QUESTION.search(text) or text.find("?") < figures[-2:][0].start
    if named > 1 or cues.ENOUGH.search(text) or (dense and set_apart):
        return "calculation"
    measured = any(number.unit or number.precision > 1 for number in figures)
    return "unclear" if measured and (dense or len(figures) > 2) else "claim"


def may_hide_answers(text: str, numbers: Sequence[Number]) -> bool:
    """Whether someone's result may stand among the inputs of a calculation."""
    if len(numbers) < 2:
        return False
    if opinions(text, numbers) or cues.WHO_IS_RIGHT.search(text) or _EQUATION.search(text):
        return True
    if _SPEAKS_FIRST.match(text):
        return True
    if cues.wants_a_figure(text) or cues.ENOUGH.search(text) or _BARE_QUESTION.search(text):
        return numbers[0].start < text.find("?") < numbers[-1].start
    return len(_WORD.findall(text)) > 1


def opinions(text: str, numbers: Sequence[Number]) -> int:
    """How many numbers somebody is said to have reached: "GPT says 290"."""
    starts = {number.start for number in numbers}
    return sum(
        not starts.isdisjoint(range(cue.end(), cue.end() + _NEAR))
        for cue in cues.OPINION.finditer(text)
    )


def _is_year(text: str, number: Number) -> bool:
    return bool(_YEAR.search(text, max(number.start - _NEAR, 0), number.end))


def _premises(text: str, figures: Sequence[Number]) -> int:
    """How many figures come before a "so" that leads to a closing figure and little else."""
    last = figures[-1].start
    cues_before = list(cues.INFERENCE.finditer(text, max(last - 2 * _NEAR, 0), last))
    cue = cues_before[-1] if cues_before else cues.COPULA.search(text, max(last - _NEAR, 0), last)
    if (
        not cue
        or len(_WORD.findall(re.split("[,.?] ", text[cue.end() :])[0])) >= _WORDS_AROUND_A_RESULT
    ):
        return 0
    return sum(number.start < cue.start() for number in figures)


def _has_arithmetic(text: str, tokens: Sequence[Token]) -> bool:
    """A written-out operation, but not a range, a score or a box of 60*40*40 in a sentence."""
    for is_arithmetic, group in groupby(tokens, key=lambda token: token.kind != "other"):
        run = list(group)
        kinds = [token.kind for token in run]
        if not is_arithmetic or kinds.count("number") < 2 or not set(kinds) & set("+-*/^"):
            continue
        if "=" in kinds:
            return True
        if len(run) + 2 >= len(tokens) and sum_at(run, 0).value() is not None:
            return True
    return False
