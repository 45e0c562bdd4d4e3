"""Find out, once for each model and endpoint, whether a model can do the job it is given."""

import asyncio
import hashlib
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import partial

from engine.cancel import cancel_all
from engine.marge.score import rate_statement
from engine.models.base import USELESS_REPLY, Cause, Memory, Model, ModelError
from engine.models.meter import Meter
from engine.models.panel import Seat
from engine.notice import Notice, notice
from engine.truemad.solve import solve_alone

# True and false take turns, so a model with one answer to everything is found out early.
STATEMENTS = {
    "Water boils at 100 °C at sea level.": True,
    "The Sun goes round the Earth once a day.": False,
    "В неделе семь дней.": True,
    "Париж — столица Италии.": False,
    "A kilometre is longer than a metre.": True,
    "A 50% discount makes a product dearer.": False,
    "Волга — это река.": True,
    "В одном часе сто минут.": False,
    "Penguins cannot fly.": True,
    "Humans do not need oxygen to live.": False,
    "Число 12 больше числа 9.": True,
    "Лёд горячее кипятка.": False,
}
SUMS = {
    "A shop sells 14 mugs at $25 each. What is its revenue?": Decimal(350),
    "Куртка стоила 4000 ₽ и подешевела на 15%. Сколько она стоит теперь?": Decimal(3400),
    "A lamp sells for $80 and costs $30 to make. The marketplace keeps 10% of the price. "
    "What is the profit on one lamp?": Decimal(42),
    "Трое поровну делят счёт на 5400 ₽ и доставку за 300 ₽. Сколько платит каждый?": Decimal(1900),
}
_CAP = 200_000


@dataclass(frozen=True)
class Exam:
    job: str
    questions: Mapping[str, object]
    pass_mark: int
    is_right: Callable[[Model, str, str], Awaitable[bool]]


async def _judges(model: Model, statement: str, place: str) -> bool:
    score = await rate_statement(model, statement, place, date.today())
    return score > 0.5 if STATEMENTS[statement] else score < 0.5


async def _solves(model: Model, problem: str, place: str) -> bool:
    value = await solve_alone(model, problem, place, "en" if problem.isascii() else "ru")
    if value is None:  # perhaps an endpoint's bad hour, which must not be remembered
        raise ModelError(model.name, "unreadable")
    return value == SUMS[problem]


SCORING = Exam("scorer", STATEMENTS, 10, _judges)
SOLVING = Exam("solver", SUMS, 3, _solves)


@dataclass(frozen=True)
class Result:
    model: str
    exam: Exam
    passed: bool
    obstacle: Cause | None = None  # why the exam could not be completed

    @property
    def notices(self) -> list[Notice]:
        if self.obstacle in USELESS_REPLY:
            return [notice("model.self_check.unreadable", model=self.model)]
        if self.obstacle:
            why = ModelError(self.model, self.obstacle).notice
            return [notice("model.self_check.unfinished", model=self.model), why]
        mark, total = self.exam.pass_mark, len(self.exam.questions)
        if self.passed:
            key = f"model.self_check.passed.{self.exam.job}"
        else:
            key = f"model.self_check.failed.{self.exam.job}"
        return [notice(key, model=self.model, mark=mark, total=total)]


class SelfCheck:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._sittings: dict[tuple[str, str, str], asyncio.Task[Result]] = {}

    def start(self, seat: Seat, exam: Exam) -> asyncio.Task[Result]:
        """Checks share the task, so none of them may cancel it."""
        key = (exam.job, seat.name, seat.client.endpoint.label)
        sitting = self._sittings.get(key)
        # Only a pass is kept here: `doctor`, in another process, may overturn a failure.
        if sitting is None or (sitting.done() and not _has_passed(sitting)):
            sitting = self._sittings[key] = asyncio.create_task(self._recall_or_sit(seat, exam))
        return sitting

    async def sit(self, seat: Seat, exam: Exam) -> Result:
        """Examine afresh. The calls belong to no check, and count in no check's usage."""
        result = await _examine(seat.model(Meter(_CAP), party=self), exam)
        if not result.obstacle:
            await self._memory.put(_key(seat, exam), "passed" if result.passed else "failed")
        return result

    async def close(self) -> None:
        await cancel_all(self._sittings.values())

    async def _recall_or_sit(self, seat: Seat, exam: Exam) -> Result:
        if known := await self._memory.get(_key(seat, exam)):
            return Result(seat.name, exam, known == "passed")
        return await self.sit(seat, exam)


def _has_passed(sitting: asyncio.Task[Result]) -> bool:
    return not sitting.cancelled() and not sitting.exception() and sitting.result().passed


def _key(seat: Seat, exam: Exam) -> str:
    subject = (seat.name, seat.client.endpoint.label, exam.pass_mark, exam.questions)
    return hashlib.sha256(repr(subject).encode()).hexdigest()


async def _examine(model: Model, exam: Exam) -> Result:
    """Stop once the result is settled. A failed call is neither right nor wrong."""
    ask = partial(exam.is_right, model)
    answers = [
        asyncio.ensure_future(ask(question, f"self-check/{number}"))
        for number, question in enumerate(exam.questions)
    ]
    allowed = len(answers) - exam.pass_mark
    marks: list[bool] = []
    failures: list[Cause] = []
    try:
        for answer in asyncio.as_completed(answers):
            try:
                marks.append(await answer)
            except ModelError as error:
                failures.append(error.cause)
            if marks.count(True) == exam.pass_mark or marks.count(False) > allowed:
                return Result(model.name, exam, passed=marks[-1])
            if len(failures) > allowed:
                break
    finally:
        await cancel_all(answers)
    return Result(model.name, exam, passed=False, obstacle=failures[-1])
