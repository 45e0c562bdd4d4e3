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
def limited():
    """Whether the messenger enforces its rate limits."""
    return False


@pytest.fixture
def over_http():
    return False


@pytest.fixture
async def team(messenger, language, limited, over_http):
    if messenger is FakeTelegram:
        fake = FakeTelegram(webhook=over_http, flood_limits=limited, privacy=True)
    else:
        fake = FakeSlack(http=over_http, rate_limits=limited)
    async with FakeModels() as models, fake as chat, Team(chat, models, language) as team:
        yield team
    assert not chat.refused
    assert not chat.pings
