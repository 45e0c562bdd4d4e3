"""Picks the number that an answer arrives at, from one word to a whole pasted solution."""

import re
from collections.abc import Collection, Sequence
from decimal import Decimal

from engine.arithmetic import decimal_text
from engine.intake.cues import LOSS, OPENS_WITH_A_FIGURE, RESULT
from engine.intake.markup import plain_math
from engine.intake.measures import rates
from engine.intake.numbers import find_numbers, placed
from engine.intake.sums import sum_at, tokenize
from engine.intake.types import Number
from engine.request import Language

_DECLARED = re.compile(
    r"⟦(?P<boxed>[^⟦⟧]{1,200})⟧"
    r"|(?:\b(?:answer|ответ)(?: ?[:=—]| [-–] | is\b:?|(?= \d)|$)|^#### (?=\S+$)"
    r"|^(?:итого?|result):(?![^=≈]{0,2000}+[=≈]))\s*",
    re.IGNORECASE | re.MULTILINE,
)
_SENTENCE = re.compile(r"(?:[^\n.!?]|[.!?](?! [A-ZА-Я]))+")
_CHECK = re.compile(r"\W*(?:проверка|проверим|check|verify|note|p\.?s\b|примечание)", re.IGNORECASE)
_THEN_A_REMARK = re.compile(
    r"(?: ?/?[^\W\d]{1,12}){0,3} ?(?:[,;(]|\. |[-–—] [^\W\d]|$)| (?:because|since|потому|так как"
    r"|т\.к|если|if)\b",
    re.IGNORECASE,
)
_SYMBOLIC = re.compile(
    r"\b[A-Za-z] ?[-+*/^] ?\d|\d[A-JN-Wa-fnyz]\b|\d ?[-+*^] ?[A-Za-z]\b|\\sqrt|√|\\pi|π"
)
_RANGE = re.compile(r"[-–—]|\.\.\.?|…| (?:до|to) ")
_DENIED = re.compile(r"\b(?:not|не) [~≈]?\Z", re.IGNORECASE)
_LOSS_BEFORE = re.compile(rf"{LOSS.pattern}(?: [^\W\d]+)?:? [~≈]?\Z", re.IGNORECASE)
_LOSS_AFTER = re.compile(rf"\.? {LOSS.pattern}", re.IGNORECASE)
_COMPUTED_PLACE = Decimal("0.01")
_REACH = 40


def final_number(answer: str, language: Language, inputs: Collection[Decimal]) -> Number | None:
    """None for a choice, a date, a range or an expression. `inputs` are the problem's numbers."""
    text = plain_math(answer).strip()
    for declared in reversed(list(_DECLARED.finditer(text))[-3:]):
        statement = declared["boxed"] or text[declared.end() :].partition("\n")[0]
        if numbers := _figures(statement, language):
            return _leading(statement, numbers) or _stated(statement, numbers, inputs)
    first_line, _, rest = text.partition("\n")
    numbers = _figures(first_line, language)
    if (not rest or len(numbers) == 1) and (leading := _leading(first_line, numbers)):
        worked_on = leading.value in inputs and (rest or RESULT.search(text, leading.end))
        if not worked_on:
            return leading
    for sentence in reversed(_SENTENCE.findall(text)):
        if not _CHECK.match(sentence) and (numbers := _figures(sentence, language)):
            return _stated(sentence, numbers, inputs)
    return None


def _figures(text: str, language: Language) -> list[Number]:
    """As an answer means them: "2 h 30 min" is one, and the first of "not 5 but 6" is none."""
    found: list[Number] = []
    for number in find_numbers(text, language):
        near = max(number.start - _REACH, 0)
        if _DENIED.search(text, near, number.start):
            continue
        if _LOSS_BEFORE.search(text, near, number.start) or _LOSS_AFTER.match(text, number.end):
            found.append(number.model_copy(update={"is_loss": True}))
        elif found and (whole := _joined(found[-1], number, text)):
            found[-1] = whole
        else:
            found.append(number)
    return found


def _joined(head: Number, rest: Number, text: str) -> Number | None:
    link = text[head.end : rest.start].replace(".", "").split()
    rate = next(iter(rates(head.measure, rest.measure) or ()), 0)
    if link not in ([head.measure], [head.measure, "and"], [head.measure, "и"]):
        return None
    if not 0 < rest.value < rate:
        return None
    whole = rest.model_copy(update={"value": head.value * rate + rest.value})
    return placed(whole, text, head.start, rest.end)


def _leading(text: str, numbers: Sequence[Number]) -> Number | None:
    """The number of "412 ₽, before returns": the result first, then how it was reached."""
    opening = OPENS_WITH_A_FIGURE.match(text)
    if not numbers or not opening or opening.end() != numbers[0].start:
        return None
    return numbers[0] if _THEN_A_REMARK.match(text, numbers[0].end) else None


def _stated(text: str, numbers: Sequence[Number], inputs: Collection[Decimal]) -> Number | None:
    if _SYMBOLIC.search(re.split("[=≈]", text)[-1]):
        return None
    typed = [number for number in numbers if not number.text[0].isalpha()] or numbers
    if (
        len(typed) == 2
        and _RANGE.fullmatch(text, typed[0].end, typed[1].start)
        and typed[0].value < typed[1].value
    ):
        return None
    results = [number for number in typed if _is_result(text, number)]
    fresh = [number for number in typed if number.value not in inputs]
    chosen = results[-1] if results else (fresh or typed)[0]
    if results and chosen.value in inputs and fresh and "=" not in text:
        chosen = fresh[-1]
    return _whole_sum(text, numbers, chosen)


def _is_result(text: str, number: Number) -> bool:
    cues = list(RESULT.finditer(text, max(number.start - _REACH, 0), number.start))
    return bool(cues) and not any(map(str.isdigit, text[cues[-1].end() : number.start]))


def _whole_sum(text: str, numbers: Sequence[Number], chosen: Number) -> Number:
    """Where the number only opens an expression, such as 768/25, the expression's value."""
    tokens = tokenize(text, numbers)
    first = next((i for i, token in enumerate(tokens) if token.end > chosen.start), 0)
    while first and tokens[first - 1].kind not in ("other", "="):
        first -= 1
    written = sum_at(tokens, first)
    value = written.value() if written.signs and len(written.numbers) > 1 else None
    if value is None or chosen not in written.numbers:
        return chosen
    before = [token.kind for token in tokens[:first] if token.kind != "other"]
    if before == ["number", "="] and (result := tokens[first - 2].number):
        return result  # 77 = 1500 - 1423
    computed = Decimal(decimal_text(value))
    place = Decimal(1) if value.denominator == 1 else _COMPUTED_PLACE
    number = Number(text="", value=computed, precision=place)
    return placed(number, text, written.tokens[0].start, written.tokens[-1].end)
