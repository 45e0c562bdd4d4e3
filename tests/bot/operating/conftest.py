"""Slack stands for both messengers where they do not matter: its library loads much sooner."""

import pytest

from tests.bot.conversation.team import Team
from tests.fakes.models import FakeModels
from tests.fakes.slack import FakeSlack
from tests.process import Process, settings_for


@pytest.fixture
async def team():
    """Its bot is not started: `restart` runs one in this process."""
    async with FakeModels() as models, FakeSlack() as chat:
        team = Team(chat, models, "en")
        try:
            yield team
        finally:
            await team.stop()
    assert not chat.refused


@pytest.fixture
def process(team, tmp_path):
    """Makes a real process for that team."""

    def make(command, folder="data", **changes):
        settings = settings_for(team.models.url, team.chat) | changes
        return Process(command, tmp_path / folder, **settings)

    return make
