"""Turns a formula into a tree that holds nothing but allowed arithmetic."""

import ast
import re
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate

from engine.arithmetic.exact import FormulaError
from engine.arithmetic.functions import (
    AGGREGATES,
    ALIASES,
    CONDITIONAL,
    FUNCTION_NAMES,
    FUNCTIONS,
)

MAX_LENGTH = 2000
MAX_BRACKETS = 30
MAX_DEPTH = 120

_SIGNS = str.maketrans(
    {"^": "**", "≤": "<=", "≥": ">=", "≠": "!=", "÷": "/"}
    | dict.fromkeys("×·⋅", "*")
    | dict.fromkeys("−–", "-")
)
_FOREIGN = re.compile(r"[^\w .,()\[\]+\-*/%<>=!]")
_PERCENT = re.compile(r"\d%(?! ?[\w(])|% ?(?:$|[)*/,])")
_TOKEN = re.compile(
    r"(?P<number>(?:[0-9][0-9_]*\.?|\.[0-9])[0-9]*(?:[eE][-+]?[0-9]+)?)(?P<glued>\w*)|\w+"
)
_LITERAL = re.compile(r"(?!0\d)(?:\d{1,60}(?:\.\d{0,60})?|\.\d{1,60})(?:[eE][-+]?\d{1,2})?")
_GRAMMAR = {"if", "else", "and", "or", "not"}
_ALLOWED = (
    *(ast.BinOp, ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.Pow),
    *(ast.UnaryOp, ast.UAdd, ast.USub, ast.Not, ast.BoolOp, ast.And, ast.Or, ast.IfExp),
    *(ast.Compare, ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq),
    *(ast.Call, ast.Name, ast.Load),
)


class Formula:
    """Each name and number is a leaf of `tree` that stands for an entry of `names` or `literals`.

    Python's parser so never sees them: 0.1 does not become a float, and `yield` can be a name.
    """

    def __init__(self, text: str) -> None:
        self.names: dict[str, str] = {}
        self.literals: dict[str, Fraction] = {}
        try:
            self.tree = ast.parse(_TOKEN.sub(self._stand_in, _tidy(text)), mode="eval").body
        except SyntaxError, RecursionError, MemoryError:
            raise FormulaError(
                "this is not one expression; check the brackets, write * for every product,"
                " == to compare, and no units"
            ) from None
        self._check(self.tree, depth=0)
        self.used = tuple(dict.fromkeys(self.names_under(self.tree)))

    def names_under(self, node: ast.AST, *, in_aggregates: bool = True) -> Iterator[str]:
        if isinstance(node, ast.Name) and node.id in self.names:
            yield self.names[node.id]
        elif not isinstance(node, ast.Call):
            for child in ast.iter_child_nodes(node):
                yield from self.names_under(child, in_aggregates=in_aggregates)
        elif in_aggregates or not self.is_aggregate(node):
            for argument in node.args:
                yield from self.names_under(argument, in_aggregates=in_aggregates)

    def function(self, call: ast.Call) -> str:
        if not isinstance(call.func, ast.Name) or call.func.id not in self.names:
            raise FormulaError(
                "write * before a bracket to multiply, and functions by their bare names"
            )
        name = self.names[call.func.id].lower()
        return ALIASES.get(name, name)

    def is_aggregate(self, call: ast.Call) -> bool:
        return self.function(call) in AGGREGATES and len(call.args) == 1

    def _stand_in(self, token: re.Match[str]) -> str:
        leaf = f"_{token.start()}"
        if token["number"]:
            self.literals[leaf] = _literal(token)
        elif token[0] in _GRAMMAR and not _calls_if(token):
            return token[0]
        else:
            self.names[leaf] = token[0]
        return f"{leaf} "

    def _check(self, node: ast.AST, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise FormulaError("the formula has too many operations; split it into steps")
        if isinstance(node, ast.Tuple):
            raise FormulaError("a comma only separates a function's arguments; write 1400.5")
        if not isinstance(node, _ALLOWED):
            raise FormulaError(
                "only numbers, names, + - * / // % ^, comparisons and functions are allowed;"
                " write functions by their bare names, as in sqrt(x) or max(a, b)"
            )
        if isinstance(node, ast.Call):
            self._check_call(node)
        for child in ast.iter_child_nodes(node):
            self._check(child, depth + 1)

    def _check_call(self, call: ast.Call) -> None:
        name = self.function(call)
        if name not in FUNCTION_NAMES:
            raise FormulaError(f"there is no function {name}; use {', '.join(FUNCTION_NAMES)}")
        if name in AGGREGATES:
            if len(call.args) == 1 and isinstance(call.args[0], ast.List):
                call.args = call.args[0].elts
            if not call.args:
                raise FormulaError(f"{name} needs a column or some numbers")
        elif name == CONDITIONAL:
            if len(call.args) != 3:
                raise FormulaError("write if(condition, value when true, value when false)")
        else:
            _, required, optional = FUNCTIONS[name]
            if not required <= len(call.args) <= required + optional:
                wanted = f"{required} to {required + optional}" if optional else required
                raise FormulaError(f"{name} takes {wanted} argument(s), not {len(call.args)}")


@lru_cache(maxsize=256)
def parse(text: str) -> Formula:
    """A sheet's formulas are read for their names and again at each computing of it."""
    return Formula(text)


def names_in(formula: str) -> tuple[str, ...]:
    """The names that a formula refers to, once each, without its functions."""
    return parse(formula).used


def literals_in(formula: str) -> tuple[Fraction, ...]:
    """The numbers written into a formula, in order and without their signs."""
    return tuple(parse(formula).literals.values())


def _tidy(text: str) -> str:
    if len(text) > MAX_LENGTH:
        raise FormulaError(f"the formula is over {MAX_LENGTH} characters; split it into steps")
    text = " ".join(text.translate(_SIGNS).split()).removeprefix("=").strip()
    if not text:
        raise FormulaError("the formula is empty")
    if foreign := _FOREIGN.search(text):
        raise FormulaError(f"the character {foreign[0]!r} is not allowed; write no units or text")
    if _PERCENT.search(text):
        raise FormulaError("% is the remainder of a division; write 19% as 19 / 100")
    if max(accumulate((sign in "([") - (sign in ")]") for sign in text)) > MAX_BRACKETS:
        raise FormulaError(f"brackets nest over {MAX_BRACKETS} deep; split the formula into steps")
    return text


def _literal(token: re.Match[str]) -> Fraction:
    digits = token["number"].replace("_", "")
    if token["glued"] or not _LITERAL.fullmatch(digits):
        raise FormulaError(
            f"{token[0][:30]} is not a plain number; write 1400.5, with no thousands separators"
            " or units, under 1e100, and * for every product"
        )
    return Fraction(digits)


def _calls_if(token: re.Match[str]) -> bool:
    """True for `if(c, a, b)`; in `a if c else b` the word follows a value."""
    before = token.string[: token.start()].rstrip()
    return token[0] == CONDITIONAL and (not before or before[-1] in "(,+-*/%<>=")
