"""Decides whether a list, or a row of numbers joined by "or", holds the competing answers."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from engine.intake import cues
from engine.intake.layout import Item, Listing, listings
from engine.intake.types import Number
from engine.request import MAX_ANSWERS

_Role = Literal["answers", "inputs", "unsure"]

_MAX_LISTINGS = 8
_UNIT_WORDS = r"(?: ?/?[^\W\d]{1,12}\.?){0,2}?"
_OR = re.compile(
    rf"{_UNIT_WORDS}(?: \([^()\d]{{1,30}}\))?,? (?:vs\.?|versus|or|или|либо|против)"
    r" (?:(?:is it|всё же|все же|вс[её]-таки|about|около) )?[~≈]?",
    re.IGNORECASE,
)
_COMMA = re.compile(r"[,;] [~≈]?")
_CLOSES = re.compile(rf"{_UNIT_WORDS}(?: \([^()\d]{{1,30}}\))? ?(?:[?!.,\n]+|\Z)")


class Found(NamedTuple):
    """`hidden` is the stretch of the text that the answers take up."""

    items: Sequence[Item] = ()
    hidden: tuple[int, int] | None = None
    unsure: bool = False


def find_answers(text: str, numbers: Sequence[Number]) -> Found:
    unsure = False
    for _, listing in zip(range(_MAX_LISTINGS), listings(text), strict=False):
        role = _role(listing, text, numbers)
        if role == "answers":
            start, end = listing.items[0].start, listing.items[-1].end
            return Found(listing.items, (start, _past_appeal(text, end)))
        unsure |= role == "unsure"
    return _alternatives(text, numbers) or Found(unsure=unsure)


def asks(text: str) -> bool:
    return bool(
        "?" in text
        or cues.COMPUTE.search(text)
        or re.search(r"(?i)\bсколько\b|\bhow m(?:uch|any)\b", text)
    )


def _past_appeal(text: str, end: int) -> int:
    """A closing "who is right?" goes with the answers: without them it means nothing."""
    rest = text[end:]
    only_appeals = (
        cues.WHO_IS_RIGHT.search(rest) and len(rest.split()) < 5 and not asks(rest.replace("?", ""))
    )
    return len(text) if only_appeals else end


def _role(listing: Listing, text: str, numbers: Sequence[Number]) -> _Role:
    items = listing.items
    lead, rest = text[: items[0].start], text[items[-1].end :]
    bodies = [text[item.body : item.end].strip() for item in items]
    if not all(bodies) or all(
        asks(body) and len(body.split()) > 3 and "=" not in body for body in bodies
    ):
        return "inputs"  # the parts of a question
    given = sum(not items[0].start <= number.start < items[-1].end for number in numbers)
    own = [
        [number for number in numbers if item.body <= number.start < item.end]
        for item in items[: MAX_ANSWERS + 1]
    ]
    header = re.split(r"[\n.?!]", lead.rstrip())[-1]
    disputed = bool(
        cues.WHO_IS_RIGHT.search(f"{lead[-60:]} {rest}") or cues.ANSWERS_FOLLOW.search(header)
    )
    if not disputed and header.endswith(":") and cues.INPUTS_FOLLOW.search(header):
        return "inputs"
    if asks(rest) and not asks(lead) and not cues.WHO_IS_RIGHT.search(rest):
        is_dispute = disputed or _has_speakers(items)
        return "unsure" if is_dispute and given else "inputs"
    if listing.marked:
        if given and not any(own):
            return "answers" if asks(lead) else "inputs"
        worked = all("=" in body for body in bodies)
        is_problem = given or worked or cues.HOW_MUCH.search(lead) or cues.COMPUTE.search(lead)
        if not given and cues.CHOICE.search(lead):
            return "inputs"
        return "answers" if any(own) and is_problem else "inputs"
    if not all(own) or len(items) > MAX_ANSWERS or _look_like_inputs(items, own, text):
        return "inputs"
    return _unmarked_role(items, bodies, lead, given, disputed)


def _unmarked_role(
    items: Sequence[Item], bodies: Sequence[str], lead: str, given: int, disputed: bool
) -> _Role:
    if disputed and lead.strip():
        return "answers"
    if (
        all("=" in body for body in bodies)
        and not _has_speakers(items)
        and not all(item.label.isalpha() for item in items)
    ):
        return "unsure"  # perhaps the steps of one solution
    if given < 2 and cues.TOTAL.search(lead):
        return "unsure" if _has_speakers(items) else "inputs"
    if cues.CHOICE.search(lead) and not cues.HOW_MUCH.search(lead):
        return "inputs"
    if _has_speakers(items) and (given or asks(lead)):
        return "answers"
    if not asks(lead):
        return "unsure" if given > 1 and all(len(body.split()) < 4 for body in bodies) else "inputs"
    return "answers" if given else "unsure"


def _has_speakers(items: Sequence[Item]) -> bool:
    return any(cues.SPEAKER.search(item.label) for item in items)


def _look_like_inputs(items: Sequence[Item], own: Sequence[Sequence[Number]], text: str) -> bool:
    if _has_speakers(items) and not any(cues.INPUT_NAME.fullmatch(item.label) for item in items):
        return False
    named = 0
    for item, numbers in zip(items, own, strict=True):
        first = numbers[0]
        counted = re.match(r" [^\W\d]+", text[first.end : item.end]) if not first.unit else None
        name = text[item.start : first.start] + (counted[0] if counted and not item.label else "")
        named += bool(cues.INPUT_NAME.search(name))
    units = {numbers[0].unit for numbers in own if len(numbers) == 1} - {""}
    tails = {
        text[numbers[0].end : item.end].strip() for item, numbers in zip(items, own, strict=True)
    }
    same_thing = (
        len(tails) == 1 and tails != {""} and not any(item.label.isalpha() for item in items)
    )
    return len(units) > 1 or (named * 2 >= len(items) and not same_thing)


def _alternatives(text: str, numbers: Sequence[Number]) -> Found | None:
    """The last numbers of the text, where they are joined by "or" or "vs" and end a sentence."""
    row = list(numbers[-1:])
    for number in reversed(numbers[:-1]):
        link = text[number.end : row[0].start]
        listed = len(row) > 1 and _COMMA.fullmatch(link) and _stands_alone(text, number, row[0])
        if not (_OR.fullmatch(link) or listed):
            break
        row.insert(0, number)
    closing = _CLOSES.match(text, row[-1].end) if len(row) > 1 else None
    if not closing or len({number.unit for number in row} - {""}) > 1:
        return None
    lead, rest = text[: row[0].start], text[closing.end() :]
    clause = re.split(r"[\n.?!,:;—]", lead.rstrip(" ~≈"))[-1]
    appeals = bool(cues.WHO_IS_RIGHT.search(rest))
    given = len(numbers) - len(row)
    if (rest.strip() and not appeals) or (
        cues.CHOICE.search(lead) and "сколько" not in lead.lower() and "how m" not in lead.lower()
    ):
        return None
    if cues.CONDITION.search(clause) and cues.HOW_MUCH.search(re.split(r"[\n.?!]", lead)[-1]):
        return Found(unsure=True)  # "what if delivery is 60 or 70?"
    asked = appeals or asks(text)
    if not ((given and (asked or not clause.strip())) or given > 2 or cues.HOW_MUCH.search(lead)):
        return None
    items = [Item("", number.start, number.start, number.end) for number in row]
    return Found(items, (row[0].start, len(text)))


def _stands_alone(text: str, number: Number, following: Number) -> bool:
    """In "fee 19%, 12% or 15%?" the first number has a name of its own and is an input."""
    before = text[max(number.start - 20, 0) : number.start].rstrip(" ~≈")
    opens = not before[-1:].isalpha() or bool(
        re.search(r"(?i)\b(?:it|is|это|будет|выйдет)\Z", before)
    )
    return opens and number.unit in ("", following.unit)
