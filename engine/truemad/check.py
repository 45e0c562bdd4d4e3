"""A calculation, from what was read of it to its verdict."""

import math
from functools import partial

from engine.intake.types import Intake
from engine.notice import ArbiterError
from engine.offload import in_thread_if_long
from engine.run import Run
from engine.truemad.debate import Debate
from engine.truemad.decide import decide
from engine.truemad.givens import Givens
from engine.truemad.verdict import CalculationVerdict


async def check_calculation(intake: Intake, run: Run) -> CalculationVerdict:
    """Raises ModelError only where no agent gives a first answer."""
    evidence = run.evidence
    sourced = evidence.passages or evidence.tables
    if not (sourced or any(map(str.isalnum, intake.problem))):
        raise ArbiterError("calculation.no_problem")
    givens = await in_thread_if_long(
        math.inf if sourced else len(intake.problem) + len(run.options.context),
        partial(Givens, intake.problem, run.language, run.options.context, evidence),
    )
    givens.data["today"] = run.today.isoformat()
    debate = Debate(givens, intake.offers, run)
    await debate.hold()
    return decide(debate, intake, run)
