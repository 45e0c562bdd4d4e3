"""A team with Arbiter in its messenger, and the steps that conversations are made of."""

import asyncio
import sqlite3
from contextlib import AsyncExitStack, closing

import pytest

from bot.jobs.checker import open_checker
from bot.serve import serving
from bot.settings.app import load_settings
from locales.translator import Translator
from storage.database import HISTORY_FILE
from tests.fakes.slack import FakeSlack
from tests.fakes.telegram import FakeTelegram

GROUP, OTHER_GROUP = 7, 8

CLAIMS = {
    "en": "Free delivery raises conversion in online shops",
    "ru": "Бесплатная доставка повышает конверсию интернет-магазинов",
}
# The scripted agents add the two numbers.
SUMS = {
    "en": "Price 2000 and packaging 150. What is the total?\nA: 2150\nB: 2300",
    "ru": "Цена 2000 и упаковка 150. Сколько всего?\nА: 2150\nБ: 2300",
}

HOODIE = (
    "Толстовка: цена 1890 ₽, закуп 620 ₽, комиссия 19%, доставка 68 ₽, возвраты 12%,"
    " обратная доставка 50 ₽, УСН 6%. Какая прибыль с проданной штуки?"
)

in_both_languages = pytest.mark.parametrize("language", ["en", "ru"])
telegram_only = pytest.mark.parametrize("messenger", [FakeTelegram], ids=["telegram"])
slack_only = pytest.mark.parametrize("messenger", [FakeSlack], ids=["slack"])


class Team:
    def __init__(self, chat, models, language):
        self.chat, self.models, self.language = chat, models, language
        self.t = Translator(language)
        self.claim, self.sum = CLAIMS[language], SUMS[language]
        self.announced = []
        self.open_checker = open_checker  # a child process would add seconds to every test
        self._running = AsyncExitStack()

    async def __aenter__(self):
        await self.restart()
        return self

    async def __aexit__(self, *_):
        await self.stop()

    async def stop(self):
        await self._running.aclose()

    async def restart(self, **changes):
        await self.stop()
        chat = self.chat
        fields = {
            "openai_base_url": self.models.url,
            "models": "one,two,three",
            "scorer": "judge",
            "merge": "union",
            "health_port": 0,
            "allow": [chat.person_id(person) for person in (1, 2, 3)],
        }
        self.settings = load_settings(**fields | chat.settings() | changes)
        running = serving(self.settings, self.announced.append, self.open_checker)
        await self._running.enter_async_context(running)

    def label(self, name):
        return self.t(f"chat.button.{name}")

    async def answer(self, doing, words="", button=None):
        """The new message that `doing` brings about."""
        before = len(self.chat.shown)
        await doing
        return await self.chat.sees(words, button=button and self.label(button), after=before)

    async def card(self, doing):
        card = await self.answer(doing, button="right")
        await self.settled()
        return card

    def command(self, name, text="", **who):
        return self.chat.command(name, text, language=self.language, **who)

    async def verify(self, text=None, **who):
        return await self.card(self.command("verify", text or self.claim, **who))

    def press(self, shown, name=None, **who):
        return self.chat.press(shown, name and self.label(name), **who)

    async def change(self, shown, doing, words="", button=None):
        """Wait until `doing` has edited this very message."""
        await doing
        wanted = button and self.label(button)
        await self.chat.until(
            lambda: words in shown.text and (not wanted or wanted in shown.buttons)
        )

    async def file(self, doing):
        before = len(self.chat.shown)
        await doing
        return await self.chat.until(
            lambda: next((shown for shown in self.chat.shown[before:] if shown.file), None)
        )

    async def silence(self, *doings):
        """None of these brings about a message, or changes one."""
        await self.settled()
        before = repr(self.chat.shown)
        for doing in doings:
            await doing
        await self.settled()
        assert repr(self.chat.shown) == before

    def waiting(self, text=None, **who):
        return self.answer(self.command("verify", text or self.claim, **who), button="cancel")

    def hold_models(self, task="*"):
        """Model calls wait until the returned event is set."""
        release = asyncio.Event()

        async def wait(_call):
            await release.wait()

        self.models.script(task, wait)
        return release

    async def settled(self):
        """Wait until the bot has handled every event and delivered every answer."""
        await self.chat.confirmed()
        await eventually(
            lambda: (
                not self.query(
                    "SELECT 1 FROM jobs WHERE state != 'failed'"
                    " UNION SELECT 1 FROM inbox WHERE event IS NOT NULL"
                )
            )
        )

    def query(self, sql):
        with closing(sqlite3.connect(self.settings.data_dir / HISTORY_FILE)) as connection:
            return connection.execute(sql).fetchall()

    def files_holding(self, word):
        files = self.settings.data_dir.iterdir()
        return [file.name for file in files if word.encode() in file.read_bytes()]

    def claims(self):
        return {call.data["claim"] for call in self.asked("argue")}

    def asked(self, task):
        return [call for call in self.models.calls if call.task == task]


async def eventually(find, patience=60):
    async with asyncio.timeout(patience):
        while not (found := find()):  # noqa: ASYNC110
            await asyncio.sleep(0.02)
    return found


def verdict_id(card):
    return int(next(a for a in card.buttons.values() if a.startswith("right:")).partition(":")[2])
