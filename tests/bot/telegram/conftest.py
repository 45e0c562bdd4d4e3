import asyncio

import pytest
from aiogram.utils.backoff import BackoffConfig

from bot.settings.app import Settings
from bot.telegram import listener
from bot.telegram.messenger import TelegramMessenger
from tests.fakes.hosting import hosted
from tests.fakes.telegram import FakeTelegram


class RecordingDesk:
    def __init__(self, fake):
        self.events = []  # and moves, as (old, new)
        self.arrived = []
        self.failing = set()  # texts that cannot be stored
        self.open = asyncio.Event()
        self.open.set()
        self._fake = fake

    async def receive(self, event):
        self.arrived.append(event)
        self._fake.changed()
        await self.open.wait()
        if getattr(event, "text", None) in self.failing:
            raise OSError(f"no room for {event.text}")
        self.events.append(event)
        self._fake.changed()

    async def chat_moved(self, old, new):
        await asyncio.sleep(0)
        self.events.append((old, new))

    async def heard(self):
        """All that has been confirmed since the last time."""
        await self._fake.confirmed()
        events, self.events = self.events, []
        return events


def running(fake, desk, **overrides):
    messenger = TelegramMessenger(Settings(**fake.settings() | overrides))
    return hosted(messenger, desk, fake.webhook_port)


@pytest.fixture(autouse=True)
def _short_pauses(monkeypatch):
    monkeypatch.setattr(listener, "BACKOFF", BackoffConfig(0.01, 0.02, 2, 0))


@pytest.fixture
async def fake(request):
    async with FakeTelegram(webhook=getattr(request, "param", None) == "webhook") as fake:
        yield fake


@pytest.fixture
def desk(fake):
    return RecordingDesk(fake)


@pytest.fixture
async def messenger(fake, desk):
    async with running(fake, desk) as messenger:
        yield messenger
