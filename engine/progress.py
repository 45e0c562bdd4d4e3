"""The stage that a running check is at."""

from collections.abc import Callable
from typing import Literal

from pydantic import BaseModel

Stage = Literal["reading", "arguing", "scoring", "deepening", "solving", "advising", "revising"]


class Progress(BaseModel, frozen=True):
    """`done` of `total` calls; while advising and revising, `done` of `total` agents agree."""

    stage: Stage
    done: int = 0
    total: int = 0
    round: int = 0


Report = Callable[[Progress], None]
