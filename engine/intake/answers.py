"""Finds the competing answers of a text: in a list, or in a row of numbers joined by "or"."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from engine.intake import cues
from engine.intake.listing_role import role_of
from engine.intake.listings import Item, listings
from engine.intake.sums import Token, equations
from engine.intake.types import Number

_MAX_LISTINGS = 8
_UNIT_AND_REMARK = r"\.?(?: ?/?[^\W\d]{1,12}\.?){0,2}?(?: \([^()\d]{1,30}\))?"
_OR = re.compile(
    rf"{_UNIT_AND_REMARK},? (?:vs?\.?|versus|or|или|либо|против)"
    r" (?:(?:is it|вс[её] же|вс[её]-таки|about|около|на|в|за|by) )?[~≈]?",
    re.IGNORECASE,
)
_COMMA = re.compile(r"(?:[,;]| /) [~≈]?")
_CLOSES = re.compile(rf"{_UNIT_AND_REMARK} ?(?:[?!.,\n]+|\Z)")
_LEADS_TO_A_RESULT = re.compile(
    r"(?:[^\w\s]|\b(?:it|is|это|будет|выйдет)|\A)\s*[~≈]?\Z", re.IGNORECASE
)
_NEAR = 30


class Found(NamedTuple):
    items: Sequence[Item] = ()
    hidden: tuple[int, int] | None = None  # the stretch of the text that the problem must lose
    unsure: bool = False
    guessed: bool = False  # the items look like answers, and may yet be inputs


def find_answers(text: str, numbers: Sequence[Number], tokens: Sequence[Token]) -> Found:
    unsure = False
    for listing in islice(listings(text), _MAX_LISTINGS):
        role = role_of(listing, text, numbers)
        if role in ("answers", "likely"):
            start, end = listing.items[0].start, listing.items[-1].end
            hidden = start, len(text) if _only_appeals(text[end:]) else end
            return Found(listing.items, hidden, guessed=role == "likely")
        unsure |= role == "unsure"
    return _alternatives(text, numbers) or _lone_equation(text, tokens) or Found(unsure=unsure)


def _only_appeals(rest: str) -> bool:
    """A closing "who is right?" goes with the answers: without them it means nothing."""
    appeals = cues.WHO_IS_RIGHT.search(rest) and not cues.QUANTITY.search(rest)
    return bool(appeals) and len(rest.split()) < 5


def _alternatives(text: str, numbers: Sequence[Number]) -> Found | None:
    """The last numbers of the text, where they form a row that ends a sentence."""
    row = _last_row(text, numbers)
    closing = _CLOSES.match(text, row[-1].end) if len(row) > 1 else None
    if not closing or len({number.unit for number in row} - {""}) > 1:
        return None
    lead, rest = text[: row[0].start], text[closing.end() :]
    appeals = bool(cues.WHO_IS_RIGHT.search(rest))
    chooses = cues.CHOICE.search(lead) and not cues.QUANTITY.search(lead)
    if (rest.strip() and not appeals) or chooses:
        return None
    sentence = re.split(r"\n|[.?!] ", lead)[-1]
    if cues.CONDITION.search(re.split("[,:;—] ", sentence)[-1]) and cues.wants_a_figure(sentence):
        return Found(unsure=True)  # "how much if delivery is 60 or 70?"
    given = len(numbers) - len(row)
    asked = appeals or cues.asks(text) or _LEADS_TO_A_RESULT.search(lead[-_NEAR:])
    if not ((given and asked) or given > 2 or cues.wants_a_figure(lead)):
        return None
    return Found([Item("", n.start, n.start, n.end) for n in row], (row[0].start, len(text)))


def _last_row(text: str, numbers: Sequence[Number]) -> Sequence[Number]:
    first = len(numbers) - 1
    while first > 0 and _OR.fullmatch(text, numbers[first - 1].end, numbers[first].start):
        first -= 1
    has_or = first < len(numbers) - 1
    listed = first
    while listed > 0 and _COMMA.fullmatch(text, numbers[listed - 1].end, numbers[listed].start):
        listed -= 1
    # In "fee 19%, 12% or 15%?" the first number has a name of its own and is an input.
    before = text[: numbers[listed].start][-_NEAR:] if numbers else ""
    if listed < first and not _LEADS_TO_A_RESULT.search(before):
        listed += 1
    return numbers[listed:] if has_or or cues.ANSWERS_FOLLOW.search(before) else ()


def _lone_equation(text: str, tokens: Sequence[Token]) -> Found | None:
    """A single sum with its result, "17 × 23 = 381, right?", is a problem with one answer."""
    written = list(islice(equations(tokens), 2))
    if len(written) != 1 or written[0].right.signs:
        return None
    start, result = written[0].left.tokens[0].start, written[0].right.numbers[0]
    goes_on = any(token.number and token.start > result.start for token in tokens)
    if goes_on or cues.wants_a_figure(text[result.end :]):
        return None
    end = len(text) if _only_appeals(text[result.end :]) else result.end
    return Found([Item("", start, start, result.end)], (result.start, end))
