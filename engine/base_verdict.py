"""What every verdict has, whichever method reached it."""

from datetime import UTC, datetime
from typing import Literal

from pydantic import BaseModel, Field

from engine.evidence.types import SourceNote
from engine.models.base import Cause
from engine.notice import Notice
from engine.options import Options
from engine.request import Language


class Usage(BaseModel):
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    seconds: float = 0
    cost: float | None = None  # None where no price is set


class Absence(BaseModel, frozen=True):
    """A panel member or scorer whose part is missing from the verdict."""

    model: str
    cause: Cause


class Change(BaseModel):
    """One edit that made a revision. `before` and `after` are decimal strings."""

    action: Literal["added", "struck", "reweighed", "input"]
    subject: str  # an argument's id, or an input's label
    before: str | None = None
    after: str | None = None
    unit: str = ""


class Revision(BaseModel):
    """How this verdict differs from the one it was made from, which stays as it was."""

    of: int | None
    author: str = ""
    changes: list[Change]
    outcome_before: str
    value_before: str | None = None  # a calculation's value, or a claim's strength


class BaseVerdict(BaseModel):
    id: int | None = None  # given when stored
    text: str
    language: Language = "en"
    created_at: datetime = Field(default_factory=lambda: datetime.now(UTC))
    options: Options = Options()
    models: list[str] = []  # the distinct models that answered
    missing: list[Absence] = []
    notices: list[Notice] = []  # caveats, weightiest first
    sources: list[SourceNote] = []
    revision: Revision | None = None
    usage: Usage = Field(default_factory=Usage)
