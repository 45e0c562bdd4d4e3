"""One agent's answer: its lines, the sheet that code made of them, and its other readings."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property

from engine.arithmetic import FormulaError
from engine.intake.numbers import find_numbers
from engine.models.ask import UnreadableError
from engine.truemad.build import build_sheet
from engine.truemad.compare import same_conclusion, same_value, sample_expression
from engine.truemad.draft import RESULT, Draft, Line, Variant
from engine.truemad.givens import Givens
from engine.truemad.prose import CALENDAR, CONSTANTS, SENTENCE, figures_in
from engine.truemad.sheet import assumed_in, compute, figures_of, result_of, values_by_name
from engine.truemad.verdict import Reading, Sheet

_MAX_REMARKS = 4
_DATE_OR_TIME = re.compile(r"\d{4}-\d\d-\d\d|\d\d?:\d\d")
_WORD = re.compile(r"[^\W\d]\w*")


@dataclass(frozen=True)
class Alternative:
    """A variant that code has computed."""

    variant: Variant
    sheet: Sheet

    @property
    def result(self) -> Reading:
        return result_of(self.sheet, self.variant.other)


@dataclass(frozen=True)
class Solution:
    """With neither sheet nor conclusion, it says that `questions` must be answered first."""

    lines: Mapping[str, Line] = field(default_factory=dict)
    sheet: Sheet | None = None
    conclusion: str = ""
    alternatives: tuple[Alternative, ...] = ()
    questions: tuple[str, ...] = ()
    flaw: str = ""  # why one of its other readings could not be computed

    @cached_property
    def result(self) -> Reading:
        return Reading(label=self.conclusion, value=None) if self.conclusion else self.computed

    @cached_property
    def computed(self) -> Reading:
        """The sheet's figure, which may be only the ground for a conclusion."""
        return result_of(self.sheet) if self.sheet else Reading(label="", value=None)

    @property
    def is_an_answer(self) -> bool:
        return bool(self.sheet or self.conclusion)

    @property
    def figures(self) -> set[Decimal]:
        return figures_of(self.sheet).union(*(figures_of(a.sheet) for a in self.alternatives))

    def holds_equal(self, result: Reading) -> bool:
        return any(a.variant.equal and same_value(a.result, result) for a in self.alternatives)

    def agrees_with(self, other: Solution) -> bool:
        """Agents that name the same two equal readings agree, whichever each puts first."""
        if self.result.value is None and other.result.value is None:
            return same_conclusion(self.conclusion, other.conclusion)
        return same_value(self.computed, other.computed) or (
            self.holds_equal(other.result) and other.holds_equal(self.result)
        )

    @cached_property
    def text(self) -> str:
        """As agents see it: in the form they write, with the values that code computed."""
        rows = []
        if self.sheet:
            values = values_by_name(self.sheet)
            for line in self.lines.values():
                if line.name in values:
                    row = f"{line.name} = {line.formula} | {line.label} | {line.unit}".rstrip("| ")
                    rows.append(f"{row} → {Decimal(values[line.name]):.10g}")
            rows += [f"assume: {each}" for each in self.sheet.assumptions]
        rows += [describe(each) for each in self.alternatives]
        rows += [f"ask: {each}" for each in self.questions]
        return "\n".join([*rows, f"answer: {self.conclusion}"] if self.conclusion else rows)


def describe(alternative: Alternative, key: str = "") -> str:
    variant = alternative.variant
    labels = filter(None, (variant.topic, variant.taken, variant.other))
    changes = "; ".join(f"{line.name} = {line.formula}" for line in variant.changes)
    key = key or ("equal" if variant.equal else "other")
    value = Decimal(alternative.sheet.steps[-1].value)
    return f"{key}: {' | '.join(labels)} | {changes} → {value:.10g}"


def read_solution(draft: Draft, givens: Givens) -> Solution:
    """Raises UnreadableError, whose text tells the author what to mend."""
    lines, conclusion = _lines_of(draft), draft.last("answer")
    named = _WORD.findall(conclusion)
    is_formula = named and all(name in lines or givens.has(name) for name in named)
    if is_formula and (RESULT not in lines or RESULT in named):
        lines, conclusion = {RESULT: Line(RESULT, conclusion), **lines}, ""
    if conclusion and not _is_conclusion(conclusion, givens):
        conclusion = ""
    if lines and RESULT not in lines and not conclusion:
        last = _unnamed_result(list(lines.values()))
        lines[RESULT] = replace(last, name=RESULT, formula=last.name)
    questions = tuple(draft.all("ask")[:_MAX_REMARKS])
    if RESULT not in lines:
        if not conclusion and not questions:
            raise UnreadableError(
                "there is no line `result = formula`, nor an `answer:` in words or as YYYY-MM-DD"
            )
        return Solution(conclusion=conclusion[:SENTENCE], questions=questions)
    try:
        sheet = _sound_sheet(lines, givens)
    except FormulaError as error:
        raise UnreadableError(str(error)) from None
    sheet.assumptions = draft.all("assume")[:_MAX_REMARKS]
    solution = Solution(lines, sheet, conclusion[:SENTENCE], questions=questions)
    return with_variants(solution, draft.variants, givens)


def with_variants(solution: Solution, variants: Iterable[Variant], givens: Givens) -> Solution:
    if solution.result.value is None:
        return solution
    alternatives, flaw = list(solution.alternatives), ""
    for variant in variants:
        try:
            stated = figures_in(f"{variant.topic} {variant.other}", givens.language)
            alternatives.append(vary(solution, variant, givens, stated))
        except FormulaError as error:
            flaw = f"under the reading `{variant.other}`, {error}"
    return replace(solution, alternatives=tuple(alternatives), flaw=flaw)


def vary(solution: Solution, variant: Variant, givens: Givens, stated: set[Decimal]) -> Alternative:
    """`stated` are the new numbers it may bring in; any other could be a fudge to hit a figure."""
    lines = dict(solution.lines)
    for change in variant.changes:
        if old := lines.get(change.name):
            former = f"{old.name}_before"
            while former in lines:
                former += "_"
            lines[former] = replace(old, name=former)
            formula = re.sub(rf"\b{re.escape(old.name)}\b", former, change.formula)
            change = Line(old.name, formula, change.label or old.label, change.unit or old.unit)
        lines[change.name] = change
    if not any(change.name in solution.lines for change in variant.changes):
        lines[RESULT] = Line(RESULT, variant.changes[-1].name, unit=solution.result.unit)
    sheet = _sound_sheet(lines, givens)
    sheet.steps[-1].label = variant.other
    if new := assumed_in(sheet) - figures_of(solution.sheet) - stated - CONSTANTS - CALENDAR:
        raise FormulaError(f"{min(new)} comes from nowhere; write the formula that gives it")
    return Alternative(variant, sheet)


def _lines_of(draft: Draft) -> dict[str, Line]:
    lines: dict[str, Line] = {}
    for line in draft.lines:
        if line.name != RESULT and lines.get(line.name, line).formula != line.formula:
            raise UnreadableError(f"`{line.name}` is defined twice; write the final sheet only")
        lines[line.name] = line
    return lines


def _unnamed_result(lines: list[Line]) -> Line:
    """The last line, if all the working leads to it: else the real one may have gone unread."""
    if named := [line for line in lines if line.name.casefold() in ("результат", "ответ")]:
        return named[-1]
    used = {name for line in lines for name in _WORD.findall(line.formula)}
    if any(line.name not in used and line.name != line.formula for line in lines[:-1]):
        raise UnreadableError("there is no line `result = formula`")
    return lines[-1]


def _is_conclusion(text: str, givens: Givens) -> bool:
    """A choice, a date or an expression; not a figure that the model worked out by itself."""
    if sample_expression(text):
        return True
    rest = _DATE_OR_TIME.sub("date", text)
    is_a_number = any(n.text == rest.rstrip(".") for n in find_numbers(rest, givens.language))
    is_worded = any(map(str.isalpha, rest)) and not is_a_number
    return is_worded and figures_in(rest, givens.language) <= givens.values


def _sound_sheet(lines: Mapping[str, Line], givens: Givens) -> Sheet:
    sheet = build_sheet(lines, givens)
    traced = any(each.origin != "assumed" for each in sheet.inputs)
    bare = not any(re.search(r"[-+*/(]", step.formula) for step in sheet.steps)
    if not traced and (bare or givens.count_in_problem > 1 or givens.tables.columns):
        raise FormulaError("the result must be a formula over the given numbers, such as n1 - n2")
    if _forgets_percents(sheet):
        raise FormulaError("19% is the number 19: divide it by 100, or give the result the unit %")
    return sheet


def _forgets_percents(sheet: Sheet) -> bool:
    """True where a percent scales a sum of money or goods, and nothing divides by 100."""
    percents = {each.name: Decimal(each.value) * 2 for each in sheet.inputs if each.unit == "%"}
    formulas = " ".join(step.formula for step in sheet.steps)
    hundreds = re.search(r"\b100+\b", formulas) or figures_of(sheet) & {100, Decimal("0.01")}
    if hundreds or len(percents) in (0, len(sheet.inputs)) or "%" in sheet.steps[-1].unit:
        return False
    return not same_value(result_of(sheet), result_of(compute(sheet, percents)))
