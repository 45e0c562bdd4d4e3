"""A calculation, from what was read of it to its verdict."""

import asyncio

from engine.intake.types import Intake
from engine.notice import ArbiterError
from engine.run import Run
from engine.truemad.debate import Debate
from engine.truemad.decide import decide
from engine.truemad.givens import Givens
from engine.truemad.verdict import CalculationVerdict


async def check_calculation(intake: Intake, run: Run) -> CalculationVerdict:
    """Raises ModelError only where no agent gives a first answer."""
    evidence = run.evidence
    if not (any(map(str.isalnum, intake.problem)) or evidence.passages or evidence.tables):
        raise ArbiterError("calculation.no_problem")
    givens = await asyncio.to_thread(
        Givens, intake.problem, run.language, run.options.context, evidence
    )
    givens.data["today"] = run.today.isoformat()
    debate = Debate(givens, intake.offers, run)
    await debate.hold()
    return decide(debate, intake, run)
