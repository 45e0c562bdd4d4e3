"""The way in: a request becomes a verdict, and a person's reply to one becomes a revision."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from functools import partial

from engine.base_verdict import Absence, Usage
from engine.cancel import cancel_all
from engine.evidence.library import Library
from engine.evidence.links import links_in
from engine.evidence.types import Evidence
from engine.intake.reader import read
from engine.intake.types import Intake
from engine.marge.check import check_claim
from engine.marge.contest import contest
from engine.marge.verdict import ClaimVerdict
from engine.models.base import USELESS_REPLY, Memory, Model, ModelError
from engine.models.embeddings import SentenceEmbedder
from engine.models.meter import Meter
from engine.models.panel import Panel, Seat
from engine.models.standby import Standby
from engine.notice import notice
from engine.offload import in_thread_if_long
from engine.options import Options
from engine.progress import Progress, Report, telling_of, told_if_slow
from engine.question import settle_question
from engine.request import Language, Request, enforce_limits
from engine.run import Member, Run
from engine.selfcheck import SCORING, SOLVING, SelfCheck
from engine.truemad.check import check_calculation
from engine.truemad.named_changes import by_name
from engine.truemad.sort import sort_out
from engine.truemad.verdict import CalculationVerdict
from engine.truemad.whatif import change_inputs, what_if
from engine.trust import Vetting, distrust
from engine.verdict import Verdict


@dataclass(frozen=True)
class Hooks:
    report: Report = lambda _progress: None
    journal: Memory | None = None
    on_usage: Callable[[Usage], None] = lambda _usage: None  # hears the running total
    party: str = ""  # checks of one party, such as a chat, share one turn at a busy endpoint


NO_HOOKS = Hooks()


class _Bench:
    """The panel as one check sees it: metered, journalled and given its turn."""

    def __init__(self, panel: Panel, meter: Meter, options: Options, hooks: Hooks) -> None:
        self.panel = panel
        self.meter = meter
        self._hooks = hooks
        self._hedge = options.takes_shortcuts
        self.members = tuple(Member(self.model(seat), seat.role) for seat in panel.members)
        self.scorer = Standby([self.model(seat) for seat in panel.scorers])

    def model(self, seat: Seat) -> Model:
        party = self._hooks.party or self.meter
        return seat.model(self.meter, party, self._hooks.journal, hedge=self._hedge)

    def judges_of(self, verdict: Verdict) -> list[Seat]:
        """The models whose judgement the verdict rests on."""
        if isinstance(verdict, CalculationVerdict):
            return [seat for seat in self.panel.members if seat.name in verdict.models]
        names = self.scorer.answered or {self.scorer.name}
        return [seat for seat in self.panel.scorers if seat.name in names]


@dataclass(frozen=True)
class Engine:
    panel: Callable[[], Awaitable[Panel]]  # a local model may still be starting
    library: Library
    self_check: SelfCheck
    token_cap: int
    embedder: SentenceEmbedder | None = None
    vision: Seat | None = None
    ears: Seat | None = None

    async def check(self, request: Request, hooks: Hooks = NO_HOOKS) -> Verdict:
        enforce_limits(request)
        bench = await self._bench(request.options, hooks)
        evidence = Evidence()
        if request.files or request.links or links_in(request.text):
            hooks.report(Progress(stage="reading"))
            vision = bench.model(self.vision) if self.vision else None
            ears = bench.model(self.ears) if self.ears else None
            evidence = await self.library.gather(request, vision, ears)
        request, evidence = settle_question(request, evidence)
        unread = tuple(note.problem for note in evidence.notes if note.problem)
        hooks = replace(hooks, report=telling_of(unread, hooks.report))
        length = sum(map(len, (request.text, *request.answers)))
        intake = await in_thread_if_long(length, partial(read, request))
        run = replace(self._run(bench, request.options, intake.language, hooks), evidence=evidence)
        try:
            if intake.kind == "unclear" or intake.run_on:
                intake = await sort_out(intake, run)
            verdict = await self._judge(intake, run, bench)
        except ModelError as error:
            if error.cause not in USELESS_REPLY:
                raise
            verdict = _without_substance(intake, run, error)
        verdict.sources = [*evidence.notes, *verdict.sources]
        verdict.notices += evidence.caveats
        verdict.usage = bench.meter.usage
        return verdict

    async def revise(
        self, verdict: Verdict, text: str, author: str, hooks: Hooks = NO_HOOKS
    ) -> Verdict:
        enforce_limits(Request(text=text))
        if isinstance(verdict, ClaimVerdict):
            return await self.amend(verdict, partial(contest, verdict, text, author), hooks)
        if values := by_name(verdict, text):
            return change_inputs(verdict, values, author)
        return await self.amend(verdict, partial(what_if, verdict, text, author), hooks)

    async def amend[V: Verdict](
        self, verdict: V, change: Callable[[Run], Awaitable[V]], hooks: Hooks = NO_HOOKS
    ) -> V:
        """Make a revision that may ask models, and trust it no more than they have earned."""
        bench = await self._bench(verdict.options, hooks)
        revised = await change(self._run(bench, verdict.options, verdict.language, hooks))
        if verdict.outcome == "unreliable":
            distrust(revised, [old for old in verdict.notices if old.key.startswith("model.")])
        elif isinstance(revised, ClaimVerdict) and bench.scorer.answered:
            await _vet(revised, Vetting(self.self_check, SCORING), bench)
        revised.usage = bench.meter.usage
        return revised

    @asynccontextmanager
    async def running(
        self, options: Options, language: Language, hooks: Hooks = NO_HOOKS
    ) -> AsyncIterator[Run]:
        """A metered Run for work that is not a whole check. It has no self-check."""
        bench = await self._bench(options, hooks)
        try:
            yield self._run(bench, options, language, hooks)
        finally:
            hooks.on_usage(bench.meter.usage)

    async def _bench(self, options: Options, hooks: Hooks) -> _Bench:
        return _Bench(await self.panel(), Meter(self.token_cap, hooks.on_usage), options, hooks)

    def _run(self, bench: _Bench, options: Options, language: Language, hooks: Hooks) -> Run:
        return Run(
            bench.members,
            bench.scorer,
            options,
            language,
            report=hooks.report,
            embedder=self.embedder,
        )

    async def _judge(self, intake: Intake, run: Run, bench: _Bench) -> Verdict:
        verdict: Verdict
        if intake.kind == "calculation":
            vetting = Vetting(self.self_check, SOLVING)
            vetting.start(bench.panel.members)
            verdict = await check_calculation(intake, run)
        else:
            vetting = Vetting(self.self_check, SCORING)
            vetting.start(bench.panel.scorers[:1])
            verdict = await self._weigh_claim(intake.text, run)
        with told_if_slow("vetting", run.report):
            await _vet(verdict, vetting, bench)
        return verdict

    async def _weigh_claim(self, text: str, run: Run) -> ClaimVerdict:
        if self.embedder and run.options.merges_paraphrases:
            self.embedder.warm()
        if not run.options.search:
            return await check_claim(text, run)
        search = asyncio.create_task(self.library.search(text, run.language))
        try:
            verdict = await check_claim(text, replace(run, search=search))
            if search.done():
                verdict.sources += search.result().notes
            return verdict
        finally:
            await cancel_all([search])


async def _vet(verdict: Verdict, vetting: Vetting, bench: _Bench) -> None:
    if doubts := await vetting.doubts(bench.judges_of(verdict)):
        distrust(verdict, doubts)


def _without_substance(intake: Intake, run: Run, error: ModelError) -> Verdict:
    """The models answered, but with nothing that could be read."""
    kind = CalculationVerdict if intake.kind == "calculation" else ClaimVerdict
    return kind(
        text=intake.text,
        outcome="unreliable",
        language=run.language,
        options=run.options,
        missing=[Absence(model=error.model, cause=error.cause)],
        notices=[notice("model.self_check.unreadable", model=error.model)],
    )
