"""Made-up verdicts for tests and for the pictures in the docs. No model wrote or scored them."""

from datetime import UTC, datetime

from engine.base_verdict import Usage
from engine.evidence.types import Citation
from engine.marge.verdict import Argument, Assumption, ClaimVerdict, Flip
from engine.truemad.verdict import (
    Advice,
    Answer,
    CalculationVerdict,
    Input,
    Position,
    PricedAssumption,
    Reading,
    Round,
    Sheet,
    Step,
)

MODELS = ["model-a", "model-b", "model-c"]
CITATION = Citation(
    title="Delivery survey",
    url="https://example.com/survey?year=2026&part=2",
    date="2026-03-14",
    quote="Orders rose by 18% once delivery became free.",
)


def _common(language):
    return {
        "id": 42,
        "language": language,
        "created_at": datetime(2026, 3, 15, 9, 30, tzinfo=UTC),
        "models": MODELS,
        "usage": Usage(calls=12, input_tokens=9000, output_tokens=1500, seconds=6.2),
    }


def _picker(language):
    return lambda english, russian: russian if language == "ru" else english


def argument(id_, stance, text, score=0.8, **fields):
    defaults = {"strength": score, "models": MODELS[:1]}
    return Argument(id=id_, stance=stance, text=text, score=score, **defaults | fields)


def claim(language="en", **changes):
    """Strengths and impacts are those that DF-QuAD gives for these scores."""
    say = _picker(language)
    texts = [
        say(
            "Delivery fees shown at checkout are a leading reason why shoppers abandon a cart.",
            "Плата за доставку на последнем шаге — одна из главных причин брошенных корзин.",
        ),
        say(
            "A free-delivery threshold makes buyers add items to reach it.",
            "Порог бесплатной доставки заставляет добирать товары в корзину.",
        ),
        say(
            "Prices must rise to cover delivery, which puts off buyers who compare them.",
            "Доставку придётся заложить в цену, а это отпугнёт тех, кто сравнивает цены.",
        ),
        say(
            "Many carts are abandoned by people who were only browsing.",
            "Многие корзины бросают те, кто и не собирался покупать.",
        ),
        say(
            "Buyers react more to a separate fee than to the same sum in the price.",
            "На отдельную плату реагируют сильнее, чем на ту же сумму в цене.",
        ),
    ]
    fields = {
        "text": say(
            "Free delivery raises an online shop's conversion",
            "Бесплатная доставка повышает конверсию интернет-магазина",
        ),
        "outcome": "leans_true",
        "strength": 0.66444,
        "agreeing": 2,
        "reservations": ["panel_divided"],
        "arguments": [
            argument(
                "1",
                "for",
                texts[0],
                0.95,
                strength=0.6175,
                impact=0.20069,
                rebuttal="4",
                models=MODELS[:2],
            ),
            argument(
                "3",
                "against",
                texts[2],
                0.65,
                strength=0.4225,
                impact=-0.21125,
                rebuttal="5",
                models=MODELS[2:],
            ),
            argument("2", "for", texts[1], 0.35, impact=0.06694, rebuttal="3", models=MODELS[1:2]),
            argument(
                "4", "against", texts[3], 0.35, parent="1", impact=-0.10806, models=MODELS[2:]
            ),
            argument("5", "against", texts[4], 0.35, parent="3", impact=0.11375),
        ],
        "assumptions": [
            Assumption(
                text=say("Prices stay the same", "Цены останутся прежними"),
                arguments=["1", "3"],
                why="contradicted",
                settled_by=say("a two-week A/B test.", "A/B-тест на две недели."),
            )
        ],
        "flip": Flip(action="strike", arguments=["1"]),
    }
    return ClaimVerdict(**_common(language) | fields | changes)


def positions(*values, unit="₽"):
    return [
        Position(agent=model, model=model, value=value, unit=unit)
        for model, value in zip(MODELS, values, strict=False)
    ]


def _sheet(say):
    inputs = [
        ("price", say("price", "цена"), "1890", "₽", "1 890 ₽"),
        ("cost", say("purchase", "закуп"), "620", "₽", "620 ₽"),
        ("fee", say("commission rate", "ставка комиссии"), "19", "%", "19%"),
        ("tax", say("tax rate", "ставка УСН"), "6", "%", "6%"),
        ("delivery", say("delivery", "доставка"), "68", "₽", "68 ₽"),
        ("back", say("return delivery", "обратная доставка"), "50", "₽", "50 ₽"),
        ("returned", say("share returned", "доля возвратов"), "12", "%", "12%"),
    ]
    steps = [
        ("commission", say("commission", "комиссия"), "price * fee / 100", "359.1"),
        ("taxes", say("tax", "налог"), "price * tax / 100", "113.4"),
        (
            "returns",
            say("returns", "возвраты"),
            "(delivery + back) * returned / (100 - returned)",
            "16.090909",
        ),
        (
            "net",
            say("net profit", "чистыми"),
            "price - cost - commission - taxes - delivery - returns",
            "713.409091",
        ),
    ]
    return Sheet(
        inputs=[
            Input(name=name, label=label, value=value, unit=unit, origin="text", trace=trace)
            for name, label, value, unit, trace in inputs
        ],
        steps=[
            Step(name=name, label=label, formula=formula, value=value, unit="₽")
            for name, label, formula, value in steps
        ],
        assumptions=[say("A returned item is sold again.", "Возвращённый товар продаётся снова.")],
    )


def answer(label, value, status="differs", **fields):
    return Answer(
        **{"text": f"{value}", "unit": "₽"} | fields, label=label, value=value, status=status
    )


def calculation(language="en", **changes):
    say = _picker(language)
    sold = say("per unit sold", "с проданной штуки")
    advice = Advice(
        source="model-a",
        target="model-c",
        text=say(
            "The question is about a unit sold, not an order.",
            "Спрашивают про проданную штуку, а не про заказ.",
        ),
        response="accepted",
        why=say("I divided by the wrong count.", "Я делил не на то количество."),
    )
    fields = {
        "text": say(
            "A hoodie sells for 1,890 ₽ and costs 620 ₽; commission 19%, delivery 68 ₽, "
            "12% come back at 50 ₽ more, tax 6%. What is left of one sold?",
            "Толстовка за 1 890 ₽, закуп 620 ₽, комиссия 19%, доставка 68 ₽, возвраты 12% "
            "(обратная 50 ₽), УСН 6%. Сколько чистыми с одной проданной?",
        ),
        "outcome": "agreed",
        "value": "713.409091",
        "unit": "₽",
        "label": sold,
        "sheet": _sheet(say),
        "answers": [
            answer(say("A", "А"), "412", reason=say("leaves out returns", "не учтены возвраты")),
            answer(
                say("B", "Б"),
                "355",
                reason=say("takes returns off revenue", "возвраты вычтены из выручки"),
            ),
            answer(say("C", "В"), "290"),
        ],
        "assumptions": [
            PricedAssumption(
                text=say("what the profit is counted on", "на что считать прибыль"),
                taken=Reading(label=sold, value="713.409091", unit="₽"),
                other=Reading(
                    label=say("per order shipped", "с отправленного заказа"),
                    value="627.8",
                    unit="₽",
                ),
                effect="-85.609091",
            )
        ],
        "agents": 3,
        "agreeing": 3,
        "independent": 2,
        "rounds": [
            Round(positions=positions("713.409091", "713.409091", "627.8")),
            Round(advice=[advice], positions=positions(*["713.409091"] * 3)),
        ],
    }
    return CalculationVerdict(**_common(language) | fields | changes)
