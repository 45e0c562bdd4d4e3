import pytest

from tests.engine.truemad.panel import Panel
from tests.fakes.models import FakeModels


@pytest.fixture
async def panel():
    async with FakeModels() as fake:
        yield Panel(fake)
