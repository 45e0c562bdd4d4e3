"""Numbers spelt out in words, as word problems have them."""

import re
from collections.abc import Iterator
from decimal import Decimal

from engine.intake.digits import plain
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
_GAP = re.compile(r"(?<=hundred) and |(?<=half) an? |(?<=quarter) of a |[ -]", re.IGNORECASE)
_AND_A_HALF = re.compile(r" (?:and a half|с половиной)\b", re.IGNORECASE)
_NEED_A_MULTIPLIER = ("пол", "quarter", "четверть")  # alone: a floor, three months
_PART_OF_A_WORD = re.compile(
    r"-[^\W\d]|[ -](?:thirds?|quarters?|fifths?|tenths?|трет[иь]|четверти)\b"
)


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
