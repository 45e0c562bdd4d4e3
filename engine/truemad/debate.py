"""TrueMAD: solve alone, then advise pair by pair and revise, until the values agree."""

import asyncio
from collections.abc import AsyncIterator, Coroutine, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import permutations

from engine.intake.types import Offer
from engine.models.base import USELESS_REPLY, ModelError
from engine.progress import Progress, Stage
from engine.run import Run
from engine.truemad import talk
from engine.truemad.agents import Agent, Person, seat_agents, seat_people
from engine.truemad.camps import Standing, camps, settles
from engine.truemad.givens import Givens
from engine.truemad.solution import Solution
from engine.truemad.solve import solve

_PASSING = (*USELESS_REPLY, "server_error", "rate_limited", "unreachable")


@dataclass(frozen=True)
class Turn:
    """One round: what was said in it, and where that left each agent."""

    standing: Standing
    advice: dict[tuple[Agent, Agent], str] = field(default_factory=dict)
    reviews: list[talk.Review] = field(default_factory=list)
    rethinks: dict[Agent, talk.Rethink] = field(default_factory=dict)
    people: Sequence[Person] = ()

    @cached_property
    def camps(self) -> Sequence[list[Agent]]:
        return camps(self.standing)


class Debate:
    def __init__(self, givens: Givens, offers: Sequence[Offer], run: Run) -> None:
        self.givens = givens
        self.agents = seat_agents(run)
        self.people = seat_people(offers)
        self.turns: list[Turn] = []
        self.failures: dict[Agent, ModelError] = {}
        self._run = run
        self._shortcuts = run.options.takes_shortcuts
        self._gone: set[Agent] = set()
        self._heard: list[tuple[Person, Solution]] = []

    @property
    def standing(self) -> Standing:
        return self.turns[-1].standing

    @property
    def camps(self) -> Sequence[list[Agent]]:
        return self.turns[-1].camps

    @property
    def leading(self) -> Solution:
        return self.standing[self.camps[0][0]]

    async def hold(self) -> None:
        self.turns.append(Turn(await self._first_answers()))
        for _ in range(self._run.options.max_revisions):
            people = [person for person in self.people if self._is_to_be_heard(person)]
            agreed = len(self.camps) == 1
            among_agents = not agreed or (not self._shortcuts and len(self.standing) > 1)
            if not among_agents and not people:
                return
            self._heard += [(person, self.leading) for person in people]
            self.turns.append(await self._round(people, among_agents))

    def _is_to_be_heard(self, person: Person) -> bool:
        """An answer is heard once against each result that the panel arrives at."""
        leading = self.leading
        if settles(leading, person.offer) or not leading.is_an_answer:
            return False
        return not self._shortcuts or not any(
            heard is person and leading.agrees_with(held) for heard, held in self._heard
        )

    async def _first_answers(self) -> Standing:
        done = 0

        async def first(agent: Agent) -> Solution | None:
            nonlocal done
            place = f"solve/{agent.id}"
            found = await self._try(agent, solve(agent.model, self.givens, place, **agent.manner))
            done += 1
            self._run.report(Progress(stage="solving", done=done, total=len(self.agents), round=1))
            return found

        self._run.report(Progress(stage="solving", total=len(self.agents), round=1))
        async with _task_group() as group:
            tasks = {agent: group.create_task(first(agent)) for agent in self.agents}
        standing = {agent: found for agent, task in tasks.items() if (found := task.result())}
        if not standing:
            raise self.failures[self.agents[0]]
        return standing

    async def _round(self, people: Sequence[Person], among_agents: bool) -> Turn:
        """An agent revises as soon as its own advice is in; only `paper` waits for a stage."""
        before, place = self.standing, f"round{len(self.turns) + 1}"
        # Settled between rounds, so that who is asked does not depend on timing.
        self._gone = {a for a, error in self.failures.items() if error.cause not in _PASSING}
        self._report("advising")
        async with _task_group() as group:
            advice = {
                pair: group.create_task(self._advise(*pair, place))
                for pair in (permutations(before, 2) if among_agents else ())
            }
            reviews = [
                group.create_task(self._review(person, reviewers, place))
                for index, person in enumerate(people)
                for reviewers in self._reviewers(index)
            ]

            async def rethink(agent: Agent) -> talk.Rethink | None:
                own = {pair[0]: task for pair, task in advice.items() if pair[1] is agent}
                waits_for = own.values() if self._shortcuts else advice.values()
                await asyncio.gather(*waits_for, *reviews)
                self._report("revising")
                heard = talk.Heard(
                    others={source.id: self._shown(source, agent) for source in own},
                    advice={source.id: text for source, t in own.items() if (text := t.result())},
                    people=people,
                    reviews=_results(reviews),
                )
                where = f"{place}/revise/{agent.id}"
                return await self._try(
                    agent, talk.revise(agent, before[agent], heard, self.givens, where)
                )

            revised = {agent: group.create_task(rethink(agent)) for agent in before}
        rethinks = {agent: done for agent, task in revised.items() if (done := task.result())}
        # An agent whose revision failed keeps its answer, and its vote.
        after = {a: rethinks[a].solution if a in rethinks else held for a, held in before.items()}
        given = {pair: text for pair, task in advice.items() if (text := task.result())}
        return Turn(after, given, _results(reviews), rethinks, people)

    def _shown(self, source: Agent, target: Agent) -> str:
        theirs = self.standing[source]
        if self._shortcuts and theirs.agrees_with(self.standing[target]):
            return "The same result as yours."
        return theirs.text

    def _reviewers(self, index: int) -> list[list[Agent]]:
        """One list a review: the agent asked, then those who stand in if it fails."""
        if not self._shortcuts:
            return [[agent] for agent in self.standing]
        camp = self.camps[0]
        return [camp[index % len(camp) :] + camp[: index % len(camp)]]

    async def _advise(self, source: Agent, target: Agent, place: str) -> str | None:
        own, theirs = self.standing[source], self.standing[target]
        where = f"{place}/advise/{source.id}/{target.id}"
        return await self._try(source, talk.advise(source, own, theirs, self.givens, where))

    async def _review(self, person: Person, agents: list[Agent], place: str) -> talk.Review | None:
        for agent in agents:
            where = f"{place}/review/{agent.id}/{person.id}"
            asked = talk.review(agent, self.standing[agent], person, self.givens, where)
            if review := await self._try(agent, asked):
                return review
        return None

    async def _try[T](self, agent: Agent, call: Coroutine[None, None, T]) -> T | None:
        if agent in self._gone:
            call.close()
            return None
        try:
            return await call
        except ModelError as error:
            self.failures.setdefault(agent, error)
            return None

    def _report(self, stage: Stage) -> None:
        agreeing, total = len(self.camps[0]), len(self.standing)
        self._run.report(
            Progress(stage=stage, done=agreeing, total=total, round=len(self.turns) + 1)
        )


@asynccontextmanager
async def _task_group() -> AsyncIterator[asyncio.TaskGroup]:
    """A failure that ends the check, such as a full disk, must reach the person as itself."""
    try:
        async with asyncio.TaskGroup() as group:
            yield group
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None


def _results[T](tasks: Sequence[asyncio.Task[T | None]]) -> list[T]:
    return [result for task in tasks if (result := task.result())]
