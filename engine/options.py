"""The levers of both methods, and the profiles that preset them."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

Profile = Literal["quick", "standard", "deep", "paper"]
Merge = Literal["semantic", "union"]

_ROUNDS: dict[Profile, int] = {"quick": 2, "standard": 3, "deep": 5, "paper": 3}

Phrase = Annotated[str, Field(min_length=1, max_length=200)]


class Options(BaseModel, frozen=True, extra="forbid"):
    """`depth` and `rounds` follow the profile unless they are set."""

    profile: Profile = "standard"
    depth: Annotated[int, Field(ge=1, le=2)] | None = None
    breadth: Annotated[int, Field(ge=1, le=3)] = 3
    threshold: Annotated[float, Field(ge=0.5, lt=1)] = 0.5
    root: Literal["estimated", "neutral"] = "estimated"
    merge: Merge = "semantic"
    agents: Annotated[int, Field(ge=2, le=6)] = 3
    rounds: Annotated[int, Field(ge=1, le=5)] | None = None
    roles: Annotated[tuple[Phrase, ...], Field(max_length=6)] = ()
    criteria: Annotated[tuple[Phrase, ...], Field(max_length=6)] = ()
    context: Annotated[str, Field(max_length=1000)] = ""
    search: bool = False

    @property
    def max_depth(self) -> int:
        return self.depth or (1 if self.profile == "quick" else 2)

    @property
    def deepens_only_disputes(self) -> bool:
        return self.profile == "standard" and self.depth is None

    @property
    def max_revisions(self) -> int:
        """The first answers are round one; every later round is a revision."""
        return (self.rounds or _ROUNDS[self.profile]) - 1

    @property
    def takes_shortcuts(self) -> bool:
        """False for the papers' own procedure: stage after stage, no early stop, no hedging."""
        return self.profile != "paper"

    @property
    def merges_paraphrases(self) -> bool:
        return self.merge == "semantic" and self.profile != "paper"
