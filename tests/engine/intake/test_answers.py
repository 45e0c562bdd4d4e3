"""Which numbers of a message are its competing answers."""

import pytest

from engine.intake.reader import read
from engine.request import Request


def values(intake):
    return " ".join(str(offer.number and offer.number.value) for offer in intake.offers)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("цена 2400, скидка 15%, сколько к оплате?\nA) 2040\nБ) 2 160\nB) 360", "2040 2160 360"),
        ("цена 2400, скидка 15%\nВася: 2040\nПетя: 2160\nкто прав?", "2040 2160"),
        ("цена 2400, скидка 15%. Итог?\nу меня 2040\nу Пети 2160", "2040 2160"),
        ("цена 2400, скидка 15%. Итог?\nМаша считает, что 2040\nКоля думает 2160", "2040 2160"),
        ("цена 2400, скидка 15%. К оплате?\nотдел продаж: 2040\nфинансы: 2160", "2040 2160"),
        ("Курс был 80, стал 100. На сколько упал рубль: на 25% или на 20%?", "25 20"),
        ("12 seats at $30. Yearly?\n[A] 4320\n[B] 360", "4320 360"),
        ("12 seats at $30. Yearly?\n#1: 4320\n#2: 360", "4320 360"),
        ("12 seats at $30. Yearly?\ni) 4320\nii) 360", "4320 360"),
        ("12 seats at $30. Yearly?\n@ann 4320\n@raj 360", "4320 360"),
        ("12 seats at $30. Yearly?\nAnn = 4320\nRaj → 360", "4320 360"),
        ("12 seats at $30. Yearly?\nAnn: 4320; Raj: 360", "4320 360"),
        ("12 seats at $30. Yearly?\n> [10:32] Ann: 4320\n> [10:33] Raj: 360", "4320 360"),
        ("цена 2400, скидка 15%. Итог?\n1. 2040\n2. 2160", "2040 2160"),
        ("цена 2400, скидка 15%. Итог? 1) 2040 2) 2160", "2040 2160"),
        ("цена 2400, скидка 15%. Итог?\n2040\n2160", "2040 2160"),
        ("цена 2400, скидка 15%. Итог? Маша: 2040, Олег: 2160", "2040 2160"),
        ("цена 2400, скидка 15%. Итог?\nВариант 1: 2040\nВариант 2: 2160", "2040 2160"),
        ("цена 2400, скидка 15%. Варианты: 2040, 2160, 360", "2040 2160 360"),
        ("цена 2400, скидка 15%. Сколько к оплате?\nОтвет: 2160", "2160"),
        ("цена 2400, скидка 15%, выйдет 2040, 2160 или 360?", "2040 2160 360"),
        ("цена 2400, скидка 15%, к оплате 2040 руб. или 2160 руб.? кто прав", "2040 2160"),
        ("займ 1,5 млн под 2,5% на 6 мес, переплата 225 или 134 тыс?", "225000 134000"),
        ("цена: 1890\nзакуп: 620\nкомиссия: 19%\nя: 911\nбухгалтер: 1270", "911 1270"),
        ("Дано:\n- цена 900\n- закуп 300\nКакая маржа?\n- 66,7%\n- 200%", "66.7 200"),
        ("выручка 500к, расходы 620к, прибыль?\nа) -120к\nб) 120к", "-120000 120000"),
        ("Сколько будет 15% от 2400?\nА. 360\nБ. 340\nСпасибо!", "360 340"),
        ("ндс 20% в сумме 120 000 это 20 000 или 24 000", "20000 24000"),
        ("оборот 3 млн, усн 6%\n• я: 180к\n• бух: 150к, за вычетом взносов 30к", "180000 150000"),
        ("99.9% SLA, downtime per month? 43 min vs 4.3 min vs 7 hours", "43 4.3 7"),
        ("How many seconds in a week?\n- Bob: 604,800\n- Ivy: 86,400", "604800 86400"),
        ("Cash $2.4M, burn $150k/mo. Runway?\nCFO: 16 months\nCEO: 18 months", "16 18"),
        ("Cash $2.4M, burn $150k/mo. Runway?\n* 16 months\n* about 18 months", "16 18"),
        ("5 TB at $0.09/GB. Egress bill? (a) $450 (b) $460.80 (c) $45", "450 460.8 45"),
        ("200 rps at 50 ms. Concurrency?\n**A:** 10\n**B:** 4", "10 4"),
        ("200 rps at 50 ms. Concurrency? A: 10, B: 4. Who is right?", "10 4"),
        ("Up 50% then down 50%: is it 0% or -25%?", "0 -25"),
        ("12 seats at $30. Yearly?\nOption A - $4,320\nOption B - $360", "4320 360"),
        ("What is 15% of 80? 12 or 15", "12 15"),
        ("1,000 users, 4% convert at $25.\nMRR?\n\nOps: $1,000\n\nGrowth: $2,500", "1000 2500"),
        ("цена 1490, себес 410. чистыми?\nя 1080\nжена 980", "1080 980"),
        ("Price 100, VAT 20%. Gross?\nAlice says 120\nBob says 125", "120 125"),
        ("Оборот 2,4 млн, налог 6%. Сколько платить?\n1️⃣ 144к\n2️⃣ 96к", "144000 96000"),
        ("Доход 900к, расход 700к, УСН 15%\nА — 30 000\nБ — 135 000\nКакой налог?", "30000 135000"),
        ("Маржа при цене 1200 и закупе 450: 62,5% (я) или 166% (партнёр)?", "62.5 166"),
        (
            "Закуп 350, цена 990, комиссия 20%.\n\nЯ считаю так:\n990 - 350 = 640\n640 - 198 = 452"
            "\n\nПетя считает так:\n990 * 0,8 = 792\n792 - 350 = 442",
            "452 442",
        ),
        ("безубыточность: аренда 240к, маржа 380\nОтвет Саши: 632\nОтвет Кати: 631", "632 631"),
        ("17 × 23 = 381, right?", "381"),
        ("Start on day 3, 10 days of work. Which weekday?\nA: Monday\nB: Friday", "None None"),
        (
            "12 seats at $30. Yearly?\n\nChatGPT:\n12 * 30 = 360\n360 * 12 = 4320\nSo $4,320."
            "\n\nClaude:\n1. Monthly: 12 * 30 = 360\n2. Yearly: 360 * 10 = 3600\n\nWho is right?",
            "4320 3600",
        ),
        (
            "3 коробки по 40 шт, брак 5%. Сколько годных?\n\nРешение 1\n3 * 40 = 120\n"
            "120 * 0,95 = 114\n\nРешение 2\n120 - 5 = 115\nОтвет: 115 штук",
            "114 115",
        ),
    ],
)
def test_answers_are_read_and_kept_out_of_the_problem(text, expected):
    intake = read(Request(text=text))
    assert (intake.kind, values(intake), intake.run_on) == ("calculation", expected, False)
    assert not [o for o in intake.offers if o.number and o.number.text in intake.problem.split()]


@pytest.mark.parametrize(
    "text",
    [
        "Сколько чистыми?\n- цена 1890\n- закуп 620\n- комиссия 19%",
        "Посчитай маржу при 100 шт:\nцена: 1890 ₽\nзакуп: 620 ₽\nупаковка: 15 ₽",
        "Бюджет 50к. Сколько останется?\n- фотограф 12к\n- модель 8к\n- студия 5к",
        "Зарплаты:\nбухгалтер: 80к\nлогист: 60к\nСколько выйдет с налогом 30%?",
        "Сколько выйдет за 100 шт, если доставка 60 или 70?",
        "доставка 60 или 70 ₽, цена 900. Сколько останется?",
        "Что выгоднее при чеке 1800: скидка 10% или 200 ₽?",
        "Склад А: 120 шт, склад Б: 80 шт. Сколько всего?",
        "Цена 900, закуп 300.\nа) Какая маржа при 100 шт?\nб) Какая наценка при 200 шт?",
        "1. Купили 40 шт\n2. Продали 25 шт\n3. Вернули 3 шт\nСколько на складе?",
        "What is our monthly bill for 3 regions?\n- EC2: $1,200\n- RDS: $400\n- S3: $90",
        "Plan A: $10 a seat. Plan B: $200 flat. How many seats to break even?",
        "A: $10 a seat\nB: $200 flat\nWhich is cheaper for 25 seats?",
        "Which is cheaper for 40 seats?\nA: $12 per seat\nB: $400 flat",
        "Что выгоднее при обороте 2 млн?\nА: 6% с доходов\nБ: 15% с прибыли 700к",
        "Rate $50/h, VAT 20%. What do I invoice?\nMon: 6\nTue: 8\nWed: 7",
        "Average of these?\n- 12\n- 15\n- 19",
        "We have $10k for 2 months. What is left?\n- laptops: $4,000\n- chairs: $900",
        "Conversion is 3.1% vs 3.4% on 10,000 visitors each. Is that significant?",
        "Split the $90 bill with a 10% tip. Paid so far:\nAnn: $20\nBob: $35",
        "CAGR over 2 years?\n- 2023: $1.2M\n- 2025: $2.7M",
    ],
)
def test_inputs_are_not_taken_for_answers(text):
    intake = read(Request(text=text))
    assert (values(intake), intake.problem) == ("", text)
    assert intake.kind == "calculation"


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("~595р", "595"),
        ("355 ₽ (1890 − 620 = 1270, дальше минус 12%)", "355"),
        ("1890 минус 620 минус комиссия, получается 911", "911"),
        ("1890 - 620 = 1270 ₽ с 1 штуки", "1270"),
        ("1270 = 1890 - 620", "1270"),
        ("думаю, 412, если комиссия 19%", "412"),
        ("при цене 1890 остаётся 700", "700"),
        ("с 1890 чистыми 700", "700"),
        ("1890 - 620 = 1270\nПроверка: 1270 + 620 = 1890", "1270"),
        ("Итого: 713,41 ₽\nЕсли будет 500 заказов, напишите", "713.41"),
        ("412 ₽\nпотому что комиссия 19% и ещё доставка 68", "412"),
        ("The answer is 42, not 24.", "42"),
        ("So the total is \\(\\boxed{1{,}250}\\) dollars over 3 days.", "1250"),
        ("**Final answer:**\n$$ \\frac{45}{2} \\text{ litres} $$", "22.5"),
        ("You keep **$911** on each of the 12 units.", "911"),
        ("about 16 months at the current 150k burn", "16"),
        ("8/25 * 24 = 768/25", "30.72"),
        ("not 225 but 600", "600"),
        ("2 h 30 min", "150"),
        ("3/4", "0.75"),
        ("forty-two", "42"),
        ("400-450 ₽", "None"),
        ("Answer: x + 6", "None"),
        ("15 марта", "None"),
        ("второй вариант дешевле", "None"),
    ],
)
def test_the_final_number_of_an_answer(answer, expected):
    intake = read(Request(text="price 1890, cost 620, fee 19%. Net?", answers=(answer,)))
    assert values(intake) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Budget 100k, reserve 10%. What is left?\n- sales: 30k\n- marketing: 20k",
        "Ужин на 3 человек, чаевые 10%. Сколько с каждого?\nВася: 1200\nПетя: 1500",
        "What's the best price for a 30% margin at cost $70?\nA: $100\nB: $91",
        "Invest 1000 at 10%. What is the NPV of these cash flows?\n1) 600\n2) 700",
        "Сколько выйдет в сумме с НДС 20%?\nа) 100 000\nб) 120 000",
    ],
)
def test_a_list_that_may_be_either_is_only_a_guess(text):
    intake = read(Request(text=text))
    assert (len(intake.offers), intake.guessed, intake.run_on) == (2, True, True)
