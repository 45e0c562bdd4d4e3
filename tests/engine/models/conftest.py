import pytest

from tests.fakes.models import FakeModels


@pytest.fixture
async def fake():
    async with FakeModels() as models:
        yield models
