"""What code reads from a request before any model is asked."""

from decimal import Decimal
from typing import Literal

from pydantic import BaseModel

from engine.request import Language

Kind = Literal["claim", "calculation", "unclear"]


class Number(BaseModel, frozen=True):
    text: str  # as typed
    value: Decimal  # 19% is 19
    unit: str = ""  # "%", "₽", "$", ... or nothing
    start: int = 0
    end: int = 0
    precision: Decimal = Decimal(1)  # the place of its last typed digit: 100 for "0,6к"
    other_reading: Decimal | None = None  # where the spelling allows two, the one not taken
    measure: str = ""  # "GB" or "часа", as typed after it
    is_loss: bool = False  # of an answer: its sign is in words, as in "a loss of $125"


class Slip(BaseModel, frozen=True):
    """Arithmetic that an answer writes out and gets wrong."""

    expression: str
    stated: Decimal
    actual: Decimal


class Offer(BaseModel, frozen=True):
    """One of the competing answers. `number` is None where the answer is not a number."""

    label: str
    text: str
    number: Number | None = None
    slips: tuple[Slip, ...] = ()


class Intake(BaseModel, frozen=True):
    kind: Kind
    language: Language
    text: str
    problem: str  # `text` without the offers
    numbers: tuple[Number, ...]  # those of `text`, with offsets into it
    offers: tuple[Offer, ...] = ()
    run_on: bool = False  # answers may be mixed into the problem; a model must point them out
    guessed: bool = False  # `offers` may be a list of inputs; the same model confirms them
    hidden: tuple[tuple[int, int], ...] = ()  # the stretches of `text` that `problem` lacks
