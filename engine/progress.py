"""The stage that a running check is at."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Literal

from pydantic import BaseModel

from engine.notice import Notice

Stage = Literal["reading", "arguing", "scoring", "deepening", "solving", "advising", "revising"]
Wait = Literal["comparing", "vetting"]  # work done beside the stages, which may outlast them

NOTICEABLE = 2.0  # seconds


class Progress(BaseModel, frozen=True):
    """`done` of `total` calls; while advising and revising, `done` of `total` agents agree."""

    stage: Stage | Wait
    done: int = 0
    total: int = 0
    round: int = 0
    unread: tuple[Notice, ...] = ()  # why some sources were not read


Report = Callable[[Progress], None]


def telling_of(unread: tuple[Notice, ...], report: Report) -> Report:
    """From now on, every report says what was not read: the person need not wait to learn it."""
    if not unread:
        return report
    report(Progress(stage="reading", unread=unread))
    return lambda progress: report(progress.model_copy(update={"unread": unread}))


@contextmanager
def told_if_slow(wait: Wait, report: Report) -> Iterator[None]:
    """Or the check would seem stuck at "9 of 9"."""
    telling = asyncio.get_running_loop().call_later(NOTICEABLE, report, Progress(stage=wait))
    try:
        yield
    finally:
        telling.cancel()
