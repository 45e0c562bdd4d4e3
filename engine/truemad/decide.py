"""Read the verdict off a finished debate."""

from collections.abc import Sequence
from decimal import Decimal

from engine.base_verdict import Absence
from engine.intake.types import Intake, Offer
from engine.run import Run
from engine.truemad.agents import Agent
from engine.truemad.answers import answer_for, judged
from engine.truemad.camps import bears_out
from engine.truemad.caveats import caveats
from engine.truemad.debate import Debate
from engine.truemad.pricing import priced_divide, priced_readings, ranked
from engine.truemad.prose import Prose, figures_in
from engine.truemad.solution import Solution
from engine.truemad.transcript import position_of, round_of
from engine.truemad.verdict import Answer, CalculationOutcome, CalculationVerdict, PricedAssumption


def decide(debate: Debate, intake: Intake, run: Run) -> CalculationVerdict:
    standing, (camp, *rivals) = debate.standing, debate.camps
    lead, outcome = debate.leading, _outcome(debate, camp)
    split = outcome == "split"
    prose = Prose(intake.language, _known_figures(debate, intake))
    divides = filter(None, (priced_divide(debate, camp[0], rival[0], split) for rival in rivals))
    priced = [_worded(each, prose) for each in ranked([*priced_readings(debate, camp), *divides])]
    verdict = CalculationVerdict(
        text=intake.text,
        language=run.language,
        options=run.options,
        outcome=outcome,
        models=list(dict.fromkeys(agent.model.name for agent in standing)),
        missing=_absences(debate),
        assumptions=priced,
        questions=[prose(each) for each in _questions(debate, list(standing) if split else camp)],
        agents=len(debate.agents),
        agreeing=len(camp),
        independent=len({agent.model.name for agent in _steadfast(debate, camp)}),
        rounds=[round_of(turn, prose) for turn in debate.turns],
    )
    for agent, held in standing.items():
        if split or agent not in camp:
            verdict.dissent.append(position_of(agent, held, prose))
            verdict.dissent[-1].sheet = held.sheet and prose.sheet(held.sheet)
    if not split:
        result = prose.reading(lead.result)
        verdict.value, verdict.unit, verdict.conclusion = result.value, result.unit, lead.conclusion
        verdict.label = "" if lead.conclusion else result.label
        verdict.sheet = lead.sheet and prose.sheet(lead.sheet)
    if split or lead.is_an_answer:
        verdict.answers = [_answer(debate, each, verdict, prose) for each in intake.offers]
    verdict.notices = caveats(debate, verdict)
    return verdict


def _outcome(debate: Debate, camp: Sequence[Agent]) -> CalculationOutcome:
    """`agreed` takes every seat, so a panel with a member missing is at most a majority."""
    if len(camp) == len(debate.agents):
        return "agreed"
    return "majority" if 2 * len(camp) > len(debate.standing) else "split"


def _steadfast(debate: Debate, camp: Sequence[Agent]) -> list[Agent]:
    first = debate.turns[0].standing
    return [agent for agent in camp if first[agent].agrees_with(debate.leading)]


def _questions(debate: Debate, agents: Sequence[Agent]) -> tuple[str, ...]:
    """One agent's list, since the others ask the same in other words."""
    return max((debate.standing[agent].questions for agent in agents), key=len)


def _absences(debate: Debate) -> list[Absence]:
    errors = (debate.failures[agent] for agent in debate.agents if agent in debate.failures)
    return list(dict.fromkeys(Absence(model=error.model, cause=error.cause) for error in errors))


def _known_figures(debate: Debate, intake: Intake) -> set[Decimal]:
    known = debate.givens.values | {number.value for number in intake.numbers}
    for offer in intake.offers:
        known |= figures_in(offer.text, intake.language) | {slip.actual for slip in offer.slips}
    for turn in debate.turns:
        tried = tuple(filter(None, (each.reading or each.retraced for each in turn.reviews)))
        for solution in (*turn.standing.values(), Solution(alternatives=tried)):
            known |= solution.figures | figures_in(solution.conclusion, intake.language)
    return known


def _worded(priced: PricedAssumption, prose: Prose) -> PricedAssumption:
    priced = priced.model_copy()
    priced.text, priced.sheet = prose(priced.text), priced.sheet and prose.sheet(priced.sheet)
    priced.taken, priced.other = prose.reading(priced.taken), prose.reading(priced.other)
    return priced


def _answer(debate: Debate, offer: Offer, verdict: CalculationVerdict, prose: Prose) -> Answer:
    split, lead = verdict.outcome == "split", debate.leading
    answer = judged(answer_for(offer), None if split else lead.result, verdict.assumptions)
    if split:
        sides = [held for held in debate.standing.values() if held.conclusion]
        if side := next((held for held in sides if bears_out(held, offer)), None):
            answer.status, answer.reason = "other_reading", side.conclusion
        return answer
    reviews = [
        review
        for turn in debate.turns
        for review in turn.reviews
        if review.person.offer is offer and review.held.agrees_with(lead)
    ]
    if bears_out(lead, offer) or (reviews and all(review.same for review in reviews)):
        answer.status, answer.reason = "matches", ""
    elif answer.status == "differs":
        reviews.sort(key=lambda review: review.retraced is None)
        answer.reason = prose(next((review.error for review in reviews if review.error), ""))
        methods = (review.method.result.value for review in reviews if review.method)
        answer.by_own_method = next(methods, None)
    return answer
