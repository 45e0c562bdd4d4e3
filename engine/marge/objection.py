"""What a person's reply to a verdict asks for: read by code where clear, else by one call."""

import re
from dataclasses import dataclass

from engine.marge import tasks
from engine.marge.labels import answers_in
from engine.marge.verdict import ClaimVerdict, Stance
from engine.models.ask import UnreadableError, ask
from engine.run import Run


@dataclass(frozen=True)
class Strike:
    ids: tuple[str, ...]


@dataclass(frozen=True)
class Reweigh:
    id: str
    score: float


@dataclass(frozen=True)
class Add:
    text: str
    stance: Stance
    parent: str | None = None
    part: int | None = None  # which of several claims, from 1


Objection = Strike | Reweigh | Add

_NOUN = r"(?:arguments?|points?|аргумент(?:[аыу]|ов)?|довод[аыу]?|пункт[аыу]?)"
_MARK = rf"(?:{_NOUN} ?[#№]?|[#№]) ?"
_ID = rf"(?:{_MARK})?\d{{1,4}}"
_IDS = rf"(?P<ids>{_ID}(?:(?:, ?| and | и |, and | ){_ID}){{0,40}})"
_PLEASE = r"(?:(?:please|пожалуйста),? )?"
_REMOVE = (
    r"(?:strike(?: out)?|remove|delete|drop"
    r"|убери(?:те)?|убрать|удали(?:те|ть)?|вычеркн(?:и|ите|уть))"
)
_WRONG = (
    r"(?:(?:is|are) (?:wrong|false|incorrect|untrue|not true|outdated|irrelevant)|wrong"
    r"|(?:[—–-] )?(?:это )?(?:не ?вер(?:ен|но|ны|ный)|неправда|ошибочен|ошибка|устарел))"
)
_BECAUSE = r"(?:[,:;.!] | [—–-] | (?=because |потому что ))(?:because |потому что )?"
_WEIGHT = r"(?:weight|score|вес|оценк[ау])"
_SET = r"(?:(?:set|change|give|поставь(?:те)?|измени(?:те)?|дай(?:те)?) )?"
_NUMBER = r"-?(?:\d{1,3}(?:[.,]\d{1,9})?|\.\d{1,9})"
_VALUE = rf"(?: to | на | ?[=:→] ?| )(?P<value>{_NUMBER})(?P<percent> ?%)?"
_END = r"(?:,? (?:please|пожалуйста))?[.!]?"


def _forms(*patterns: str) -> list[re.Pattern[str]]:
    return [re.compile(_PLEASE + pattern + _END, re.IGNORECASE) for pattern in patterns]


_STRIKES = _forms(
    rf"{_REMOVE} {_IDS}(?:{_BECAUSE}[^#№\d?]+)?",
    rf"{_IDS} {_REMOVE}",
    rf"(?={_MARK}){_IDS} {_WRONG}(?:{_BECAUSE}{_PLEASE}{_REMOVE}(?: it| them| его| их)?)?",
)
_REWEIGHS = _forms(
    rf"{_SET}(?P<ids>{_ID}):? {_WEIGHT}{_VALUE}",
    rf"{_SET}(?:the )?(?:{_WEIGHT}|reweigh)(?: of| для)? (?P<ids>{_ID}){_VALUE}",
    rf"{_SET}(?P<ids>{_MARK}\d{{1,4}})(?= ?[=→]| to ){_VALUE}",
)
_REBUTTALS = _forms(rf"(?P<ids>{_MARK}\d{{1,4}}) {_WRONG}{_BECAUSE}(?P<reason>[^#№?]+)")
_ANSWER = re.compile(
    r"none|strike (?P<struck>\d{1,4}(?:,? \d{1,4}){0,40})"
    r"|weight (?P<id>\d{1,4}) (?P<score>[01](?:\.\d+)?)"
    r"|(?P<stance>for|against) (?:claim(?: (?P<part>\d))?|(?:argument )?(?P<parent>\d{1,4}))"
)


def read_plain(text: str) -> Objection | None:
    """None where the reply is in none of the clear forms."""
    line = " ".join(text.split())
    for form in (*_STRIKES, *_REWEIGHS, *_REBUTTALS):
        if found := form.fullmatch(line):
            ids = _ids(found["ids"])
            if form in _STRIKES:
                return Strike(ids)
            if form in _REBUTTALS:
                return Add(found["reason"], "against", ids[0])
            value = float(found["value"].replace(",", "."))
            return Reweigh(ids[0], value / 100 if found["percent"] else value)
    return None


async def read_by_model(verdict: ClaimVerdict, text: str, run: Run) -> Objection | None:
    """None for chatter. The model only points: a new argument is in the person's own words."""
    data = {
        "claims": {number: part.statement for number, part in enumerate(verdict.claims, 1)},
        "arguments": {each.id: each.text for part in verdict.claims for each in part.arguments},
        "reply": text,
    }

    def read(reply: str) -> Objection | None:
        answers = {" ".join(each.replace(":", " ").split()) for each in answers_in(reply)}
        forms = [form for answer in answers if (form := _ANSWER.fullmatch(answer))]
        if len(forms) != 1:
            raise UnreadableError("reply with one line, in one of the listed forms")
        (found,) = forms
        if found["struck"]:
            return Strike(_ids(found["struck"]))
        if found["id"]:
            return Reweigh(found["id"], float(found["score"]))
        if not found["stance"]:
            return None
        part = int(found["part"]) if found["part"] and verdict.parts else None
        return Add(text, "for" if found["stance"] == "for" else "against", found["parent"], part)

    return await ask(run.scorer, tasks.CONTEST.call("contest/read", data), read)


def _ids(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(re.findall(r"\d+", text)))
