"""A long marketplace agreement: routine clauses, with the deciding ones buried among them."""

import json
import random
from pathlib import Path

from engine.evidence.quotes import cite

PAGE_CHARACTERS = 2500

_CASES = Path(__file__).parents[2] / "cases" / "passages.jsonl"
CASES = [json.loads(line) for line in _CASES.read_text("utf-8").splitlines()]

# Who, does what, to what, and when. They share the deciding clauses' vocabulary on purpose.
_PARTS = {
    "en": (
        "The Seller|The Platform|The carrier|The warehouse operator|The payment agent|Each party|"
        "The account manager|The pick-up point|The advertising department|The quality inspector",
        "shall check|may request|shall keep|shall update|must approve|may contest|shall sign|"
        "shall publish|may correct|shall forward|is responsible for|shall register",
        "the monthly sales report|the list of returned goods|the delivery schedule|the price list|"
        "the description of each item|invoices for storage services|the buyer's order history|"
        "the certificate of conformity|the record of penalties and deductions|the packaging label|"
        "the statement of commission paid|the bank details of the parties|the product category|"
        "the rating of the shop|the results of the stock count|the customs declaration|"
        "the settings of the personal account|the register of complaints|the route of the parcel|"
        "the appendix on discounts|the power of attorney|the barcode on each box|the tax invoice",
        "within {n} business days|no later than {n} hours after shipment|at its own expense|"
        "unless this Agreement provides otherwise|in the manner set out in section {n}|"
        "before the goods are offered for sale|upon written request|at the end of each quarter|"
        "where the amount exceeds {n} thousand roubles|through the website|as the law requires|"
        "after the buyer has paid for the order|if a discrepancy is found on acceptance",
    ),
    "ru": (
        "Продавец|Площадка|Перевозчик|Оператор склада|Платёжный агент|Каждая сторона|"
        "Персональный менеджер|Пункт выдачи|Отдел рекламы|Инспектор по качеству",
        "проверяет|вправе запросить|хранит|обновляет|согласовывает|может оспорить|подписывает|"
        "публикует|вправе исправить|направляет|оформляет|регистрирует",
        "ежемесячный отчёт о продажах|перечень возвращённых товаров|график поставок|прайс-лист|"
        "описание каждого товара|счета за услуги хранения|историю заказов покупателя|"
        "сертификат соответствия|реестр штрафов и удержаний|этикетку на упаковке|"
        "акт об уплаченной комиссии|банковские реквизиты сторон|категорию товара|"
        "рейтинг магазина|результаты инвентаризации|таможенную декларацию|"
        "настройки личного кабинета|журнал претензий|маршрут отправления|"
        "приложение о скидках|доверенность|штрихкод на каждой коробке|счёт-фактуру",
        "в течение {n} рабочих дней|не позднее {n} часов после отгрузки|за свой счёт|"
        "если Договором не предусмотрено иное|в порядке, указанном в разделе {n}|"
        "до выставления товара на продажу|по письменному запросу|по окончании квартала|"
        "если сумма превышает {n} тыс. рублей|через сайт|согласно требованиям закона|"
        "после оплаты заказа покупателем|при выявлении расхождений во время приёмки",
    ),
}


def holds_clause(passages, case, language):
    return cite(passages, "", case["clause"][language]) is not None


def agreement(language, pages):
    """Paragraphs."""
    chance = random.Random(pages)
    parts = [part.split("|") for part in _PARTS[language]]

    def sentence():
        return " ".join(map(chance.choice, parts)).format(n=chance.randint(5, 20)) + "."

    paragraphs, length = [], 0
    while length < pages * PAGE_CHARACTERS:
        paragraphs.append([sentence() for _ in range(chance.randint(2, 4))])
        length += sum(map(len, paragraphs[-1]))
    for case, paragraph in zip(CASES, chance.sample(paragraphs, len(CASES)), strict=True):
        paragraph.insert(chance.randint(0, len(paragraph)), case["clause"][language])
    return [f"{n // 10 + 1}.{n % 10 + 1}. {' '.join(text)}" for n, text in enumerate(paragraphs)]
