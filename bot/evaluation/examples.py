"""Labelled claims and problems."""

import re
from dataclasses import dataclass
from decimal import Decimal

from bot.evaluation.columns import CLAIM_NAMES, PROBLEM_NAMES, Row, rows_of
from bot.evaluation.labels import exactly, readings_of, truth_of
from bot.evaluation.lines import on_line
from engine.intake.language import detect_language
from engine.intake.reader import read
from engine.intake.types import Number
from engine.notice import ArbiterError
from engine.request import MAX_TEXT, Kind, Language, Request, enforce_limits
from locales.translator import Translator

_HOW_MUCH = re.compile(r"\b(?:how (?:many|much)|what|сколько|чему|как(?:ой|ая|ов))", re.IGNORECASE)


@dataclass(frozen=True)
class Example:
    text: str
    language: Language
    truth: bool | None = None  # a claim's label
    values: tuple[Number, ...] = ()  # a problem's label, in each way that it can be read

    @property
    def kind(self) -> Kind:
        return "calculation" if self.values else "claim"


def read_examples(text: str, t: Translator) -> list[Example]:
    """One bad row refuses the file before anything is spent; leaving it out would skew the rest."""
    rows = list(rows_of(text))
    if not rows:
        raise ArbiterError("eval.empty")
    has_numbers = any(truth_of(str(row.label)) is None for row in rows)
    examples = []
    for row in rows:
        with on_line(row.line, t):
            examples.append(_example(row, has_numbers))
    return examples


def _example(row: Row, has_numbers: bool) -> Example:
    """1 and 0 are yes and no, unless the column's name, or a sum among other sums, says not."""
    enforce_limits(Request(text=row.text))
    language = detect_language(row.text[:MAX_TEXT])
    label = "" if row.label is None else str(row.label)
    values = () if row.heading in CLAIM_NAMES else readings_of(label, language)
    if values and isinstance(row.label, float):
        values = (exactly(Decimal(label.removesuffix(".0"))),)
    truth = truth_of(label)
    if values and (
        truth is None
        or row.heading in PROBLEM_NAMES
        or (has_numbers and _asks_for_a_number(row.text))
    ):
        return Example(row.text, language, values=values)
    if truth is None:
        raise ArbiterError("eval.bad_label", label=label[:40])
    return Example(row.text, language, truth=truth)


def _asks_for_a_number(text: str) -> bool:
    return bool(_HOW_MUCH.search(text)) or read(Request(text=text)).kind != "claim"
