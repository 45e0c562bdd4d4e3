"""A verdict of either kind, and its JSON form."""

from typing import Annotated

from pydantic import Field, TypeAdapter

from engine.marge.verdict import ClaimVerdict
from engine.truemad.verdict import CalculationVerdict

Verdict = ClaimVerdict | CalculationVerdict

_ADAPTER: TypeAdapter[Verdict] = TypeAdapter(Annotated[Verdict, Field(discriminator="kind")])


def verdict_from_json(document: str | bytes) -> Verdict:
    return _ADAPTER.validate_json(document)
