"""Exact arithmetic for formulas that models and people write. Nothing is ever run as code."""

from engine.arithmetic.evaluation import evaluate
from engine.arithmetic.exact import FormulaError, decimal_text
from engine.arithmetic.functions import FUNCTION_NAMES
from engine.arithmetic.syntax import literals_in, names_in

__all__ = ["FUNCTION_NAMES", "FormulaError", "decimal_text", "evaluate", "literals_in", "names_in"]
