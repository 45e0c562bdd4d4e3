from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.intake.language import detect_language
from engine.intake.slips import find_slips


def slips(text):
    return find_slips(text, detect_language(text))


@pytest.mark.parametrize(
    ("text", "stated", "actual"),
    [
        ("1 890 − 620 − 68 = 1 302 ₽", "1302", "1202"),
        ("5 шт × 620 ₽ = 3 200 ₽", "3200", "3100"),
        ("комиссия: 19% от 1890 = 395", "395", "359.1"),
        ("1890 * 19% = 340", "340", "359.1"),
        ("1890 - 19% = 1600", "1600", "1530.9"),
        ("120 : 4 = 40", "40", "30"),
        ("12х30=380", "380", "360"),
        ("180к / 1,5 млн = 15%", "15", "12"),
        ("100 + 50 = 160 * 2 = 320", "160", "150"),
        ("- 12 * $30 = $380 a month", "380", "360"),
        ("Total = 2(3 + 4) = 15", "15", "14"),
        ("$$ \\frac{120}{4} \\times 3 = \\$95 $$", "95", "90"),
        ("so $12 \\cdot 12 = 124$.", "124", "144"),
        ("**7 * 8 = 54**", "54", "56"),
        ("2**10 = 1042", "1042", "1024"),
        ("0.1 + 0.2 = 0.4", "0.4", "0.3"),
        ("1000 * (1 - 15%) = 800", "800", "850"),
        ("1200 * 30 = 3600", "3600", "36000"),
        ("1250 + 340 = 1600", "1600", "1590"),
    ],
)
def test_a_slip_is_shown_with_the_right_value(text, stated, actual):
    assert [(s.stated, s.actual) for s in slips(text)] == [(Decimal(stated), Decimal(actual))]


@pytest.mark.parametrize(
    "text",
    [
        "100 / 3 = 33.33, 200 / 3 = 66.66, 200 / 3 = 67",
        "33.33 * 30 = 1000",
        "1890 * 12 ≈ 23 000",
        "1890 * 12 = 22 700",
        "1890 - 19% = 1530,9",
        "1890 - 19% - 6% = 1417,5",
        "12 / 20 = 60%, 12 / 20 * 100 = 60%, 19% + 6% = 25%",
        "100 + 50 = 150 * 2 = 300",
        "3 * (4 + 5) = 3 * 9 = 27",
        "2 * 30 + 4 * 5 = 60 + 20 = 80",
        "2 hours + 30 minutes = 150 minutes",
        "3 * 20 min = 1 hour",
        "500 * 400 г = 200 кг",
        "180 * 3 = 540к",
        "1,5 млн * 0,62 = 930",
        "90 - 105 = 15 убытка",
        "17 / 5 = 3 remainder 2",
        "2x + 3 * 4 = 20, x + 2 * 3 = 10, 4 + 6 = 2x",
        "half of 4 + 6 = 8",
        "sqrt(9 + 16) = 5, √(9 + 16) = 5, 3² + 4 = 13, 5! / 2 = 60",
        "день 1 - 5 * 3 = 15",
        "12 / 8 = 1 1/2, 6 / 8 = \\frac{3}{4}",
        "вес 1,500 * 2 = 3000",
        "1 / 0 = 5, 9^9^9 = 1",
        "10 - 15 шт = 1 короб",
        "курс 1$ = 92 ₽, 3 * 10$ = 2760 ₽",
        "Step 2: 3 + 4 = 7",
        "вариант 2: 100 = 50 + 50",
        "30 days * 24 = 720, 9:30 + 1:45 = 11:15",
        "40k * 1200 * 2.5 / 1M = $120",
        "24/7 * 4 = 672",
        "7 + 3 != 11, 2 + 2 <= 5",
    ],
)
def test_sound_or_doubtful_arithmetic_is_not_called_a_slip(text):
    assert slips(text) == ()


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(1, 9999), min_size=2, max_size=6), st.integers(1, 500))
def test_a_sum_has_a_slip_only_when_it_is_wrong(terms, error):
    written = " + ".join(map(str, terms))
    assert slips(f"{written} = {sum(terms)}") == ()
    assert [slip.actual for slip in slips(f"{written} = {sum(terms) + error}")] == [sum(terms)]
