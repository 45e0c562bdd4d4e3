"""Numbers spelt out in words, as word problems have them."""

import re
from collections.abc import Iterator
from decimal import Decimal

from engine.intake.digits import FRACTION_PLACE, plain, read_fraction
from engine.intake.measures import measure_at
from engine.intake.types import Number
from engine.intake.units import read_tail
from engine.text import caseless

_SPELLINGS = {
    "0.5": "half пол половина половину половины половине",
    "0.25": "quarter четверть",
    "1": "one один одна одно одну одного одной",
    "1.5": "полтора полторы полутора",
    "2": "two два две двух двум двое",
    "3": "three три трех трем трое",
    "4": "four четыре четырех четырем четверо",
    "5": "five пять пяти пятеро",
    "6": "six шесть шести",
    "7": "seven семь семи",
    "8": "eight восемь восьми",
    "9": "nine девять девяти",
    "10": "ten десять десяти",
    "11": "eleven одиннадцать одиннадцати",
    "12": "twelve двенадцать двенадцати",
    "13": "thirteen тринадцать тринадцати",
    "14": "fourteen четырнадцать четырнадцати",
    "15": "fifteen пятнадцать пятнадцати",
    "16": "sixteen шестнадцать шестнадцати",
    "17": "seventeen семнадцать семнадцати",
    "18": "eighteen восемнадцать восемнадцати",
    "19": "nineteen девятнадцать девятнадцати",
    "20": "twenty двадцать двадцати",
    "30": "thirty тридцать тридцати",
    "40": "forty сорок сорока",
    "50": "fifty пятьдесят пятидесяти",
    "60": "sixty шестьдесят шестидесяти",
    "70": "seventy семьдесят семидесяти",
    "80": "eighty восемьдесят восьмидесяти",
    "90": "ninety девяносто девяноста",
    "100": "сто ста",
    "200": "двести двухсот",
    "300": "триста трехсот",
    "400": "четыреста четырехсот",
    "500": "пятьсот пятисот",
    "600": "шестьсот шестисот",
    "700": "семьсот семисот",
    "800": "восемьсот восьмисот",
    "900": "девятьсот девятисот",
}
_ALONE = {
    "2": "twice вдвое дважды",
    "3": "thrice втрое трижды",
    "4": "вчетверо",
    "1000": "тысяча тысячу",
    "500000": "полмиллиона полляма",
    "500000000": "полмиллиарда",
    "1000000": "миллион",
}
_MULTIPLIERS = {
    "12": "dozen",
    "100": "hundred",
    "1000": "thousand тысяча тысячи тысяч тысячу тыс",
    "1000000": "million миллион миллиона миллионов млн ляма лямов",
    "1000000000": "billion миллиард миллиарда миллиардов млрд",
}


def _by_word(table: dict[str, str]) -> dict[str, Decimal]:
    return {word: Decimal(value) for value, words in table.items() for word in words.split()}


_VALUES, _LONE_VALUES, _FACTORS = map(_by_word, (_SPELLINGS, _ALONE, _MULTIPLIERS))
_WORD = re.compile(r"[^\W\d_]+")
_GAP = re.compile(
    r"(?<=hundred) and |(?<=half) an? |(?:(?<=er|rd|th)|(?<=ers|rds|ths)) of a |[ -]", re.IGNORECASE
)
_AND_A_HALF = re.compile(r" (?:and a half|с половиной)\b", re.IGNORECASE)
_AND_A_FRACTION = re.compile(r" (?:and|цел(?:ая|ых)(?: и)?) ([^\W\d_]+)", re.IGNORECASE)
_OF_A = re.compile(r" of an?\b", re.IGNORECASE)
_NEED_A_MULTIPLIER = ("пол", "quarter", "четверть")  # alone: a floor, three months
_PART_OF_A_WORD = re.compile(
    r"-[^\W\d]|[ -](?:thirds?|quarters?|fifths?|tenths?|трет[иь]|четверти)\b"
)

_ORDINALS = {
    3: ("third", "трет(?:ь|и|ей|ям|ях|ья|ью|ьих)"),
    4: ("quarter|fourth", "четв[её]рт(?:ь|и|ей|ям|ях|ая|ую|ых)"),
    5: ("fifth", "пят(?:ая|ую|ых)"),
    6: ("sixth", "шест(?:ая|ую|ых)"),
    7: ("seventh", "седьм(?:ая|ую|ых)"),
    8: ("eighth", "восьм(?:ая|ую|ых)"),
    9: ("ninth", "девят(?:ая|ую|ых)"),
    10: ("tenth", "десят(?:ая|ую|ых)"),
    100: ("hundredth", "сот(?:ая|ую|ых)"),
}
_DENOMINATOR = re.compile(
    "[ -](?:"
    + "|".join(f"((?:{english})s?|{russian})" for english, russian in _ORDINALS.values())
    + r")\b(?!-[^\W\d]| (?:класс|этаж|мест[ао]\b|part(?:y|ies)\b|graders?\b))",
    re.IGNORECASE,
)
# "A third" may be an option and "three quarters" nine months or coins, unless they are a share
# of something or all that is said.
_OTHER_SENSES = re.compile(r" (?:quarters?|[a-z]+(?:rd|th))", re.IGNORECASE)
_STATED = re.compile(r"(?:^|[:=)—⟦]|\b(?:is|or|vs|about|and)) ?\Z", re.IGNORECASE | re.MULTILINE)
_CLOSED = re.compile(r" ?(?:[.,;?!⟧\n]|\Z)| (?:or|vs|million|billion)\b|  ?\w[:)]", re.IGNORECASE)
_PERIODS_BEFORE = re.compile(
    r"\b(?:first|last|past|next|previous|final|all|(?:перв|последн|прошл|следующ)\w+|все) \Z",
    re.IGNORECASE,
)
_PERIODS_AFTER = re.compile(
    r" (?:of (?:(?:the|this|last|next|a|fiscal|financial|school|straight|negative) ){0,3}"
    r"(?:year|fy|(?:19|20)\d\d\b|\x00|growth|decline|losses|runway|data|results)"
    r"|(?:\w+ого )?года\b|подряд\b)|[^.\n]{0,20}\bQ[1-4]\b",
    re.IGNORECASE,
)
_NEAR = 16


def spelt_numbers(text: str) -> Iterator[Number]:
    """A lone "one" is left out: it is far more often a pronoun than a quantity."""
    end = 0
    for first in _WORD.finditer(text):
        word = caseless(first[0])
        if first.start() < end:
            continue
        if word in _VALUES:
            value, place, end = _read_on(text, first.end(), _VALUES[word])
        elif word in _LONE_VALUES:
            value, place, end = _read_on(text, first.end(), _LONE_VALUES[word])
        elif word == "a":
            value, place, end = _read_on(text, first.end(), Decimal(1))
        else:
            continue
        if word in _NEED_A_MULTIPLIER and value < 1:
            end = first.end()
            continue
        if fraction := _fraction(text, first.start(), value, end):
            value, _, end = _read_on(text, fraction[1], fraction[0])
            place = FRACTION_PLACE if value < 100 else Decimal(1)
            if (of_a := _OF_A.match(text, end)) and measure_at(text, of_a.end()):
                end = of_a.end()
        tail = read_tail(text, end, "")
        if (value != 1 or (tail.unit and word != "a")) and not _PART_OF_A_WORD.match(text, end):
            yield Number(
                text=text[first.start() : tail.end],
                value=plain(value),
                unit=tail.unit,
                start=first.start(),
                end=tail.end,
                precision=place,
                measure=measure_at(text, tail.end),
            )


def _fraction(text: str, start: int, value: Decimal, end: int) -> tuple[Decimal, int] | None:
    """Where `value` opens "two thirds" or "two and three quarters", their value and end."""
    if more := _AND_A_FRACTION.match(text, end):
        word = caseless(more[1])
        top = _VALUES.get(word, Decimal(word == "a"))
        part = _simple_fraction(top, text, *more.span(1)) if top else None
        if not part or text.startswith(" of ", part[1]):  # "buys six and a third of them rot"
            return None
        return value + part[0], part[1]
    return _simple_fraction(value, text, start, end)


def _read_on(text: str, end: int, group: Decimal) -> tuple[Decimal, Decimal, int]:
    """Takes further words while they build one number: "two hundred and forty thousand"."""
    total, last, ceiling = Decimal(0), group, Decimal("Infinity")
    if half := _AND_A_HALF.match(text, end):
        group, end = group + Decimal("0.5"), half.end()
    while (gap := _GAP.match(text, end)) and (following := _WORD.match(text, gap.end())):
        word = caseless(following[0])
        if word in _FACTORS and 0 < group < _FACTORS[word] < ceiling:
            last = _FACTORS[word]
            group *= last
            if last >= 1000:
                total, group, ceiling = total + group, Decimal(0), last
        elif last >= 20 and 1 <= _VALUES.get(word, 0) < 10 ** last.adjusted():
            last = _VALUES[word]
            group += last
        else:
            break
        end = following.end()
    value = total + group
    return value, Decimal("0.1") if value % 1 else Decimal(1), end


def _simple_fraction(top: Decimal, text: str, start: int, end: int) -> tuple[Decimal, int] | None:
    """Its value and end, where the number `top`, spelt from `start` to `end`, opens a fraction."""
    word = _DENOMINATOR.match(text, end)
    if not word or not word.lastindex:
        return None
    bottom, near = list(_ORDINALS)[word.lastindex - 1], max(start - _NEAR, 0)
    if top % 1 or top >= bottom:
        return None
    if bottom == 4 and (
        top == 2  # that would be "half"
        or _PERIODS_BEFORE.search(text, near, start)
        or _PERIODS_AFTER.match(text, word.end())
    ):
        return None
    is_share = text.startswith(" of ", word.end())
    is_all = _STATED.search(text, near, start) and _CLOSED.match(text, word.end())
    if _OTHER_SENSES.fullmatch(word[0]) and not (is_share or is_all):
        return None
    return read_fraction(f"{top}/{bottom}").value, word.end()
