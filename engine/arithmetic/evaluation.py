"""Computes a formula's tree over named numbers and table columns."""

import ast
import operator
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction

from engine.arithmetic.exact import TOO_LARGE, FormulaError, bounded
from engine.arithmetic.functions import AGGREGATES, CONDITIONAL, CONSTANTS, FUNCTIONS, power
from engine.arithmetic.syntax import Formula, parse

Values = Mapping[str, Fraction | Sequence[Fraction]]

MAX_RESULT = 10**100
MAX_WORK = 2_000_000  # operations: a few on each of several hundred thousand rows
_FUNCTION_WORK = 20

_OPERATORS: dict[type[ast.AST], Callable[[Fraction, Fraction], Fraction]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: lambda left, right: Fraction(left // right),
    ast.Mod: operator.mod,
    ast.Pow: power,
}
_COMPARISONS: dict[type[ast.AST], Callable[[Fraction, Fraction], bool]] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}


def evaluate(formula: str, values: Values) -> Fraction:
    """The value of a formula, or FormulaError. A sequence among `values` is a table column."""
    parsed = parse(formula)
    for name in parsed.used:
        if name not in values and name not in CONSTANTS:
            known = ", ".join(list(values)[:40]) or "none"
            raise FormulaError(f"{name} is not defined; the names defined so far are: {known}")
    try:
        result = _Evaluation(parsed, {**CONSTANTS, **values}).value(parsed.tree, row=None)
    except ZeroDivisionError:
        raise FormulaError("division by zero") from None
    except ArithmeticError:
        raise FormulaError(TOO_LARGE) from None
    if abs(result) >= MAX_RESULT:
        raise FormulaError(TOO_LARGE)
    return result


class _Evaluation:
    """Columns are computed row by row, so that a condition can guard a division in each row."""

    def __init__(self, formula: Formula, values: Values) -> None:
        self._formula = formula
        self._values = values
        self._aggregated: dict[ast.Call, Fraction] = {}
        self._work = 0

    def value(self, node: ast.expr, row: int | None) -> Fraction:
        costly = isinstance(node, ast.Call) or isinstance(getattr(node, "op", None), ast.Pow)
        self._work += _FUNCTION_WORK if costly else 1
        if self._work > MAX_WORK:
            raise FormulaError("too much work over these columns; use a simpler formula")
        match node:
            case ast.Name(id=leaf):
                return self._leaf(leaf, row)
            case ast.BinOp(left=left, op=sign, right=right):
                result = _OPERATORS[type(sign)](self.value(left, row), self.value(right, row))
                return bounded(result)
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return -self.value(operand, row)
            case ast.UnaryOp(op=ast.UAdd(), operand=operand):
                return self.value(operand, row)
            case ast.IfExp(test=test, body=body, orelse=otherwise):
                return self.value(body if self.value(test, row) else otherwise, row)
            case ast.Call():
                return bounded(self._call(node, row))
        return Fraction(self._holds(node, row))

    def _leaf(self, leaf: str, row: int | None) -> Fraction:
        if leaf in self._formula.literals:
            return self._formula.literals[leaf]
        name = self._formula.names[leaf]
        value = self._values[name]
        if isinstance(value, Fraction):
            return bounded(value)
        if row is None:
            raise FormulaError(f"{name} is a column; put it inside one of {', '.join(AGGREGATES)}")
        return bounded(value[row])

    def _holds(self, node: ast.expr, row: int | None) -> bool:
        if isinstance(node, ast.Compare):
            sides = [self.value(side, row) for side in (node.left, *node.comparators)]
            pairs = zip(node.ops, sides, sides[1:], strict=False)
            return all(_COMPARISONS[type(sign)](left, right) for sign, left, right in pairs)
        if isinstance(node, ast.BoolOp):
            combine = all if isinstance(node.op, ast.And) else any
            return combine(self.value(part, row) for part in node.values)
        assert isinstance(node, ast.UnaryOp)  # `not` is all that the allow-list leaves
        return not self.value(node.operand, row)

    def _call(self, call: ast.Call, row: int | None) -> Fraction:
        name = self._formula.function(call)
        if name == CONDITIONAL:
            test, body, otherwise = call.args
            return self.value(body if self.value(test, row) else otherwise, row)
        if self._formula.is_aggregate(call):
            if call not in self._aggregated:
                self._aggregated[call] = self._aggregate(name, call.args[0])
            return self._aggregated[call]
        arguments = [self.value(argument, row) for argument in call.args]
        if name in AGGREGATES:
            return AGGREGATES[name](arguments)
        return FUNCTIONS[name].compute(*arguments)

    def _aggregate(self, name: str, argument: ast.expr) -> Fraction:
        lengths = {
            column: len(cells)
            for column in self._formula.names_under(argument, in_aggregates=False)
            if isinstance(cells := self._values[column], Sequence)
        }
        if len(set(lengths.values())) > 1:
            sizes = ", ".join(f"{column} has {length}" for column, length in lengths.items())
            raise FormulaError(f"columns combined row by row need equally many rows: {sizes}")
        cells = [self.value(argument, row) for row in range(max(lengths.values(), default=1))]
        if name == "count" and isinstance(argument, ast.Compare | ast.BoolOp):
            name = "sum"  # count(price > 100) means the rows where it holds
        if not cells and name not in ("sum", "count"):
            raise FormulaError(f"{name} of an empty column has no value")
        return AGGREGATES[name](cells)
