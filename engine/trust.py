"""Keep a model that cannot judge from giving a confident verdict."""

import asyncio
from collections.abc import Iterable

from engine.marge.verdict import ClaimVerdict
from engine.models.panel import Seat
from engine.notice import Notice
from engine.selfcheck import Exam, Result, SelfCheck
from engine.verdict import Verdict


class Vetting:
    """The self-checks that one verdict waits for."""

    def __init__(self, self_check: SelfCheck, exam: Exam) -> None:
        self._self_check = self_check
        self._exam = exam
        self._sittings: dict[str, asyncio.Task[Result]] = {}

    def start(self, seats: Iterable[Seat]) -> None:
        for seat in seats:
            if seat.name not in self._sittings:
                self._sittings[seat.name] = self._self_check.start(seat, self._exam)

    async def doubts(self, seats: list[Seat]) -> list[Notice]:
        """Why these models cannot be relied on; nothing where they can."""
        self.start(seats)
        doubts = []
        for seat in seats:
            result = await asyncio.shield(self._sittings[seat.name])
            if not result.passed:
                doubts += result.notices
        return doubts


def distrust(verdict: Verdict, doubts: list[Notice]) -> None:
    """The arguments and the sheet stay, for a person to judge."""
    verdict.outcome = "unreliable"
    # A doubt already says why nothing was scored.
    kept = (old for old in verdict.notices if not (doubts and old.key == "claim.nothing_scored"))
    verdict.notices = [*doubts, *(old for old in kept if old not in doubts)]
    if isinstance(verdict, ClaimVerdict):
        for part in verdict.parts:
            distrust(part, [])
