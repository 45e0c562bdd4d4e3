import pytest

from bot.cards.card import Button, Card, line
from bot.settings.app import Settings
from bot.slack.messenger import SlackMessenger
from tests.fakes.hosting import hosted
from tests.fakes.slack import FakeSlack


class RecordingDesk:
    def __init__(self, slack):
        self.events = []
        self.failures = 0
        self._slack = slack

    async def receive(self, event):
        if self.failures:
            self.failures -= 1
            raise OSError(f"cannot store {event}")
        self.events.append(event)

    async def home(self, place, person):
        return Card([line(f"{person.name} in {place.chat}")], [[Button("Open", "open:1")]])

    async def heard(self):
        """Everything since the last call, once nothing more is on its way."""
        await self._slack.confirmed()
        events, self.events = self.events, []
        return events

    async def one(self):
        (event,) = await self.heard()
        return event


def messenger_for(slack, **overrides):
    return SlackMessenger(Settings(**slack.settings() | overrides))


def listening(slack, desk, **overrides):
    return hosted(messenger_for(slack, **overrides), desk, slack.webhook_port)


@pytest.fixture
async def slack(request):
    async with FakeSlack(http=getattr(request, "param", "socket") == "http") as fake:
        fake.patience = 15
        yield fake


@pytest.fixture
def desk(slack):
    return RecordingDesk(slack)


@pytest.fixture
async def messenger(slack, desk):
    async with listening(slack, desk) as started:
        yield started


both_transports = pytest.mark.parametrize("slack", ["socket", "http"], indirect=True)
