"""The calls of a round: advice to an agent, a review of a person's answer, and a revision."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from engine.arithmetic import FormulaError
from engine.intake.types import Offer
from engine.models.ask import Task, UnreadableError, ask
from engine.truemad.agents import Agent, Person
from engine.truemad.compare import matches
from engine.truemad.draft import RESULT, Draft, read_draft, read_variant
from engine.truemad.givens import Givens
from engine.truemad.prose import CALENDAR, CONSTANTS, PARAGRAPH, figures_in
from engine.truemad.sheet import assumed_in
from engine.truemad.solution import (
    Alternative,
    Solution,
    describe,
    read_solution,
    vary,
    with_variants,
)
from engine.truemad.solve import ask_to_mend

ADVISE = Task("engine.truemad", "advise", max_tokens=300)
REVIEW = Task("engine.truemad", "review", max_tokens=450)
REVISE = Task("engine.truemad", "revise", max_tokens=1100)

Response = Literal["accepted", "rejected", "partly"]
# Told to write in Russian, models translate the form's own words too.
_RESPONSES: dict[str, Response] = {
    **dict.fromkeys(("accept", "приним", "принят", "соглас"), "accepted"),
    **dict.fromkeys(("reject", "отклон", "отверг", "не приним", "не соглас"), "rejected"),
    **dict.fromkeys(("part", "частично"), "partly"),
}
_RESPONSE = re.compile(
    rf"\W*({'|'.join(_RESPONSES)})\w*(?: (?:accept|приним|соглас)\w*)?\W*(.*)", re.IGNORECASE
)
_KEEP = re.compile(r"^\W*(?:keep|оставля\w+|оставить)\b", re.IGNORECASE | re.MULTILINE)
_LATIN = str.maketrans("АР", "AP")


@dataclass(frozen=True)
class Review:
    """What one agent made of one person's answer, while it held `held`."""

    person: Person
    agent: Agent
    held: Solution
    advice: str
    reading: Alternative | None = None  # a fair reading under which code gets the person's figure
    error: str = ""
    retraced: Alternative | None = None  # the error as a change to the sheet, which gives it too
    method: Alternative | None = None  # the method that the person states, where it misses
    same: bool = False  # the agent's conclusion in other words
    flaw: str = ""

    @property
    def working(self) -> str:
        if self.reading:
            return describe(self.reading)
        return describe(self.retraced, "error") if self.retraced else ""


@dataclass(frozen=True)
class Heard:
    """All that one agent is shown before it revises. Agents go by their ids."""

    others: Mapping[str, str]
    advice: Mapping[str, str]
    people: Sequence[Person]
    reviews: Sequence[Review]


@dataclass(frozen=True)
class Rethink:
    solution: Solution
    responses: Mapping[str, tuple[Response, str]]
    divide: str  # the assumption on which it still differs from others

    @property
    def flaw(self) -> str:
        return self.solution.flaw


async def advise(agent: Agent, own: Solution, theirs: Solution, givens: Givens, place: str) -> str:
    def read(reply: str) -> str:
        if not reply.strip():
            raise UnreadableError("the advice is empty")
        return reply.strip()[:PARAGRAPH]

    data = {**givens.data, **agent.manner, "yours": own.text, "theirs": theirs.text}
    return await ask(agent.model, ADVISE.call(place, data), read)


async def review(agent: Agent, own: Solution, person: Person, givens: Givens, place: str) -> Review:
    data = {**givens.data, "yours": own.text, **_present(person)}
    return await ask_to_mend(
        agent.model,
        REVIEW.call(place, data),
        givens,
        lambda reply: _read_review(reply, agent, own, person, givens),
    )


def _present(person: Person) -> dict[str, object]:
    slips = [
        f"{slip.expression} is {slip.actual}, not {slip.stated}" for slip in person.offer.slips
    ]
    return {"answer": person.offer.text} | ({"slips": slips} if slips else {})


def _read_review(reply: str, agent: Agent, own: Solution, person: Person, givens: Givens) -> Review:
    draft = read_draft(reply)
    advice = draft.last("advice") or ("" if draft.remarks else reply.strip())
    if not advice:
        raise UnreadableError("there is no line `advice: ...`")
    offer, mistake = person.offer, read_variant(draft.last("error"))
    stated = figures_in(offer.text, givens.language)
    explains_itself = offer.number is None or len(stated) > 1 or len(offer.text.split()) > 3
    reading, retraced, flaw = None, None, ""
    if offer.number and own.result.value is not None:
        for variant in filter(lambda each: each.changes, [*draft.variants, mistake]):
            try:
                tried = vary(own, variant, givens, stated - {offer.number.value})
            except FormulaError as error:
                flaw = str(error)
                continue
            if matches(offer.number, tried.result):
                reading, retraced = (reading, tried) if variant is mistake else (tried, retraced)
    return Review(
        person,
        agent,
        own,
        advice[:PARAGRAPH],
        reading,
        # For a bare figure, a cause that code cannot retrace is only a guess.
        mistake.other if retraced or explains_itself or own.conclusion else "",
        retraced,
        _missing_method(draft, own, offer, givens) if explains_itself and not retraced else None,
        same=bool(own.conclusion) and draft.last("same").casefold().startswith("yes"),
        flaw=flaw,
    )


def _missing_method(
    draft: Draft, own: Solution, offer: Offer, givens: Givens
) -> Alternative | None:
    """The person's own method as code computes it, where that does not give their figure."""
    said = draft.last("method")
    if not (offer.number and own.sheet and own.result.value is not None):
        return None
    variant = read_variant(said)
    if variant.changes:
        try:
            tried = vary(own, variant, givens, figures_in(offer.text, givens.language))
        except FormulaError:
            return None
    elif said.casefold().startswith("mine"):
        tried = Alternative(variant, own.sheet)
    else:
        return None
    return None if matches(offer.number, tried.result) else tried


async def revise(agent: Agent, own: Solution, heard: Heard, givens: Givens, place: str) -> Rethink:
    workings = {r.person: {"working": r.working} for r in heard.reviews if r.working}
    shown = {
        "others": heard.others,
        "people": {each.id: _present(each) | workings.get(each, {}) for each in heard.people},
        "advice": heard.advice,
    }
    data = {**givens.data, **agent.manner, "yours": own.text}
    data |= {key: value for key, value in shown.items() if value}
    results = {each.offer.number.value for each in heard.people if each.offer.number}
    results |= {Decimal(step.value) for step in own.sheet.steps} if own.sheet else set()

    def read(reply: str) -> Rethink:
        rethink = _read_revision(reply, own, givens)
        added = assumed_in(rethink.solution.sheet) - assumed_in(own.sheet) - CONSTANTS - CALENDAR
        if copied := added & results:
            raise UnreadableError(f"{min(copied)} is a result; write the formula that gives it")
        return rethink

    return await ask_to_mend(agent.model, REVISE.call(place, data), givens, read)


def _read_revision(reply: str, own: Solution, givens: Givens) -> Rethink:
    draft = read_draft(reply)
    responses = _responses(draft)
    rejects_all = {response for response, _why in responses.values()} == {"rejected"}
    is_new = any(line.name == RESULT for line in draft.lines) or draft.last("answer")
    if not is_new and not draft.lines and (rejects_all or _KEEP.search(reply)):
        solution = with_variants(own, draft.variants, givens)
    elif is_new or (draft.last("ask") and not draft.lines):
        solution = read_solution(draft, givens)
    else:
        raise UnreadableError("end with `keep`, or with your whole sheet down to `result = ...`")
    return Rethink(solution, responses, draft.last("divide"))


def _responses(draft: Draft) -> dict[str, tuple[Response, str]]:
    found = ((key.upper().translate(_LATIN), _RESPONSE.match(text)) for key, text in draft.remarks)
    return {key: (_RESPONSES[said[1].casefold()], said[2]) for key, said in found if said}
