"""Sentences of a realistic length, put together from parts, in both languages."""

LANGUAGES = ("en", "ru")

_PARTS = {
    "claim": {
        "en": (
            "Free delivery|A longer trial|Weekly billing|Video on the product page|A loyalty card|"
            "Night-time support|A shorter checkout|Paid search|A printed catalogue|Open pricing",
            "raises|lowers|barely changes|doubles|steadies",
            "repeat orders|customer churn|the average basket|returns|gross margin|support costs",
            "in grocery|in fashion|for small sellers|in subscription services|in winter",
        ),
        "ru": (
            "Бесплатная доставка|Долгий пробный период|Недельная оплата|Видео в карточке|Кешбэк|"
            "Ночная поддержка|Короткая анкета|Контекстная реклама|Печатный каталог|Рассрочка",
            "повышает|снижает|почти не меняет|удваивает|выравнивает",
            "повторные заказы|отток клиентов|средний чек|долю возвратов|маржу|расходы на склад",
            "в продуктах|в одежде|у небольших продавцов|в сервисах по подписке|зимой",
        ),
    },
    # Who says so, the point itself, and how far it holds: 20 to 25 words.
    "argument": {
        "en": (
            "Controlled trials in several countries show that|Official statistics confirm that|"
            "People who work in the field report that|A large independent review found that|"
            "Records kept over two decades suggest that|Standard reference books explain that",
            "the effect appears soon after the change is made|"
            "comparable groups end up with very different results|"
            "the supposed mechanism works under ordinary daily conditions|"
            "most of the difference comes from seasonal demand|"
            "the rule has few exceptions of any importance|"
            "costs and benefits fall on quite separate parties|"
            "early estimates rested on small and unusual samples",
            "whichever way the outcome is then measured|even after allowing for size and region|"
            "and later work has not overturned this|both in the short run and over years|"
            "as anyone can verify from public figures|though the margin varies from case to case",
        ),
        "ru": (
            "Контролируемые опыты в нескольких странах показывают, что|"
            "Официальная статистика подтверждает, что|Практики из этой отрасли сообщают, что|"
            "Крупный независимый обзор установил, что|Записи за двадцать лет говорят о том, что|"
            "В обычных справочниках объясняется, что",
            "эффект появляется вскоре после того, как вводят изменение|"
            "сопоставимые группы приходят к совсем разным итоговым результатам|"
            "предполагаемый механизм работает и в обычных повседневных условиях|"
            "большая часть этой разницы объясняется сезонным спросом|"
            "у этого правила почти нет сколько-нибудь важных исключений|"
            "затраты и выгоды достаются совершенно разным сторонам сделки|"
            "ранние оценки строились на малых и нетипичных выборках",
            "как бы потом ни измеряли конечный итог|даже с поправкой на размер и регион|"
            "и поздние работы этого не опровергли|и в короткий срок, и за годы|"
            "в чём легко убедиться по открытым данным|хотя величина меняется от случая к случаю",
        ),
    },
    "remark": {
        "en": (
            "The second step|Your subtotal|The last line|The share you take|That assumption",
            "follows the wording of the problem|counts one quantity twice|leaves out the remainder",
            "so check what it applies to|as the question asks for the total|in the units given",
        ),
        "ru": (
            "Второй шаг|Ваш подытог|Последний шаг|Взятый процент|Этот пункт",
            "следует условию задачи|дважды учитывает одну величину|не учитывает остаток",
            "так что проверьте его базу|ведь спрашивают про итог|в заданных единицах",
        ),
    },
    "label": {
        "en": ("cost|amount|share|count", "for the first part|left after that|over the period"),
        "ru": ("стоимость|сумма|доля|число", "за первую часть|после этого|за весь срок"),
    },
}
_SUMS = {
    "en": "A mug sells for ${}, costs us ${} and takes ${} to deliver; the fee is {}%. "
    "How much do we make on one?",
    "ru": "Кружка продаётся за {} ₽, закупка {} ₽, доставка {} ₽, комиссия {}%. "
    "Сколько остаётся с одной штуки?",
}
_POINTS = [point for parts in _PARTS["argument"].values() for point in parts[1].split("|")]


def phrase(kind, language, chance):
    return " ".join(chance.choice(part.split("|")) for part in _PARTS[kind][language])


def sentence(kind, language, chance):
    return phrase(kind, language, chance) + "."


def calculation(language, chance):
    ranges = ((900, 999), (200, 499), (20, 99), (5, 25))
    return _SUMS[language].format(*(chance.randint(*each) for each in ranges))


def same_point(first, second):
    return any(point in first and point in second for point in _POINTS)
