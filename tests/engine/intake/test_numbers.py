import json
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.intake.language import detect_language
from engine.intake.numbers import find_numbers

CASES = Path(__file__).parents[2] / "cases" / "numbers.jsonl"


def numbers(text):
    return find_numbers(text, detect_language(text))


@pytest.mark.parametrize("case", list(map(json.loads, CASES.read_text("utf-8").splitlines())))
def test_sample_numbers(case):
    assert [str(number.value) for number in numbers(case["text"])] == case["values"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("выручка 1\u00a0234\u202f567,89\u2009₽", "1234567.89₽"),
        ("оборот 1.234.567,89 руб", "1234567.89₽"),
        ("CHF 1'200'000 or 1_000", "1200000 1000"),
        ("зп 80 т.р., аренда 45тр, премия 10 тыс. руб.", "80000₽ 45000₽ 10000₽"),
        ("вложили 2кк, вернули 1 млн 200 тыс.", "2000000 1200000"),
        ("прибавь 5 к цене", "5"),
        ("бюджет 300 к, остаток 5 кг", "300000 5"),
        ("500шт по38р, закуп-620", "500 38₽ 620"),
        ("raised €3.5bn, USD 200, 40 bucks, £5m", "3500000000€ 200$ 40$ 5000000£"),
        ("5m users, a 5m cable, 16GB, 200ms", "5000000 5 16 200"),
        ("-5, −6, –7, -$8, $-9, (—10)", "-5 -6 -7 -8$ -9$ -10"),
        ("цена — 500, скидка - 10%", "500 10%"),
        ("1500-1090 и 1500 -1090", "1500 1090 1500 1090"),
        ("итог: минус 300 ₽", "-300₽"),
        ("маржа 10-15%, оборот 3–5 млн", "10% 15% 3000000 5000000"),
        ("от 500 до 1,5 млн", "500 1500000"),
        ("from $10-20k", "10000$ 20000$"),
        ("1/2 cup, 1 1/2 hours, 2½ days, 100/4", "0.5 1.5 2.5 100 4"),
        ("sizes 10,15,20 and 1,2", "10 15 20 1.2"),
        ("p = .05, n = 1e6, 2.5e-3", "0.05 1000000 0.0025"),
        ("ставка выросла на 2 п.п. до 18 процентов", "2pp 18%"),
        ("поставка 05.01.2027 в 14:30, 40 коробов", "40"),
        ("с 1 марта 2026 года комиссия 25%", "25%"),
        ("с 01.03 по 15.03 продали 120", "120"),
        ("в 2024 году было 2024 заказа", "2024"),
        ("On March 5, 2026 at 9am (2026-03-05) we had 12", "12"),
        ("in May 500 users came, in 2023, 300", "500 300"),
        ("Python 3.12, v2.1, 1.2.3, 10.0.0.1, GPT-4o, S3, k8s, H100: 8 nodes", "8"),
        ("see https://example.com/a/123?x=5 or a1@example.com, #42, <@U123>: 7", "7"),
        ("арт. 12345678, тел +7 999 123-45-67, топ-10, 1С, 2-й раз, 54-ФЗ: 9", "9"),
        ("1. first\n2) second (of 3)\n10. tenth", "3"),
        ("1) дешевле 2) быстрее на 5%", "5%"),
        ("цена 1 890.\n620 закуп", "1890 620"),
        ("рост x3, коробка 30x40x50", "3 30 40 50"),
        ("twenty-five boxes, two hundred and six pens, half a million", "25 206 500000"),
        ("двадцать пять коробок, полтора миллиона рублей, пять процентов", "25 1500000₽ 5%"),
        ("no one knows, с одной штуки, five-star", ""),
        ("цена １２３４，５ ₽ и 1\u200b890", "1234.5₽ 1890"),
        ("NaN, inf, " + "9" * 500, ""),
        ("курс 92,345 ₽, цена 1,890 ₽", "92.345₽ 1890₽"),
        ("выплата 1 200 000р. за 3 мес.", "1200000₽ 3"),
        ("it costs 5 $10 bills", "5 10$"),
        ("1,200 in + 300 out, 12,345,678.9", "1200 300 12345678.9"),
        ("выкуп 80 100% предоплата", "80 100%"),
    ],
)
def test_numbers_as_people_type_them(text, expected):
    assert " ".join(f"{number.value}{number.unit}" for number in numbers(text)) == expected


@pytest.mark.parametrize(
    ("text", "precision"),
    [("0,6к", "100"), ("1 млн", "1000000"), ("594.85", "0.01"), ("600", "1"), ("30.60%", "0.01")],
)
def test_precision_is_the_place_of_the_last_digit(text, precision):
    assert numbers(text)[0].precision == Decimal(precision)


@pytest.mark.parametrize(
    ("text", "language", "taken", "other"),
    [
        ("1,500", "ru", "1.5", "1500"),
        ("1,500", "en", "1500", "None"),
        ("1.500", "en", "1.5", "1500"),
        ("12.500 руб", "ru", "12500", "12.5"),
        ("0,125", "en", "0.125", "None"),
        ("1,250 млн", "ru", "1250000", "None"),
        ("\n-120", "en", "-120", "120"),
        ("225 или 134 тыс", "ru", "225000", "225"),
    ],
)
def test_a_spelling_with_two_readings_keeps_the_other(text, language, taken, other):
    number = find_numbers(text, language)[0]
    assert (str(number.value), str(number.other_reading)) == (taken, other)


@settings(derandomize=True, deadline=None)
@given(st.decimals(-(10**12), 10**12, places=2), st.sampled_from(" \u00a0\u202f\u2009"))
def test_a_formatted_amount_reads_back(amount, space):
    english = f"{amount:,}"
    russian = english.replace(",", space).replace(".", ",")
    assert [n.value for n in find_numbers(f"net {english} today", "en")] == [amount]
    assert [n.value for n in find_numbers(f"итог {russian} ₽", "ru")] == [amount]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.text("0159 ,.-−/$%кe½\u200b\r\n") | st.text(), st.sampled_from(["en", "ru"]))
def test_numbers_point_at_their_own_text_and_never_overlap(text, language):
    end = 0
    for number in find_numbers(text, language):
        assert end <= number.start < number.end
        assert text[number.start : number.end] == number.text
        end = number.end


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Google Cloud Run дешевле AWS Lambda", "ru"),
        ("у нас churn rate выше retention", "ru"),
        ("глянь https://example.com/how-to-do-the-thing-in-a-day", "ru"),
        ("Is Яндекс Маркет cheaper than Ozon?", "en"),
        ("Wildberries calls it «самовыкуп» and bans it", "en"),
        ("1 890 ₽ * 3", "ru"),
        ("2 + 2", "en"),
    ],
)
def test_language(text, language):
    assert detect_language(text) == language


def test_text_without_words_takes_the_default_language():
    assert detect_language("17 * 23", default="ru") == "ru"


@pytest.mark.parametrize(
    ("text", "language", "value"),
    [
        ("два с половиной миллиона", "ru", 2_500_000),
        ("пол ляма на пол", "ru", 500_000),
        ("5 тыс. 300 руб", "ru", 5300),
        ("500 к в месяц", "ru", 500_000),
        ("two and a half million", "en", 2_500_000),
        ("a quarter million a quarter", "en", 250_000),
        ("$5b", "en", 5 * 10**9),
        ("$1.2T", "en", 12 * 10**11),
        ("$2.5mm", "en", 2_500_000),
        ("2mm wide", "en", 2),
        ("5 m users", "en", 5_000_000),
        ("5 m long", "en", 5),
        ("$240 b) more", "en", 240),
        ("1.5 lakh", "en", 150_000),
        ("10.000$", "en", 10_000),
        ("401k match of 4%", "en", 4),
    ],
)
def test_multipliers_in_rarer_spellings(text, language, value):
    assert [number.value for number in find_numbers(text, language)] == [value]


@pytest.mark.parametrize("text", ["1.500E+03", "1,500E+03", "1.5e3"])
def test_three_digits_before_an_exponent_are_a_fraction(text):
    assert [number.value for number in numbers(text)] == [1500]
