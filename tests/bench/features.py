"""Every other feature, from request to answer, at its usual size and at ten times that."""

import asyncio
from contextlib import asynccontextmanager
from functools import partial
from itertools import count
from random import Random
from statistics import median

from engine.intake.numbers import find_numbers
from storage import history
from storage.database import open_history
from tests.bench.figures import duration, row
from tests.bench.service import is_card, seconds_of_command, service
from tests.bench.stored import claim_verdict, fill
from tests.bench.wording import phrase, sentence
from tests.engine.evidence.agreement import CASES, agreement
from tests.engine.evidence.files import pages_of, pdf
from tests.fakes.web import FakeWeb

_TRIES = 3
_GROUP = 100
_OBJECTION = "Our own figures for last spring show the opposite"


def _is_file(shown):
    return shown.file is not None


class Stage:
    """One `serve`, whose history the terminal shares. Each method gives a figure for all three."""

    def __init__(self, serve, site, store):
        self.serve, self.site, self.store = serve, site, store
        self.chance, self._groups = Random(0), count(_GROUP)
        self.folder = serve.process.data_dir.parent

    def command(self, *words, **settings):
        process = self.serve.process
        return seconds_of_command(words, program=process.program, **process.settings | settings)

    async def everywhere(self, in_terminal, in_chat):
        """Medians. Each try has a new group, so that no answer is an earlier one given again."""

        async def in_new_group(chat):
            return (await in_chat(chat, next(self._groups))).seconds

        ways = [in_terminal, *(partial(in_new_group, chat) for chat in self.serve.chats)]
        return [median([await way() for _ in range(_TRIES)]) for way in ways]

    async def on_a_claim(self, size, words, act):
        verdict = claim_verdict(self.chance, size)

        async def in_terminal():
            saved = await self.store.write(history.save, "terminal", "", verdict)
            return await self.command(words[0], str(saved.id), *words[1:])

        async def in_chat(chat, group):
            saved = await self.store.write(history.save, chat.chat_id(group), "", verdict)
            opened = await chat.timed(chat.command("history", f"#{saved.id}", chat=group), group)
            await asyncio.sleep(0.1)  # until the bot has noted what the card is about
            return await act(chat, group, opened.shown[-1])

        return await self.everywhere(in_terminal, in_chat)

    async def _file_of(self, name, file, size):
        def press(chat, group, card):
            id_ = next(iter(card.buttons.values())).partition(":")[2]
            return chat.timed(chat.press(card, action=f"{name}:{id_}"), group, _is_file)

        return await self.on_a_claim(size, ["show", f"--{name}", str(self.folder / file)], press)

    async def picture(self, size):
        return await self._file_of("picture", "tree.png", size)

    async def report(self, size):
        return await self._file_of("report", "report.html", size)

    async def contest(self, size):
        def reply(chat, group, card):
            return chat.timed(chat.reply(card, _OBJECTION), group)

        return await self.on_a_claim(size, ["contest", _OBJECTION], reply)

    async def what_if(self, size):
        costs = ", ".join(f"{self.chance.randint(101, 999)} for part" for _ in range(size))
        problem, change = f"We paid {costs}. What is the total?", "given_n1 = 77"
        assert len(find_numbers(problem, "en")) == size

        async def in_chat(chat, group):
            card = (await chat.timed(chat.command("calc", problem, chat=group), group)).shown[-1]
            await asyncio.sleep(0.1)
            return await chat.timed(chat.reply(card, change), group)

        await self.command("calc", problem)
        (newest,) = await self.store.read(history.page, "terminal", history.Query(), 1)
        return await self.everywhere(
            partial(self.command, "whatif", str(newest.id), change), in_chat
        )

    async def _with_file(self, text, name, make):
        """A new file each time, since what was read of one is remembered."""

        def in_terminal():
            (self.folder / name).write_bytes(make())
            return self.command("verify", text, "--source", str(self.folder / name))

        def in_chat(chat, group):
            return chat.timed(chat.say(text, chat=group, files=[(name, make())]), group)

        return await self.everywhere(in_terminal, in_chat)

    async def document(self, size):
        def make():
            return pdf(pages_of([sentence("claim", "en", self.chance), *agreement("en", size)]))

        return await self._with_file(CASES[0]["restated"]["en"], "agreement.pdf", make)

    async def table(self, size):
        def make():
            price = partial(self.chance.uniform, 1, 999)
            rows = (f"{phrase('label', 'en', self.chance)},{price():.2f}\n" for _ in range(size))
            return "".join(["Item,Revenue\n", *rows]).encode()

        return await self._with_file("Calculate the total revenue", "sales.csv", make)

    async def search(self, size):
        def claim():
            pages = (
                [sentence("argument", "en", self.chance) for _ in range(size)] for _ in range(3)
            )
            paths = (f"/{self.chance.random()}" for _ in count())
            self.site.results = [
                {"url": self.site.page(next(paths), "A study", *page), "title": "A study"}
                for page in pages
            ]
            return "Official statistics confirm seasonal demand"

        async def in_chat(chat, group):
            return await chat.timed(chat.command("verify", claim(), chat=group), group)

        return await self.everywhere(lambda: self.command("verify", claim()), in_chat)

    async def _on_history(self, size, words, command, is_answer):
        alone = self.folder / f"history-{size}"  # the terminal lists and exports every chat
        if not alone.exists():
            async with open_history(alone) as store:
                await store.write(fill, "terminal", size)
            for chat in self.serve.chats:
                await self.store.write(fill, chat.chat_id(size + 1000), size)

        def in_chat(chat, _group):
            return chat.timed(chat.command(*command, chat=size + 1000), size + 1000, is_answer)

        return await self.everywhere(partial(self.command, *words, data_dir=alone), in_chat)

    async def export(self, size):
        return await self._on_history(size, ["export", "--csv"], ["export"], _is_file)

    async def history(self, size):
        words = ["history", "delivery"]
        return await self._on_history(size, words, words, lambda shown: not is_card(shown))


FEATURES = (
    ("Picture", Stage.picture, 9, "arguments"),
    ("Report", Stage.report, 9, "arguments"),
    ("Contest with a new argument", Stage.contest, 9, "arguments"),
    ("What if", Stage.what_if, 6, "inputs"),
    ("Claim with a PDF", Stage.document, 10, "pages"),
    ("Calculation with a CSV", Stage.table, 1000, "rows"),
    ("Export", Stage.export, 200, "verdicts"),
    ("History search", Stage.history, 200, "verdicts"),
)
SEARCH = (("Claim with web search", Stage.search, 30, "paragraphs on each of 3 pages"),)


@asynccontextmanager
async def _stage(flags, search):
    async with FakeWeb() as site:
        urls = {"searxng_url": site.url, "wikipedia_url": site.url, "source_hosts": site.host}
        async with (
            service(flags._replace(data=None), search=search, program=flags.lean, **urls) as serve,
            open_history(serve.process.data_dir) as store,
        ):
            yield Stage(serve, site, store)


async def section(flags):
    for features in (FEATURES, SEARCH):
        async with _stage(flags, search=features is SEARCH) as stage:
            for name, measure, usual, unit in features:
                for size in (usual, 10 * usual):
                    figures = map(duration, await measure(stage, size))
                    yield row("Features", f"{name}, {size:,} {unit}", *figures)
