import re
from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.arithmetic import FormulaError, decimal_text, evaluate, literals_in, names_in
from tests.bench.reading import FORMULA_PIECES

VALUES = {
    "x": Fraction(-7, 2),
    "цена": Fraction(1890),
    "yield": Fraction(4),
    "column": [Fraction(10), Fraction(20), Fraction(60)],
    "units": [Fraction(2), Fraction(0), Fraction(3)],
    "short": [Fraction(1)],
    "empty": [],
}


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("0.1 + 0.2", "0.3"),
        ("1 / 3 * 3", "1"),
        ("= цена × 19 ÷ 100 − yield", "355.1"),
        ("2 * 3^2 + 2**3**2", "530"),
        ("-2^2 + 2^-1", "-3.5"),
        ("7 // 2 + 7 % 2 + 1_000 + 1e3", "2004"),
        ("8^(1/3) + sqrt(16) + root(-27, 3)", "3"),
        ("log(1000, 10) + log10(0.01) + log2(8) + ln(exp(2))", "6"),
        ("round(2.5) + round(2.675, 2) + round(1250, -2)", "1305.68"),
        ("round(x)", "-4"),
        ("floor(x) * ceil(x) + abs(x)", "15.5"),
        ("ceil(sqrt(2)^2) + floor(sqrt(3)^2)", "5"),
        ("MIN(1, x) + max([1, 2])", "-1.5"),
        ("if(x < 0, 1, 1 / 0) + (1 / 0 if x > 0 else 2)", "3"),
        ("(1 < 2 <= 2) + (x == 1 or not x != x) + (1 and 0)", "2"),
        ("factorial(5) + comb(52, 5) + perm(5, 2)", "2599100"),
        ("round(1 - factorial(365) / factorial(342) / 365^23, 4)", "0.5073"),
        ("round(norm_cdf(1.96), 6)", "0.975002"),
        ("round(norm_inv(0.975, 100, 15), 3)", "129.399"),
        ("round(norm_pdf(0) * sqrt(2 * pi), 9)", "1"),
        ("round((1 + 1 / 1e9)^1e9, 6)", "2.718282"),
        ("0.5^1e9", "0"),
        ("sum(column * units)", "200"),
        ("avg(column) + median(column) + count(column) + max(column) - min(column)", "103"),
        ("count(column > avg(column))", "1"),
        ("sum(if(units > 0, column / units, 0))", "25"),
        ("sum(max(column - 15, 0))", "50"),
        ("sum(empty)", "0"),
    ],
)
def test_value(formula, expected):
    assert evaluate(formula, VALUES) == Fraction(expected)


@pytest.mark.parametrize(
    ("formula", "advice"),
    [
        ("9**9**9", "too large"),
        ("exp(1e9)", "too large"),
        ("10^99 * 10", "too large"),
        ("1e999999999", "not a plain number"),
        pytest.param("(" * 10_000 + "1" + ")" * 10_000, "split it", id="10000 brackets"),
        pytest.param("(" * 500 + "1" + ")" * 500, "nest", id="500 brackets"),
        pytest.param("-" * 1900 + "1", "split it", id="1900 signs"),
        ("factorial(1e9)", "whole number"),
        ("round(1, 1e9)", "decimal places"),
        ("1 / (x - x)", "division by zero"),
        ("0^-0.5", "division by zero"),
        ("sqrt(x)", "negative"),
        ("ln(0)", "above zero"),
        ("norm_inv(95)", "between 0 and 1"),
        ("price * 2", "price is not defined; the names defined so far are: x, цена"),
        ("npv(1, 2)", "no function npv; use abs"),
        ("sqrt(1, 2)", "takes 1"),
        ("цена * 19% - 5", "19 / 100"),
        ("1,5 * 2", "comma"),
        ("max(1,000, 2)", "thousands"),
        ("2x", "* for every product"),
        ("2(x)", "* before a bracket"),
        ("$5", "'$'"),
        ("column * 2", "is a column"),
        ("sum(column * short)", "column has 3, short has 1"),
        ("avg(empty)", "empty column"),
        ("", "empty"),
        ("x.numerator", "only numbers"),
        ("column[0]", "only numbers"),
        ("round(x, ndigits=2)", "only numbers"),
        ("[x for x in column]", "not one expression"),
        ("(lambda: 1)()", "not allowed"),
    ],
)
def test_a_refusal_says_what_to_mend(formula, advice):
    with pytest.raises(FormulaError, match=re.escape(advice)):
        evaluate(formula, VALUES)


def test_no_code_runs(tmp_path):
    target = tmp_path / "made"
    with pytest.raises(FormulaError):
        evaluate(f"open({str(target)!r}, 'w')", {})
    assert not target.exists()


def test_names_and_literals():
    formula = "round(цена * (1 - fee / 100), 2) - цена * 0.1"
    assert names_in(formula) == ("цена", "fee")
    assert literals_in(formula) == (1, 100, 2, Fraction(1, 10))


@pytest.mark.parametrize(
    ("value", "text"),
    [("1200", "1200"), ("-1/8", "-0.125"), ("1e-9", "0.000000001"), ("2/3", "0." + "6" * 27 + "7")],
)
def test_decimal_text(value, text):
    assert decimal_text(Fraction(value)) == text


@settings(derandomize=True, deadline=None)
@given(*[st.fractions(-(10**9), 10**9, max_denominator=10**6)] * 3)
def test_arithmetic_is_exact(a, b, c):
    values = {"a": a, "b": b, "c": c}
    assert evaluate("(a - b) * c / (a^2 + 1)", values) == (a - b) * c / (a * a + 1)


@settings(derandomize=True, deadline=None, max_examples=500)
@given(st.lists(st.sampled_from(FORMULA_PIECES), max_size=9).map("".join) | st.text())
def test_any_text_gives_a_fraction_or_a_formula_error(formula):
    with suppress(FormulaError):
        assert isinstance(evaluate(formula, VALUES), Fraction)
