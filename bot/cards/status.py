"""What a running check is doing, and which sources it does without."""

from bot.cards.card import worded
from bot.cards.text import clip
from engine.progress import Progress
from locales.translator import Translator


def progress_line(progress: Progress, t: Translator) -> str:
    unread = (f"⚠️ {clip(worded(problem, t), 300)}" for problem in progress.unread)
    return "\n".join([_stage(progress, t), *unread])


def _stage(progress: Progress, t: Translator) -> str:
    counts = {"done": progress.done, "total": progress.total, "round": progress.round}
    if progress.total:
        return t(f"card.progress.{progress.stage}", **counts)
    return t(f"card.starting.{progress.stage}")
