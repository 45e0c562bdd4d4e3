"""Compute a sheet. This is the only place where a verdict's figures are made."""

from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction

from engine.arithmetic import FormulaError, decimal_text, evaluate
from engine.truemad.verdict import Reading, Sheet


def compute(sheet: Sheet, changed: Mapping[str, Decimal] | None = None) -> Sheet:
    """A new sheet with every step worked out, from `changed` inputs where there are any."""
    sheet = sheet.duplicate()
    for each in sheet.inputs:
        if changed and each.name in changed:
            each.value = decimal_text(Fraction(changed[each.name]))
            each.origin, each.trace = "changed", ""
    return filled_in(sheet)


def filled_in(sheet: Sheet) -> Sheet:
    """The same sheet, with each step's value written into it."""
    values = {each.name: Fraction(Decimal(each.value)) for each in sheet.inputs}
    for step in sheet.steps:
        try:
            values[step.name] = evaluate(step.formula, values)
        except FormulaError as error:
            raise FormulaError(f"in `{step.name}`: {error}") from None
        step.value = decimal_text(values[step.name])
    return sheet


def result_of(sheet: Sheet, label: str = "") -> Reading:
    last = sheet.steps[-1]
    return Reading(label=label or last.label, value=last.value, unit=last.unit)


def figures_of(sheet: Sheet | None) -> set[Decimal]:
    if sheet is None:
        return set()
    return {Decimal(value) for value in values_by_name(sheet).values()}


def values_by_name(sheet: Sheet) -> dict[str, str]:
    return {each.name: each.value for each in sheet.inputs} | {s.name: s.value for s in sheet.steps}


def assumed_in(sheet: Sheet | None) -> set[Decimal]:
    inputs = sheet.inputs if sheet else ()
    return {Decimal(each.value) for each in inputs if each.origin == "assumed"}
