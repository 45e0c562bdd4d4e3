"""Everything that one check works with."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Protocol

from engine.evidence.types import Evidence
from engine.models.base import Model
from engine.models.encoder import Words
from engine.options import Options
from engine.progress import Report
from engine.request import Language


class Embedder(Protocol):
    async def words(self, texts: Sequence[str]) -> list[Words]: ...


@dataclass(frozen=True)
class Member:
    model: Model
    role: str = ""


@dataclass(frozen=True)
class Run:
    panel: tuple[Member, ...]  # one or more; seats beyond them are filled by going round again
    scorer: Model
    options: Options = field(default_factory=Options)
    language: Language = "en"
    today: date = field(default_factory=date.today)
    report: Report = lambda _progress: None
    embedder: Embedder | None = None
    evidence: Evidence = field(default_factory=Evidence)  # from the person's files and links
    search: asyncio.Future[Evidence] | None = None  # runs beside generation and never raises
