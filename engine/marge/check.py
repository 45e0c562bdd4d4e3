"""Check a message that makes one claim or several."""

import asyncio
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

from engine.base_verdict import Absence
from engine.marge.decide import overall
from engine.marge.labels import NEUTRAL
from engine.marge.sorting import numbered_claims
from engine.marge.trial import try_claim
from engine.marge.verdict import ClaimVerdict
from engine.models.ask import attempt
from engine.models.base import ModelError
from engine.notice import notice
from engine.progress import Progress, Report
from engine.run import Run

MAX_CLAIMS = 5


async def check_claim(text: str, run: Run) -> ClaimVerdict:
    """Raises ModelError where no generator answers."""
    found = numbered_claims(text) or await try_claim(text, run, "claim", may_split=True)
    if isinstance(found, ClaimVerdict):
        return _numbered(found, count(1))
    parts = await _try_each(found[:MAX_CLAIMS], run)
    if len(found) == 1:
        return parts[0].model_copy(update={"text": text, "claim": found[0]})
    notices = [notice("claim.too_many", limit=MAX_CLAIMS)] if len(found) > MAX_CLAIMS else []
    for part in parts:
        notices += [each for each in part.notices if each not in notices]
    return ClaimVerdict(
        text=text,
        language=run.language,
        options=run.options,
        outcome=overall(parts),
        models=list(dict.fromkeys(model for part in parts for model in part.models)),
        missing=list(dict.fromkeys(absence for part in parts for absence in part.missing)),
        notices=notices,
        parts=parts,
    )


async def _try_each(claims: Sequence[str], run: Run) -> list[ClaimVerdict]:
    reports = _shared_progress(run.report, len(claims))
    results = await asyncio.gather(
        *(
            attempt(try_claim(claim, replace(run, report=report), f"claim{n}", may_split=False))
            for n, (claim, report) in enumerate(zip(claims, reports, strict=True), 1)
        )
    )
    failures = [result for result in results if isinstance(result, ModelError)]
    if len(failures) == len(results):
        raise failures[0]
    numbers = count(1)  # they run on across the parts, so that "#7" names one argument
    return [
        _numbered(result, numbers)
        if isinstance(result, ClaimVerdict)
        else _failed(claim, result, run)
        for claim, result in zip(claims, results, strict=True)
        if not isinstance(result, tuple)
    ]


def _failed(claim: str, error: ModelError, run: Run) -> ClaimVerdict:
    return ClaimVerdict(
        text=claim,
        language=run.language,
        options=run.options,
        outcome="unreliable",
        missing=[Absence(model=error.model, cause=error.cause)],
    )


def _shared_progress(report: Report, parts: int) -> list[Report]:
    """One report for claims checked side by side: the earliest stage that any is still at."""
    latest: dict[int, Progress] = {}

    def reporter(part: int) -> Report:
        def hear(progress: Progress) -> None:
            latest[part] = progress
            busy = {each.stage for each in latest.values() if each.done < each.total}
            stage = next(
                (s for s in ("arguing", "scoring", "deepening") if s in busy), progress.stage
            )
            alike = [each for each in latest.values() if each.stage == stage]
            done, total = sum(each.done for each in alike), sum(each.total for each in alike)
            report(Progress(stage=alike[0].stage, done=done, total=total))

        return hear

    return [reporter(part) for part in range(parts)]


def _numbered(verdict: ClaimVerdict, numbers: Iterator[int]) -> ClaimVerdict:
    """Give the ids that people see: the stronger side by rank, the other side, then the rest."""
    stronger = "for" if verdict.strength >= NEUTRAL else "against"
    in_order = sorted(
        verdict.arguments, key=lambda each: (each.parent is not None, each.stance != stronger)
    )
    ids = {argument.id: str(next(numbers)) for argument in in_order}
    for argument in verdict.arguments:
        argument.id = ids[argument.id]
        argument.parent = argument.parent and ids[argument.parent]
        argument.rebuttal = argument.rebuttal and ids[argument.rebuttal]
    for assumption in verdict.assumptions:
        assumption.arguments = [ids[id_] for id_ in assumption.arguments]
    if verdict.flip:
        verdict.flip.arguments = [ids[id_] for id_ in verdict.flip.arguments]
    return verdict
