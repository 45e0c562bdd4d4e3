import pytest

from engine.intake.reader import read
from engine.request import File, Request


@pytest.mark.parametrize(
    "text",
    [
        "WB поднял комиссию с 19% до 25% в 2025 году",
        "80% выручки дают 20% товаров",
        "Правда ли, что при обороте выше 60 млн на УСН платят НДС 5%?",
        "карточки с 5 фото конвертят на 30% лучше, чем с 2",
        "штраф за самовыкуп 30% от цены, но не меньше 100 ₽",
        "коробка 60*40*40 проходит как крупногабарит",
        "инфографика 900x1200 лучше 3:4",
        "Озон говорит, что 70% заказов доезжает за 2 дня",
        "Сколько стоит доставка на озоне?",
        "Факты:\n- FBO дешевле на 20%\n- FBS быстрее на 2 дня",
        "а) ставка ЦБ 16% б) инфляция 8%",
        "налог 6% или 15% выбирают раз в год",
        "Postgres handles 10,000 writes a second on 2 cores",
        "Our churn is 3% vs 5% last year",
        "Python 3.13 is 2x faster than 3.8",
        "Is HTTP/2 faster than HTTP/1.1?",
        "Water boils at 100 °C at sea level and at 70 °C at 8,848 m",
        "Every 100 ms of latency costs Amazon 1% of sales",
        "A/B tests need a 50/50 split and 2-3 weeks",
        "Has a team ever come back from 3-1?",
        "Can you play Halo 2 on Xbox 360?",
        "In the 1990s, 9 out of 10 startups failed within 5 years",
        "Tesla delivered 1.8M cars in 2023, up 38% from 1.3M in 2022",
        "Why did revenue fall 20% in 3 months?",
        "Kubernetes costs 3x more than 2 VMs, so teams under 10 should avoid it",
        "A rival has 3 plans. A: it's cheap. B: it has 2 SSO providers.",
        "Find My iPhone works offline for 24 hours",
        "E = mc^2 was published in 1905",
        "5* reviews raise sales by 20%",
        "What doesn't scale to 100 users won't scale to 1,000",
    ],
)
def test_a_claim_stays_a_claim_whatever_numbers_it_holds(text):
    intake = read(Request(text=text))
    assert (intake.kind, intake.offers, intake.run_on) == ("claim", (), False)


@pytest.mark.parametrize(
    "text",
    [
        "сколько будет 15% от 2400",
        "15% от 2400",
        "17*23",
        "(1890 - 620) / 1890",
        "посчитай ндс с 120 000",
        "закуп 300, цена 900, комиссия 20%, какая маржа",
        "закуп 300, цена 900, комиссия 20%. маржа?",
        "хватит ли 500к на 6 месяцев при расходе 90к в месяц?",
        "вклад 1 млн под 16% на 3 года с капитализацией, что получится в конце?",
        "У Маши три коробки по двенадцать яиц. Сколько всего яиц?",
        "В коробе 40 штук, треть продали. Сколько осталось?",
        "продали 2000 шт за 1990, выручка?",
        "What's 2^10?",
        "$10k at 7% for 30 years, how much at the end",
        "Cash $2.4M, burn $150k/mo. Runway?",
        "Convert 5 miles to km",
        "3% monthly churn. What is it a year?",
        "How many servers for 12k rps if one takes 800?",
    ],
)
def test_a_clear_calculation_needs_no_model_to_sort_it(text):
    intake = read(Request(text=text))
    assert (intake.kind, intake.run_on) == ("calculation", False)


@pytest.mark.parametrize(
    "text",
    [
        "цена 900 закуп 300 у меня вышло 600 а у Васи 450",
        "цена 900, закуп 300, сколько прибыль? я насчитал 600, партнёр 450",
        "взял 100 шт по 300, продал по 900, итого заработал 60к",
        "цена 900, комиссия 20%, остаётся 700, верно?",
        "цена 900, комиссия 20%, сколько останется? Вася 720 Петя 700",
        "цена 900, комиссия 20%. у меня 720, у Пети 700. сколько на самом деле?",
        "12 seats at $30, so $4,000 a year",
        "12 seats at $30. I get 4320 but Dan says 3600. What is the yearly bill?",
        "Сколько будет 12% от 3 500? Ответ 420?",
        "Burn is $80k, we have $1M. I think runway is 12.5 months.",
        "3% monthly churn means 36% a year",
        "12 * 30 = 360, 360 * 12 = 4230",
    ],
)
def test_answers_mixed_into_the_text_are_left_to_a_model(text):
    intake = read(Request(text=text))
    assert intake.run_on
    assert intake.kind != "claim"


def test_a_question_about_an_attached_table_is_a_calculation():
    text, table = "Сколько всего выручки?", File(name="sales.csv", content=b"")
    assert read(Request(text=text, files=(table,))).kind == "calculation"
    assert read(Request(text=text)).kind == "claim"


def test_calc_forces_a_calculation():
    assert read(Request(text="seconds in a week", as_calculation=True)).kind == "calculation"


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("1 mile in km", "calculation"),
        ("100 usd в рублях по 92", "calculation"),
        ("sqrt(2)", "calculation"),
        ("72°F in Celsius", "unclear"),
        ("1200 без НДС 20%", "unclear"),
        ("5 лет гарантии в России", "unclear"),
        ("1 mile is 1.6 km", "claim"),
    ],
)
def test_a_fragment_that_states_nothing_is_not_taken_for_a_claim(text, kind):
    assert read(Request(text=text)).kind == kind
