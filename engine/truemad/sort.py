"""Where code cannot tell, a model says what a text is and points at its competing answers."""

import re
from collections.abc import Mapping

from engine.intake.reader import with_offers, without_guess
from engine.intake.types import Intake, Number
from engine.models.ask import Task, UnreadableError, ask
from engine.models.base import USELESS_REPLY, ModelError
from engine.request import MAX_ANSWERS
from engine.run import Run
from engine.truemad.givens import name_numbers
from engine.truemad.prose import LABEL

Offers = list[tuple[str, Number]]  # each with its label

SORT = Task(
    "engine.truemad",
    "sort",
    max_tokens=150,
    examples=(
        ({"text": "Everest is 8 849 [n1] m high"}, "claim"),
        (
            {"text": "40 [n1] mugs at $5 [n2], Ann says 200 [n3] but I got 180 [n4]"},
            "calculation\nn3 | Ann\nn4 | I",
        ),
        ({"text": "Total with 8% [n1] tax?\nDesk: $90 [n2]\nLamp: $40 [n3]"}, "calculation\nnone"),
    ),
)
_KIND = re.compile(r"\W*(?:kind\W+)?(claim|calculation)\b", re.IGNORECASE)
_POINTER = re.compile(r"\b(n\d+)\b\]?(?: *\|([^|\n]*))?")


async def sort_out(intake: Intake, run: Run) -> Intake:
    """The kind that comes back is never `unclear`."""
    named = name_numbers(intake.numbers)
    call = SORT.call("sort", {"text": _marked(intake.text, named)})
    try:
        is_claim, offers = await ask(run.scorer, call, lambda reply: _read(reply, named, intake))
    except ModelError as error:
        if error.cause not in USELESS_REPLY:
            raise
        is_claim, offers = not (intake.run_on or intake.offers), None
    if is_claim and intake.kind != "calculation":
        return intake.model_copy(update={"kind": "claim", "run_on": False})
    if intake.guessed and offers is not None and not _any_hidden(offers, intake):
        intake = without_guess(intake)
    if offers:
        intake = with_offers(intake, offers)
    return intake.model_copy(update={"kind": "calculation", "run_on": False})


def _any_hidden(offers: Offers, intake: Intake) -> bool:
    return any(start <= n.start < end for _, n in offers for start, end in intake.hidden)


def _marked(text: str, named: Mapping[str, Number]) -> str:
    """The text with each number's name after it."""
    parts, start = [], 0
    for ref, number in named.items():
        parts.append(f"{text[start : number.end]} [{ref}]")
        start = number.end
    return "".join(parts) + text[start:]


def _read(reply: str, named: Mapping[str, Number], intake: Intake) -> tuple[bool, Offers | None]:
    """The offers are None where the reply neither points at any nor says that there are none."""
    kind = _KIND.match(reply)
    if not kind:
        raise UnreadableError("the first line must be `claim` or `calculation`")
    labels = dict(_POINTER.findall(reply))
    if unknown := labels.keys() - named.keys():
        raise UnreadableError(f"the text has no number {min(unknown)}")
    if len(labels) > MAX_ANSWERS:
        raise UnreadableError(f"point at no more than {MAX_ANSWERS} answers")
    offers = []
    for ref in filter(labels.__contains__, named):
        label = labels[ref].strip()
        # A label is the person's own words or a letter, never the model's.
        offers.append((label if len(label) <= LABEL and label in intake.text else "", named[ref]))
    is_said = offers or re.search(r"\bnone\b", reply, re.IGNORECASE)
    return kind[1].casefold() == "claim", offers if is_said else None
