"""The real `arbiter serve`, with people who note when each reply reaches their chat."""

import asyncio
import time
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from tests.bench.endpoint import endpoint_process
from tests.bench.wording import LANGUAGES, calculation, sentence
from tests.fakes.slack import FakeSlack
from tests.fakes.telegram import FakeTelegram
from tests.process import Process, settings_for

PEOPLE = range(1, 201)
_PATIENCE = 300
_UNLIMITED = dict.fromkeys(("daily_per_person", "daily_per_chat", "daily_total"), 10**6)


def _verbs(shown):
    return {action.partition(":")[0] for action in shown.buttons.values()}


def is_card(shown):
    return bool(_verbs(shown) & {"right", "retry"})


@dataclass
class Wait:
    is_answer: object
    started: float = field(default_factory=time.perf_counter)
    ended: asyncio.Event = field(default_factory=asyncio.Event)
    shown: list = field(default_factory=list)
    first: float | None = None  # seconds to any reply
    seconds: float | None = None  # and to the answer


class _Watched:
    def __init__(self):
        self._waits, self._seen = {}, 0
        super().__init__()

    async def timed(self, doing, group, is_answer=is_card):
        """One thing at a time in each group."""
        wait = self._waits[self.chat_id(group)] = Wait(is_answer)
        await doing
        with suppress(TimeoutError):
            await asyncio.wait_for(wait.ended.wait(), _PATIENCE)
        # Neither a failure nor a verdict that is given again may pass for a quick check.
        cheap = any(_verbs(shown) & {"retry", "again"} for shown in wait.shown)
        assert wait.seconds and not cheap, wait.shown
        return wait

    def check(self, text, group):
        return self.timed(self.command("verify", text, chat=group, person=group), group)

    def changed(self):
        super().changed()
        now = time.perf_counter()
        for shown in self.shown[self._seen :]:
            if wait := self._waits.get(shown.chat):
                wait.shown.append(shown)
                wait.first = wait.first or now - wait.started
        self._seen = len(self.shown)
        for chat, wait in list(self._waits.items()):
            if any(map(wait.is_answer, wait.shown)):
                wait.seconds = now - wait.started
                self._waits.pop(chat).ended.set()


class Telegram(_Watched, FakeTelegram):
    pass


class Slack(_Watched, FakeSlack):
    pass


def texts(claims_only=False):
    """Half claims, a quarter calculations, a quarter with two answers to refute; none twice."""
    chance = Random(claims_only)
    for number in count():
        language = chance.choice(LANGUAGES)
        claim = (
            f"{sentence('claim', language, chance)[:-1]} ({''.join(chance.sample('abcdefgh', 6))})"
        )
        problem = calculation(language, chance)
        mixed = (claim, problem, claim, f"{problem}\nA: 412\nB: 355")
        yield claim if claims_only else mixed[number % 4]


async def seconds_of_command(words, data_dir, program=None, **settings):
    process = Process("", data_dir, **settings)
    process.program, process.arguments = program or process.program, words
    started = time.perf_counter()
    assert await process.run() == 0, process.output
    return time.perf_counter() - started


@dataclass
class Service:
    process: Process
    telegram: Telegram
    slack: Slack
    texts: object = field(default_factory=texts)

    @property
    def chats(self):
        return self.telegram, self.slack

    @property
    def megabytes(self):
        return sum(each.memory_info().rss for each in self.process.family) / 1e6

    @property
    def processor_seconds(self):
        return sum(sum(each.cpu_times()[:2]) for each in self.process.family)

    async def crowd(self, people, checks, arrival=0.0):
        """Each person asks again as soon as answered. They arrive over `arrival` seconds."""
        left, waits = iter(range(checks)), []

        async def person(number):
            await asyncio.sleep(arrival * number / people)
            for _ in left:
                waits.append(await self.chats[number % 2].check(next(self.texts), number + 1))

        await asyncio.gather(*map(person, range(people)))
        return sorted(waits, key=lambda wait: wait.started)


@asynccontextmanager
async def service(flags, pace=None, *, program=None, **settings):
    """Warm: the self-checks are over, and the embedding model, if it is used, is loaded."""
    with TemporaryDirectory() as folder, endpoint_process(flags.data, pace) as url:
        async with Telegram() as telegram, Slack() as slack:
            settings = settings_for(url, telegram, slack, people=PEOPLE) | _UNLIMITED | settings
            process = Process("serve", Path(folder, "data"), **settings)
            process.program = program or process.program
            try:
                async with process:
                    running = Service(process, telegram, slack)
                    await running.crowd(4, 4)
                    yield running
            finally:
                errors = [entry for entry in process.logs if entry["level"] == "error"]
                assert not errors, errors[:3]
