"""The ways of answering an example that are compared, and how an answer is marked."""

import asyncio
from collections import Counter
from decimal import Decimal
from typing import Literal

from pydantic import BaseModel

from bot.evaluation.examples import Example
from engine.base_verdict import Usage
from engine.check import Engine, Hooks
from engine.marge.score import rate_statement
from engine.marge.verdict import ClaimVerdict
from engine.models.ask import attempt
from engine.models.base import USELESS_REPLY, Model, ModelError
from engine.notice import ArbiterError, Notice
from engine.options import Options
from engine.request import Request
from engine.run import Run
from engine.truemad.compare import matches, same_value
from engine.truemad.solve import solve_alone
from engine.truemad.verdict import Reading
from engine.verdict import Verdict

Method = Literal["arbiter", "alone", "vote", "paper"]
Mark = Literal["right", "wrong", "abstained", "failed"]
Answer = bool | Reading | None  # a claim's side, a problem's result, or neither

_SIDES = {"true": True, "leans_true": True, "leans_false": False, "false": False}
_OFFER_SIDES = {"matches": True, "differs": False}
_FIRM = ("true", "false", "agreed")
_SURE = 0.8  # "almost certain"; its mirror is "almost uncertain"


class Attempt(BaseModel):
    mark: Mark
    firm: bool = False
    usage: Usage = Usage()
    problem: Notice | None = None  # a call that failed, so that this is not the whole panel's work


async def try_example(
    engine: Engine, method: Method, example: Example, options: Options
) -> Attempt:
    spent = [Usage()]
    hooks = Hooks(on_usage=spent.append)
    try:
        if method in ("alone", "vote"):
            async with engine.running(options, example.language, hooks) as run:
                result = await (_alone if method == "alone" else _vote)(example, run)
        else:
            request = Request(
                text=example.text, as_calculation=bool(example.values), options=options
            )
            verdict = await engine.check(request, hooks)
            spent.append(verdict.usage)
            result = _judged(example, verdict)
    except ArbiterError as error:
        problem = _problem(error)
        result = Attempt(mark="failed" if problem else "abstained", problem=problem)
    result.usage = spent[-1]
    return result


def _judged(example: Example, verdict: Verdict) -> Attempt:
    answer: Answer = None
    if isinstance(verdict, ClaimVerdict):
        answer = _SIDES.get(verdict.outcome)
    elif verdict.outcome in ("agreed", "majority"):
        if example.values and verdict.value is not None:
            answer = Reading(label="", value=verdict.value, unit=verdict.unit)
        elif not example.values and len(verdict.answers) == 1:  # a claim such as "7 × 8 = 54"
            answer = _OFFER_SIDES.get(verdict.answers[0].status)
    errors = [ModelError(absence.model, absence.cause) for absence in verdict.missing]
    return _marked(example, answer, verdict.outcome in _FIRM, errors)


async def _alone(example: Example, run: Run) -> Attempt:
    judge = run.panel[0].model if example.values else run.scorer
    return _marked(example, *await _opinion(judge, example, run), [])


async def _vote(example: Example, run: Run) -> Attempt:
    """More than half of the panel wins, and only the whole of it is firm."""
    replies = await asyncio.gather(
        *(attempt(_opinion(member.model, example, run)) for member in run.panel)
    )
    errors = [reply for reply in replies if isinstance(reply, ModelError)]
    if len(errors) == len(replies):
        raise errors[0]
    answers = [reply[0] for reply in replies if not isinstance(reply, ModelError)]
    votes = Counter(
        {at: sum(_agree(one, other) for other in answers) for at, one in enumerate(answers)}
    )
    ((at, count),) = votes.most_common(1)
    winner = answers[at] if 2 * count > len(replies) else None
    return _marked(example, winner, count == len(replies), errors)


async def _opinion(model: Model, example: Example, run: Run) -> tuple[Answer, bool]:
    """One model's answer, and whether it is sure. A solver has no way to show doubt."""
    if example.values:
        value: Decimal | None = await solve_alone(model, example.text, "eval", example.language)
        return None if value is None else Reading(label="", value=f"{value:f}"), True
    score = await rate_statement(model, example.text, "eval", run.today)
    return None if score == 0.5 else score > 0.5, round(max(score, 1 - score), 9) >= _SURE


def _agree(one: Answer, other: Answer) -> bool:
    if isinstance(one, Reading) and isinstance(other, Reading):
        return same_value(one, other)
    return one is not None and one == other


def _marked(example: Example, answer: Answer, firm: bool, errors: list[ModelError]) -> Attempt:
    problem = next(filter(None, map(_problem, errors)), None)
    if answer is None:
        return Attempt(mark="abstained", problem=problem)
    if isinstance(answer, Reading):
        is_right = any(matches(value, answer) for value in example.values)
    else:
        is_right = answer == example.truth
    return Attempt(mark="right" if is_right else "wrong", firm=firm, problem=problem)


def _problem(error: ArbiterError) -> Notice | None:
    """A useless reply is the model's own doing, and part of what is measured."""
    return None if isinstance(error, ModelError) and error.cause in USELESS_REPLY else error.notice
