"""The verdict on a calculation. Every figure is a decimal string that code computed."""

from typing import Literal

from pydantic import BaseModel

from engine.base_verdict import BaseVerdict
from engine.intake.types import Slip

CalculationOutcome = Literal["agreed", "majority", "split", "unreliable"]


class Input(BaseModel):
    name: str
    label: str
    value: str
    unit: str = ""
    origin: Literal["text", "source", "assumed", "changed"]
    trace: str = ""  # the number as typed, or its file and cell
    ref: str = ""  # what it points at, which is the same in every agent's sheet


class Step(BaseModel):
    name: str
    label: str
    formula: str
    value: str
    unit: str = ""


class Sheet(BaseModel):
    """The last step is the result."""

    inputs: list[Input] = []
    steps: list[Step] = []
    assumptions: list[str] = []

    def duplicate(self) -> Sheet:
        """Several times quicker than pydantic's deep copy."""
        return Sheet.model_validate(self.model_dump())


class Reading(BaseModel):
    """The result under one way of understanding the problem."""

    label: str
    value: str | None
    unit: str = ""


class PricedAssumption(BaseModel):
    text: str
    taken: Reading
    other: Reading
    effect: str | None  # other less taken
    equal: bool = False  # the text supports both alike, so the headline gives both
    sheet: Sheet | None = None  # the working of `other`
    defensible: bool = True  # False where `other` is only what the outvoted hold


class Answer(BaseModel):
    label: str
    text: str
    value: str | None
    unit: str = ""
    status: Literal["matches", "other_reading", "differs"]
    reason: str = ""  # the reading it is right under, or the step where it goes wrong
    slips: list[Slip] = []
    precision: str = "1"  # the place of its last typed digit
    is_loss: bool = False  # its sign is in words
    by_own_method: str | None = None  # what the method that it states gives, where that is not it


class Advice(BaseModel):
    source: str
    target: str
    text: str
    response: Literal["accepted", "rejected", "partly"] | None = None
    why: str = ""


class Position(BaseModel):
    agent: str  # unique within the debate
    model: str
    value: str | None
    unit: str = ""
    conclusion: str = ""  # where the answer is not a number
    label: str = ""  # what the value is
    sheet: Sheet | None = None  # kept for dissent only


class Round(BaseModel):
    """The advice that led into this round, and where each agent stood after it."""

    advice: list[Advice] = []
    positions: list[Position]


class CalculationVerdict(BaseVerdict):
    kind: Literal["calculation"] = "calculation"
    outcome: CalculationOutcome
    value: str | None = None  # None on a split, and where the answer is not a number
    unit: str = ""
    label: str = ""  # what the value is: "per unit sold"
    conclusion: str = ""  # where the answer is not a number
    sheet: Sheet | None = None
    answers: list[Answer] = []
    assumptions: list[PricedAssumption] = []  # largest effect first
    questions: list[str] = []  # inputs that the problem needs and does not give
    agents: int = 0  # seats on the panel, with those that never answered
    agreeing: int = 0
    independent: int = 0  # distinct models among them that held it before seeing anyone else's
    dissent: list[Position] = []  # the outvoted; on a split, everyone
    rounds: list[Round] = []
