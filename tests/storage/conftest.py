import pytest

from storage.database import open_history


@pytest.fixture
async def store(tmp_path):
    async with open_history(tmp_path / "data") as store:
        yield store
