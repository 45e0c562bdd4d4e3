"""The verdict on a claim: a scored tree of arguments and what follows from it."""

from typing import Literal

from pydantic import BaseModel

from engine.base_verdict import BaseVerdict
from engine.evidence.types import Citation

ClaimOutcome = Literal[
    "true", "leans_true", "disputed", "leans_false", "false", "not_checkable", "unreliable"
]
Stance = Literal["for", "against"]
Field = Literal["medical", "legal", "tax"]
Reason = Literal["opinion", "open_question", "private_data", "too_recent"]
# Why a verdict only leans.
Reservation = Literal[
    "panel_divided",
    "weak_arguments",
    "fragile",
    "estimate_decides",
    "scorer_dissents",
    "members_missing",
    "one_model",
    "no_authors",
    "forecast",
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
    premise: str = ""  # what its author says it takes for granted
    settled_by: str = ""  # what its author says would settle its premise


class Judgement(BaseModel):
    """What one seat of the panel made of the claim itself. `side` is None where it was unsure."""

    model: str
    role: str = ""
    side: Stance | None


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
    to: Literal["true", "false", "disputed"] = "disputed"  # the side that it would move to


class Obstacle(BaseModel):
    """Why a claim cannot be checked, and the models' suggestion for what to do next."""

    reason: Reason
    next_step: str = ""


class ClaimVerdict(BaseVerdict):
    kind: Literal["claim"] = "claim"
    outcome: ClaimOutcome
    claim: str = ""  # the statement that was weighed, where it differs from `text`
    base_score: float = 0.5
    strength: float = 0.5
    arguments: list[Argument] = []  # weightiest first
    unscored: list[str] = []  # arguments left out because the scorer failed on them
    struck: list[str] = []  # ids that people have struck; they are never given out again
    assumptions: list[Assumption] = []
    judgements: list[Judgement] = []
    agreeing: int = 0  # how many of `models` take the verdict's side; if disputed, the larger camp
    reservations: list[Reservation] = []
    flip: Flip | None = None
    obstacle: Obstacle | None = None
    forecast: bool = False
    needs_source: bool = False  # recent or private: it holds only according to the sources quoted
    field: Field | None = None
    parts: list[ClaimVerdict] = []  # one for each claim, where the message made several

    @property
    def statement(self) -> str:
        return self.claim or self.text

    @property
    def claims(self) -> list[ClaimVerdict]:
        """The verdicts that hold the arguments: its parts, or itself."""
        return self.parts or [self]
