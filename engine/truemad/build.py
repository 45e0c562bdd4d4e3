"""Turn an agent's lines into a sheet in which every number is traced or marked as assumed."""

import re
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

from engine.arithmetic import FormulaError, decimal_text, literals_in, names_in
from engine.arithmetic.functions import CONSTANTS as MATHEMATICAL
from engine.intake.numbers import find_numbers
from engine.intake.types import Number
from engine.truemad.draft import RESULT, Line
from engine.truemad.givens import Givens, plain
from engine.truemad.prose import CONSTANTS
from engine.truemad.sheet import filled_in
from engine.truemad.verdict import Input, Sheet, Step

_LITERAL = re.compile(r"-?\d{1,30}(?:\.\d{1,30})?")
_TOKEN = re.compile(r"(?P<number>(?:[0-9][0-9_]*\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)|\w+")
_THRESHOLD = re.compile(r"([<>=] *)([\w.]+)")
_MULTIPLIER = re.compile(r"\W*(?:тыс|млн|млрд|милли[оа]|thousand|million|billion)", re.IGNORECASE)
_NEVER_TRACED = frozenset(map(Decimal, (0, 1, 100)))
_PERCENT_A_YEAR = 1200  # rate / 1200 is the share a month


def build_sheet(lines: Mapping[str, Line], givens: Givens) -> Sheet:
    """Only what `result` rests on is kept. Raises FormulaError."""
    builder = _Builder(lines, givens)
    builder.resolve(RESULT)
    inputs, steps = list(builder.inputs.values()), list(builder.steps.values())
    return filled_in(Sheet(inputs=inputs, steps=steps))


class _Builder:
    """Follows names from the result back. Literals and column totals become inputs on the way."""

    def __init__(self, lines: Mapping[str, Line], givens: Givens) -> None:
        self.inputs: dict[str, Input] = {}
        self.steps: dict[str, Step] = {}
        self._lines = lines
        self._givens = givens
        self._open: list[str] = []
        self._claimed = {line.formula: line.name for line in lines.values() if line.name != RESULT}
        # Where a sheet says n1 for twelve seats, its 12 is something else, such as months.
        self._named = {token[0] for x in lines.values() for token in _TOKEN.finditer(x.formula)}

    def resolve(self, name: str) -> None:
        if name in self.inputs or name in self.steps:
            return
        line = self._line_for(name)
        if name in self._open:
            raise FormulaError(f"`{name}` depends on itself; give each step a name of its own")
        if name != RESULT and (found := self._as_input(line)):
            self.inputs[name] = found
            return
        self._open.append(name)
        formula = self._rewritten(line)
        self._open.pop()
        if name == RESULT and _MULTIPLIER.match(line.unit):
            raise FormulaError("give the result in plain units, not in thousands or millions")
        unit = _usual_unit(line.unit)
        self.steps[name] = Step(name=name, label=line.label, formula=formula, value="", unit=unit)

    def _line_for(self, name: str) -> Line:
        line = self._lines.get(name)
        if not self._givens.has(name):
            if line is None:
                raise FormulaError(f"`{name}` is not defined")
            return line
        if line and line.formula != name and not self._literal(line.formula):
            raise FormulaError(f"`{name}` is a given number; give your step another name")
        # The person's own number stands, however the model retells it.
        return Line(name, name, line.label, line.unit) if line else Line(name, name)

    def _as_input(self, line: Line) -> Input | None:
        if self._givens.has(line.formula):
            return self._pointed(line, line.formula)
        if self._givens.tables.first_total(line.formula) == slice(0, len(line.formula)):
            return self._total(line)
        if number := self._literal(line.formula):
            unit = number.unit or _usual_unit(line.unit)
            ref = self._unclaimed(number.value, unit)
            if not ref and not unit and self._percent(number.value):
                return None  # 0.19 for 19%: a step over the person's own number
            return self._pointed(line, ref) if ref else self._assumed(line, number.value, unit)
        return None

    def _pointed(self, line: Line, ref: str) -> Input:
        if line.name != ref:
            self._claimed.setdefault(ref, line.name)
        if found := self._givens.tables.cell(ref):
            cell, column = found
            value, unit, source = cell.number or Decimal(0), cell.unit, column.table.title
            typed, label = cell.address, column.heading
        else:
            given = self._givens.numbers[ref]
            value, source = given.number.value, given.source
            unit = given.number.unit or given.number.measure
            typed, label = given.number.text, ""
        return Input(
            name=line.name,
            label=line.label or (label if line.name == ref else line.name),
            value=plain(value),
            unit=unit or _usual_unit(line.unit),
            origin="source" if source else "text",
            trace=f"{source}: {typed}" if source else typed,
            ref=ref,
        )

    def _assumed(self, line: Line, value: Decimal, unit: str = "") -> Input:
        label = line.label or line.name
        return Input(name=line.name, label=label, value=plain(value), unit=unit, origin="assumed")

    def _total(self, line: Line) -> Input:
        tables = self._givens.tables
        formula = _THRESHOLD.sub(self._threshold, line.formula)
        factors = set(literals_in(_THRESHOLD.sub(r"\g<1>0", formula))) - set(
            map(Fraction, CONSTANTS)
        )
        if factors or set(names_in(formula)) - set(tables.columns):
            raise FormulaError(
                "inside a total, use only columns and comparisons with given numbers; "
                "apply anything else outside it"
            )
        return Input(
            name=line.name,
            label=line.label or tables.used_by(formula)[0].heading,
            value=decimal_text(tables.total(formula)),
            unit=_usual_unit(line.unit),
            origin="source",
            trace=tables.trace(formula),
            ref=formula,
        )

    def _threshold(self, comparison: re.Match[str]) -> str:
        """The rows are not stored, so a number that picks them is fixed in the total."""
        name = comparison[2]
        given = self._givens.numbers.get(self._lines[name].formula if name in self._lines else name)
        return comparison[1] + plain(given.number.value) if given else comparison[0]

    def _rewritten(self, line: Line) -> str:
        """The formula with a name in place of each total and each number that is not neutral."""
        formula = line.formula
        while span := self._givens.tables.first_total(formula):
            total = self._total(Line(self._fresh("total"), formula[span]))
            formula = formula[: span.start] + self._add(total) + formula[span.stop :]
        try:
            names = names_in(formula)
        except FormulaError as error:
            raise FormulaError(f"in `{line.name}`: {error}") from None

        def rewrite(token: re.Match[str]) -> str:
            if token["number"]:
                return self._number(token[0], line)
            return self._name(token[0]) if token[0] in names else token[0]

        return _TOKEN.sub(rewrite, formula)

    def _name(self, name: str) -> str:
        if name in self._givens.tables.columns:
            raise FormulaError(f"the column `{name}` must stand inside sum, avg, min or the like")
        if self._givens.has(name):
            name = self._claimed.get(name, name)
        if name in self._lines or name not in MATHEMATICAL:
            self.resolve(name)
        return name

    def _number(self, typed: str, line: Line) -> str:
        value = Decimal(typed)
        if value in _NEVER_TRACED:
            return typed
        if ref := self._unclaimed(value, ""):
            return self._name(ref)
        if ref := self._percent(value):
            return f"({self._name(ref)} / 100)"
        if value == _PERCENT_A_YEAR:
            return "(12 * 100)"
        if value in CONSTANTS:
            return typed
        name = self._fresh("assumed")
        return self._add(self._assumed(Line(name, typed, line.label or line.name), value))

    def _percent(self, fraction: Decimal) -> str | None:
        ref = self._unclaimed(fraction * 100, "%")
        return ref if ref and self._givens.numbers[ref].number.unit == "%" else None

    def _unclaimed(self, value: Decimal, unit: str) -> str | None:
        """The person's number that a model has copied out, where no other input points at it.

        A source holds too many numbers for an equal value to be more than chance.
        """
        for ref, given in self._givens.numbers.items():
            if given.source:
                continue
            percent_clash = given.number.unit == "%" and unit not in ("", "%")
            is_free = ref not in self._claimed and ref not in self._named
            if given.number.value == value and is_free and not percent_clash:
                return ref
        return None

    def _literal(self, formula: str) -> Number | None:
        if _LITERAL.fullmatch(formula):
            return Number(text=formula, value=Decimal(formula))
        if re.search(r"[*/+(]", formula) or not any(map(str.isdigit, formula)):
            return None
        found = find_numbers(formula, self._givens.language)
        return found[0] if found and found[0].text == formula else None

    def _fresh(self, stem: str) -> str:
        names = (f"{stem}_{n}" for n in range(1, len(self.inputs) + len(self._lines) + 2))
        return next(name for name in names if name not in self.inputs and name not in self._lines)

    def _add(self, new: Input) -> str:
        self.inputs[new.name] = new
        return new.name


@lru_cache(maxsize=500)
def _usual_unit(unit: str) -> str:
    """Write "руб." or "percent" as people's own units are written, to compare with them."""
    typed = f"5 {unit}"
    found = find_numbers(typed, "en")
    known = found and found[0].text.rstrip(".") == typed.rstrip(".") and found[0].value == 5
    return found[0].unit or unit if known else unit
