"""`contest` and `whatif`. The engine is opened only for an edit that needs a model."""

import asyncio
import re
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from functools import partial

from bot.settings.app import Settings, load_settings
from bot.terminal.inputs import checked, typed_text
from bot.terminal.parsing import MisuseError
from bot.terminal.results import Form
from bot.terminal.screen import Screen
from bot.terminal.stored import CHAT, deliver, find
from engine.marge.contest import add_argument, reweigh, strike
from engine.marge.objection import Add, Objection, Reweigh, Strike, read_plain
from engine.marge.verdict import ClaimVerdict, Stance
from engine.notice import ArbiterError
from engine.request import Request, enforce_limits
from engine.truemad.named_changes import by_name
from engine.truemad.verdict import CalculationVerdict
from engine.truemad.whatif import change_inputs
from engine.verdict import Verdict
lazy from bot.terminal.panel import open_panel
lazy from engine.check import Engine
lazy from engine.run import Run

_ASSIGNMENT = re.compile(r"(\w+)=")


def edits(
    struck: Sequence[str],
    weights: Sequence[str],
    supports: Sequence[str],
    attacks: Sequence[str],
    under: str | None,
    claim: int | None,
) -> list[Objection]:
    if (under or claim) and not (supports or attacks):
        raise MisuseError("terminal.usage.under")
    sides: dict[Stance, Sequence[str]] = {"for": supports, "against": attacks}
    return [
        *map(_reweighing, weights),
        *(Strike(tuple(re.split(r", ?", ids))) for ids in struck),
        *(Add(checked(text), side, under, claim) for side in sides for text in sides[side]),
    ]


def contest(
    screen: Screen, id_: str, words: Sequence[str], asked: Sequence[Objection], form: Form
) -> None:
    if bool(words) == bool(asked):
        raise MisuseError("terminal.usage.contest")
    asyncio.run(_contest(screen, id_, _reply(words) if words else "", asked, form))


def what_if(screen: Screen, id_: str, words: Sequence[str], form: Form) -> None:
    named = [found[1] for word in words if (found := _ASSIGNMENT.match(word))]
    asyncio.run(_what_if(screen, id_, _reply(words), named, form))


async def _contest(
    screen: Screen, id_: str, text: str, asked: Sequence[Objection], form: Form
) -> None:
    settings = load_settings()
    old = (await find(settings, id_)).verdict
    screen.speak(old.language)
    if not isinstance(old, ClaimVerdict):
        raise ArbiterError("terminal.is_calculation")
    if isinstance(plain := read_plain(text), Strike | Reweigh):
        asked = [plain]
    new: Verdict
    if asked:
        steps = _without_a_model(old, asked)
        if additions := [edit for edit in asked if isinstance(edit, Add)]:
            async with _asking(screen, settings) as engine:
                new = await engine.amend(old, partial(_with_additions, steps, additions))
        else:
            new = _as_one_revision(steps[1:])
    else:
        async with _asking(screen, settings) as engine:
            new = await engine.revise(old, text, CHAT)
    await deliver(screen, settings, new, form)


async def _what_if(screen: Screen, id_: str, text: str, named: list[str], form: Form) -> None:
    settings = load_settings()
    old = (await find(settings, id_)).verdict
    screen.speak(old.language)
    if not isinstance(old, CalculationVerdict):
        raise ArbiterError("terminal.is_claim")
    if old.sheet is None or old.value is None:
        raise ArbiterError("calculation.no_sheet")
    names = [each.name for each in old.sheet.inputs]
    new: Verdict
    if values := by_name(old, text):
        new = change_inputs(old, values, CHAT)
    elif unknown := [name for name in named if name not in names]:
        listed = ", ".join(names)
        raise ArbiterError("calculation.unknown_input", name=unknown[0][:40], names=listed)
    else:
        async with _asking(screen, settings) as engine:
            new = await engine.revise(old, text, CHAT)
    await deliver(screen, settings, new, form)


def _reply(words: Sequence[str]) -> str:
    text = typed_text(words)
    enforce_limits(Request(text=text))
    return text


def _reweighing(typed: str) -> Reweigh:
    id_, _, weight = typed.partition("=")
    try:
        score = float(weight.strip().removesuffix("%").replace(",", "."))
    except ValueError:
        raise MisuseError("terminal.usage.weight") from None
    return Reweigh(id_, score / 100 if "%" in weight else score)


@asynccontextmanager
async def _asking(screen: Screen, settings: Settings) -> AsyncIterator[Engine]:
    async with open_panel(screen, settings) as engine:
        with screen.waiting(screen.t("terminal.asking")):
            yield engine


def _without_a_model(old: ClaimVerdict, asked: Sequence[Objection]) -> list[ClaimVerdict]:
    """The verdict as it was, and after each edit."""
    steps = [old]
    for edit in asked:
        if isinstance(edit, Reweigh):
            steps.append(reweigh(steps[-1], edit.id, edit.score, CHAT))
        for id_ in edit.ids if isinstance(edit, Strike) else ():
            # It may have just gone, along with the argument that it was about.
            if id_.lstrip("#№") not in steps[-1].struck[len(old.struck) :]:
                steps.append(strike(steps[-1], id_, CHAT))
    return steps


async def _with_additions(
    earlier: Sequence[ClaimVerdict], additions: Sequence[Add], run: Run
) -> ClaimVerdict:
    steps = list(earlier)
    for add in additions:
        steps.append(
            await add_argument(steps[-1], add.text, add.stance, add.parent, CHAT, run, add.part)
        )
    return _as_one_revision(steps[1:])


def _as_one_revision(steps: Sequence[ClaimVerdict]) -> ClaimVerdict:
    revisions = [step.revision for step in steps if step.revision]
    changes = [change for revision in revisions for change in revision.changes]
    revision = revisions[0].model_copy(update={"changes": changes})
    return steps[-1].model_copy(update={"revision": revision})
