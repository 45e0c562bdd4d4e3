"""Amounts typed in several parts, as `verify --dry-run` reads them."""

import pytest

THIRD = "0." + "3" * 28


async def read(arbiter, text, *more):
    return (await arbiter("verify", text, *more, "--dry-run", "--json")).json


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("1 500 руб 50 коп", "1500.5"),
        ("1500 р. 05 к.", "1500.05"),
        ("5 тыс. 300 рублей 50 копеек", "5300.5"),
        ("-5 dollars 20 cents", "-5.2"),
        ("five dollars and twenty cents", "5.2"),
        ("2×10^6", "2000000"),
        ("2*10^6", "2000000"),
        ("2·10⁶", "2000000"),
        ("1,5 · 10⁻³ кг", "0.0015"),
        (r"2.5 \times 10^{-2}", "0.025"),
        ("10⁶ ₽", "1000000"),
        ("три четверти", "0.75"),
        ("две трети", "0." + "6" * 27 + "7"),
        ("three quarters", "0.75"),
        ("one-third", THIRD),
        ("three quarters of a million", "750000"),
        ("two and three quarters", "2.75"),
        ("две целых пять десятых", "2.5"),
    ],
)
async def test_an_amount_in_parts_is_one_input_and_one_answer(arbiter, typed, value):
    found = await read(arbiter, f"x: {typed}. 7x?", "--answer", typed)
    assert [each["value"] for each in found["numbers"]] == [value, "7"]
    assert [each["value"] for each in found["answers"]] == [value]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("A ride is $3 and 50 cents a mile", ["3", "50"]),
        ("сдача 5 руб 20 центов", ["5", "20"]),
        ("8/2*10^3", ["8", "2", "1000"]),
        ("2^10^2", ["2", "10", "2"]),
        ("2*10^1.5", ["2", "10", "1.5"]),
        ("Sales grew in three quarters of the year, Q1-Q3", []),
        ("the last three quarters of sales", []),
        ("Sales fell for three quarters", []),
        ("первые три четверти", []),
        ("a third option and two third-party tools", []),
        ("She buys six and a third of them rot", ["6", THIRD]),
    ],
)
async def test_what_only_looks_like_one_amount_is_not_joined(arbiter, text, values):
    assert [each["value"] for each in (await read(arbiter, text))["numbers"]] == values


@pytest.mark.parametrize(
    ("answer", "actual"),
    [("2*10^3 = 200", ["2000"]), ("3 * 2·10⁶ = 7000001", ["6000000"]), ("8/2×10² = 4×10⁻²", [])],
)
async def test_sums_with_powers_of_ten_are_checked_unless_in_doubt(arbiter, answer, actual):
    (found,) = (await read(arbiter, "How many?", "--answer", answer))["answers"]
    assert [slip["actual"] for slip in found["slips"]] == actual


async def test_a_bare_power_is_a_calculation(arbiter):
    assert (await read(arbiter, "2*10^6"))["kind"] == "calculation"
