"""One claim, from the panel's opinions to its verdict."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from engine.evidence.types import Passage
from engine.marge import sorting
from engine.marge.decide import decide
from engine.marge.hearing import Draft, Hearing
from engine.marge.labels import NEUTRAL
from engine.marge.opinion import Opinion, Reader
from engine.marge.seats import Seat, quoted
from engine.marge.verdict import Argument, ClaimVerdict, Judgement
from engine.models.base import ModelError
from engine.notice import notice
from engine.run import Run

EXAMINED_A_SIDE = 2  # where only disputes are deepened: the arguments that carry each side

Panel = list[tuple[Seat, Opinion]]


async def try_claim(
    claim: str, run: Run, place: str, *, may_split: bool
) -> ClaimVerdict | tuple[str, ...]:
    """The verdict; or, with `may_split`, the claims that the text turned out to hold."""
    async with Hearing(claim, run, place) as hearing:
        passages = _informative(run.evidence.passages, hearing)
        buried = may_split and sorting.is_buried(claim)
        if run.options.root == "estimated" and not buried:
            hearing.scorer.estimate(claim, quoted(passages))
        searched = hearing.beside(_argue_from_search(hearing))
        reader = Reader(claim, run.options.breadth, passages, may_split)
        panel = _present(hearing, await hearing.argue(reader, eager=not buried))
        if not panel:
            raise hearing.failures[0]
        opinions = [opinion for _, opinion in panel]
        if claims := sorting.several_claims(opinions):
            return claims
        obstacle = sorting.find_obstacle(opinions)
        if not obstacle or obstacle.reason in sorting.SOURCE_HELPS:
            if buried and (found := sorting.restated(opinions)):
                return (found,)
            panel = _with_search(panel, _present(hearing, await searched))

        verdict = _unweighed(hearing, panel)
        sourced = any(point.source for _, opinion in panel for point in opinion.points)
        if obstacle and not (sourced and obstacle.reason in sorting.SOURCE_HELPS):
            verdict.outcome, verdict.obstacle = "not_checkable", obstacle
            verdict.claim = ""  # no retelling was weighed, so the card quotes the person
        elif not any(opinion.points for _, opinion in panel):
            raise ModelError(panel[0][0].model.name, "unreadable")
        else:
            verdict.needs_source = obstacle is not None
            verdict = await _weigh(hearing, panel, verdict, passages)
            _spare_recent_news(verdict, opinions)
        verdict.notices = hearing.notices
        return verdict


def _informative(passages: Sequence[Passage], hearing: Hearing) -> list[Passage]:
    kept = [passage for passage in passages if sorting.says_more(passage, hearing.claim)]
    if passages and not kept:
        hearing.note(notice("claim.source_repeats"))
    return kept


def _present(hearing: Hearing, replies: Sequence[Opinion | ModelError]) -> Panel:
    hearing.failures += [reply for reply in replies if isinstance(reply, ModelError)]
    seated = zip(hearing.seats, replies, strict=False)
    return [(seat, reply) for seat, reply in seated if isinstance(reply, Opinion)]


async def _argue_from_search(hearing: Hearing) -> list[Opinion | ModelError]:
    if hearing.run.search is None:
        return []
    found = await asyncio.shield(hearing.run.search)  # other claims of the message wait on it too
    passages = [each for each in found.passages if sorting.says_more(each, hearing.claim)]
    if not passages:
        return []
    return await hearing.argue_again(Reader(hearing.claim, hearing.run.options.breadth, passages))


def _with_search(panel: Panel, searched: Panel) -> Panel:
    """Each seat gains the arguments that it could quote for, and its better-informed judgement."""
    informed = {seat.number: opinion for seat, opinion in searched}
    joined = []
    for seat, opinion in panel:
        later = informed.get(seat.number, Opinion(()))
        if points := tuple(point for point in later.points if point.source):
            opinion = replace(
                opinion, points=opinion.points + points, judged=later.judged, side=later.side
            )
        joined.append((seat, opinion))
    return joined


def _unweighed(hearing: Hearing, panel: Panel) -> ClaimVerdict:
    opinions = [opinion for _, opinion in panel]
    return ClaimVerdict(
        text=hearing.claim,
        claim=sorting.as_statement(hearing.claim, opinions),
        language=hearing.run.language,
        options=hearing.run.options,
        outcome="disputed",
        models=list(dict.fromkeys(seat.model.name for seat, _ in panel)),
        missing=hearing.missing,
        judgements=[
            Judgement(model=seat.model.name, role=seat.role or opinion.role, side=opinion.side)
            for seat, opinion in panel
            if opinion.judged
        ],
        forecast=any(opinion.forecast for opinion in opinions),
        field=sorting.find_field(opinions),
    )


async def _weigh(
    hearing: Hearing, panel: Panel, verdict: ClaimVerdict, passages: Sequence[Passage]
) -> ClaimVerdict:
    options = hearing.run.options
    drafts = [
        Draft(f"{seat.number}.{index}", point, seat, seat.role or opinion.role, hearing.claim)
        for seat, opinion in panel
        for index, point in enumerate(opinion.points)
    ]
    if options.max_depth == 2 and not options.takes_shortcuts:
        drafts += await hearing.examine([(each.id, each.point.text, each.seat) for each in drafts])
    # On a recent or private claim the scorer's estimate would be a guess from memory.
    estimated = options.root == "estimated" and not verdict.needs_source
    estimate = hearing.scorer.estimate(hearing.claim, quoted(passages)) if estimated else None
    arguments = await hearing.score(drafts)
    base_score = await estimate if estimate else NEUTRAL
    if isinstance(base_score, ModelError):
        hearing.failures.append(base_score)
    else:
        verdict.base_score = base_score
    if not any(argument.parent is None for argument in arguments):
        verdict.outcome = "unreliable"
        hearing.note(notice("claim.nothing_scored", model=hearing.run.scorer.name))

    def decided(arguments: list[Argument]) -> ClaimVerdict:
        found = {"arguments": arguments, "missing": hearing.missing, "unscored": hearing.unscored}
        return decide(verdict.model_copy(update=found))

    first = decided(arguments)
    seats = [seat for seat, _ in panel]
    targets = [(each.id, each.text, _examiner(each, seats)) for each in _worth_examining(first)]
    if not targets:
        return first
    return decided(arguments + await hearing.score(await hearing.examine(targets)))


def _worth_examining(verdict: ClaimVerdict) -> list[Argument]:
    options = verdict.options
    if options.max_depth == 1 or not options.takes_shortcuts:
        return []
    # What a source says is not for memory to examine: that dispute is shown as an assumption.
    remembered = [argument for argument in verdict.arguments if not argument.source]
    if not options.deepens_only_disputes:
        return remembered
    scorer_dissents = (verdict.base_score - NEUTRAL) * (verdict.strength - NEUTRAL) < 0
    if verdict.outcome == "disputed" or "panel_divided" in verdict.reservations or scorer_dissents:
        return [
            argument
            for stance in ("for", "against")
            for argument in [each for each in remembered if each.stance == stance][:EXAMINED_A_SIDE]
        ]
    return []


def _examiner(argument: Argument, seats: Sequence[Seat]) -> Seat:
    """Another model than its author where there is one; the work goes round the panel."""
    others = [seat for seat in seats if seat.model.name not in argument.models] or list(seats)
    return others[sum(map(int, argument.id.split("."))) % len(others)]


def _spare_recent_news(verdict: ClaimVerdict, opinions: Sequence[Opinion]) -> None:
    """Where even one seat calls the claim too recent, memory alone may not call it false."""
    recent = [opinion for opinion in opinions if opinion.reason == "too_recent"]
    refuted = any(each.source and each.stance == "against" for each in verdict.arguments)
    if recent and verdict.outcome in ("false", "leans_false") and not refuted:
        verdict.outcome, verdict.obstacle = "not_checkable", sorting.find_obstacle(recent)
        verdict.reservations, verdict.assumptions, verdict.flip = [], [], None
