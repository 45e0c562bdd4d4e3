"""The stage that a running check is at."""

from collections.abc import Callable
from typing import Literal

from pydantic import BaseModel

from engine.notice import Notice

Stage = Literal["reading", "arguing", "scoring", "deepening", "solving", "advising", "revising"]


class Progress(BaseModel, frozen=True):
    """`done` of `total` calls; while advising and revising, `done` of `total` agents agree."""

    stage: Stage
    done: int = 0
    total: int = 0
    round: int = 0
    unread: tuple[Notice, ...] = ()  # why some sources were not read


Report = Callable[[Progress], None]


def telling_of(unread: tuple[Notice, ...], report: Report) -> Report:
    """From now on, every report says what was not read: the person need not wait to learn it."""
    if unread:
        report(Progress(stage="reading", unread=unread))
    return lambda progress: report(progress.model_copy(update={"unread": unread}))
