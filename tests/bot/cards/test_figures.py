import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.cards.figures import amount, difference, weight
from bot.cards.formula import worked
from bot.cards.text import clip
from engine.truemad.verdict import Input, Sheet, Step
from locales.translator import Translator

EN, RU = Translator("en"), Translator("ru")


@pytest.mark.parametrize(
    ("value", "unit", "english", "russian"),
    [
        ("627.8", "₽", "627.80 ₽", "627,80 ₽"),
        ("594.845", "₽", "594.85 ₽", "594,85 ₽"),
        ("1120.00", "$", "$1,120", "1 120 $"),
        ("-49.5", "$/mo", "−$49.50/mo", "−49,50 $/mo"),
        ("30.61576", "%", "30.62%", "30,62%"),
        ("0.000412345", "₽", "0.000412 ₽", "0,000412 ₽"),
        ("1.08249", "", "1.082", "1,082"),
        ("2031", "", "2031", "2031"),
        ("1490000", "", "1,490,000", "1 490 000"),
        ("1.2345678e40", "", "1.235×10⁴⁰", "1,235×10⁴⁰"),
        ("-3e-12", "", "−3×10⁻¹²", "−3×10⁻¹²"),
        ("-0.00", "kg", "0 kg", "0 kg"),
    ],
)
def test_amounts(value, unit, english, russian):
    assert [amount(value, unit, t).replace("\xa0", " ") for t in (EN, RU)] == [english, russian]


@given(st.decimals(allow_nan=False, allow_infinity=False), st.sampled_from(["", "₽", "%"]))
def test_any_number_is_short_and_only_zero_reads_as_zero(value, unit):
    text = amount(value, unit, EN)
    assert len(text) <= 26
    assert any(digit in text for digit in "123456789") == bool(value)


def test_percentages_differ_by_points():
    assert difference("7.3548", "%", EN) == "+7.35\xa0pp"


def test_a_weight_is_not_rounded_to_nothing_or_to_certainty():
    assert [weight(each, EN) for each in (0.001, 0.8, 0.9999)] == ["<0.01", "0.80", ">0.99"]


@pytest.mark.parametrize(
    ("formula", "t", "expected"),
    [
        ("price*(1 - rate/100)", EN, "1,890.50 × (1 − 19%)"),
        ("price / rate / 100", EN, "1,890.50 ÷ 19 ÷ 100"),
        ("100 - rate", EN, "100 − 19"),
        ("-price - price2**2", EN, "−1,890.50 − (−1.0825)^2"),
        ("max(price2, 0.5)", RU, "max((−1,0825); 0,5)"),
    ],
)
def test_a_formula_with_its_numbers(formula, t, expected):
    given = [("price", "1890.5", "₽"), ("price2", "-1.0825", ""), ("rate", "19", "%")]
    inputs = [Input(name=n, label=n, value=v, unit=u, origin="text") for n, v, u in given]
    step = Step(name="result", label="", formula=formula, value="0")
    assert worked(step, Sheet(inputs=inputs, steps=[step]), t) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("two\n\nlines\u202e", "two lines"),
        ("the quick brown foxes jump", "the quick brown…"),
        ("it would cost 1 890 000 roubles", "it would cost…"),
        ("x" * 50, "x" * 19 + "…"),
    ],
)
def test_clipping(text, expected):
    assert clip(text, 20) == expected
