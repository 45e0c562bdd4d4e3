"""Turn an agent's lines into a sheet in which every number is traced or marked as assumed."""

import ast
import re
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction

from engine.arithmetic import FormulaError, decimal_text, names_in
from engine.intake.numbers import find_numbers
from engine.intake.types import Number
from engine.truemad.draft import RESULT, Line
from engine.truemad.givens import Givens, plain
from engine.truemad.prose import CONSTANTS
from engine.truemad.sheet import compute
from engine.truemad.verdict import Input, Sheet, Step

_LITERAL = re.compile(r"-?\d{1,30}(?:\.\d{1,30})?")
_NEVER_TRACED = frozenset(map(Decimal, (0, 1, 100)))


def build_sheet(lines: Mapping[str, Line], givens: Givens) -> Sheet:
    """Only what `result` rests on is kept. Raises FormulaError."""
    builder = _Builder(lines, givens)
    builder.resolve(RESULT)
    return compute(Sheet(inputs=list(builder.inputs.values()), steps=builder.steps))


class _Builder(ast.NodeTransformer):
    """Follows names from the result back. Literals and column totals become inputs on the way."""

    def __init__(self, lines: Mapping[str, Line], givens: Givens) -> None:
        self.inputs: dict[str, Input] = {}
        self.steps: list[Step] = []
        self._lines = lines
        self._givens = givens
        self._open: list[Line] = []
        self._claimed = {line.formula: line.name for line in lines.values() if line.name != RESULT}

    def resolve(self, name: str) -> None:
        if name in self.inputs or any(step.name == name for step in self.steps):
            return
        line = self._line_for(name)
        if line in self._open:
            raise FormulaError(f"`{name}` depends on itself; give each step a name of its own")
        if name != RESULT and (found := self._as_input(line)):
            self.inputs[name] = found
            return
        self._open.append(line)
        formula = ast.unparse(self.visit(_parse(line)))
        self._open.pop()
        unit = self._unit(line.unit)
        self.steps.append(Step(name=name, label=line.label, formula=formula, value="", unit=unit))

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
        if self._is_total(line.formula):
            return self._total(line)
        if number := self._literal(line.formula):
            unit = number.unit or self._unit(line.unit)
            ref = self._unclaimed(number.value, unit)
            return self._pointed(line, ref) if ref else self._assumed(line, number.value, unit)
        return None

    def _pointed(self, line: Line, ref: str) -> Input:
        self._claimed.setdefault(ref, line.name)
        if found := self._givens.tables.cell(ref):
            cell, column = found
            value, unit, source = cell.number or Decimal(0), cell.unit, column.table.title
            typed, label = cell.address, column.heading
        else:
            given = self._givens.numbers[ref]
            value, unit, source = given.number.value, given.number.unit, given.source
            typed = label = given.number.text
        return Input(
            name=line.name,
            label=line.label or (label if line.name == ref else line.name),
            value=plain(value),
            unit=unit or self._unit(line.unit),
            origin="source" if source else "text",
            trace=f"{source}: {typed}" if source else typed,
            ref=ref,
        )

    def _assumed(self, line: Line, value: Decimal, unit: str = "") -> Input:
        label = line.label or line.name
        return Input(name=line.name, label=label, value=plain(value), unit=unit, origin="assumed")

    def _total(self, line: Line) -> Input:
        tables = self._givens.tables
        return Input(
            name=line.name,
            label=line.label or tables.used_by(line.formula)[0].heading,
            value=decimal_text(tables.total(line.formula)),
            unit=self._unit(line.unit),
            origin="source",
            trace=tables.trace(line.formula),
            ref=line.formula,
        )

    def _is_total(self, formula: str) -> bool:
        """One call over columns alone, such as `sum(t1_B * t1_C)`."""
        tables = self._givens.tables
        if not tables.used_by(formula):
            return False
        node = _parse(Line("", formula))
        inner = [each for each in ast.walk(node) if isinstance(each, ast.Constant)]
        return (
            isinstance(node, ast.Call)
            and set(names_in(formula)) <= set(tables.columns)
            and all(Decimal(str(each.value)) in CONSTANTS for each in inner)
        )

    def visit_Call(self, node: ast.Call) -> ast.expr:
        formula = ast.unparse(node)
        if self._is_total(formula):
            return self._add(self._total(Line(self._fresh("total"), formula)))
        node.args = [self.visit(argument) for argument in node.args]
        return node

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if node.id in self._givens.tables.columns:
            raise FormulaError(
                f"the column `{node.id}` may stand only inside sum, avg, count, min, max or "
                "median, with other columns; apply your own numbers outside that call"
            )
        if node.id in names_in(node.id) or node.id in self._lines:
            self.resolve(node.id)
        return node

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        value = Decimal(str(node.value))
        if value in _NEVER_TRACED:
            return node
        numbers = self._givens.numbers
        free = self._unclaimed(value, "")
        if not free and value in CONSTANTS:
            return node
        for ref, given in sorted(numbers.items(), key=lambda item: item[0] != free):
            is_fraction = given.number.unit == "%" and given.number.value == value * 100
            if given.number.value == value or is_fraction:
                name = self._claimed.get(ref, ref)
                self.resolve(name)
                return ast.parse(f"{name} / 100" if is_fraction else name, mode="eval").body
        line = Line(self._fresh("assumed"), "", self._open[-1].label or self._open[-1].name)
        return self._add(self._assumed(line, value))

    def _unclaimed(self, value: Decimal, unit: str) -> str | None:
        """The person's number that a model has copied out, where no other input points at it."""
        for ref, given in self._givens.numbers.items():
            percent_clash = given.number.unit == "%" and unit not in ("", "%")
            if given.number.value == value and ref not in self._claimed and not percent_clash:
                return ref
        return None

    def _literal(self, formula: str) -> Number | None:
        if _LITERAL.fullmatch(formula):
            return Number(text=formula, value=Decimal(formula))
        if re.search(r"[*/+(]", formula):
            return None
        found = find_numbers(formula, self._givens.language)
        typed = found and found[0].text == formula and any(map(str.isdigit, formula))
        return found[0] if typed else None

    def _unit(self, unit: str) -> str:
        """ "руб." and "percent" are written as the people's own units are, to compare with them."""
        typed = f"5 {unit}"
        found = find_numbers(typed, self._givens.language)
        known = found and found[0].text.rstrip(".") == typed.rstrip(".") and found[0].value == 5
        return found[0].unit or unit if known else unit

    def _fresh(self, stem: str) -> str:
        names = (f"{stem}_{n}" for n in range(1, len(self.inputs) + len(self._lines) + 2))
        return next(name for name in names if name not in self.inputs and name not in self._lines)

    def _add(self, new: Input) -> ast.Name:
        self.inputs[new.name] = new
        return ast.Name(new.name)


def _parse(line: Line) -> ast.expr:
    try:
        names_in(line.formula)
        return ast.parse(line.formula.replace("^", "**"), mode="eval").body
    except (FormulaError, SyntaxError) as error:
        raise FormulaError(f"in `{line.name} = {line.formula[:80]}`: {error}") from None
