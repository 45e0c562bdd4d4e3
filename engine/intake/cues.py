"""The words by which a question, a result, an input or a person is recognised."""

import re
from collections.abc import Sequence


def _any_of(*words: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{'|'.join(words)})(?!\w)", re.IGNORECASE)


COMPUTE = _any_of(
    r"(?:по|рас|пере|под|со)счита(?:й|йте|ть|ем)|вычисли(?:те|ть)?|прикин(?:ь|ьте|уть)|реши(?:те)?",
    r"найди(?:те)?|определи(?:те)?|переведи(?:те)?",
    r"(?:^|(?<=[.,:?\n] )|(?<=\n)|(?<=please )|(?<=you ))"
    r"(?:calculate|compute|work out|solve|estimate|convert|find the|determine)",
)
HOW_MUCH = _any_of(
    r"скольк\w{1,3}|скока|почем|почём|чему рав\w+|каков\w?|как(?:ой|ая|ое|ую|ие|им)|когда"
    r"|как (?:долго|далеко|быстро)|насколько|что (?:получится|выйдет|будет)",
    r"how (?:much|many|long|far|old|fast|big|large|often|tall|likely|soon)|what(?:'?s)?|which"
    r"|when (?:do|does|will)",
)
QUANTITY = _any_of(r"(?:на)?сколько|how m(?:uch|any)")
YES_OR_NO = _any_of(
    r"правда(?: ли)?,? что|верно ли,? что|is it true|true that|почему|зачем|why|стоит ли"
    r"|should (?:we|i)"
)
ENOUGH = _any_of(r"хватит|окуп\w+|улож\w+|выйдем|в плюсе?|enough|break even|pay off|afford|fit")
WHO_IS_RIGHT = _any_of(
    r"кто (?:из \w+ |тут |же )?прав|у кого (?:верно|правильно)|кому верить|где (?:правда|ошибка)"
    r"|рассуди(?:те)?",
    r"(?:что|как|какой|какое|чей)(?: \w+){0,2} (?:верн|правильн)\w+|на самом деле|проверь(?:те)?",
    r"(?:верно|правильно|так|сходится|да)(?= ?\?)",
    r"(?:who|which|whose)(?:'s| \w+){0,4} (?:right|correct|wrong)|which (?:one|is it)|actually"
    r"|really",
    r"(?:right|correct)(?= ?\?)|settle|check (?:this|it|my|our)",
)
ANSWERS_FOLLOW = _any_of(
    r"ответ(?:ы|а|ов)|вариант(?:ы|а|ов)|мнени[яй]|верси[ий]|получилось|вышло|насчитали|спорим"
    r"|оценки",
    r"answers|options|guesses|estimates|opinions|candidates|we got|we disagree|results",
)
INPUTS_FOLLOW = _any_of(
    r"дано|данные|вводные|исходные|услови[яе]|расходы|затраты|параметры|цены|тарифы|зарплаты|если"
    r"|(?:потрат|влож|заплат)ил\w?|скинулись",
    r"given|inputs?|assum\w+|costs|expenses|numbers|facts|details|prices|plans|tiers|salaries|if"
    r"|paid|spent|so far",
)
TOTAL = _any_of(
    r"всего|сумм\w+|итог\w*|средн\w+|вместе|общ\w+|total|sum|average|mean|median|combined"
    r"|altogether|оста(?:нется|лось|ток)|left|remains?"
)
POINTS_AT_A_LIST = _any_of(
    r"эти[хм]?|следующ\w+|ниже|по (?:годам|месяцам|кварталам|неделям|дням)|поток\w*"
    r"|these|following|below|by (?:year|month|quarter|week|day)|flows"
)
CHOICE = _any_of(
    r"выгодн\w+|лучше|дешевле|дороже|больше|меньше|выбрать|брать|взять|better|cheaper|bigger"
    r"|larger|more|choose|pick|should|significant\w*"
)
WHICH_IS_BETTER = _any_of(
    r"(?:что|где|кто|как(?:ой|ая|ое))(?: \w+){0,3} (?:выгодн\w+|лучше|дешевле|дороже|выбрать)",
    r"(?:which|what)(?:'s)?(?: \w+){0,3} (?:better|cheaper|cheapest|best|costs? (?:less|more))",
)
SHARED_OUT = _any_of(r"кажд\w+|поровну|раздел\w+|подел\w+|средн\w+|each|split|owes?|average")
CONDITION = _any_of(r"если|при|когда|через|за|по|if|when|at|after|for|with|assuming|in")

_FOLLOWS = (
    r"значит|итого|итог|получ(?:ается|илось|аем|им|аю|ится)|выходит|вышло|выйдет|оста[её]тся"
    r"|останется|то есть|т\.е",
    r"so|therefore|thus|hence|means|gives|leaves|equals|makes|that's|that is|which is"
    r"|comes (?:out )?to|works out",
)
INFERENCE = _any_of(*_FOLLOWS)
COPULA = re.compile(r"(?:\bэто|(?<=[\d%]) is|→|[-=]>|[=≈]) ?[~≈]?\Z")  # "15% of 80 is 12"
OPENS_WITH_A_FIGURE = re.compile(
    r"[*_~≈ ]*(?:(?:about|around|roughly|около|примерно|где-то) )?(?=[-−$€£]{0,2}\d)", re.IGNORECASE
)
RESULT = re.compile(
    r"[=≈→]|[-=]>|"
    + _any_of(
        _FOLLOWS[0],
        r"составля[ею]т|составит|рав(?:но|на|ен)|будет|то|then|is|are|be|gives|leaves|equals|get|got"
        r"|total(?: of)?|comes to",
    ).pattern,
    re.IGNORECASE,
)
OPINION = _any_of(
    r"у меня(?: (?:вышло|получ\w+|выходит))?(?= [~≈$]?\d[\d ,.]*(?:[₽%$кр]|руб\w*|тыс\.?"
    r"|млн)? ?(?:[,.;?(]|$|а ))",
    r"у \w+ (?:вышло|получ(?:илось|ается)|выходит)|(?:на|по)считал\w?|говор(?:ит|ю|ят)|счита(?:ет"
    r"|ю)|дума(?:ет|ю)",
    r"утверждает|уверен\w?|по-моему|по моим|выда(?:л|ёт|ет)|пишет|сказал\w?",
    r"says?|said|thinks?|claims?|reckons?|insists?|(?:i|we) (?:get|got|make it)|came up with"
    r"|calculated|my answer",
)

LOSS = _any_of(r"убыт\w+|в минусе?|потер[яеи]\w*|теряем", r"loss|loses?|lost|in the red")
FALL = _any_of(LOSS.pattern, r"падени\w|снижени\w|дефицит", r"drop|fall|decline|decrease|shortfall")
GAIN = _any_of(r"прибыл\w+|чист\w+|маржа|заработ\w+", r"profit|net|margin|gain|earnings")

INPUT_NAME = _any_of(
    r"(?:цен|ставк|скидк|доставк|аренд|реклам|упаковк|логистик|выручк|закупк|зарплат|наценк|сумм"
    r"|при[её]мк|площад)[аыиуеь]",
    r"(?:закуп|себес|комис|комс|налог|возврат|выкуп|курс|срок|объ[её]м|оборот|бюджет|расход|доход"
    r"|хранени|количеств"
    r"|стоимост|конверси|заказ|продаж|взнос|кредит|трафик|остат|эквайринг|фулфилмент|карго|тариф"
    r"|парти)\w*",
    r"усн|ндс|вес|чек|фот|спп|кол-во|отток",
    r"(?:price|cost|fee|rate|discount|rent|revenue|return|refund|user|customer|order|unit|seat"
    r"|request|token|visitor"
    r"|conversion|payment|budget|expense|month|year|day|week|server|node|signup)s?",
    r"cogs|tax(?:es)?|vat|shipping|commission|churn|arpu|cac|mrr|salary|salaries|payroll|interest"
    r"|principal|term",
    r"quantity|qty|volume|weight|traffic|growth|burn|cash|storage|hosting|ads|spend|latency|size"
    r"|input|output|q[1-4]",
    r"(?:январ|феврал|апрел|июн|июл|сентябр|октябр|ноябр|декабр)ь|март|май|август",
    r"jan(?:uary)?|feb(?:ruary)?|march|apr(?:il)?|june|july|aug(?:ust)?|(?:sept|nov|dec)ember"
    r"|october|mon|tue|wed|thu|fri|пн|вт|ср|чт|пт",
)
# Departments have opinions, but also budgets and sales figures.
TEAM = _any_of(
    r"(?:отдел )?(?:продажи?|закупок)|маркетинг|финансы|аналитика|разработка|продукт|склад|юристы",
    r"sales|marketing|data|ops|growth|product|eng|engineering|devs?|infra|sre|backend|frontend"
    r"|support|design|legal|qa|hr|security|analytics",
)
SPEAKER = _any_of(
    r"я|у (?:меня|(?-i:[А-Я])\w+)|@\w+|мо[йя]|мы|он|она",
    r"(?:бухгалтер|логист|менеджер|партн[её]р|аналитик|маркетолог"
    r"|финансист|директор"
    r"|коллег|поставщик|калькулятор|нейросет|эксел|финдир|продакт)\w*|бух|шеф|муж|жена|гпт|чатгпт"
    r"|клод|дипсик|гигачат",
    r"i|me|mine|my|boss|cfo|ceo|cto|pm|finance|accountant|analyst|intern|colleague|cofounder"
    r"|spreadsheet|excel",
    r"(?:chat)?gpt[\w.-]*|claude|gemini|deepseek|copilot|grok|llama|qwen|gigachat",
    r"(?:вас|пет|саш|маш|даш|паш|миш|кат|ан|ол|кол|дим|лен|наташ|тан|юл|жен|сер[её]ж|л[её]ш|ван"
    r"|свет|ир|наст|кост|марин)[аяиы]",
    r"иван|олег|игорь|андрей|сергей|алексей|антон|макс|денис|анна|ольга|мария",
    r"alice|bob|carol|dave|anna?|john|mike|tom|sam|kate|alex|sarah?|dan|ben|emma|chris|jane|max"
    r"|lisa|priya|raj",
)


_REQUEST = re.compile(
    rf"\?|{QUANTITY.pattern}|(?:^|[.,] )(?:как(?:ой|ая|ое|ов)\w?|чему рав\w+|what(?:'s| is"
    rf"| are))\b",
    re.IGNORECASE | re.MULTILINE,
)


def asks(text: str) -> bool:
    return bool(_REQUEST.search(text) or COMPUTE.search(text))


def wants_a_figure(text: str) -> bool:
    return bool(COMPUTE.search(text) or (HOW_MUCH.search(text) and asks(text)))


def names_input(label: str) -> bool:
    return bool(INPUT_NAME.search(label) and not TEAM.fullmatch(label))


def name_speakers(labels: Sequence[str]) -> bool:
    people = any(SPEAKER.search(label) and not names_input(label) for label in labels)
    return people or sum(bool(TEAM.fullmatch(label)) for label in labels) > 1
