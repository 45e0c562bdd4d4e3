"""`eval`: run labelled examples and print how each method did."""

import asyncio
from collections.abc import Sequence
from dataclasses import asdict

from bot.cards.card import bold, line, worded
from bot.evaluation.examples import Example, read_examples
from bot.evaluation.runner import Evaluation, open_evaluation
from bot.evaluation.tally import Tally, tallies
from bot.settings.app import Settings, load_settings
from bot.terminal.inputs import read_text
from bot.terminal.panel import open_panel
from bot.terminal.screen import Screen
from engine.notice import ArbiterError
from engine.options import Profile
from locales.translator import Translator

_COLUMNS = ("method", "right", "firm", "firm_wrong", "abstained", "failed", "tokens", "seconds")


def evaluate_file(
    screen: Screen,
    name: str,
    profile: Profile | None,
    limit: int | None,
    *,
    fresh: bool,
    as_json: bool,
) -> None:
    settings = load_settings(profile=profile) if profile else load_settings()
    examples = read_examples(read_text(name), screen.t)[:limit]
    try:
        evaluation = asyncio.run(_evaluate(screen, settings, examples, fresh))
    except KeyboardInterrupt:
        screen.note(screen.t("eval.interrupted"))
        raise
    found = tallies(evaluation.attempts)
    if as_json:
        doubts = [worded(doubt, screen.t) for doubt in evaluation.doubts]
        screen.emit(
            {
                "items": len(examples),
                "profile": settings.profile,
                "models": [seat.name for seat in evaluation.panel.members],
                "self_check": {"passed": not doubts, "doubts": doubts},
                "results": list(map(asdict, found)),
            }
        )
    else:
        _show(screen, found, settings.profile)
        if evaluation.doubts:
            screen.say(screen.t("eval.self_check_failed"))
    if problems := evaluation.problems:
        reason = worded(problems[0], screen.t)
        raise ArbiterError("eval.unfinished", count=len(problems), reason=reason)


async def _evaluate(
    screen: Screen, settings: Settings, examples: Sequence[Example], fresh: bool
) -> Evaluation:
    total = len(examples)

    def report(done: int) -> None:
        text = screen.t("eval.progress", done=done, total=total)
        screen.update(text)
        if not screen.is_live and done * 10 // total > (done - 1) * 10 // total:
            screen.note(text)

    async with open_panel(screen, settings) as engine:
        with screen.waiting(screen.t("eval.starting")):
            async with open_evaluation(settings, engine, examples, fresh=fresh) as evaluation:
                for doubt in evaluation.doubts:
                    screen.announce(doubt)
                await evaluation.run(report)
    if evaluation.recalled:
        screen.note(screen.t("eval.recalled", count=evaluation.recalled))
    return evaluation


def _show(screen: Screen, found: Sequence[Tally], profile: Profile) -> None:
    t = screen.t
    for kind in dict.fromkeys(tally.kind for tally in found):
        rows = [tally for tally in found if tally.kind == kind]
        screen.show([line(bold(t(f"eval.title.{kind}", count=rows[0].items)))])
        header = [t(f"eval.column.{column}") for column in _COLUMNS]
        screen.table(header, [_row(tally, profile, t) for tally in rows])
    screen.say(t("eval.legend"))


def _row(tally: Tally, profile: Profile, t: Translator) -> list[str]:
    low, high = (t.number(100 * bound, "0") for bound in tally.interval)
    return [
        t(f"eval.method.{tally.method}", profile=profile, judge=t(f"eval.judge.{tally.kind}")),
        f"{t.number(tally.accuracy, '0.#%')} ({low}–{high})",
        t.number(tally.firm, "0.#%"),
        t.number(tally.firm_wrong, "0.#%"),
        t.number(tally.abstained),
        t.number(tally.failed),
        t.number((tally.input_tokens + tally.output_tokens) / tally.items, "#,##0"),
        t.number(tally.seconds / tally.items, "0.0"),
    ]
