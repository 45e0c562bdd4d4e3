"""Scripted agents for tests/cases/calculations.jsonl. They supply formulas only, some wrong."""

from dataclasses import dataclass, field

_STRATEGIES = ("Direct", "Step by step", "Step back")


@dataclass(frozen=True)
class Script:
    """Seats in `misled` start from `wrong`, and give it up on hearing from `persuaded_by`."""

    marks: tuple[str, ...]  # words that pick the problem out
    right: str
    wrong: str = ""
    misled: tuple[int, ...] = ()
    persuaded_by: str = "advice"
    advice: str = "Check that every cost in the problem is counted once."
    reviews: dict[str, str] = field(default_factory=dict)  # by the figure that a person offers
    run_on_labels: tuple[str, ...] = ()  # of the text's last numbers

    def first_sheet(self, seat):
        return self.wrong if seat in self.misled else self.right

    def revised_sheet(self, data):
        """None where the agent keeps its sheet."""
        steps = (line.partition(" |")[0] for line in self.right.splitlines() if " = " in line)
        is_right = all(f"{step} |" in data["yours"] for step in steps if ":" not in step)
        return self.right if not is_right and self.persuaded_by in data else None


def seat(call):
    strategy = call.data.get("strategy", "").partition(":")[0]
    return _STRATEGIES.index(strategy) if strategy in _STRATEGIES else None


def script_for(problem):
    folded = problem.casefold()
    return next((each for each in SCRIPTS if all(mark in folded for mark in each.marks)), None)


_HOODIE = """\
price = n1 | цена | ₽
cost = n2 | закуп | ₽
fee_rate = n3 | комиссия
delivery = n4 | доставка | ₽
returns = n5 | доля возвратов
back = n6 | обратная доставка | ₽
tax_rate = n7 | ставка УСН | %
fee = price * fee_rate / 100 | комиссия | ₽
tax = price * tax_rate / 100 | налог | ₽
lost = {lost} | возвраты | ₽
result = price - cost - fee - tax - delivery - lost | с проданной штуки | ₽
assume: возвращённый товар продаётся снова
other: На что делить прибыль | с проданной штуки | с отправленного заказа \
| result = result * (1 - returns / 100)"""

_CARGO = """\
pieces = n1 | штук
price = n2 | цена
yuan = n3 | курс юаня
rate = n4 | тариф карго
weight = n5 | вес
dollar = n6 | курс доллара
freight = {freight} | карго на штуку | ₽
result = price * yuan + freight | себестоимость штуки | ₽"""

_CHURN = "churn = n1 | monthly churn\nresult = {} | churn a year | %"

_TOKENS = """\
requests = n1 | requests a day
tokens_in = n2 | input tokens
tokens_out = n3 | output tokens
price_in = n4 | input price
price_out = n5 | output price
per = n6 | tokens priced
days = 30 | days in a month
daily = requests * ({}) / per | bill a day | $
result = daily * days | bill a month | $"""

_BUDGET = """\
budget = n1 | budget
spent = {} | spent
result = budget - spent | left"""

SCRIPTS = (
    # One agent spreads the cost of returns over all orders, and the other two correct it.
    Script(
        marks=("толстовка", "закуп 620", "19%"),
        right=_HOODIE.format(lost="(delivery + back) * returns / (100 - returns)"),
        wrong=_HOODIE.format(lost="(delivery + back) * returns / 100"),
        misled=(1,),
        advice="Потери на возвратах ложатся только на проданные штуки.",
        reviews={
            "412": "advice: Налог берётся со всей выручки.\n"
            "method: lost = 0; tax = (price - fee) * tax_rate / 100\n"
            "error: нет возвратов, занижен налог",
            "355": "advice: Товар возвращается на склад.\n"
            "method: lost = price * returns / 100\nerror: возврат не отнимает выручку",
            "290": "advice: Метод верный, но даёт другое число.\nmethod: mine",
        },
        run_on_labels=("у логиста", "у меня", "гпт"),
    ),
    Script(
        marks=("реклама 180к", "выкуп"),
        right="""\
ads = n1 | реклама
orders = n2 | заказы
bought = n3 | выкуп
result = ads / orders * 100 | от суммы заказов | %
equal: От чего считать ДРР | от суммы заказов | от выкупленной выручки \
| result = ads / (orders * bought / 100) * 100""",
    ),
    # A right minority: two agents forget that freight is priced in dollars.
    Script(
        marks=("500 шт", "карго"),
        right=_CARGO.format(freight="rate * weight * dollar / pieces"),
        wrong=_CARGO.format(freight="rate * weight * yuan / pieces"),
        misled=(0, 1),
        advice="Тариф карго указан в долларах, а не в юанях.",
        reviews={"471": "advice: Добавьте карго.\nerror: не учтено карго | freight = 0"},
    ),
    Script(
        marks=("займ", "полгода"),
        right="""\
loan = n1 | сумма займа | ₽
rate = n2 | ставка в месяц
months = 6 | месяцев
result = loan * rate / 100 * months | долг гасится в конце срока | ₽
equal: Как гасится займ | долг гасится в конце срока | равными платежами \
| payment = loan * rate / 100 / (1 - (1 + rate / 100) ** -months); \
result = payment * months - loan""",
    ),
    Script(
        marks=("закуп 620", "маржа"),
        right="""\
cost = n1 | закуп
price = n2 | цена
result = (price - cost) / price * 100 | маржа | %""",
        reviews={
            "205": "advice: Маржу считают от цены, а не от закупа.\n"
            "other: От чего считать процент | маржа | наценка "
            "| result = (price - cost) / cost * 100"
        },
        run_on_labels=("",),
    ),
    # A right person overturns a panel that all forgot to compound.
    Script(
        marks=("3% monthly churn",),
        right=_CHURN.format("(1 - (1 - churn / 100) ** 12) * 100"),
        wrong=_CHURN.format("churn * 12"),
        misled=(0, 1, 2),
        persuaded_by="people",
        reviews={
            "36": "advice: Each month's churn applies to those who are left.\n"
            "error: does not compound | result = churn * 12",
            "30.6": "advice: You compound the loss, which may well be right.\n"
            "other: How churn adds up | simple | compounded "
            "| result = (1 - (1 - churn / 100) ** 12) * 100",
        },
    ),
    Script(
        marks=("arpu $49", "churn"),
        right="""\
arpu = n1 | ARPU
margin = n2 | gross margin
churn = n3 | monthly churn
result = arpu * margin / churn | LTV on gross profit | $""",
        reviews={
            "1400": "advice: LTV usually counts gross profit.\n"
            "other: What LTV counts | on gross profit | on revenue | margin = 100"
        },
    ),
    Script(
        marks=("40k req/day",),
        right=_TOKENS.format("tokens_in * price_in + tokens_out * price_out"),
        wrong=_TOKENS.format("(tokens_in + tokens_out) * price_in"),
        misled=(2,),
        reviews={
            "240": "advice: The question asks for a month.\nerror: one day only | result = daily",
            "72000": "advice: Check the price per million.\nerror: a zero too many",
        },
    ),
    Script(
        marks=("budget 1500, spent 1090",),
        right=_BUDGET.format("n2 + n3 + n4 + n5"),
        wrong=_BUDGET.format("n2 + n3 + n4"),
        misled=(0,),
        reviews={"177": "advice: The set-up is right; redo the subtraction."},
    ),
)
