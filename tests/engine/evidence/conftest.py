import pytest

from bot.settings.app import Settings
from bot.sources import open_library
from tests.fakes.web import FakeWeb


@pytest.fixture
async def site():
    async with FakeWeb() as fake:
        yield fake


@pytest.fixture
async def library(site):
    """With no embedder, and `site` as its one listed host."""
    async with open_library(Settings(source_hosts=[site.host]), None) as opened:
        yield opened
