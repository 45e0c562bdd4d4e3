"""Every test here runs over both messengers, through the real clients and the strict fakes."""

import pytest

from tests.bot.conversation.team import Team
from tests.fakes.models import FakeModels
from tests.fakes.slack import FakeSlack
from tests.fakes.telegram import FakeTelegram


@pytest.fixture(params=[FakeTelegram, FakeSlack], ids=["telegram", "slack"])
def messenger(request):
    return request.param


@pytest.fixture
def language():
    return "en"


@pytest.fixture
async def team(messenger, language):
    async with FakeModels() as models, messenger() as chat, Team(chat, models, language) as team:
        yield team
    assert not chat.refused
    assert not chat.pings
