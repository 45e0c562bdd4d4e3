"""Reads a request with no model: its language, numbers, competing answers and kind."""

import re
from collections.abc import Collection, Iterable, Sequence
from decimal import Decimal
from itertools import count

from engine.intake.answers import Found, find_answers
from engine.intake.clean import clean
from engine.intake.final_number import final_number
from engine.intake.kind import kind_of, may_hide_answers, opinions
from engine.intake.language import detect_language
from engine.intake.listings import LETTERS, Item, split_label
from engine.intake.numbers import find_numbers
from engine.intake.slips import find_slips
from engine.intake.sums import equations, tokenize
from engine.intake.types import Intake, Number, Offer
from engine.notice import ArbiterError
from engine.request import MAX_ANSWERS, Language, Request


def read(request: Request) -> Intake:
    text = clean(request.text).strip()
    answers = [answer for answer in (clean(answer).strip() for answer in request.answers) if answer]
    # The language asked for words the reply; "1,500" is still read as its writer meant it.
    typed_in = detect_language(text, default=detect_language(" ".join(answers)))
    language = request.language or typed_in
    numbers = find_numbers(text, typed_in)
    tokens = tokenize(text, numbers)
    found = find_answers(text, numbers, tokens)
    if found.guessed and answers:  # with the answers given apart, a doubtful list is inputs
        found = Found()
    if len(found.items) + len(answers) > MAX_ANSWERS:
        raise ArbiterError("request.too_many_answers", limit=MAX_ANSWERS)

    hidden = (found.hidden,) if found.hidden else ()
    problem = _without(text, hidden)
    given = find_numbers(problem, typed_in) if hidden else numbers
    inputs = {number.value for number in given}
    offers = [_listed_offer(item, text, numbers, typed_in, inputs) for item in found.items]
    offers += [_offer(*split_label(answer), typed_in, inputs) for answer in answers]

    if offers or request.as_calculation:
        kind = "calculation"
    else:
        kind = kind_of(text, numbers, tokens, has_files=bool(request.files))
    if offers:
        run_on = not answers and (found.guessed or opinions(problem, given) > 0)
    else:
        run_on = kind != "claim" and (found.unsure or may_hide_answers(text, numbers))
    return Intake(
        kind=kind,
        language=language,
        text=text,
        problem=problem,
        numbers=numbers,
        offers=_labelled(offers, language),
        run_on=run_on,
        guessed=found.guessed,
        hidden=hidden,
    )


def with_offers(intake: Intake, offers: Sequence[tuple[str, Number]]) -> Intake:
    """A model pointed at these of `intake.numbers` as competing answers; `problem` loses them."""
    text = intake.text
    workings = {
        equation.right.tokens[0].start: equation.left.tokens[0].start
        for equation in equations(tokenize(text, intake.numbers))
    }
    hidden, added = list(intake.hidden), []
    for label, number in sorted(offers, key=lambda offer: offer[1].start):
        if any(start <= number.start < end for start, end in hidden):
            continue
        written = text[workings.get(number.start, number.start) : number.end]
        slips = find_slips(written, detect_language(text))
        added.append(Offer(label=label.strip(), text=written, number=number, slips=slips))
        hidden.append((number.start, number.end))
    update = {
        "kind": "calculation",
        "problem": _without(text, hidden),
        "offers": _labelled([*intake.offers, *added], intake.language),
        "run_on": False,
        "hidden": tuple(sorted(hidden)),
    }
    return intake.model_copy(update=update)


def without_guess(intake: Intake) -> Intake:
    """A model saw that the list which code took for answers holds the problem's inputs."""
    update = {"problem": intake.text, "offers": (), "hidden": (), "guessed": False}
    return intake.model_copy(update=update)


def _offer(label: str, text: str, typed_in: Language, inputs: Collection[Decimal]) -> Offer:
    # A pasted solution may be in another language than the problem; a few words do not tell.
    language = detect_language(text, typed_in) if len(text.split()) > 10 else typed_in
    number = final_number(text, language, inputs)
    return Offer(label=label, text=text, number=number, slips=find_slips(text, language))


def _listed_offer(
    item: Item,
    text: str,
    numbers: Sequence[Number],
    typed_in: Language,
    inputs: Collection[Decimal],
) -> Offer:
    body = text[item.body : item.end].strip().rstrip(",;")
    offer = _offer(item.label, body, typed_in, inputs)
    # In place a number has its offsets, and the multiplier that it shares: "225 или 134 тыс".
    for number in reversed(numbers):
        if (
            offer.number
            and item.body <= number.start < item.end
            and number.text == offer.number.text
        ):
            in_place = number.model_copy(update={"is_loss": offer.number.is_loss})
            return offer.model_copy(update={"number": in_place})
    return offer


def _labelled(offers: Sequence[Offer], language: Language) -> tuple[Offer, ...]:
    """Every offer gets a label of its own."""
    taken = {offer.label.upper() for offer in offers}
    letters = (
        letter
        for letter in (*LETTERS[language], *map(str, range(len(offers))))
        if letter not in taken
    )
    labels: list[str] = []
    for offer in offers:
        label = offer.label or next(letters)
        repeats = (f"{label} {repeat}" for repeat in count(2))
        labels.append(
            next(name for name in repeats if name not in labels) if label in labels else label
        )
    return tuple(
        offer.model_copy(update={"label": label})
        for offer, label in zip(offers, labels, strict=True)
    )


def _without(text: str, hidden: Iterable[tuple[int, int]]) -> str:
    """Where answers stood inside a sentence, a question mark stands."""
    for start, end in sorted(hidden, reverse=True):
        before = text[:start].rstrip(" ~≈")
        in_sentence = re.search(r"[^\n.?!]\Z", before)
        text = before + (" ?" if in_sentence else "") + text[end:]
    return text.strip()
