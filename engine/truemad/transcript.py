"""The debate as people read it afterwards."""

from engine.truemad.agents import Agent
from engine.truemad.debate import Turn
from engine.truemad.prose import PARAGRAPH, Prose
from engine.truemad.solution import Solution
from engine.truemad.verdict import Advice, Position, Round


def position_of(agent: Agent, solution: Solution, prose: Prose) -> Position:
    result = prose.reading(solution.result)
    return Position(
        agent=agent.name,
        model=agent.model.name,
        value=result.value,
        unit=result.unit,
        conclusion=solution.conclusion,
        label="" if solution.conclusion else result.label,
    )


def round_of(turn: Turn, prose: Prose) -> Round:
    def heard(source: str, source_id: str, target: Agent, text: str) -> Advice:
        responses = turn.rethinks[target].responses if target in turn.rethinks else {}
        response, why = responses.get(source_id, (None, ""))
        return Advice(
            source=source, target=target.name, text=text, response=response, why=prose(why)
        )

    advice = [
        heard(source.name, source.id, target, prose(text, PARAGRAPH))
        for (source, target), text in turn.advice.items()
    ]
    advice += [
        Advice(source=r.agent.name, target=r.person.offer.label, text=prose(r.advice, PARAGRAPH))
        for r in turn.reviews
    ]
    advice += [
        heard(person.offer.label, person.id, agent, person.offer.text[:PARAGRAPH])
        for person in turn.people
        for agent, rethink in turn.rethinks.items()
        if person.id in rethink.responses
    ]
    positions = [position_of(agent, held, prose) for agent, held in turn.standing.items()]
    return Round(advice=advice, positions=positions)
