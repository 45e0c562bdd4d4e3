"""The verdict on a claim: a scored tree of arguments and what follows from it."""

from typing import Literal

from pydantic import BaseModel

from engine.evidence.types import Citation
from engine.outcome import BaseVerdict

ClaimOutcome = Literal[
    "true", "leans_true", "disputed", "leans_false", "false", "not_checkable", "unreliable"
]
Stance = Literal["for", "against"]
# Why a verdict only leans.
Reservation = Literal[
    "panel_divided", "weak_arguments", "fragile", "members_missing", "one_model", "forecast"
]


class Argument(BaseModel):
    id: str  # "1", "2", ... in checks; people write "#2"
    parent: str | None = None
    stance: Stance  # towards its parent
    text: str
    models: list[str] = []
    roles: list[str] = []
    person: str | None = None  # set where a person added it
    score: float
    strength: float = 0
    impact: float = 0  # the root's strength less what it would be without this argument
    rebuttal: str | None = None  # the id of its strongest attacker or opposite
    source: Citation | None = None


class Assumption(BaseModel):
    """A premise that the verdict hangs on, or that the models or a source contradict."""

    text: str
    arguments: list[str]
    why: Literal["pivotal", "contradicted", "source_disagrees"]
    settled_by: str = ""


class Flip(BaseModel):
    """The smallest change that would move the verdict off its side."""

    action: Literal["strike", "reweigh"]
    arguments: list[str]
    score: float | None = None


class Obstacle(BaseModel):
    """Why a claim cannot be checked, and the models' suggestion for what to do next."""

    reason: Literal["opinion", "open_question", "private_data", "too_recent"]
    next_step: str = ""


class ClaimVerdict(BaseVerdict):
    kind: Literal["claim"] = "claim"
    outcome: ClaimOutcome
    claim: str = ""  # the statement that was weighed, where it differs from `text`
    base_score: float = 0.5
    strength: float = 0.5
    arguments: list[Argument] = []  # weightiest first
    unscored: list[str] = []  # arguments left out because the scorer failed on them
    assumptions: list[Assumption] = []
    agreeing: int = 0  # how many of `models` take the verdict's side
    reservations: list[Reservation] = []
    flip: Flip | None = None
    obstacle: Obstacle | None = None
    forecast: bool = False
    field: Literal["medical", "legal", "tax"] | None = None
    parts: list["ClaimVerdict"] = []  # one for each claim, where the message made several
