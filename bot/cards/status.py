"""What a running check is doing, in one line."""

from engine.progress import Progress
from locales.translator import Translator


def progress_line(progress: Progress, t: Translator) -> str:
    counts = {"done": progress.done, "total": progress.total, "round": progress.round}
    if progress.total:
        return t(f"card.progress.{progress.stage}", **counts)
    return t(f"card.starting.{progress.stage}")
